"""Hide who a comment is about, and their gender, while keeping what it says."""

import gc
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from faintpraise.errors import InputError
from faintpraise.masking import age_and_disability, contacts, grammar, groups
from faintpraise.masking.cleaning import later_lines, tidy
from faintpraise.masking.comment import Comment, comments_of
from faintpraise.masking.gender import neutralise
from faintpraise.masking.lexicon import fold
from faintpraise.masking.names import NameHider, Person
from faintpraise.masking.vocabulary import CLINICAL
from faintpraise.text.strings import as_texts

__all__ = ["mask", "tidy"]

_PROPER = r"(?!(?:The|They|In|At|A|An|Our|This|Great|Good|Best|Worst)\b)(?:St\.|[A-Z][\w'-]{1,30})"
_INSTITUTION = re.compile(
    rf"\b(?:University|College|Institute) of {_PROPER}(?: {_PROPER}){{0,3}}"
    rf"|\b(?:{_PROPER} ){{1,4}}(?:Hospital|University|College|Clinic|Infirmary|Institute|Medical Cent(?:er|re))\b"
)
# One "x" for a whole name, or the mask would show who is called by a first name and who by a full one.
_RUN_OF_NAMES = re.compile(r"\b(?:[od]')?x(?:(?: [a-z]\.)?[ '-]x\b(?![ -]rays?\b))*\b")
# "An x resident" would show that the hidden word began with a vowel.
_ARTICLE = re.compile(r"\ban x\b(?![ -]rays?\b)")


@contextmanager
def _collecting_once() -> Iterator[None]:
    """Python would search the chains of words for garbage again and again, and be slow to free them at the end."""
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
) -> list[str]:
    """Lower-case comments with names, contact details and group labels as "x", and gendered words neutral.

    `subjects` and `names` hold one entry per text: who it is about, and the names known to belong to that row.
    `roster` lists further names that any comment may hold. Words in `keep` are never changed, and words or phrases
    in `hide` always become "x". `every_entity` masks all that the name finder tags, dates and numbers included, and
    leaves titles, gendered nouns and group labels to it, as Liu et al. (2022) did.
    """
    originals = as_texts(texts)
    subjects, names = (
        _per_text(subjects, len(originals), "subjects"),
        _per_text(names, len(originals), "names"),
    )
    kept = frozenset(fold(word) for phrase in keep for word in phrase.split())
    unwanted = contacts.phrase_pattern(hide)

    def reword(typed: str) -> str:
        text = contacts.hide(tidy(typed), unwanted)
        text = _INSTITUTION.sub(lambda match: _hide_institution(match, kept), text)
        text = neutralise(text, nouns=not every_entity, keep=kept)
        return text if every_entity else groups.reword(text)

    comments = comments_of([reword(typed) for typed in originals], map(later_lines, originals))
    people: dict[Hashable, Person] = defaultdict(Person)
    for row, subject in enumerate(subjects):
        people[subject or row].comments.append(comments[row])
    for who, name in {
        (subject or row, names[row]) for row, subject in enumerate(subjects) if names[row]
    }:
        people[who].add_name(tidy(name))
    NameHider(people.values(), map(tidy, roster)).hide(every_entity)
    return [_finish(comment, kept, every_entity) for comment in comments]


def _hide_institution(match: re.Match[str], kept: frozenset[str]) -> str:
    keys = fold(match[0]).split()
    is_department = keys[-1] == "clinic" and CLINICAL.issuperset(keys[:-1])
    return match[0] if is_department or kept.intersection(keys) else "x"


def _finish(comment: Comment, kept: frozenset[str], every_entity: bool) -> str:
    labels = set() if every_entity else groups.find(comment.words)
    traits = set() if every_entity else age_and_disability.find(comment.words, kept)
    if traits:
        labels |= traits
        comment.words = age_and_disability.without_bare_mentions(comment.words, traits)
    terms = set() if every_entity else grammar.clinical_phrases(comment.words)
    for word in comment.words:
        word.hidden = (word.hidden or word in labels) and word not in terms and word.key not in kept
    text = _RUN_OF_NAMES.sub("x", comment.render().lower().rstrip())
    if every_entity:
        return text
    return _ARTICLE.sub("a x", re.sub(r"\b(?:miss|ms|mr)\.? x\b", "mx x", text))


def _per_text(values: Iterable[Any] | None, count: int, label: str) -> list[str]:
    if values is None:
        return [""] * count
    entries = as_texts(values, label)
    if len(entries) != count:
        raise InputError(
            f"`{label}` has {len(entries)} entries for {count} texts. Give one entry per text."
        )
    return entries
