"""Hide who a comment is about, and their gender, while keeping what it says.

`mask` lists the steps. Each has a module of its own, and the words that they look for are in the
text files beside them, which `lists.py` reads. Those are for English. `by_language.py` and
`inflection.py` do the same for a language that has a file in languages/.
"""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from faintpraise import languages
from faintpraise.errors import InputError
from faintpraise.masking import age_and_disability, by_language, contacts, groups, institutions
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import Comment, comments_of
from faintpraise.masking.gender import neutralise
from faintpraise.masking.grammar import after_title
from faintpraise.masking.inflection import neutral
from faintpraise.masking.lexicon import kept_keys
from faintpraise.masking.lists import WORDS
from faintpraise.masking.names import hide_names
from faintpraise.text.strings import as_texts

__all__ = ["mask", "tidy"]

_CLINICAL_STARTS = {phrase.split()[0] for phrase in WORDS["clinical phrases"]}


@contextmanager
def _collecting_once() -> Iterator[None]:
    """Searching the words for garbage again and again would make masking a third slower."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collecting_once()
def mask(
    texts: Iterable[Any],
    subjects: Iterable[Any] | None = None,
    names: Iterable[Any] | None = None,
    *,
    roster: Iterable[str] = (),
    keep: Iterable[str] = (),
    hide: Iterable[str] = (),
    every_entity: bool = False,
    language: str = languages.ENGLISH,
    keep_grammar: bool = False,
) -> list[str]:
    """Replace names, contact details and group labels with "x", and make gendered words neutral.

    >>> mask(["Ms. Kara Mott, a Black resident, rang her mother."])
    ['mx x, a x resident, rang they parent.']

    Args:
        texts: The comments. Give a whole file at once, since each is evidence about the others.
        subjects: Who each text is about. A name found once is masked in all of their texts.
        names: For each text, the names that are known to belong to its row.
        roster: Further names that any comment may hold.
        keep: Words that are never changed.
        hide: Words or phrases that always become "x".
        every_entity: Whether to mask as Liu et al. (2022) did: all that the name finder tags,
            dates and numbers included, with titles, gendered nouns and group labels left to it.
            It is for English alone.
        language: The comments' language: "en", "es" or "de".
        keep_grammar: In a language besides English, whether to leave the capitals and the
            grammatical gender as they were written.

    Returns:
        The masked comments, in lower case. A missing text gives "".

    Raises:
        InputError: If `texts` is not a list, `subjects` or `names` has not one entry per text, or
            there are no rules for the language.
    """
    originals = as_texts(texts)
    subjects = _per_text(subjects, originals, "subjects")
    names = _per_text(names, originals, "names")
    kept = kept_keys(keep)

    if language != languages.ENGLISH:
        rules = languages.load(language)
        unnamed = by_language.hide_people(
            originals, subjects, names, rules, roster=roster, kept=kept, phrases=hide
        )
        return unnamed if keep_grammar else [neutral(text, rules, kept) for text in unnamed]

    # 1. Rewrite what can be told from the text alone, and split it into words.
    rewritten = []
    for text in contacts.hide(map(tidy, originals), map(tidy, hide)):
        text = institutions.hide(text, kept)
        text = neutralise(text, nouns=not every_entity, keep=kept)
        if not every_entity:
            text = groups.reword(text)
        rewritten.append(text)
    comments = comments_of(rewritten, originals)

    # 2. Mark the names, with the whole file as evidence.
    hide_names(comments, subjects, names, roster, every_entity)

    # 3. Mark race, religion, age and the like. Then unmark clinical phrases.
    if not every_entity:
        for comment in comments:
            _hide_identities(comment, kept)
            _spare_clinical_phrases(comment)

    # 4. Write an "x" for whatever is marked.
    return [_write(comment, kept, every_entity) for comment in comments]


def _per_text(values: Iterable[Any] | None, texts: list[str], label: str) -> list[str]:
    entries = [""] * len(texts) if values is None else as_texts(values, label)
    if len(entries) != len(texts):
        raise InputError(
            f"`{label}` has {len(entries)} entries for {len(texts)} texts. Give one entry per text."
        )
    return entries


def _hide_identities(comment: Comment, kept: frozenset[str]) -> None:
    labels = groups.find(comment.words)
    traits = age_and_disability.find(comment.words, kept)
    if traits:
        comment.words = age_and_disability.without_bare_mentions(comment.words, traits)
    for word in labels | traits:
        word.hidden = True


def _spare_clinical_phrases(comment: Comment) -> None:
    """Such as "Jackson-Pratt" and "white count"."""
    for word in comment.words:
        if word.key in _CLINICAL_STARTS and not after_title(word):
            for part in word.phrase(WORDS["clinical phrases"]):
                part.hidden = False


def _write(comment: Comment, kept: frozenset[str], every_entity: bool) -> str:
    for word in comment.words:
        if word.key in kept:
            word.hidden = False
    text = comment.render().rstrip()

    # One "x" for a whole name, or the mask would show who is called by a first name alone.
    text = re.sub(r"\b(?:[od]')?x(?:(?: [a-z]\.)?[ '-]x\b(?![ -]rays?\b))*\b", "x", text)
    if every_entity or " x" not in text:
        return text

    # The titles that only a name could show to be titles.
    text = re.sub(r"\b(?:miss|ms|mr)\.? x\b", "mx x", text)
    # "An x resident" would show that the hidden word began with a vowel.
    return re.sub(r"\ban x\b(?![ -]rays?\b)", "a x", text)
