"""The built-in dictionary for the sixteen themes of Liu et al. (2022)."""

import re
from functools import cache

from faintpraise.text.wordlists import sections, valences
from faintpraise.themes.dictionary import Dictionary

ORIGIN = (
    "the built-in lists, which are model-written, are not LIWC's and have not been validated against it; the emotion "
    "themes also take human-rated words from VADER (Hutto and Gilbert 2014)"
)
_CLEAR_VALENCE = 1.5
# VADER rates these as emotional. In feedback they usually name a case, a skill or the course, or only add emphasis.
_NOT_EMOTION = frozenset(
    """abuse accident active acute adverse arrests assault assaulted attack attacks avoid block bloody broken
    burden cancer care choking complain complained complaint complaints crash credit crisis critical dead death
    definitely depressed depression die died discomfort disorder distress drunk emergency energy ensure fatal
    fatigue fit free hand heart honestly ill illness illnesses infected inferior injured injury isolation like
    low lowest miss negative numb number pain painful pains panic poison poisoned poisoning positive pressure
    pretty problem problems rape rash risk risks safety severe shock shocks sick sore stab stabbed stop stress
    suicidal suicide suspicion tenderness threatening trauma traumas traumatic treat true truly tumor unstable
    victim victims violence wish worsen worsened worsening wound yes""".split()  # noqa: SIM905
)
# Phrases in which a theme's word means something else.
_IDIOMS = re.compile(
    r"""\b(?: of_course | (?:clinical|hospital|time)_course | kind_of | on_top_of | go_ahead | ahead_of_time
      | family_(?:doc|doctors?|physicians?|md|medicine|practice|history|hx) | (?:lead|leads|leading|led)_to
      | (?:heart|liver|renal|kidney|respiratory|organ)_failure | evidence_of | trouble_shoot\w* | in_person
    )\b""".replace("_", r"(?:\s+|-)"),
    re.VERBOSE,
)


@cache
def builtin() -> Dictionary:
    lists = {theme: list(entries) for theme, entries in sections("themes/words.txt").items()}
    for word, valence in valences().items():
        if abs(valence) >= _CLEAR_VALENCE and word not in _NOT_EMOTION:
            lists["Positive Emotion" if valence > 0 else "Negative Emotion"].append(word)
    lists["Affect"] += lists["Positive Emotion"] + lists["Negative Emotion"]
    dictionary = Dictionary(list(dict.fromkeys(["Affect", *lists])), ORIGIN, idioms=_IDIOMS)
    for theme, entries in lists.items():
        for entry in entries:
            dictionary.add(entry, [theme])
    return dictionary
