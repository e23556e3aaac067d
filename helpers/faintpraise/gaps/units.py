"""A unit as it applies in one study: its decimal places, and its least and largest gap.

With enough rows, any gap is sure. Comments of 46.0 against 46.9 words are then "found", though no
reader could tell them apart. So every outcome has a least size.
"""

from dataclasses import replace

from faintpraise.gaps.outcome import RATING_POINTS, SCORE, SHARE, WORDS, Unit
from faintpraise.results import Results
from faintpraise.results.estimates import Estimate

# For ratings, shares and scores.
LEAST_OF_A_SCALE = 0.01
LEAST_OF_THE_LENGTH = 0.05
LEAST_OF_A_RATE = 0.05  # Of its mean, and never under its last decimal place.
# Of the standard deviation, for numbers whose scale we do not know.
LEAST_OF_THE_SPREAD = 0.05


def in_this_study(unit: Unit, estimate: Estimate, results: Results) -> Unit:
    """Fill in what a declared unit leaves to the study.

    Args:
        unit: As the outcome declares it.
        estimate: The gap that is to be written in it.
        results: Those that hold the estimate.

    Returns:
        The unit with its `digits`, `least` and `most`.
    """
    sample = results.sample
    if unit in (SHARE, SCORE):
        return _with_a_scale(unit, 1.0, estimate)
    if unit == RATING_POINTS:
        unit = replace(unit, digits=sample.rating_digits)
        if not sample.rating_scale:
            return unit
        return _with_a_scale(unit, sample.rating_scale.span, estimate)
    if unit == WORDS:
        return replace(unit, least=LEAST_OF_THE_LENGTH * _usual_length(estimate, results))
    if estimate.mean is not None:
        return replace(unit, least=max(LEAST_OF_A_RATE * estimate.mean, 0.1 ** (unit.digits or 0)))

    spread = estimate.sd or 0
    if unit.digits is None:
        unit = replace(unit, digits=1 if spread >= 5 else 2)
    return replace(unit, least=unit.least or LEAST_OF_THE_SPREAD * spread)


def _with_a_scale(unit: Unit, span: float, estimate: Estimate) -> Unit:
    """Two gaps that lie opposite ways can differ by twice the scale."""
    compares_two_gaps = estimate.by or estimate.assessor_group
    most = 2 * span if compares_two_gaps else span
    return replace(unit, least=LEAST_OF_A_SCALE * span, most=most)


def _usual_length(estimate: Estimate, results: Results) -> float:
    """The words in a comment about the first reference group, or a box's even share of them."""
    length = next((group.mean_words for group in results.sample.levels if group.mean_words), 0.0)
    if estimate.box:
        return length / len({one.box for one in results.audit.boxes})
    return length
