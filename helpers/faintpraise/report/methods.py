"""The report's Methods paragraph, limits, references and record of the run. None names a file or a path."""

import platform
import re
from textwrap import wrap
from typing import Any

from faintpraise import changes as options
from faintpraise.analysis.sample import selection
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import count, has_rating, listing
from faintpraise.gaps import doubts
from faintpraise.gaps.catalogue import findings
from faintpraise.gaps.gap import PAGE_LEVEL
from faintpraise.gaps.outcome import Results
from faintpraise.gaps.stored import answer
from faintpraise.plumbing import hashing
from faintpraise.version import __version__

_UNRATED_LIMITS = [
    "A difference is not proof of bias: groups that differ in what they have done are described differently by fair "
    "writers too. A measure of achievement, given with --adjust, narrows that doubt but does not remove it.",
    "No difference is not proof of fairness: a stronger group may be described as merely equal, and a gap within an "
    "interval may have been missed.",
]
_LIMITS = [
    "A mismatch is not proof of bias, and its absence is not proof of fairness. A rating is a judgement too, and the "
    "method cannot tell harsh words from a generous rating.",
    "Bias that lowers ratings and comments alike leaves no mismatch.",
    "A real gap in a skill that ratings reflect and comments never mention appears as a mismatch.",
]
_OTHERS = "Anything that differs between the groups and was not adjusted for, such as rank or site, can produce a gap."
_LEAST_SIZES = "A gap under 1% of its scale, 5% of the mean length or, for other numbers, 0.05 standard deviations did not count."
_ALLOWANCE = (
    "People could recur without ids, so a finding also had to pass with its variance multiplied by "
    f"{doubts.ALLOWANCE}; the intervals and p-values given do not include that allowance."
)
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
    "Angelopoulos AN, Bates S, Fannjiang C, Jordan MI, Zrnic T (2023). Prediction-powered inference. Science "
    "382:669-674.",
    "Krippendorff K (2011). Computing Krippendorff's alpha-reliability. University of Pennsylvania.",
]


def limits(results: Results) -> list[str]:
    """Those that bear on what was done."""
    audit, said = results.get("audit", {}), [*(_LIMITS if has_rating(results) else _UNRATED_LIMITS)]
    if any(answer(comparison)["basis"] != "people" for comparison in audit.get("comparisons", ())):
        said.append(
            "Without repeated evaluations, a penalty up to about half of any gap in ratings goes unseen."
        )
    if any(theme["p"] is not None for theme in audit.get("themes", ())):
        said.append(
            'Themes count words. They miss negation and irony: "not confident" counts as "confident".'
        )
    return [*said, _OTHERS]


def references(text: str) -> list[str]:
    """Those whose first author the text cites."""
    return [
        work
        for work in REFERENCES
        if re.search(rf"\b{work.split()[0]}\b[^.()]*(?:al\. )?\(?\d{{4}}", text)
    ]


def provenance(study: Any) -> Results:
    """The `run` object of results.json. A stored run keeps its own."""
    settings = study.settings
    files = {**settings.inputs, "roster": settings.roster, "dictionary": settings.dictionary}
    files["examples"] = settings.examples
    run = {
        "seed": settings.seed,
        "versions": {
            "faintpraise": __version__,
            "python": platform.python_version(),
            **hashing.versions(),
        },
        "sha256": {name: study.inputs.get(path) for name, path in files.items() if path},
        "selected_by": options.selected_by(settings),
        "words_kept": len(settings.keep),
        "words_masked": len(settings.mask),
    }
    return {"run": study.results.get("run", run)}


def paragraph(results: Results) -> str:
    data, sample, run = results["data"], results["sample"], results["run"]
    rows = f"{data['rows_used']:,} of {data['rows_read']:,} {'synthetic rows' if results['synthetic'] else 'rows'}"
    if people := listing(
        [count(sample[key], key[:-1]) for key in ("subjects", "assessors") if sample[key]]
    ):
        rows += f", involving {people},"
    tool = f"faintpraise {run['versions']['faintpraise']}, which extends the method of Liu et al. (2022)"
    parts = [f"We analysed {rows} with {tool}."]
    if chosen := selection(results):
        parts.append(f"We used only rows where {chosen}.")
    # What prepared the data comes before what answered the questions.
    ordered = sorted(
        findings(results).values(), key=lambda finding: finding.analysis.key.startswith("audit.")
    )
    for finding in ordered:
        outcomes = listing(list(dict.fromkeys(gap.name for gap in finding.gaps)))
        parts += finding.gather(finding.analysis.methods or [f"We compared {outcomes} likewise."])
    if any(finding.tested for finding in ordered):
        parts.append(
            "Except where stated, p-values were corrected by Holm's (1979) method within each family of tests. Each "
            "family's smallest was then corrected across the families in the same way, and any gap but the mismatch "
            f"was called a finding only below {PAGE_LEVEL}, which keeps the chance of any false one near 5%."
        )
        parts.append(_LEAST_SIZES)
        if doubts.people_may_recur(results):
            parts.append(_ALLOWANCE)
    return " ".join([*parts, f"The seed was {run['seed']}."])


def record(results: Results) -> Table:
    run = results["run"]
    rows = [
        ["Software", ", ".join(f"{name} {version}" for name, version in run["versions"].items())]
    ]
    if model := results.get("model"):
        revision = f" at revision {model['revision']}" if model["revision"] else ""
        rows.append(["Model", f"{model['encoder'] or model['name']}{revision}"])
    rows += [
        [f"SHA-256 of the {name}", " ".join(wrap(digest or "", 16))]
        for name, digest in run["sha256"].items()
    ]
    return Table("Versions and checksums", ["Item", "Value"], rows)
