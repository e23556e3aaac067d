"""Mend the words that copying from a PDF or a web page has broken or joined.

A damaged word escapes every list: "confi dent" is in no theme, and "confidentHer" keeps its
pronoun. Each repair is made only where the dictionary confirms it.
"""

import re
import unicodedata
from collections import Counter

from faintpraise.masking.lexicon import lemma, tag

# Calibri draws these pairs as one sign, which a PDF reader takes for a rare letter.
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
_CALIBRI_SIGN = re.compile(r"(?<=[a-zﬀ-ﬄ])[ƟƩƫƞŌ]|(?<=[A-Z])[ƟƩƫƞŌ](?=[a-z])|[ƟƩƫƞ](?=[a-z])")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_AFTER_LIGATURE = re.compile(r"(?<![\w-])([^\W\d_]*(?:[ﬀ-ﬄ]|f[fil])) (?=([a-zﬀ-ﬄ]+)\b)")
_ODD_SIGN = re.compile(r"\b([A-Za-z][a-z]*)([^a-z\s'’‐-])([a-z]+)\b")

# A whole token, so that addresses such as mary.Smith@example.org are left alone.
_RUN_TOGETHER = re.compile(r"(?<!\S)(?=\S{0,80}[a-z][.!?]?[A-Z])[^\s@/]{4,200}+(?!\S)")
_JOINT = re.compile(r"([A-Z]?[a-z]{2,})([.!?]?)(?=([A-Z][a-z]+|[AI]\b))")
# Only these are parted from a capitalised word, since "PowerPoint" is one word.
_OPENERS = {"She", "He", "Her", "His", "They", "Their", "The", "This", "I", "We", "You", "Your"}
_SHORT_OPENERS = {"A", "An", "As", "At", "If", "In", "Is", "It", "My", "No", "On", "To"}

_PERSON = "🧑"
_SKIN_OR_SIGN = re.compile("[\U0001f3fb-\U0001f3ff]|\u200d?[♀♂⚧]\ufe0f?|\u200d[🦰-🦳]")
_GENDERED = re.compile("[👦-👩👫-👭👰-👵👸💃🕺🤰🤱🤴-🤶🎅🧓-🧕🫃🫄]")


def mended(text: str) -> str:
    """Mend ligatures, and part the paragraphs that have lost the break between them.

    >>> mended("She is conﬁ dent and moƟvatedHer work is thorough.")
    'She is confident and motivated. Her work is thorough.'

    Args:
        text: A comment or a letter.

    Returns:
        The text, with its line breaks as they were.
    """
    if not text.isascii():
        text = _CALIBRI_SIGN.sub(lambda sign: _CALIBRI[sign[0]], text)
    text = _spelt_out(_AFTER_LIGATURE.sub(_close_gap, text))
    return _RUN_TOGETHER.sub(lambda token: _JOINT.sub(_part, token[0]), text)


def with_lost_ligatures(text: str) -> str:
    """Mend a PDF that has some other sign for each "ti", as in "mo3vated applica3on".

    Word for Mac picks the sign anew for each document, so the document itself must show which it
    is: one that mends two different words.

    Args:
        text: A whole document.

    Returns:
        The text with the pairs of letters in place of those signs.
    """
    evidence = Counter(
        (sign, pair)
        for start, sign, end in set(_ODD_SIGN.findall(text))
        for pair in _CALIBRI.values()
        if _is_common(start + pair + end) and (sign not in ".,;:!?/" or not _is_common(start))
    )
    # Where a sign could be two pairs, the one that mends more words comes last, and stays.
    pairs = {sign: pair for (sign, pair), words in evidence.most_common()[::-1] if words > 1}
    if not pairs:
        return text

    def mend(broken: re.Match[str]) -> str:
        whole = "".join(pairs.get(sign, sign) for sign in broken[0])
        return whole if _is_known(whole) and not _is_known(broken[0]) else broken[0]

    signs = re.escape("".join(pairs))
    return re.sub(rf"(?<!\w)[A-Za-z]*(?:[{signs}][a-z]+)+", mend, text)


def neutral_emoji(text: str) -> str:
    """Take gender, age and skin tone out of emoji.

    Args:
        text: Such as "Bravo 👩🏽‍🏫".

    Returns:
        The text with one neutral emoji for every person.
    """
    return _GENDERED.sub(_PERSON, _SKIN_OR_SIGN.sub("", text))


def _spelt_out(text: str) -> str:
    return _LIGATURE.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text)


def _is_common(word: str) -> bool:
    return bool(tag(word.lower()))


def _is_known(word: str) -> bool:
    """The dictionary has rare words and names too."""
    return bool(lemma(word) or lemma(word.lower()))


def _close_gap(match: re.Match[str]) -> str:
    """The space goes from "eff ort" and "Jeff rey", and stays in "staff room" and "off set"."""
    start, end = map(_spelt_out, match.groups())
    if start.endswith("ff") and _is_common(start):
        is_ending = end in ("er", "ed", "ing") or (match[1][-1] == "ﬀ" and not _is_common(end))
        is_broken = is_ending and _is_known(start + end)
    elif _is_known(start + end):
        is_broken = not start.endswith("ff") or len(end) > 2 or not _is_common(end)
    else:
        # No list has every name, but few end in a ligature that is one sign.
        is_broken = match[1][-1] in "ﬁﬂﬃﬄ" and not _is_known(end)
    return start if is_broken else match[0]


def _part(match: re.Match[str]) -> str:
    before, stop, after = match.groups()
    if before.islower():
        is_a_word = after in _SHORT_OPENERS or (len(after) > 2 and _is_common(after))
        starts_anew = stop or after in _OPENERS or (len(before) > 3 and is_a_word)
    else:
        starts_anew = after in _OPENERS and len(before) > 4
    if starts_anew and _is_common(before):
        return f"{before}{stop or '.'} "
    return match[0]
