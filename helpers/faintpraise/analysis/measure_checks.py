"""Has a measure been checked on text like this study's?

Students write "I wish she taught more classes!" as praise, and supervisors write "I wish she read
more" as advice. So agreement with labels on one genre says little of another.
"""

from faintpraise.display.phrases import below
from faintpraise.gaps.outcome import Doubt, Results
from faintpraise.measures import VALIDITY

# How the description of each genre's labelled text reads, in a measure's `validity`.
_LABELLED_TEXT = {"clinical": "medical residents", "teaching": "reviews of teachers"}
_LEAST_AGREEMENT = {
    "AUC": 0.7,
    "r": 0.4,
}  # With the study's own codes, at the low end of its interval.
_HAVE_IT_CODED = "Have people code a sample of the comments, on the sheets that faintpraise writes."


def doubt(results: Results, measure: str) -> Doubt | None:
    """Why a gap in this measure's scores is no finding yet. The study's own codes have the last word."""
    for check in _own_checks(results, measure):
        least = _LEAST_AGREEMENT[check["statistic"]]
        errs_by_group = any(below(error["p_holm"]) for error in check.get("errors", ()))
        if errs_by_group or check["high"] < least:
            reason = "the software's scores did not match people's reading of these comments"
            return Doubt(
                "measure misreads", reason, "Go by the codes that people gave, and have more coded."
            )
        if check["low"] >= least:
            return None

    genre = results["sample"].get("genre", "other")
    checked_on = genres_checked(results, measure)
    if genre in checked_on:
        return None
    step = _HAVE_IT_CODED
    if genre == "other" and checked_on:
        kinds = " or ".join(checked_on)
        step = f"If these are {kinds} evaluations, say so with --genre. If not, have people code a sample."
    return Doubt("measure not checked", "the software may misread comments of this kind", step)


def genres_checked(results: Results, measure: str) -> list[str]:
    """Those on whose real text it agreed with labels. One that the user taught or changed has none."""
    validity = results.get("measures", {"validity": VALIDITY})["validity"].get(measure)
    if not validity:
        return []
    texts = [check["data"] for check in validity.get("checks", [validity])]
    return [
        genre for genre, words in _LABELLED_TEXT.items() if any(words in text for text in texts)
    ]


def _own_checks(results: Results, measure: str) -> list[Results]:
    """Its agreement with coding sheets, or with a column of codes that has its name."""
    checks = results.get("audit", {}).get("code_agreement", ())
    return [check for check in checks if check["measure"] == measure and check["low"] is not None]
