"""Guess the comments and the rating. A rating rises and falls with the comments' tone."""

import re

import numpy as np
import pandas as pd

from faintpraise.measures.tone import rough_tone
from faintpraise.reading.headers import JOINT
from faintpraise.reading.id_columns import WRITERS, Ids
from faintpraise.reading.profiles import Profile, in_words, pattern, profiles
from faintpraise.reading.ratings import share_a_scale
from faintpraise.reading.table import Table

_FEW = 12  # Points of a scale. One with more must be called a rating, or move with the tone.
_CLEAR = 3  # Standard errors.
_MOST_READ = 2000
_LONGEST = 2000  # Characters.


def answer_columns(table: Table, taken: list[str]) -> list[Profile]:
    """List the columns that could hold answers.

    Args:
        table: A row for each evaluation.
        taken: The columns that have another part.

    Returns:
        Those that vary. Where the file numbers its questions, as in "4 Question" and "4 Answer",
        each has the words of its own question.
    """
    columns = list(profiles(table).values())
    asked = {}
    for one in columns:
        number = re.findall(r"\d+", one.words)
        if number and in_words(re.sub(r"\d", "", one.name)) == "question" and one.distinct == 1:
            asked[number[0]] = one.filled.iloc[0]

    free = set(table.besides(taken))
    answers = []
    for one in columns:
        question = asked.get("".join(re.findall(r"\d+", one.words)[:1]))
        if one.name in free and one.distinct > 1:
            answers.append(Profile(one.name, one.cells, question) if question else one)
    return answers


def guess_comments(columns: list[Profile], subject: Ids | None) -> list[Profile]:
    """Pick the boxes in which the writers said what they think.

    Args:
        columns: What `answer_columns` gave.
        subject: Who is evaluated, if that is known.

    Returns:
        The columns of prose, but for a title or a self-assessment beside them. Without any prose,
        those that are called comments.
    """
    prose = [one for one in columns if one.is_prose and not _begins_with_a_rating(one)]
    opinions = [one for one in prose if not _is_of_the_person(one, subject, prose)]
    called = [one for one in columns if one.says("comment") and not one.is_graded]
    return opinions or prose or [one for one in called if not (one.is_dates or one.says("id"))]


def _is_of_the_person(column: Profile, subject: Ids | None, prose: list[Profile]) -> bool:
    """Whether it is the same in all of a person's rows, or is what they wrote themselves."""
    words = _own_words(column)
    is_plain = len(words.split()) <= 3 and not re.search(r"\d", words)
    if (is_plain and pattern("not_a_comment").search(words)) or _is_their_own(column, prose):
        return True
    is_one_each = subject and subject.recur and subject.surely_keep(column.filled)
    return bool(is_one_each) and not column.says("comment")


def _is_their_own(column: Profile, alike: list[Profile]) -> bool:
    """Whether it is a self-assessment, as "Employee text" is beside "Manager text"."""
    words = _own_words(column)
    has_writers = any(pattern(*WRITERS).match(_own_words(other)) for other in alike)
    return bool(pattern("self").match(words) or (has_writers and pattern("person").match(words)))


def _own_words(column: Profile) -> str:
    """A heading without its question, which may stand before a dash or after a colon."""
    return in_words(column.name.rpartition(JOINT)[2].partition(":")[0])


def _begins_with_a_rating(column: Profile) -> bool:
    """Whether its cells open with one of a few lines, and go on with remarks or other ratings."""
    first, _, rest = column.sample.str.partition("\n").to_numpy().T
    lines = pd.Series(first).str.strip()
    are_labels = (
        2 <= lines.nunique() <= min(_FEW, len(lines) / 5)
        and not lines.str.contains(r"[:.!,]$").any()
    )
    return are_labels and (rest != "").mean() > 0.5


def possible_ratings(columns: list[Profile], subject: Ids | None) -> list[Profile]:
    """List the columns that read as a scale.

    Args:
        columns: What `answer_columns` gave.
        subject: Who is evaluated, if that is known.

    Returns:
        Those that are called a rating, and then others that no heading or pattern rules out.
    """
    scales = [one for one in columns if one.scale]
    scales = [one for one in scales if not _is_their_own(one, scales)]
    called = [one for one in scales if _is_called_a_rating(one)]
    others = []
    for one in scales:
        is_counted = "#" in one.name or _heading(one).says("counted", "occasion", "setting")
        is_of_someone = _heading(one).is_called("person", *WRITERS) or one.says("group")
        # The year of training is a number too, but each person has only one.
        is_fixed = bool(subject) and subject.recur and subject.surely_keep(one.filled)
        if one not in called and not (is_counted or is_of_someone or is_fixed):
            others.append(one)
    return _each_once(called + others)


def guess_ratings(
    columns: list[Profile], subject: Ids | None, comments: list[Profile]
) -> list[Profile]:
    """Pick the rating that stands for performance.

    Args:
        columns: What `answer_columns` gave.
        subject: Who is evaluated, if that is known.
        comments: What `guess_comments` gave.

    Returns:
        The overall rating or, where the form has only a row of like ones, all of those. There is
        none unless its values or its heading speak for it.
    """
    scales = possible_ratings(columns, subject)
    # Reading stops at these, and says how to order their labels or what to mend.
    unreadable = [
        one
        for one in columns
        if not one.scale
        and one not in comments
        and (_begins_with_a_rating(one) or (_is_called_a_rating(one) and not one.has_prose))
        and not one.is_dates
    ]
    called = [one for one in scales if _is_called_a_rating(one)]
    if len(scales) == len(called) == 1 and not any(map(_is_overall, unreadable)):
        return called

    moving = _moving_with_the_tone(scales, comments)
    if moving:
        called = [one for one in called if one in moving or _are_alike([one, moving[0]])]
    for fitting in (filter(_is_overall, called + unreadable), called, unreadable):
        fitting = list(fitting)
        if fitting and (_is_overall(fitting[0]) or not fitting[0].scale or len(fitting) == 1):
            return fitting[:1]

    worded = [one for one in scales if not one.scale.numbered]
    first = next(iter(called or moving or worded or scales), None)
    if not first:
        return []
    graded = [one for one in called or scales if one.scale.values.nunique() > 2]
    alike = [one for one in graded if _are_alike([first, one])]
    if len(alike) > 2 and _are_alike(alike) and (moving or first.distinct <= _FEW):
        return alike
    return [first] if first in called + moving + worded else []


def _heading(column: Profile) -> Profile:
    """A long question may mention a week or an age, and still ask for a rating."""
    is_short = len(in_words(column.name).split()) <= 4 or "how many" in column.words
    return Profile(column.name if is_short else "", column.cells)


def _is_called_a_rating(column: Profile) -> bool:
    return column.says("rating") and not _heading(column).says("counted")


def _is_overall(column: Profile) -> bool:
    """In "Overall rating - Punctuality", a matrix's question does not speak for its rows."""
    own = _own_words(column)
    # In "Overall - Manager rating", though, the second part only says which answer it is.
    names_an_item = JOINT in column.name and not pattern("rating", "answer").search(own)
    return bool(pattern("overall").search(own if names_an_item else column.words)) or (
        column.words == "rating"
    )


def _are_alike(columns: list[Profile]) -> bool:
    return share_a_scale([one.scale for one in columns])


def _each_once(scales: list[Profile]) -> list[Profile]:
    """One answer can be exported as a number and as a label. The number is kept."""
    kept: list[Profile] = []
    for one in sorted(scales, key=lambda one: not one.scale.numbered):
        is_again = one.scale.values.nunique() > 2 and not one.scale.numbered
        if not (is_again and any(np.array_equal(one.codes, other.codes) for other in kept)):
            kept.append(one)
    return [one for one in scales if one in kept]


def _moving_with_the_tone(scales: list[Profile], comments: list[Profile]) -> list[Profile]:
    """The scales that are clearly higher where the comments sound better, the closest first."""
    if not (scales and comments):
        return []
    texts = pd.concat([one.cells for one in comments], axis="columns")
    texts = texts.sample(min(_MOST_READ, len(texts)), random_state=0).agg(" ".join, axis="columns")
    texts = texts[texts.str.strip() != ""].str[:_LONGEST]
    tone = pd.Series(rough_tone(texts), texts.index)

    closeness = {}
    for one in scales:
        both = pd.concat([tone, one.scale.values], axis="columns").dropna()
        correlation = both.corr(min_periods=10).iloc[0, 1]
        if correlation * len(both) ** 0.5 >= _CLEAR and correlation > 0.1:
            closeness[one] = correlation
    return sorted(closeness, key=lambda one: -closeness[one])
