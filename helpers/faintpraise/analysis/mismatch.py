"""At the same rating, do one group's comments sound more negative? This is the audit's verdict."""

import pandas as pd

from faintpraise.analysis import bounds, leakage
from faintpraise.analysis.words import STAND_INS
from faintpraise.dataset import Dataset, once
from faintpraise.display.phrases import column_name, has_rating, listing, versus
from faintpraise.gaps.finding import Analysis, Finding, Grave
from faintpraise.gaps.outcome import RATING_POINTS, Outcome, Results
from faintpraise.gaps.stored import answer
from faintpraise.privacy.open_ratings import WHY_WITHHELD, is_withheld
from faintpraise.stats.audit import Comparison, audit
from faintpraise.stats.overlap import meaning
from faintpraise.text.strings import words

UNRATED = "There is no rating, so performance is not held equal, and a difference may be deserved."
_WORDS_MARKED = 3


def test(data: Dataset) -> Finding:
    """Without a rating there are no comparisons, and `audit.designs` says where assessor effects were used."""
    if data.has_rating:
        return ANALYSIS.found(
            data, {"audit": {"comparisons": list(map(Comparison.to_dict, comparisons_of(data)))}}
        )
    designs = {
        pair: pair.design(data.table[pair.select(data.table)], data.columns) for pair in data.pairs
    }
    usable = {pair: design for pair, design in designs.items() if design.testable}
    entries = [
        pair.labels() | {"assessor_effects": design.assessor_effects}
        for pair, design in usable.items()
    ]
    return ANALYSIS.found(data, {"audit": {"comparisons": [], "designs": entries}})


@once
def comparisons_of(data: Dataset) -> list[Comparison]:
    """Other languages need the user's own model or predictions, since ours would be reading wrongly masked text."""
    if not (data.english or data.settings.predictions) and data.settings.model in (
        "fast",
        "paper",
        "ngram",
    ):
        reason = (
            "this was not tested, since the masking and the built-in models are made for English"
        )
        return [Comparison(**pair.labels(), reason=reason) for pair in data.pairs]
    # The gap in ratings and their spread can be worked back from the forward and reverse estimates.
    aucs = dict(zip(data.pairs, leakage.aucs(data, "after"), strict=True))
    pairs = [pair for pair in data.pairs if not is_withheld(data, pair)]
    audited = audit(
        data.predicted, pairs, data.columns, "prediction", [aucs[pair] for pair in pairs]
    )
    tested = dict(zip(pairs, audited, strict=True))
    return [
        tested.get(pair) or Comparison(**pair.labels(), reason=WHY_WITHHELD) for pair in data.pairs
    ]


def tidy(results: Results) -> pd.DataFrame:
    """A row per comparison and estimate, with its 95% interval. The answer comes first."""
    rows = []
    for entry in results["audit"]["comparisons"]:
        best = entry | answer(entry)
        rows += [
            best | {"estimate": "answer"},
            *(best | {"gap": None} | bound for bound in bounds.estimates(entry)),
        ]
    columns = ["column", "group", "reference", "verdict", "estimate", "gap", "low", "high"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(["gap", "low", "high"], float))


def designs(results: Results) -> list[Results]:
    """For each pair of groups that could be compared, whether it had `assessor_effects`."""
    audit = results.get("audit", {})
    return [
        *(entry for entry in audit.get("comparisons", ()) if entry["df"]),
        *audit.get("designs", ()),
    ]


def _pulling_words(data: Dataset, name: str, comments: pd.Series) -> list[list[str]]:
    """The model has no weight for a word, so a ridge regression imitates its predictions with some."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge

    rows, counter = (
        data.table.dropna(subset="prediction"),
        TfidfVectorizer(analyzer=words, binary=True),
    )
    fit = Ridge().fit(counter.fit_transform(rows["masked"]), rows["prediction"])
    weights = pd.Series(fit.coef_ * counter.idf_, counter.get_feature_names_out())
    telling = [
        len(word) > 2 and bool(meaning(word)) and word not in STAND_INS for word in weights.index
    ]
    weights = weights[telling]
    marks = []
    for row, comment in comments.items():
        own = weights.reindex(list(dict.fromkeys(words(comment)))).dropna()
        pulls = -own if rows["residual"][row] > 0 else own
        marks.append(list(pulls[pulls > 0.4 * weights.std()].nlargest(_WORDS_MARKED).index))
    return marks


def _resting_on(basis: str, results: Results) -> list[Results]:
    return [
        entry
        for entry in results["audit"]["comparisons"]
        if entry["envelope"] and answer(entry)["basis"] == basis
    ]


def assumptions(results: Results) -> list[str]:
    """What the answers rest on, and what repeated evaluations would buy where there are too few."""
    said = []
    if _resting_on("people", results):
        said.append(
            "This uses each person's other evaluations to tell performance from wording. It assumes that where "
            "groups differ in performance, that shows in comments and ratings as it does between people of one group."
        )
    if by_rows := [versus(entry, results) for entry in _resting_on("rows", results)]:
        which = f"For {listing(by_rows, 3)}, too" if said else "Too"
        said.append(
            f"{which} little is known of the same people from other evaluations to tell performance from wording, so "
            "the interval is a cautious one, and can hide a penalty against a group that is also rated lower. A few "
            "evaluations of each person by different assessors, with ids, typically make it half as wide or less."
        )
    return said


def cautions(results: Results) -> list[str]:
    said: list[str] = []
    apart = [versus(entry, results) for entry in designs(results) if not entry["assessor_effects"]]
    if apart and results["sample"]["assessors"]:
        said.append(
            Grave(
                f"Few writers saw both sides of {listing(apart, 3)}, so their styles can pass for a gap."
            )
        )
    if _resting_on("rows", results):
        said.append(
            "With one evaluation of each person, or no ids, only a fairly large mismatch can show."
        )
    return said


def methods(results: Results) -> str:
    sample = results["sample"]
    within = (
        ["assessor effects"] if any(entry["assessor_effects"] for entry in designs(results)) else []
    )
    held = listing([*within, *map(column_name, sample["covariates"])], 20)
    clusters = listing([key[:-1] for key in ("subjects", "assessors") if sample[key]])
    adjusting = f", adjusting for {held}" if held else ""
    errors = f"were clustered by {clusters}" if clusters else "treated rows as independent"
    if not has_rating(results):
        return (
            "The comments had no rating, so performance was not held equal and no mismatch was tested. Each group was "
            f"compared with its reference by linear regression{adjusting}. Jackknife standard errors {errors}."
        )
    if not (tested := [entry for entry in results["audit"]["comparisons"] if entry["envelope"]]):
        return "The gap between ratings and held-out predictions could not be estimated."
    ways = []
    if by_people := _resting_on("people", results):
        ways.append(
            "by two-stage least squares, instrumenting the prediction once with the mean prediction and once with the "
            "mean rating of the subject's other evaluations, and widening the interval at each end by a tenth of the "
            "gap in ratings"
        )
    if by_people != tested:
        ways.append("by forward and reverse regression")
    if any((entry["probe_auc"] or 0) > 0.5 for entry in tested):
        errors += ", and were widened for what a word-level probe could still tell of the group"
    corrected = ", after Holm's correction for the comparisons" if len(tested) > 1 else ""
    return (
        f"For each group against its reference we estimated the gap between ratings and held-out predictions{adjusting}"
        f", {' or, where those instruments were weak, '.join(ways)}. Jackknife standard errors {errors}. The interval "
        "is the smallest that holds both estimates' 95% intervals, and a mismatch required it to exclude zero"
        f"{corrected}."
    )


MISMATCH = Outcome(  # It has an estimator of its own, also for --by.
    "mismatch",
    lambda data: data.predicted["residual"],
    RATING_POINTS,
    label="mismatch with the rating",
    claim="sound {way}",
    ways=("more negative", "more positive"),
    advice="Have a panel compare both groups' comments at equal ratings, and review the guidance to writers.",
    meaning="The rating, less the rating that the comment sounds like. Marked words pull the two apart.",
    marks=_pulling_words,
    by_level=False,
)
ANALYSIS = Analysis(
    name="mismatch",
    order=20,
    title="Comments against ratings",
    key="audit.comparisons",
    outcomes=[MISMATCH],
    sentences=[assumptions],
    figures=("forest",),
    cautions=[cautions],
    methods=[methods],
    tidy=tidy,
    unrated={"sentences": [lambda results: UNRATED]},
)
