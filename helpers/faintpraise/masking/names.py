"""Decide which words of a set of comments are names.

The less a word looks like a name, the more its place in the sentence must say that it is one.
Evidence comes from the user's lists, titles, public word lists, a statistical finder, and the file
itself: a word that many people's comments use as a thing is a term of their trade, and a name found
once is masked in all of that person's comments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise, product

from faintpraise.masking import finders, initials, signoffs, titles, unlisted
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import JOINERS, Comment, Word, hide, keys_of
from faintpraise.masking.gender import neutralise
from faintpraise.masking.grammar import (
    TITLES,
    acts,
    after_title,
    clinical_use,
    is_addressed,
    is_modal,
    is_modified,
    stands_for_person,
)
from faintpraise.masking.usage import (
    completes_name,
    is_abbreviation,
    lower_case_name,
    repeats_name,
    used_as_thing,
    written_as_name,
)
from faintpraise.masking.vocabulary import (
    CLINICAL,
    LISTED_WORDS,
    NOT_WORDS,
    UNPLACED,
    Kind,
    kind,
    looks_like_name,
)
from faintpraise.plumbing.progress import progress

# From this many comments, a word that is never in lower case is unlikely to be ordinary.
_LARGE_FILE = 500


class _Person:
    """The words of one person's comments, and the parts and initials of their given names."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.names: set[str] = set()
        self.initials: set[str] = set()


def hide_names(
    comments: list[Comment],
    subjects: list[str],
    names: list[str],
    roster: Iterable[str],
    every_entity: bool,
) -> None:
    """Mark the names in a file's comments as hidden.

    Args:
        comments: All of them, since each is evidence about the others.
        subjects: Who each comment is about. One with "" is the only comment about its person.
        names: The names that are known to belong to each comment's row, or "".
        roster: Further names that any comment may hold.
        every_entity: Whether to hide all that the name finder tags, dates and numbers included.
    """
    people = _people(comments, subjects, names)
    listed = {name for person in people for name in person.names}
    for name in roster:
        listed |= _parts(keys_of(tidy(name)))
    _count_everyday_uses(people)

    # Each word by itself: after a title, on the user's lists, or used as a name.
    for person in people:
        for word in person.words:
            _hide_by_rule(word, person, listed)

    # The writers' signatures.
    signed = [word for comment in comments for word in signoffs.find(comment)]
    hide(signed)
    signatures = {word.key for word in signed if not word.is_familiar and looks_like_name(word.key)}

    # The capitalised words that are still in doubt.
    _ask_finder(comments, every_entity)

    # What follows from the names that were found.
    capitalised: Counter[str] = Counter()
    for person in people:
        capitalised.update({word.key for word in person.words if word.capital})
    for person in people:
        _extend(person, capitalised, len(comments) >= _LARGE_FILE)
        _spread(person.words, signatures)
        found = [word for word in person.words if word.hidden]
        for word in found:
            initials.hide_beside(word)


def _people(comments: list[Comment], subjects: list[str], names: list[str]) -> list[_Person]:
    people: dict[str | int, _Person] = defaultdict(_Person)
    for row, name in enumerate(names):
        person = people[subjects[row] or row]
        person.words += comments[row].words
        if name:
            keys = keys_of(tidy(name))
            person.names |= _parts(keys)
            person.initials |= initials.of(keys)
    return list(people.values())


def _parts(keys: list[str]) -> set[str]:
    """A name's words, also joined up: O'Neil gives "oneil" too. Initials and numbers drop out."""
    parts = {*keys, *map("".join, pairwise(keys))}
    # Comments are neutralised before names are looked for, so a Mr Son is "Child" by then.
    parts |= set(keys_of(neutralise(" ".join(keys)))) - {"they"}
    return {part for part in parts - TITLES if len(part) > 1 and not part.isdigit()}


def _count_everyday_uses(people: list[_Person]) -> None:
    """Tell each word how many people's comments use it, in lower case, for a thing."""
    uses: Counter[str] = Counter()
    for person in people:
        lower_case = (word for word in person.words if not word.capital)
        things = {word.key for word in lower_case if word.is_plain or used_as_thing(word)}
        uses.update(things - person.names)

    for person in people:
        for word in person.words:
            word.everyday_uses = uses[word.key]


def _hide_by_rule(word: Word, person: _Person, listed: set[str]) -> None:
    if word.previous.key in TITLES and after_title(word):
        hide(titles.name_at(word))
    elif word.key == "o" and word.tail == "'":
        hide(initials.surname_after_particles(word))

    if word.key in person.names:
        word.hidden |= _is_own_name(word)
    elif word.key in listed:
        word.hidden |= _is_roster_name(word)
    elif not word.is_plain and not clinical_use(word):
        word.hidden |= _is_other_name(word, person, listed)

    initials.hide_alone(word, person.initials)


def _is_own_name(word: Word) -> bool:
    """Judge a word of the name that was given for this comment's subject."""
    if clinical_use(word) or is_modal(word):
        return False
    # Ed in the ED.
    if word.key in CLINICAL and word.shouted:
        return acts(word)
    if word.capital or word.kind in NOT_WORDS or after_title(word) or is_addressed(word):
        return True
    if word.key not in LISTED_WORDS and not word.is_familiar:
        return not (word.is_plain and is_modified(word))
    return acts(word) and (not word.is_grammar or word.opens_sentence)


def _is_roster_name(word: Word) -> bool:
    """Judge a word of a name that was given for someone else."""
    if word.kind in NOT_WORDS or word.kind is Kind.RARE:
        return not clinical_use(word)
    is_only_grammar = word.is_grammar and word.is_plain
    return written_as_name(word) or (not is_only_grammar and lower_case_name(word))


def _is_other_name(word: Word, person: _Person, listed: set[str]) -> bool:
    """Judge a word that is in no given name, by how much it looks like a name."""
    match word.kind:
        case Kind.NAME:
            return word.length > 3 or not is_abbreviation(word) or stands_for_person(word)
        case Kind.SHARED:
            return written_as_name(word) or lower_case_name(word)
        case Kind.EPONYM:
            return word.capital and stands_for_person(word)
        case Kind.RARE:
            return not word.is_familiar and stands_for_person(word)
    return _is_form_of_given_name(word, person, listed) or unlisted.is_name(word)


def _is_form_of_given_name(word: Word, person: _Person, listed: set[str]) -> bool:
    """As in "Velmiras notes", "velmira2", "vtavrenko", and "Velm" for Velmira."""
    key = word.key
    stems = {key.rstrip("0123456789").removesuffix("s")}
    if word.length > 4:
        stems |= {key[1:], key[:-1]}
    if any(kind(stem) in NOT_WORDS for stem in stems & listed):
        return True
    is_shortened = any(name.startswith(key) for name in person.names)
    return is_shortened and word.length > 3 and not word.is_familiar


def _ask_finder(comments: list[Comment], every_entity: bool) -> None:
    """The finder reads only sentences with a capitalised word that nothing else has explained."""
    # For each such sentence, the comments that hold it, and where it starts in them.
    asked = defaultdict(list)
    for comment in comments:
        capitals = [word for word in comment.words if word.capital and not word.hidden]
        doubts = set(filter(unlisted.is_doubtful, capitals))
        if every_entity or doubts:
            for start, end in finders.pieces(comment.text):
                if every_entity or doubts.intersection(comment.within(start, end)):
                    asked[comment.text[start:end]].append((comment, start))

    # A batch is padded to its longest.
    sentences = sorted(asked, key=len)
    found = finders.find(sentences, every_entity=every_entity)
    answers = progress(found, "Masking names", len(sentences))
    for sentence, spans in zip(sentences, answers, strict=True):
        for (comment, offset), (start, end) in product(asked[sentence], spans):
            tagged = comment.within(offset + start, offset + end)
            hide(tagged if every_entity else filter(unlisted.is_doubtful, tagged))


def _extend(person: _Person, capitalised: Counter[str], in_large_file: bool) -> None:
    """Add the rest of a full name, and capitalised words that belong to this person alone."""
    uses = Counter(word.key for word in person.words if word.capital)
    for word in person.words:
        follows_name = word.previous.hidden and word.gap in JOINERS
        if follows_name or (word.next.hidden and word.tail in JOINERS):
            word.hidden |= _is_rest_of_name(word, person)
        if word.text.istitle() and capitalised[word.key] <= 1:
            word.hidden |= unlisted.is_personal(word, uses[word.key] > 1, in_large_file)


def _is_rest_of_name(word: Word, person: _Person) -> bool:
    if clinical_use(word):
        return False
    if word.capital:
        return completes_name(word)
    if word.key in person.names:
        # The second word of "Will will" is a verb.
        return not word.is_grammar and word.key not in (word.previous.key, word.next.key)
    return not word.is_familiar and looks_like_name(word.key)


def _spread(words: list[Word], signatures: set[str]) -> None:
    """Hide a name in all of its person's comments, and a signature in everyone's."""
    names = {word.key for word in words if word.hidden and word.length > 1}
    for word in words:
        if word.key in signatures:
            word.hidden = True
        elif word.key in names:
            word.hidden |= repeats_name(word)
        elif word.kind in UNPLACED:
            word.hidden |= word.key.removesuffix("s") in names
