"""The built-in dictionary for the sixteen themes of Liu et al. (2022)."""

from functools import cache

from faintpraise.themes.dictionary import Dictionary
from faintpraise.wordlists import sections, valences

ORIGIN = (
    "the built-in lists, which are model-written, are not LIWC's and have not been validated against it; the emotion "
    "themes also take human-rated words from VADER (Hutto and Gilbert 2014)"
)
_CLEAR_VALENCE = 1.5
# VADER rates these as emotional. In feedback they usually name a case, a skill or the course.
_NOT_EMOTION = frozenset(
    """abuse acute assault assaulted attack attacks avoid block bloody broken burden cancer care complain complained
    complaint complaints crash crisis critical dead death depressed depression die died distress drunk emergency energy
    fatal fatigue free hand ill illness injured injury like low miss negative numb number pain painful pains panic
    positive pressure problem problems rape risk risks severe shock sick stop stress suicidal suicide trauma traumas
    traumatic victim victims violence wound""".split()  # noqa: SIM905
)


@cache
def builtin() -> Dictionary:
    lists = {theme: list(entries) for theme, entries in sections("themes/words.txt").items()}
    for word, valence in valences().items():
        if abs(valence) >= _CLEAR_VALENCE and word not in _NOT_EMOTION:
            lists["Positive Emotion" if valence > 0 else "Negative Emotion"].append(word)
    lists["Affect"] += lists["Positive Emotion"] + lists["Negative Emotion"]
    dictionary = Dictionary(list(dict.fromkeys(["Affect", *lists])), ORIGIN)
    for theme, entries in lists.items():
        for entry in entries:
            dictionary.add(entry, [theme])
    return dictionary
