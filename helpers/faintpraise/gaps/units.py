"""A unit as it applies in one study: its decimal places, the least gap that matters, and the largest possible.

With enough rows, any gap is sure. Comments of 46.0 against 46.9 words are then "found", though no
reader could tell them apart. So every outcome has a least size.
"""

from dataclasses import replace

from faintpraise.display.phrases import rating_digits
from faintpraise.gaps.outcome import RATING_POINTS, SCORE, SHARE, WORDS, Results, Unit

LEAST_OF_A_SCALE = 0.01  # For ratings, shares and scores.
LEAST_OF_THE_LENGTH = 0.05
LEAST_OF_THE_SPREAD = 0.05  # Of the standard deviation, for numbers whose scale we do not know.


def in_this_study(unit: Unit, entry: Results, results: Results) -> Unit:
    """The declared `unit`, for one `entry` of `results`."""
    if unit in (SHARE, SCORE):
        return _with_a_scale(unit, 1.0, entry)
    if unit == RATING_POINTS:
        unit = replace(unit, digits=rating_digits(results))
        scale = results.get("sample", {}).get("rating_scale")
        if not scale:
            return unit
        return _with_a_scale(unit, scale["high"] - scale["low"], entry)
    if unit == WORDS:
        return replace(unit, least=LEAST_OF_THE_LENGTH * _usual_length(entry, results))

    spread = entry.get("sd") or 0
    if unit.digits is None:
        unit = replace(unit, digits=1 if spread >= 5 else 2)
    return replace(unit, least=unit.least or LEAST_OF_THE_SPREAD * spread)


def _with_a_scale(unit: Unit, span: float, entry: Results) -> Unit:
    """Two gaps that lie opposite ways can differ by twice the scale."""
    compares_two_gaps = "by" in entry or bool(entry.get("assessor_group"))
    most = 2 * span if compares_two_gaps else span
    return replace(unit, least=LEAST_OF_A_SCALE * span, most=most)


def _usual_length(entry: Results, results: Results) -> float:
    """The words in a comment about the first reference group, or a box's even share of them."""
    levels = results.get("sample", {}).get("levels", ())
    lengths = [level["mean_words"] for level in levels if level.get("mean_words")]
    if not lengths:
        return 0.0
    if not entry.get("text"):
        return lengths[0]
    boxes = {box["text"] for box in results["audit"]["boxes"]}
    return lengths[0] / len(boxes)
