"""Hide names and words of identity in a language that has a file. The grammar stays as it is.

As in English, the less a word looks like a name, the more its place must say that it is one. No
rule asks for a word's gender, and a word is looked up in the form that both genders share.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial

from faintpraise.languages import Language
from faintpraise.masking import contacts, lexicon
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import JOINERS, Word, comments_of, hide, keys_of
from faintpraise.masking.inflection import form, is_listed, is_proved, is_word
from faintpraise.masking.vocabulary import one_slip_from

_LONGEST_IDENTITY = 3
_MANY_PEOPLE = 30
# Shorter words are too often a name somewhere in the world, or one slip from a word, by chance.
_SHORTEST_FOREIGN_NAME = 4
_MISSPELT = range(6, 25)

_tidy = partial(tidy, english=False)


def hide_people(
    texts: Sequence[str],
    subjects: Sequence[str],
    names: Sequence[str],
    language: Language,
    *,
    roster: Iterable[str] = (),
    kept: frozenset[str] = frozenset(),
    phrases: Iterable[str] = (),
) -> list[str]:
    """Replace names, places, contact details and words of identity with "x".

    Args:
        texts: All the comments of a file.
        subjects: Who each text is about. One with "" is the only text about its person.
        names: For each text, the names that are known to belong to its row.
        language: Their language.
        roster: Further names that any comment may hold.
        kept: The keys of words that are never hidden.
        phrases: Words or phrases that always become "x".

    Returns:
        The comments as they were written, capitals and all, but for each "x".
    """
    comments = comments_of(list(contacts.hide(map(_tidy, texts), map(_tidy, phrases))), texts)

    people: dict[str | int, list[Word]] = defaultdict(list)
    own_names: dict[str | int, set[str]] = defaultdict(set)
    for row, comment in enumerate(comments):
        people[subjects[row] or row] += comment.words
        own_names[subjects[row] or row].add(names[row])

    judge = _Judge(language, {*names, *roster}, len(people))
    judge.count_everyday_uses(list(people.values()))
    for person, words in people.items():
        judge.hide_names(words, judge.parts(own_names[person]))
    for comment in comments:
        for word in comment.words:
            hide(judge.identity_at(word))
        for word in comment.words:
            word.hidden &= word.key not in kept
    return [re.sub(r"\bx(?:[ '-]x\b)+", "x", comment.as_typed()).strip() for comment in comments]


def may_be_shown(phrase: str, language: Language) -> bool:
    """Masking can miss a name, so the report holds only words of the language's public list.

    Args:
        phrase: One or more words of a masked comment.
        language: Its language.

    Returns:
        Whether each is listed, or is the stem of a listed word, and is no known name.
    """
    return all(_is_public(word, language) for word in phrase.split())


def _is_public(word: str, language: Language) -> bool:
    if word in language.ordinary or word in language.grammar:
        return True
    key = lexicon.fold(word)
    if not word.isalpha() or key in _local_names(language):
        return False
    # A list that holds nouns with their capitals cannot tell them from names.
    if key in lexicon.world_names() and word not in lexicon.dictionary(language.code):
        return False
    to_stems = [rule for rule in language.endings if rule.proof and "" in rule.becomes]
    return is_listed(word, language) or any(is_proved(word, rule, language) for rule in to_stems)


@cache
def _local_names(language: Language) -> set[str]:
    """Given names, surnames and places."""
    surnames = lexicon.names(language.locales, ["last_names"])
    return _given_names(language) | surnames | lexicon.local_places(language.locales)


@cache
def _given_names(language: Language) -> set[str]:
    """Those that are nothing but names, whatever the dictionary says."""
    given = lexicon.names(language.locales, ["first_names"])
    return given - _keys(language.names_that_are_words)


def _keys(words: Iterable[str]) -> set[str]:
    return {lexicon.fold(word.rstrip(".")) for word in words}


class _Judge:
    """Decides which words are names, in one language and with one file's list of names."""

    def __init__(self, language: Language, listed: set[str], people: int) -> None:
        self.language = language
        self.people = people
        self.titles = _keys(language.titles)
        self.abbreviations = _keys(title for title in language.titles if title.endswith("."))
        self.not_names = self.titles | _keys(language.grammar | language.particles) | {"x"}
        self.listed = self.parts(listed)
        self.identity_starts = {phrase.split()[0] for phrase in language.identities}
        self.is_word = cache(partial(is_word, language=language))
        self.is_near_a_word = cache(self._is_near_a_word)

    def parts(self, names: set[str]) -> set[str]:
        """The words of some names, without their initials, numbers, titles and particles."""
        keys = keys_of(" ".join(map(_tidy, names)))
        return {key for key in keys if len(key) > 1 and not key.isdigit()} - self.not_names

    def count_everyday_uses(self, people: list[list[Word]]) -> None:
        """Tell each word how many people's comments use it for a thing, in either gender."""
        uses: Counter[str] = Counter()
        for words in people:
            uses.update({self._form(word) for word in words if self._is_used_as_thing(word)})
        for words in people:
            for word in words:
                word.everyday_uses = uses[self._form(word)]

    def hide_names(self, words: list[Word], own: set[str]) -> None:
        """Mark the names in one person's comments, of which `own` are known to be theirs."""
        candidates = [word for word in words if self._may_be_name(word) or word.key in own]
        for word in candidates:
            word.hidden = word.key in own or self._is_name(word)

        # A name that was found once is hidden in all of this person's comments.
        found = {word.key for word in candidates if word.hidden}
        for word in candidates:
            if not found.isdisjoint({word.key, word.key.removesuffix("s")}):
                word.hidden |= self._repeats_name(word)

        # "Anna Rose Weber" is found from either end.
        for word in [*candidates, *reversed(candidates)]:
            word.hidden |= self._is_rest_of_name(word)
        for word in words:
            if word.hidden:
                hide(self._particles_before(word))
        for word in words:
            if self._is_initial(word):
                word.hidden = word.is_initial = True

    def identity_at(self, word: Word) -> list[Word]:
        """The words of any label of race, religion, age or the like that starts here."""
        if self.identity_starts.isdisjoint({self._form(word), word.text.lower()}):
            return []
        for length in range(_LONGEST_IDENTITY, 0, -1):
            words = word.run(length)
            as_typed = " ".join(one.text.lower() for one in words)
            if {as_typed, " ".join(map(self._form, words))} & self.language.identities:
                return words
        return []

    def _form(self, word: Word) -> str:
        return form(word.text.lower(), self.language)

    def _may_be_name(self, word: Word) -> bool:
        if word.length < 2 or not word.key.isalpha() or word.key in self.not_names:
            return False
        masked = self._form(word)
        return masked not in self.language.roles and masked not in self.language.grammar

    def _is_ordinary(self, word: Word) -> bool:
        return not self.language.ordinary.isdisjoint({self._form(word), word.text.lower()})

    def _is_known_name(self, word: Word) -> bool:
        """A Held is a hero and a surname, so a Heldin must be treated as one too."""
        keys = {word.key, lexicon.fold(self._form(word))}
        return word.key in self.listed or not keys.isdisjoint(_local_names(self.language))

    def _after_title(self, word: Word) -> bool:
        if word.previous.key in self.abbreviations:
            return not word.gap.strip(" .-")
        return word.before.key in self.titles

    def _after_role(self, word: Word) -> bool:
        return self._form(word.before) in self.language.roles

    def _is_used_as_thing(self, word: Word) -> bool:
        if self._after_title(word) or self._after_role(word):
            return False
        return not word.capital or self._is_common_noun(word)

    def _is_common_noun(self, word: Word) -> bool:
        """As in "der Koch" and "ein guter Koch", where the capital says nothing."""
        before = word.before
        is_adjective = not before.capital and self._form(before) != before.text
        if is_adjective and before.key not in self.language.articles:
            before = before.before
        return self.language.capital_nouns and before.key in self.language.articles

    def _is_name(self, word: Word) -> bool:
        """Judge one word by itself, and by the word before it."""
        is_known = self._is_known_name(word)
        if self._after_title(word) and word.capital:
            return is_known or not word.is_familiar
        if self._is_ordinary(word):
            return word.titled and self._stands_for_person(word)
        if word.key in _given_names(self.language):
            return True
        if not self.is_word(word.text.lower()):
            return is_known or self._is_unlisted_name(word)

        # It is a word too.
        is_addressed = self._after_title(word) or self._after_role(word)
        if is_addressed and word.key in lexicon.world_names() and word.titled:
            return True
        if not is_known or word.is_familiar:
            return False
        if is_addressed:
            return True
        if self._is_common_noun(word):
            return False
        if word.titled:
            return not (word.everyday_uses and word.opens_sentence)
        # Among many people's comments, a mere word would be in more than one's.
        is_personal = self.people >= _MANY_PEOPLE and word.everyday_uses <= 1
        return is_personal and (word.capital or word.before.key not in self.language.articles)

    def _stands_for_person(self, word: Word) -> bool:
        """As in "la maestra Clara" and "con Linda", where no common noun has a capital."""
        before = word.before
        is_placed = self._after_role(word) or before.text in self.language.grammar
        is_given = word.key in _given_names(self.language)
        return is_given and is_placed and not self.language.capital_nouns

    def _is_unlisted_name(self, word: Word) -> bool:
        """Judge a word that the dictionary lacks: a name, a slip, slang or an abbreviation."""
        if word.is_familiar:
            return False
        if word.length >= _SHORTEST_FOREIGN_NAME and word.key in lexicon.world_names():
            return True
        if word.titled and not (word.opens_sentence or self.language.capital_nouns):
            return True
        is_addressed = self._after_title(word) or self._after_role(word)
        return (word.titled or is_addressed) and not self.is_near_a_word(word.text.lower())

    def _is_near_a_word(self, text: str) -> bool:
        """As "exelente" is to "excelente", and "evítenlo" to "eviten"."""
        if len(text) not in _MISSPELT:
            return False
        stems = [lexicon.fold(text.removesuffix(suffix)) for suffix in self.language.suffixes]
        return any(is_listed(near, self.language) for near in [*stems, *one_slip_from(text)])

    def _is_rest_of_name(self, word: Word) -> bool:
        follows = word.previous.hidden and word.gap in JOINERS
        if not (follows or (word.next.hidden and word.tail in JOINERS)):
            return False
        if self._is_known_name(word) or word.key in lexicon.world_names():
            is_everyday = word.is_familiar or self._is_ordinary(word)
            return not is_everyday or (word.titled and follows and self._is_known_name(word))
        if not word.titled or word.is_familiar:
            return False
        # "Dr. Roth Zeit" is a name and a noun, but "Dr. Roth-Zeit" is one name.
        is_joined = follows and (word.gap == "-" or not self.language.capital_nouns)
        return is_joined or not is_listed(word.text.lower(), self.language)

    def _repeats_name(self, word: Word) -> bool:
        if self._is_ordinary(word) or word.is_familiar:
            return word.titled and not word.opens_sentence and not self._is_used_as_thing(word)
        return True

    def _particles_before(self, word: Word) -> list[Word]:
        """Those of "Ana de la Cruz" and "Dr. von Roth", but not the "de" of "la clase de Ana"."""
        particles: list[Word] = []
        first = word
        while first.before.key in self.language.particles and len(particles) < 2:
            first = first.before
            particles.append(first)
        return particles if first.before.hidden or self._after_title(first) else []

    def _is_initial(self, word: Word) -> bool:
        if word.length != 1 or not word.capital:
            return False
        if not word.tail.startswith(".") and word.key in self.not_names:
            return False
        is_before_name = word.next.hidden and word.tail in (".", ". ")
        return self._after_title(word) or word.before.hidden or is_before_name
