"""The language in which a table is studied, and the rows that are in another."""

import re
from collections.abc import Callable
from functools import cache, partial

import pandas as pd

from faintpraise import languages
from faintpraise.errors import Advice, InputError
from faintpraise.languages import ENGLISH, OTHER, name_of
from faintpraise.reading.source import Source
from faintpraise.reading.values import by_value
from faintpraise.small_cells import MIN_PEOPLE

LESS_MASKED = (
    "In a language that faintpraise lacks, only listed names and contact details are masked. Other "
    "names, places and gendered words stay: give every name that you know with --names or --mask."
)
# A comment with one of these words is English. They spare most files the identifier, which takes
# a second to load.
_ENGLISH = r"\b(?:the|and|with|this|that|very|she|his|they|their|you|should|needs|good)\b"
# How far one language must lead another, in log likelihood. Jargon and lists of adjectives look a
# little like Latin, and a short comment in Spanish looks like Galician.
_CLEAR_LEAD = 15
_LONGEST = 1000  # Characters. The opening of a letter is enough.

Likelihoods = Callable[[str], dict[str, float]]


def keep(source: Source) -> str:
    """Settle the study's language, and leave out the comments that are clearly in another.

    Args:
        source: The study so far.

    Returns:
        The language of --language, or else the commonest. It is one of `languages.CHOICES`.

    Raises:
        InputError: No language was given, and faintpraise lacks the commonest.
    """
    language = source.settings.language
    if language == OTHER:
        source.note(LESS_MASKED)
        return OTHER

    texts = source.rows["comment"][source.open].str[:_LONGEST].str.lower()
    # No comment is kept beyond this call.
    likelihoods = cache(_likelihoods)
    told = _without_strays(by_value(texts, lambda text: _beside_english(text, likelihoods)))
    language = language or _commonest(told)
    if language != ENGLISH:
        told = _without_strays(by_value(texts, partial(_beside, language, likelihoods)))
        source.note(f"The comments are studied in {name_of(language)}.")
        if source.settings.entities == "all":
            source.note("--entities all is for English, and was not applied.")

    foreign = ~told.isin([language, ""])
    if foreign.any():
        source.exclude(foreign, "not_english" if language == ENGLISH else "other_language")
        said = (
            f"{foreign.sum():,} comments ({foreign.mean():.0%}) are not in {name_of(language)}, "
            "and their rows were left out."
        )
        source.note(Advice(said, *_how_to_study(told[foreign])))
    return language


def _commonest(told: pd.Series) -> str:
    """English wins a tie, and a table in which too little tells."""
    counts = told[told != ""].value_counts().sort_index()
    if counts.empty or counts.get(ENGLISH, 0) == counts.max():
        return ENGLISH
    commonest = counts.idxmax()
    if commonest in languages.WITH_A_FILE:
        return commonest

    from babel import Locale

    name = Locale("en").languages.get(commonest, "another language")
    known = ", ".join(map(name_of, [ENGLISH, *languages.WITH_A_FILE]))
    raise InputError(
        f"The comments seem to be in {name}, and faintpraise can hide gender only in these: "
        f"{known}. With ",
        {"language": [OTHER]},
        " it still compares ratings, length, empty comments and your own themes and codes, and "
        "tests a mismatch if you give a --model or --predictions for that language. "
        f"{LESS_MASKED}",
        *_how_to_study(told),
        " To add a language, see CONTRIBUTING.md.",
    )


def _how_to_study(told: pd.Series) -> list[Advice]:
    """A sentence for each of these comments' languages that faintpraise has."""
    known = [code for code in [ENGLISH, *languages.WITH_A_FILE] if (told == code).any()]
    return [
        Advice(f" For a study of those in {name_of(code)}, give ", {"language": [code]}, ".")
        for code in known
    ]


def _without_strays(told: pd.Series) -> pd.Series:
    """Misread comments scatter over many languages, and so few can make no finding."""
    is_common = told.map(told.value_counts()) >= MIN_PEOPLE
    return told.where(is_common | (told == ENGLISH), "")


def _beside_english(text: str, likelihoods: Likelihoods) -> str:
    """A language's code, or "" where too little tells."""
    if re.search(_ENGLISH, text):
        return ENGLISH

    from faintpraise.masking.lexicon import tag

    words = re.findall(r"[^\W\d_]{2,}", text)
    english_words = list(filter(tag, words))
    if len(english_words) >= 0.75 * len(words):
        return ENGLISH if len(words) > 2 else ""

    scores = likelihoods(text)
    best = next(iter(scores))
    return best if best == ENGLISH or scores[best] - scores[ENGLISH] > _CLEAR_LEAD else ""


def _beside(language: str, likelihoods: Likelihoods, text: str) -> str:
    """The code of a language that fits clearly better than the study's, or else ""."""
    scores = likelihoods(text)
    best = next(iter(scores))
    if scores[best] - scores[language] > _CLEAR_LEAD:
        return best
    # A few English words are too few for a clear lead.
    is_english = re.search(_ENGLISH, text) and scores[ENGLISH] > scores[language]
    return ENGLISH if is_english else ""


def _likelihoods(text: str) -> dict[str, float]:
    """The log likelihood of the likeliest language, which comes first, and of each of ours."""
    import py3langid

    best, *others = py3langid.rank(text)
    return dict([best, *(other for other in others if other[0] in languages.CHOICES)])
