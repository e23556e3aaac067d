"""Replace pronouns, titles and gendered nouns with neutral words of the same meaning.

This runs before names are looked for, so that the name finder cannot treat "he" and "she"
differently either. The words are in gender.toml.
"""

import re

from faintpraise.masking import lexicon
from faintpraise.masking.lists import WORDS, fits
from faintpraise.text.wordlists import tables

_TABLES = tables("masking/gender.toml")


def _neutral_of(table: str) -> dict[str, str]:
    return {word: neutral for neutral, words in _TABLES[table].items() for word in words.split()}


_PRONOUNS = _neutral_of("pronouns")
_NOUNS = _neutral_of("nouns")
_CONTRACTIONS = _neutral_of("contractions")
_LISTED = _PRONOUNS | _NOUNS | _CONTRACTIONS
NEUTRAL_WORDS = frozenset(_LISTED.values())

_WORD = re.compile(
    r"""(?x)
        (?i: (?<!')\bs/he\b | \(s\)he\b | \bma'am\b )
      | (?<![^\W_]) (?!HER-2) [^\W\d_]+ (?![^\W_])    # HER-2 is a receptor.
    """
)
_SUSPECT_ENDINGS = ("man", "men", "girl", "girls", "boy", "boys", "miss")
# Superman, businesswomen, cowgirl.
_COMPOUND = re.compile(r"([a-z]{3,}?)(woman|women|man|men|girls?|boys?)")
_FEMININE = {"man": "woman", "men": "women", "boy": "girl", "boys": "girls"}
# "Miss" is a title before a name. "MS" and "MR" in capitals are clinical terms, unless one follows.
_MISS = re.compile(r"(?:Miss|MISS)\.? ?[A-Z]")
_CLINICAL_TITLE = re.compile(r"M[SR](?![^\W_]|\.? ?[A-Z]{4,}\b|\. ?[A-Z])")
_NEXT_WORD = re.compile(" ([A-Za-z]+)")
_BEFORE_A_NOUN_OR_VERB = re.compile(
    r"(?i)\b(?:a|the|to|in|of|as|from|through|can|will|helped?|they) $"
)
# "A pregnant patient" and "a pregnancy test" say nothing of the person assessed.
_OWN_PREGNANCY = re.compile(
    r"(?i)\b((?:they(?: is| was|'s)|being|while|you(?: are| were|'re)) (?:\w+ ){0,2}?(?=pregnant)"
    r"|(?:they|your) )"
    r"pregnan(?:t|cy)\b(?! (?:tests?|patients?|people|x)\b)"
)


def neutralise(text: str, *, nouns: bool = True, keep: frozenset[str] = frozenset()) -> str:
    """Make a text neutral: "Her mother met Mr Ng" becomes "They parent met Mx Ng".

    Args:
        text: A tidied comment.
        nouns: Whether to replace titles and nouns too, or pronouns alone.
        keep: Words that are never replaced, without capitals or accents.

    Returns:
        The text, in which each neutral word has the letter case of the word that it replaces.
    """

    def replace(match: re.Match[str]) -> str:
        word = match[0]
        key = word.lower()
        if not (key in _LISTED or key.endswith(_SUSPECT_ENDINGS)) or lexicon.fold(key) in keep:
            return word
        neutral = _neutral(key, match, nouns)
        return _in_case_of(word, neutral) if neutral else word

    text = _WORD.sub(replace, text)

    # Few comments need any of these patterns, and the others are spared them.
    if "Mx" in text:
        text = re.sub(r"\bMx\.", "Mx ", text).replace("Mx  ", "Mx ")
    lowered = text.lower()
    if nouns and "at leave" in lowered:
        text = re.sub(r"(?i)\b[mp]at(?= leave\b)", "parental", text)
    if nouns and "pregnan" in lowered and keep.isdisjoint(("pregnant", "pregnancy")):
        text = _OWN_PREGNANCY.sub(r"\1x", text)
    return text


def _neutral(key: str, match: re.Match[str], nouns: bool) -> str | None:
    """The word that replaces this one, if it is gendered here."""
    if key in _CONTRACTIONS and _lost_its_apostrophe(key, match):
        return _CONTRACTIONS[key]
    if key in _PRONOUNS or not nouns:
        return _PRONOUNS.get(key)

    text = match.string
    if key == "miss" and _MISS.match(text, match.start()):
        return "Mx"
    # The LAD is an artery.
    if _CLINICAL_TITLE.match(text, match.start()) or (match[0] == "LAD" and not text.isupper()):
        return None
    return _NOUNS.get(key) or _compound(key)


def _in_case_of(word: str, neutral: str) -> str:
    if neutral in ("Mx", "x"):
        return neutral
    if word.isupper():
        return neutral.upper()
    return neutral.capitalize() if word[0].isupper() else neutral


def _lost_its_apostrophe(key: str, match: re.Match[str]) -> bool:
    """As in "shed agree" and "hell learn", but not "shed light" or "out of a shell"."""
    following = _NEXT_WORD.match(match.string, match.end())
    start = match.start()
    if not following or _BEFORE_A_NOUN_OR_VERB.search(match.string, start - 10, start):
        return False

    after = following[1].lower()
    if key == "shed":
        return after not in WORDS["what is shed"]
    can_be_verb = after in (lexicon.lemma(after + "ing"), lexicon.lemma(after[:-1] + "ing"))
    return can_be_verb or fits(after, "VBP?|RB")


def _compound(key: str) -> str | None:
    """The neutral form of a word such as "superwoman" or "fishermen"."""
    compound = _COMPOUND.fullmatch(key)
    # "Freshman" is used of anyone.
    if not compound or fits(key, "freshm[ae]n"):
        return None

    stem, ending = compound.groups()
    # As any other nationality is masked.
    if stem in WORDS["nations"]:
        return "x"
    if ending in _FEMININE and not _has_feminine_twin(key, stem, ending):
        return None
    return stem + ("people" if ending.endswith(("en", "s")) else "person")


def _has_feminine_twin(key: str, stem: str, ending: str) -> bool:
    """Only then is a compound gendered, which spares "human" and "Hoffman"."""
    if key in lexicon.common_names():
        return False
    if stem in WORDS["superheroes"] or lexicon.lemma(stem + _FEMININE[ending]):
        return True

    # The dictionary lacks many twins, so any common noun made of a word and "man" counts too.
    singular = key.replace("men", "man") if ending == "men" else key
    is_common_noun = lexicon.lemma(singular) and not lexicon.is_proper(singular)
    return bool(lexicon.lemma(stem) and (lexicon.tag(singular) or is_common_noun))
