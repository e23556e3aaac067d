"""Whether the comments are in English, which masking, the themes and the models assume."""

import re

import pandas as pd

_WORD = re.compile(r"[^\W\d_]{2,}")
# A passage with one of these is English. They spare most files the identifier's model, which takes a second to load.
_ENGLISH = frozenset(
    {"the", "and", "with", "this", "that", "very", "she", "his", "they", "their", "you", "should", "needs", "good"}
)
_SAMPLED, _ENOUGH_WORDS, _WORTH_A_NOTE = 400, 8, 0.2


def read_language(comments: pd.Series) -> tuple[bool, list[str]]:
    """Whether most comments are English, and a note if a fifth or more are not."""
    passages = _passages(comments.sample(min(len(comments), _SAMPLED), random_state=0))
    doubtful = [text for text in passages if _ENGLISH.isdisjoint(_WORD.findall(text.lower()))]
    if len(doubtful) <= _WORTH_A_NOTE * len(passages):
        return True, []
    import py3langid

    share = sum(py3langid.classify(text[:1000])[0] != "en" for text in doubtful) / len(passages)
    if share > 0.5:
        return False, [
            "The comments are not in English. Masking, the built-in themes and the default models are made for "
            "English, so translate the comments before relying on them."
        ]
    if share > _WORTH_A_NOTE:
        return True, [
            f"About {round(share, 1):.0%} of the comments are not in English, and will be masked and scored poorly. "
            "Translate them, or leave them out with --where."
        ]
    return True, []


def _passages(comments: pd.Series) -> list[str]:
    """Texts with enough different words to tell their language. Short comments are joined until they have."""
    found, pending = [], []
    words: set[str] = set()
    for comment in comments:
        own = set(_WORD.findall(comment.lower()))
        if not own <= words:
            pending.append(comment)
            words |= own
        if len(words) >= _ENOUGH_WORDS:
            found.append(" ".join(pending))
            pending, words = [], set()
    return found
