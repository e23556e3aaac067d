"""An option that names a whole column of answers, and not one question.

`--text Response` joins an evaluation's written answers, and `--rating Response` takes the mean of
its ratings. One column may be given for both.
"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.cells import Column, read_column
from faintpraise.reading.profiles import Profile
from faintpraise.reading.scales import is_not_rated
from faintpraise.reading.table import Answers
from faintpraise.reading.values import is_placeholder, such_that

_COUNTS = ("how many", "number of")


def comments(answers: Answers, name: str, missing: Sequence[str], *, mixed: bool) -> Column:
    """Join each evaluation's written answers, in the order of the questions.

    Args:
        answers: The table's.
        name: The column of answers.
        missing: The --missing codes.
        mixed: Whether the user gave the same column as the rating.

    Returns:
        A cell for each evaluation, with an answer on each line. One that is repeated counts once.
    """
    column = read_column(answers.table, name, missing)
    is_written = ~_are_closed(column, answers, mixed)
    evaluations = pd.Index(answers.evaluation.unique())

    texts = column.text[is_written & ~such_that(column.text, is_placeholder)]
    texts = texts[answers.question[texts.index].sort_values(kind="stable").index]
    joined = texts.groupby(answers.evaluation).agg(lambda own: "\n".join(dict.fromkeys(own)))
    text = joined.reindex(evaluations, fill_value="").astype(object)

    damaged = (column.damaged & is_written).groupby(answers.evaluation).any()[evaluations]
    return replace(column, text=text, codes=text, coded=damaged & False, damaged=damaged)


def ratings(answers: Answers, name: str, missing: Sequence[str], *, mixed: bool) -> Column:
    """Pick the ratings out of a column of answers.

    Args:
        answers: The table's.
        name: The column.
        missing: The --missing codes.
        mixed: Whether the user gave the same column as a box.

    Returns:
        The rows of the questions that take no comments, under their own numbers in the file. Those
        that ask for a day, a count or a yes are left out, unless there are no others.
    """
    column = read_column(answers.table, name, missing)
    if mixed or Profile(name, column.text).has_prose:
        column = column.at(_are_closed(column, answers, mixed=True))

    answered = [one for one in _questions(column, answers) if one.distinct]
    facts = [one.name for one in answered if _asks_for_a_fact(one)]
    if len(facts) == len(answered):
        return column
    return column.at(~answers.question[column.text.index].isin(facts))


def has_ratings(answers: Answers, name: str) -> bool:
    """Look for ratings in a column of answers.

    Args:
        answers: The table's.
        name: The column.

    Returns:
        Whether any of its questions is answered on a scale.
    """
    return _are_closed(read_column(answers.table, name), answers, mixed=False).any()


def by_question(values: pd.Series, answers: Answers, name: str) -> pd.DataFrame:
    """Lay ratings out for their mean.

    Args:
        values: What `ratings` gave, as numbers.
        answers: The table's.
        name: Their column, for the message.

    Returns:
        A row for each evaluation, and a column for each question that has any rating.

    Raises:
        InputError: The questions are plainly on different scales.
    """
    values = values.dropna()
    places = [answers.evaluation[values.index], answers.question[values.index]]
    table = values.groupby(places, observed=True).mean().unstack()

    tops = table.max()[table.count() >= 20]
    if len(tops) > 1 and tops.max() - tops.min() > 0.6 * (tops.max() - values.min()):
        raise InputError(
            f"In '{name}', the answers to one question reach {tops.min():g} and those to another "
            f"{tops.max():g}, so their mean could mislead. Give --rating the questions that are "
            "ratings. `faintpraise check FILE` lists them."
        )
    return table


def _are_closed(column: Column, answers: Answers, mixed: bool) -> pd.Series:
    """True for the rows of questions that are answered by a number, a date or a menu.

    A few short comments that recur look like a menu. They are taken for one only in a column that
    is known to hold ratings.
    """
    questions = _questions(column, answers)
    closed = [one.name for one in questions if one.is_graded or one.is_dates]
    if mixed or closed:
        closed += [one.name for one in questions if one.distinct and one.is_labels]
    return answers.question.isin(closed)


def _questions(column: Column, answers: Answers) -> list[Profile]:
    """The column's answers to each question, under that question's name."""
    by_question = column.text.groupby(answers.question, observed=True)
    return [Profile(label, cells) for label, cells in by_question]


def _asks_for_a_fact(question: Profile) -> bool:
    given = question.filled[~such_that(question.filled, is_not_rated)]
    is_yes_or_no = len(given) > 0 and given.str.casefold().isin(["yes", "no"]).all()
    return question.is_dates or is_yes_or_no or question.words.startswith(_COUNTS)
