"""The built-in dictionary for the sixteen themes of Liu et al. (2022)."""

from functools import cache

from faintpraise.text.wordlists import sections, valences
from faintpraise.themes.dictionary import Dictionary

_ORIGIN = (
    "the built-in lists, which are model-written, are not LIWC's and have not been validated "
    "against it; the emotion themes also take human-rated words from VADER (Hutto and Gilbert 2014)"
)
_CLEAR_VALENCE = 1.5
# Phrases in which a theme's word means something else. Each _ is spaces or a hyphen.
_IDIOMS = r"""(?x)\b(?:
    of_course | (?:clinical|hospital|time)_course | kind_of | on_top_of | go_ahead | ahead_of_time
  | family_(?:doc|doctors?|physicians?|md|medicine|practice|history|hx)
  | (?:lead|leads|leading|led)_to | (?:heart|liver|renal|kidney|respiratory|organ)_failure
  | evidence_of | trouble_shoot\w* | in_person | grand_rounds | (?:first|world)_class
    # A fault that is denied.
  | (?:no|never|without|beyond|not_(?:have|had)_an?y?)
    (?:_(?:a|an|any|all|the_slightest|shadow_of_a|real|serious|once))*
    _(?:doubt\w*|hesita\w+|fail(?:s|ed)?|weakness\w*|worr\w+|difficult(?:y|ies)|trouble|regrets?)
  | little_doubt | not_doubt
    # The formulas of a letter.
  | (?:letter_of|in)_support | (?:best|kind|warm)_(?:regards|wishes) | yours_sincerely
  | sincerely(?=,) | thank_you_for_(?:considering|your_consideration)
)\b""".replace("_", r"(?:\s+|-)")


@cache
def builtin() -> Dictionary:
    """The themes of words.txt, with VADER's clearly positive and negative words."""
    lists = sections("themes/words.txt")
    dictionary = Dictionary(["Affect", *lists], _ORIGIN, idioms=_IDIOMS)

    for theme, entries in lists.items():
        for entry in entries:
            dictionary.add(entry, [theme, "Affect"] if "Emotion" in theme else [theme])

    not_emotion = sections("themes/not_emotion.txt")["not emotion"]
    for word, valence in valences().items():
        if abs(valence) >= _CLEAR_VALENCE and word not in not_emotion:
            emotion = "Positive Emotion" if valence > 0 else "Negative Emotion"
            dictionary.add(word, [emotion, "Affect"])
    return dictionary
