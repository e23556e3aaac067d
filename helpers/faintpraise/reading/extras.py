"""The last step of reading: the optional columns, which exclude no row."""

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import personal
from faintpraise.reading.decisions import Decision
from faintpraise.reading.levels import matches, read_levels
from faintpraise.reading.roles import give_roles
from faintpraise.reading.source import Source
from faintpraise.reading.values import numbers, refuse


def read(source: Source) -> None:
    """Add the covariates, codes, --by levels, writers' groups, themes and predictions.

    Decisions are only checked here. They are stored with the unused columns.

    Args:
        source: The study so far. Every row that is to be excluded has its reason.

    Raises:
        InputError: A column cannot play its part.
    """
    settings = source.settings
    rows = source.rows
    # A row that lacks only a comment still counts in the gaps in ratings.
    is_empty = rows["reason"] == "empty_comment"
    rated = rows.assign(empty_comment=is_empty)[source.open | is_empty]

    for column, values in give_roles(rated, source.use, settings, source.private).items():
        rows[column] = values
    for option in settings.by:
        if rows[f"by:{option}"].nunique() == 1:
            source.note(
                f"--by {option} has only one level among the usable rows, so it compares nothing."
            )

    name = settings.assessor_group
    if name:
        levels = read_levels(source.use(name)[rated.index], source.recodes[name])
        personal.require_labels(levels[source.open], "group", name, rows, settings, source.private)
        rows["assessor_group"] = levels

    _read_scores(source)
    for option in settings.decision:
        _check_decision(source, Decision.parse(option, settings), rated)


def _read_scores(source: Source) -> None:
    """What was worked out elsewhere from the comments: themes and predictions."""
    settings = source.settings
    for name in settings.theme_columns:
        column = source.field(name).at(source.open)
        # A 0 is a count, even under --missing 0.
        cells = column.text.mask(column.codes.str.fullmatch(r"0(?:[.,]0*)?"), "0")
        counts = numbers(cells, name, settings.decimal)
        refuse(counts.isna(), f"The column '{name}' must hold numbers, and does not")
        source.rows[f"theme:{name}"] = counts

    if settings.predictions:
        name = settings.predictions
        cells = source.use(name)[source.open]
        predictions = numbers(cells, name, settings.decimal)
        excused = matches(cells, "") & predictions.notna().any()
        refuse(
            predictions.isna() & ~excused, f"The column '{name}' must hold numbers, and does not"
        )
        source.rows["prediction"] = predictions


def _check_decision(source: Source, decision: Decision, rated: pd.DataFrame) -> None:
    name = decision.column
    if decision.sign:
        low, high = rated.get(f"rating:{name}", rated["rating"]).agg(["min", "max"])
        if not low <= float(decision.value) <= high:
            raise InputError(
                f"The cut-off {decision.value} lies outside the ratings, which run from {low:g} "
                f"to {high:g}."
            )
        return

    personal.require_term(decision.value, "The decision", name, source.settings)
    answers, conflicted = decision.of_people(source.use(name)[rated.index], rated["subject"])
    if conflicted:
        source.to_check[f"conflicting_decision:{name}"] = conflicted
        who = "1 subject has" if len(conflicted) == 1 else f"{len(conflicted):,} subjects have"
        source.note(f"{who} two different decisions in '{name}', which counts as unknown.")
    if answers.nunique() < 2:
        raise InputError(
            f"The decision '{name}' is the same for all who have one. A blank means unknown: "
            "write 'no' for those who did not get it, and check any value after '='."
        )
