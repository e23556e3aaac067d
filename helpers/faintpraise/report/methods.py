"""The report's Methods paragraph, limits, references and record of the run. None names a file or a path."""

import platform
from typing import TYPE_CHECKING, Any

from faintpraise import __version__, hashing
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import count, listing

if TYPE_CHECKING:
    from faintpraise.study import Study

LIMITS = [
    "A mismatch is not proof of bias, and its absence is not proof of fairness. A rating is a judgement too, and the "
    "method cannot tell harsh words from a generous rating.",
    "Bias that lowers ratings and comments alike leaves no mismatch.",
    "A real gap in a skill that ratings reflect and comments never mention appears as a mismatch.",
    "When groups' ratings differ, the envelope is wide, and a penalty up to about half that difference goes unseen.",
    'Themes count words. They miss negation and irony: "not confident" counts as "confident".',
    "Anything that differs between the groups and was not adjusted for, such as rank or site, can produce a gap.",
]
REFERENCES = [
    "Liu E, Tessler MH, Dubosh N, Hiller KM, Levy R (2022). Assessing group-level gender bias in professional "
    "evaluations: the case of medical student end-of-shift feedback. GeBNLP. arXiv:2206.00234.",
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
    "Statistics 6:65-70.",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate. Journal of the Royal Statistical "
    "Society B 57:289-300.",
    "Devlin J, Chang M-W, Lee K, Toutanova K (2019). BERT: pre-training of deep bidirectional transformers for "
    "language understanding. NAACL.",
    "Hutto CJ, Gilbert E (2014). VADER: a parsimonious rule-based model for sentiment analysis of social "
    "media text. ICWSM.",
    "Krippendorff K (2011). Computing Krippendorff's alpha-reliability. University of Pennsylvania.",
]


def provenance(study: "Study") -> dict[str, Any]:
    """The `run` object of results.json."""
    settings = study.settings
    files = {"input": settings.data, "roster": settings.roster, "dictionary": settings.dictionary}
    return {
        "run": {
            "seed": settings.seed,
            "versions": {"faintpraise": __version__, "python": platform.python_version(), **hashing.versions()},
            "sha256": {name: study.inputs[path] for name, path in files.items() if path},
            "selected_by": sorted({condition.partition("=")[0] for condition in settings.where}),
            "words_kept": len(settings.keep),
            "words_masked": len(settings.mask),
        }
    }


def paragraph(results: dict[str, Any]) -> str:
    data, sample, run = results["data"], results["sample"], results["run"]
    people = [count(sample[key], key[:-1]) for key in ("subjects", "assessors") if sample[key]]
    every = results["masking"]["entities"] == "all"
    clusters = listing([key[:-1] for key in ("subjects", "assessors") if sample[key]])
    effects = any(one["assessor_effects"] for one in results["audit"]["comparisons"])
    adjusted = listing(["assessor effects"] * effects + sample["covariates"], 20)
    parts = [
        f"We analysed {data['rows_used']:,} of {data['rows_read']:,} {'synthetic ' * results['synthetic']}rows"
        + f", involving {listing(people)}," * bool(people)
        + f" with faintpraise {run['versions']['faintpraise']}, which extends the method of Liu et al. (2022).",
        f"Rows were selected by {listing(run['selected_by'])}." * bool(run["selected_by"]),
        f"{'All named entities' if every else 'Names and institutions'} (found by rules and "
        f"{results['masking']['finder']}) and contact details were masked, and "
        f"{'pronouns' if every else 'pronouns, titles and gendered nouns'} were made neutral.",
        _model(results["model"]),
        "For each group against its reference we estimated the gap between ratings and held-out predictions by forward "
        "and reverse regression" + f", adjusting for {adjusted}" * bool(adjusted) + ".",
        (
            f"Jackknife standard errors were clustered by {clusters}"
            if clusters
            else "Jackknife standard errors treated rows as independent"
        )
        + ", and widened for what a word-level probe could still tell of the group.",
        "A mismatch required both 95% intervals to exclude zero on the same side, with Holm's (1979) correction where "
        "several comparisons were tested. The size ruled out is the furthest end of the two 90% intervals.",
        f"{count(len(results['dictionary']['themes']), 'theme')} came from {results['dictionary']['origin']}.",
        "Themes and words were tested in linear probability models adjusted likewise and for rating and length, with "
        "Holm's correction for themes and Benjamini and Hochberg's (1995) for words.",
        "Annotators' agreement was measured with Krippendorff's (2011) alpha." * bool(results["agreement"]),
        f"The seed was {run['seed']}.",
    ]
    return " ".join(filter(None, parts))


def _model(model: dict[str, Any]) -> str:
    if model["name"] == "predictions":
        return "Predictions of the ratings were supplied with the data."
    kinds = {
        "ngram": "ridge regression on TF-IDF weights of words and word pairs",
        "fast": f"the BERT-family encoder {model['encoder']} (Devlin et al. 2019) with its top block fine-tuned, "
        "blended with ridge regression on words and word pairs",
    }
    kind = kinds.get(model["name"], f"{model['encoder']} (Devlin et al. 2019), fine-tuned whole with early stopping")
    split = f"in {model['folds']} folds by subject" if model["folds"] > 1 else "in a 70/15/15 split by subject"
    term = (
        ""
        if model["name"] == "paper"
        else " The group entered training as an additive term, and was left out of predictions."
    )
    return f"Ratings were predicted from the masked comments by {kind}, {split}.{term}"


def record(results: dict[str, Any]) -> Table:
    run, model = results["run"], results["model"]
    rows = [
        ["Software", ", ".join(f"{name} {version}" for name, version in run["versions"].items())],
        ["Seed", f"seed {run['seed']}"],
        [
            "Model",
            " ".join(
                filter(
                    None, [model["encoder"] or model["name"], model["revision"] and f"at revision {model['revision']}"]
                )
            ),
        ],
        *([f"SHA-256 of the {name}", digest] for name, digest in run["sha256"].items()),
        *[["Input", "The built-in simulator"]] * results["synthetic"],
    ]
    return Table("Record of this run", ["Item", "Value"], rows)
