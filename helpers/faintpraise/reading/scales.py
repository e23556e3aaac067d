"""What a rating scale's labels say: its order, and which of them are no rating."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, zip_longest

from faintpraise.errors import InputError
from faintpraise.reading.values import NOT_RATED, NUMBER, canonical, label_key
from faintpraise.text.wordlists import valences

# Scales whose order is certain. A bar separates spellings of one level, and the first is the one shown.
_KNOWN_SCALES = [
    [
        "Lower third|Lower 1/3|Bottom third|Bottom 1/3|Lowest third",
        "Middle third|Middle 1/3",
        "Top third|Top 1/3|Upper third|Upper 1/3",
        "Top 10%|Top 10 %|Top ten percent|Exceptional (top 10%)",
    ],
    [
        "Strongly disagree",
        "Disagree|Somewhat disagree",
        "Neutral|Neither agree nor disagree",
        "Agree|Somewhat agree",
        "Strongly agree",
    ],
    ["Poor", "Fair", "Good", "Very good", "Excellent"],
    [
        "Below expectations|Does not meet expectations",
        "Meets expectations",
        "Exceeds expectations|Above expectations",
    ],
    ["Never", "Rarely", "Sometimes", "Often", "Always"],
]
# How good each word of a label is, from -2 to 2. VADER's lexicon stands in for other labels of a word or two.
_GRADES = {
    word: grade
    for grade, words in {
        -2: "poor poorly worst lowest bottom never unacceptable unsatisfactory inadequate deficient fail fails failing "
        "novice unsafe",
        -1: "below low lower weak worse marginal borderline rarely seldom disagree dissatisfied ineffective beginner "
        "reject rejection concerns deficiencies improvement remediation unlikely",
        -0.5: "fair developing",
        0: "average middle neutral neither meets satisfactory acceptable adequate sometimes pass competent",
        1: "good above high higher upper top strong better agree often usually satisfied effective proficient exceeds "
        "likely independent ready accept",
        2: "excellent outstanding exceptional exemplary superb superior best highest always expert honors honours "
        "distinction master mastery aspirational",
    }.items()
    for word in words.split()
}
MOST_LISTED = 21
_STRONGER = {
    "very",
    "strong",
    "strongly",
    "far",
    "well",
    "highly",
    "extremely",
    "significantly",
    "greatly",
}
_DENIALS = {"not", "no", "cannot", "unable", "doesn", "don", "less", "lacks", "without"}
# A denial, then a way of seeing or judging, with no object but the item: "Unable to assess patients" is a rating.
_NOT_RATED_PHRASE = re.compile(
    r"(?:i )?(?:(?:did|do|can|could|am|was|have|had) )?(?:no|not|(?!does)\w+n't|cannot|unable|insufficient|too little) "
    r"(?:(?:able|possible|to|be|been|yet|enough|sufficient|directly|personally|have|had|get|the|an?|in|for|position"
    r"|opportunity|chance|basis|information|contact|exposure|data|evidence|time) )*"
    r"(?:(?:observ|assess|evaluat|judg|witness|determin|grad|scor|comment|answer|applic|encounter)\w*"
    r"|rated?|rating|seen?|say|tell|know|basis|opinion|opportunity|contact|exposure|interaction|information|data)"
    r"(?: (?:this|it|here|today|yet|directly|by me|(?:in|on|during) (?:this|the|my))\b.*)?"
)


def is_not_rated(label: str) -> bool:
    """Whether a rating's label says that none was given, perhaps with a remark: "N/A (not observed)"."""
    if NUMBER.fullmatch(label):
        return False
    first = canonical(re.split(r"\s+[-–/]\s+|(?<=\w\w)/|(?<=.)[(,:;]", label)[0])
    if canonical(label) in NOT_RATED or re.search(r"\bn/a\b", label, re.IGNORECASE):
        return True
    return (first in NOT_RATED and first not in ("", "none")) or bool(
        _NOT_RATED_PHRASE.fullmatch(first)
    )


def known_scale(seen: set[str]) -> tuple[dict[str, float], dict[float, str]] | None:
    """The point of each label's key and the label of each point, if one known scale has all the keys seen."""
    for scale in _KNOWN_SCALES:
        points = {
            label_key(label): float(place)
            for place, level in enumerate(scale)
            for label in level.split("|")
        }
        distinct = len({points.get(key) for key in seen}) == len(seen)
        if seen and seen <= set(points) and (distinct or scale is _KNOWN_SCALES[0]):
            return points, {float(place): level.split("|")[0] for place, level in enumerate(scale)}
    return None


def require_rising(
    labels: Mapping[float, str], points: list[float], column: str, flag: str
) -> bool:
    """Stop if the labels say that higher is not better. Returns whether they say that it is."""
    graded = {
        point: grade for point in sorted(labels) if (grade := _grade(labels[point])) is not None
    }
    if not graded:
        return False
    grades, first, last = list(graded.values()), min(graded), max(graded)
    if len(grades) > 1:
        backwards = grades[0] - grades[-1] >= 0.5
    else:
        backwards = (grades[0] >= 2 and first == points[0] <= 1) or (
            grades[0] <= -2 and last == points[-1]
        )
    if backwards and not _falls(grades[::-1]):
        raise InputError(
            f"The labels of the rating column '{column}' say that a lower number is better. List the scale from "
            f"worst to best with {flag} {listed(points[::-1])} (or, if higher is better, {flag} {listed(points)})."
        )
    # Nothing is better than "Excellent" or worse than "Poor", so a label beyond them is likely to be no rating.
    beyond_the_ends = (grades[-1] >= 2 and max(labels) > last) or (
        grades[0] <= -2 and min(labels) < first
    )
    if _falls(grades) or beyond_the_ends:
        raise InputError(
            f"The labels of the rating column '{column}' may not get better as their numbers rise. List the numbers "
            f"from worst to best, as in {flag} {listed(points)}, and give any that means 'not rated' with --missing."
        )
    return grades[-1] > grades[0] and last == max(labels)


def best_first(labels: Mapping[float, str]) -> bool:
    """Whether a scale's labels begin with a better one than they end with."""
    grades = [grade for grade in map(_grade, labels.values()) if grade is not None]
    return bool(grades) and grades[0] - grades[-1] >= 1


def listed(levels: Sequence[float | str]) -> str:
    """As they are typed after --levels."""
    shown = [f'"{level}"' if isinstance(level, str) else f"{level:g}" for level in levels]
    return " ".join(shown if len(shown) <= MOST_LISTED else [*shown[:2], "...", shown[-1]])


def _falls(grades: list[float]) -> bool:
    """Whether any label is clearly worse than an earlier one."""
    return any(
        best - grade > 1 for best, grade in zip(accumulate(grades, max), grades, strict=True)
    )


def _grade(label: str) -> float | None:
    """The first graded word decides, as in "below average", unless it only strengthens the next: "strong reject"."""
    words = re.findall(r"[^\W\d_]+", label.casefold())
    grades: list[float | None] = [_GRADES.get(word) for word in words]
    if len(words) <= 2 and all(grade is None for grade in grades):
        grades = [valences()[word] / 2 if word in valences() else None for word in words]
    for at, (grade, following) in enumerate(zip_longest(grades, grades[1:])):
        if grade is not None and not (words[at] in _STRONGER and following):
            before = set(words[:at])
            if before & _DENIALS:
                return -1 if grade >= 0 else 0
            return 1.5 * grade if before & _STRONGER else grade
    return None
