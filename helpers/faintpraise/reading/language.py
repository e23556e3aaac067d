"""Whether the comments are in English, which masking, the themes and the models assume."""

import re

import pandas as pd

from faintpraise.privacy import MIN_PEOPLE
from faintpraise.reading.values import by_value

# A comment with one of these is English. They spare most files the identifier, which takes a second to load.
_ENGLISH = re.compile(r"\b(?:the|and|with|this|that|very|she|his|they|their|you|should|needs|good)\b")
_CLEAR = 15  # In log likelihood. Jargon and lists of adjectives look a little like Latin.


def read_language(comments: pd.Series) -> tuple[bool, pd.Series, list[str]]:
    """Whether the study is in English, which of its comments are not if it is, and a note."""
    languages = by_value(comments, _language)
    # Misread comments scatter over many languages, and so few can make no finding.
    foreign = ~languages.isin(["en", ""]) & (languages.map(languages.value_counts()) >= MIN_PEOPLE)
    reason = "Masking, the built-in themes and the default models are made for English"
    if foreign.sum() > (languages == "en").sum():
        return False, foreign & False, [f"The comments are not in English. {reason}, so translate them first."]
    note = f"{foreign.sum():,} comments ({foreign.mean():.0%}) are not in English, and their rows were left out."
    return True, foreign, [f"{note} {reason}: translate them to use them."] if foreign.any() else []


def _language(comment: str) -> str:
    """A language's code, or "" where too little tells."""
    text = comment[:1000].lower()
    if _ENGLISH.search(text):
        return "en"
    import py3langid

    from faintpraise.masking.lexicon import tag

    words = re.findall(r"[^\W\d_]{2,}", text)
    if sum(bool(tag(word)) for word in words) >= 0.75 * len(words):
        return "en" if len(words) > 2 else ""
    ranks = py3langid.rank(text)
    best, score = ranks[0]
    return best if best == "en" or score - dict(ranks)["en"] > _CLEAR else ""
