"""What the labels of a rating scale say: their numbers, their order, and which are no rating."""

import re
from collections.abc import Collection, Iterable
from itertools import combinations, count, pairwise
from typing import Any, NamedTuple

from faintpraise import languages
from faintpraise.errors import InputError, Remedy
from faintpraise.reading.values import NOT_RATED, NUMBER, canonical, label_key
from faintpraise.text.wordlists import tables, valences

Labels = dict[float, str]  # The wording of each point of a scale that has any.
Points = dict[str, float]  # The point that each label stands for.


def _lists() -> dict[str, Any]:
    """The English lists, with every other language's. A form need not be in its comments' own."""
    lists = tables("reading/scales.toml")
    for language in languages.every():
        lists["known"] |= {f"{language.code} {name}": one for name, one in language.scales.items()}
        lists["grades"] = language.grades | lists["grades"]
        lists["stronger"] += language.stronger
        lists["denials"] += language.denials
    return lists


LISTS = _lists()
MOST_LISTED = 21

_POINT = r"(?P<point>-?\d+(?:\.\d+)?)"
_POINT_FIRST = (
    rf"(?s)[(\[]?{_POINT}(?:\s*[-=:.)\](,–—]\s*|\s+)(?!percent|third)(?P<label>[^\W\d].*)"
)
_POINT_LAST = rf"(?s)(?P<label>[^\W\d].*?)\s*(?:[(\[=:]|\s[-–—])\s*{_POINT}[)\]]?"
# What is left of "3 or 4", or of "3 - Good, 4 - Very good", once the first number is taken.
_SECOND_POINT = r"^(?:or|to|and) \d|[,;|]\s*\d+\s*[-=:–]\s*[^\W\d]|\(\d+\)\s*[,;|]"

_BEFORE_A_REMARK = r"\s+[-–/]\s+|(?<=\w\w)/|(?<=.)[(,:;]"
# A denial, then a way of seeing or judging, with no object but the item: "Unable to assess
# patients" is a rating.
_NOT_RATED_PHRASE = (
    r"(?:i )?(?:(?:did|do|can|could|am|was|have|had) )?"
    r"(?:no|not|(?!does)\w+n't|cannot|unable|insufficient|too little) "
    r"(?:(?:able|possible|to|be|been|yet|enough|sufficient|directly|personally|have|had|get|the|an?"
    r"|in|for|position|opportunity|chance|basis|information|contact|exposure|data|evidence|time) )*"
    r"(?:(?:observ|assess|evaluat|judg|witness|determin|grad|scor|comment|answer|applic|encounter)"
    r"\w*|rated?|rating|seen?|say|tell|know|basis|opinion|opportunity|contact|exposure|interaction"
    r"|information|data)"
    r"(?: (?:this|it|here|today|yet|directly|by me|(?:in|on|during) (?:this|the|my))\b.*)?"
)


class Parts(NamedTuple):
    """The two halves of a cell such as "4 - Good".

    Attributes:
        point: The number as it was typed, "4".
        label: The words, "Good".
    """

    point: str
    label: str


def parts(cell: str) -> Parts:
    """Take "4 - Good" or "Good (4)" apart.

    Args:
        cell: A rating as it was typed.

    Returns:
        Its number and its label. Any other cell, such as "4" or "Good", stands whole for both.
    """
    for pattern in (_POINT_FIRST, _POINT_LAST):
        match = re.fullmatch(pattern, cell)
        if match and not re.search(_SECOND_POINT, match["label"]):
            label = " ".join(match["label"].split())
            return Parts(match["point"], label if "(" in label else label.removesuffix(")"))
    return Parts(cell, cell)


def is_not_rated(cell: str) -> bool:
    """Tell a way of declining to rate from a rating.

    Args:
        cell: A rating as it was typed.

    Returns:
        Whether it says that none was given, perhaps with a number or a remark: "9 - Not seen" or
        "N/A (on leave)".
    """
    label = parts(cell).label
    if NUMBER.fullmatch(label):
        return False

    opening = canonical(re.split(_BEFORE_A_REMARK, label)[0])
    return bool(
        canonical(label) in NOT_RATED
        or re.search(r"(?i)\bn/a\b", label)
        or opening in NOT_RATED - {"", "none"}
        or re.fullmatch(_NOT_RATED_PHRASE, opening)
    )


def known_scale(seen: set[str]) -> tuple[Points, Labels] | None:
    """Look for a scale of scales.toml that has all of a column's labels.

    Args:
        seen: The `label_key` of each label in the column.

    Returns:
        The point of each key and the label of each point, or None if no scale fits.
    """
    for name, scale in LISTS["known"].items():
        points: Points = {}
        labels = {}
        for point, spellings in zip(count(0.0), scale):
            points |= dict.fromkeys(map(label_key, spellings), point)
            labels[point] = spellings[0]

        # A form that offers both "Agree" and "Somewhat agree" means two levels by them.
        are_distinct = len(set(map(points.get, seen))) == len(seen)
        if seen and seen <= set(points) and (are_distinct or name == "thirds"):
            return points, labels
    return None


def require_rising(labels: Labels, scale: list[float], column: str, heading: str) -> bool:
    """Stop if the labels say that higher is not better.

    Args:
        labels: The wording of each point that has one.
        scale: Every point, lowest first.
        column: The rating's name, for the message.
        heading: What begins its scale in --levels, if anything.

    Returns:
        Whether the labels say that higher is better. False if they do not say.

    Raises:
        InputError: If the labels get worse as the numbers rise, throughout or in part.
    """
    graded = _graded(dict(sorted(labels.items())))
    if not graded:
        return False
    first, last = min(graded), max(graded)
    grades = list(graded.values())
    starts_at_best = graded[first] >= 2
    ends_at_worst = graded[last] <= -2

    backwards = graded[first] - graded[last] >= 0.5
    if first == last:  # One label is enough only at an end of the scale: "1 = best".
        backwards = (starts_at_best and first == scale[0] <= 1) or (
            ends_at_worst and last == scale[-1]
        )
    if backwards and not _falls(grades[::-1]):
        raise InputError(
            f"The labels of the rating column '{column}' say that a lower number is better. List "
            "the scale from worst to best with ",
            listed(heading, scale[::-1]),
            " (or, if higher is better, ",
            listed(heading, scale),
            ").",
        )

    # Nothing is better than "Excellent" or worse than "Poor", so a label beyond them is likely to
    # be no rating.
    beyond_the_best = graded[last] >= 2 and max(labels) > last
    beyond_the_worst = graded[first] <= -2 and min(labels) < first
    if _falls(grades) or beyond_the_best or beyond_the_worst:
        raise InputError(
            f"The labels of the rating column '{column}' may not get better as their numbers rise. "
            "List the numbers from worst to best, as in ",
            listed(heading, scale),
            ", and give any that means 'not rated' with --missing.",
        )
    return graded[last] > graded[first] and last == max(labels)


def best_first(labels: Labels) -> bool:
    """Judge the order in which a scale is listed.

    Args:
        labels: The wording of each point, in the order to judge.

    Returns:
        Whether they begin with a clearly better label than they end with.
    """
    grades = list(_graded(labels).values())
    return bool(grades) and grades[0] - grades[-1] >= 1


def listed(heading: str, levels: Iterable[float | str]) -> Remedy:
    """Propose a scale for --levels.

    Args:
        heading: The rating's name and a colon, or nothing if it need not be named.
        levels: Its numbers or labels, in order.

    Returns:
        The remedy. The middle of a very long scale is "...".
    """
    shown = [level if isinstance(level, str) else f"{level:g}" for level in levels]
    if len(shown) > MOST_LISTED:
        shown[2:-1] = ["..."]
    return {"levels": [heading, *shown] if heading else shown}


def _falls(grades: Collection[float]) -> bool:
    """Whether any label is clearly worse than an earlier one."""
    return any(earlier - later > 1 for earlier, later in combinations(grades, 2))


def _graded(labels: Labels) -> dict[float, float]:
    """How good each point's label is, where its words say."""
    grades = {point: _grade(label) for point, label in labels.items()}
    return {point: grade for point, grade in grades.items() if grade is not None}


def _grade(label: str) -> float | None:
    """How good a label is. Its first graded word decides, as in "below average"."""
    words = re.findall(r"[^\W\d_]+", label.casefold())
    grades = LISTS["grades"]
    if len(words) <= 2 and grades.keys().isdisjoint(words):  # VADER's lexicon stands in.
        grades = {word: valences()[word] / 2 for word in words if word in valences()}

    strength = 1.0
    is_denied = False
    for word, following in pairwise([*words, ""]):
        is_stronger = word in LISTS["stronger"]
        # In "strong reject", the first word only strengthens the next.
        if word in grades and not (is_stronger and grades.get(following)):
            if is_denied:
                return -1 if grades[word] >= 0 else 0
            return strength * grades[word]
        if is_stronger:
            strength = 1.5
        is_denied |= word in LISTS["denials"]
    return None
