"""What stands in place of the mismatch in a study without a rating: a warning, and how the groups were compared."""

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Text
from faintpraise.display.phrases import design, listing, versus
from faintpraise.stats.contrasts import testable

WARNING = Text(
    "Performance is not held equal, so a difference between the groups may be deserved. No mismatch between comments "
    "and ratings can be tested.",
    "There is no rating.",
    "undetermined",
)


def test(data: Dataset, mismatch: Analysis) -> Finding:
    """There are no comparisons. `audit.designs` says which pairs of groups were compared within assessors."""
    designs = {pair: pair.design(data.table[pair.select(data.table)], data.columns) for pair in data.pairs}
    found = [
        pair.labels() | {"assessor_effects": one.assessor_effects} for pair, one in designs.items() if testable(one)
    ]
    return mismatch.found(data, {"audit": {"comparisons": [], "designs": found}})


def cautions(results: Results) -> str:
    apart = [versus(one, results) for one in results["audit"]["designs"] if not one["assessor_effects"]]
    if not (apart and results["sample"]["assessors"]):
        return ""
    return (
        f"Few assessors wrote about both sides of {listing(apart, 3)}, so the comparison is across assessors, and "
        "their styles can pass for a difference between the groups."
    )


def methods(results: Results) -> str:
    adjusting, errors = design(results, any(one["assessor_effects"] for one in results["audit"]["designs"]))
    return (
        "The comments had no rating, so performance was not held equal and no mismatch was tested. Each group was "
        f"compared with its reference by linear regression{adjusting}. Jackknife standard errors {errors}."
    )


IN_PLACE_OF_THE_MISMATCH = {
    "title": "What a study without a rating can say",
    "question": "Is performance held equal?",
    "tables": (),
    "cautions": [cautions],
    "methods": [methods],
}
