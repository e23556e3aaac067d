"""What was understood of a file: the `data` object of results.json, and the same in words."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd
from pandas.api.types import is_float_dtype

from faintpraise.errors import InputError
from faintpraise.reading import main_rating, naming, personal
from faintpraise.reading.candidates import candidates
from faintpraise.reading.roles import named, with_roles
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.small_cells import MIN_PEOPLE

_MOST_FILES = 20
_QUOTED = r"""(?<!\w)(['"])(.+?)\1(?!\w)"""


def describe(sample: Sample, *, hide_counts: bool = False) -> dict[str, Any]:
    """Count the rows that were read, used and excluded, in all and in each group.

    Args:
        sample: What was read.
        hide_counts: A level with fewer than five subjects never has a mean rating. With this, it
            has no counts either.

    Returns:
        The `data` object of results.json.
    """
    rows = sample.rows
    used = sample.used
    groups: dict[str, Any] = {}
    excluded: dict[str, Any] = {}
    for column in sample.references:
        levels = rows[f"group:{column}"]
        groups[column] = {}
        excluded[column] = {}
        for level, own in used.groupby(f"group:{column}"):
            size = _size(own)
            hidden = hide_counts and size["subjects"] < MIN_PEOPLE
            groups[column][level] = dict.fromkeys(size) if hidden else size
            excluded[column][level] = None if hidden else _reasons(rows[levels == level])

        without_a_group = _reasons(rows[~levels.isin(groups[column])])
        if without_a_group:
            excluded[column]["(no usable group)"] = without_a_group

    return {
        "rows_read": len(rows),
        "rows_used": len(used),
        "excluded": _reasons(rows),
        "mean_words": _mean(used["comment"].str.count(" ") + 1),
        "groups": groups,
        "excluded_by_group": excluded,
    }


def _size(rows: pd.DataFrame) -> dict[str, Any]:
    subjects = rows["subject"].nunique()
    has_mean = subjects >= MIN_PEOPLE and rows["rating"].count()
    mean = _mean(rows["rating"]) if has_mean else None
    return {"rows": len(rows), "subjects": subjects, "mean_rating": mean}


def _mean(values: pd.Series) -> float:
    return round(float(values.mean()), 12)


def _reasons(rows: pd.DataFrame) -> dict[str, int]:
    counts = Counter(rows["reason"])
    return {reason: counts[reason] for reason in REASONS if reason in counts}


def require_studiable(sample: Sample) -> None:
    """Stop if a file that reads well still cannot be studied.

    Args:
        sample: What was read.

    Raises:
        InputError: There is one group, one rating, or too few people for the model's folds.
    """
    for obstacle in _obstacles(sample):
        raise InputError(f"{obstacle} Check the options with `faintpraise check`, or add rows.")


def _obstacles(sample: Sample) -> Iterator[str]:
    settings = sample.settings
    distinct = sample.used.filter(regex="^(group:|rating$|subject$)").nunique()
    for column in sample.references:
        if distinct[f"group:{column}"] < 2:
            yield f"The group column '{column}' has fewer than two levels among the usable rows."
    if not settings.rating:
        return

    if distinct["rating"] < 2:
        name = main_rating.chosen(settings) or "', '".join(settings.rating)
        yield f"Every usable row has the same rating in '{name}', so there is nothing to predict."
    needed = max(MIN_PEOPLE, (settings.folds or 0) + 1)
    if distinct["subject"] < needed and not settings.predictions:
        yield (
            f"There are {distinct['subject']} usable subjects, and fitting a model in folds needs "
            f"at least {needed}."
        )


def published_notes(sample: Sample) -> list[str]:
    """The notes that the report may show.

    Args:
        sample: What was read.

    Returns:
        The notes without any withheld heading, or any value that the user typed and that may be a
        name.
    """
    levels = sample.used.filter(regex="^(group:|assessor_group$)").stack()
    shown = {*with_roles(sample.settings, "ignore"), *sample.settings.places, *levels}

    def without_names(quoted: re.Match[str]) -> str:
        return quoted[0] if quoted[2] in shown else naming.without_names(quoted[0])

    notes = [note for note in sample.notes if "matches nothing for '" not in note]
    for name, heading in personal.withheld_headings(sample.others.columns).items():
        notes = [re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", heading, note) for note in notes]
    return [re.sub(_QUOTED, without_names, note) for note in notes]


def scale_in_words(ratings: pd.Series, labels: dict[float, str]) -> str:
    """Describe a rating's scale.

    Args:
        ratings: The ratings that were given.
        labels: The names of the scale's points, if it has any.

    Returns:
        "0 = Poor, 1 = Good" where the labels span the ratings, and otherwise their range.
    """
    span = f"{ratings.min():g} to {ratings.max():g}, with {ratings.nunique()} distinct values"
    if not labels:
        return span
    points = ", ".join(f"{point:g} = {label}" for point, label in labels.items())
    return points if ratings.between(min(labels), max(labels)).all() else f"{span} ({points})"


def in_words(sample: Sample) -> str:
    """What `faintpraise check` prints.

    Args:
        sample: What was read.

    Returns:
        Lines on the columns, the rows and what would be published, and then the notes.
    """
    data = describe(sample)
    lines = [
        *_columns(sample, data["mean_words"]),
        *_rows(data),
        *_letters_left_out(sample),
        *_published(sample),
        *(f"Note: {note}" for note in sample.notes),
        *(f"This cannot be run yet. {reason}" for reason in _obstacles(sample)),
    ]
    return "\n".join(lines)


def _columns(sample: Sample, mean_words: float) -> Iterator[str]:
    settings = sample.settings
    used = sample.used
    for number, path in enumerate(settings.data, 1):
        yield f"File {number if len(settings.data) > 1 else '':<8}{path}"
    yield f"Read as      {sample.kind}"

    yield f"Comment      {' + '.join(settings.text)}: {mean_words:.1f} words on average"
    for name, box in used.filter(regex="^box:").items():
        yield f"  Box        {name.removeprefix('box:')}: empty in {(box == '').sum():,} rows"

    if settings.rating:
        main = settings.rating[0]
        if len(settings.rating) > 1:
            main = main_rating.chosen(settings) or f"the mean of {len(settings.rating)}"
        scale = scale_in_words(used["rating"], sample.labels)
        yield f"Rating       {main}: {scale}; higher is better"
    else:
        yield "Rating       none: performance is not held equal, and no mismatch can be tested"
    for name, values in used.filter(regex="^rating:").items():
        scale = f"{scale_in_words(values, {})}, lacking in {values.isna().sum():,} rows"
        yield f"  Rating     {name.removeprefix('rating:')}: {scale}"

    if settings.subject:
        yield f"Subjects     {used['subject'].nunique():,} ({' + '.join(settings.subject)})"
    else:
        yield "Subjects     no ids: one per row"
    if settings.assessor:
        writers = len(set(used["assessor"]) - {""})
        yield f"Assessors    {writers:,} ({' + '.join(settings.assessor)})"
    else:
        yield "Assessors    no ids"

    for name in settings.adjust:
        values = used[f"adjust:{name}"]
        kind = "a number" if is_float_dtype(values) else f"{values.nunique()} categories"
        yield f"Covariate    {name}: {kind}, unknown in {values.isna().sum():,} rows"

    for option in settings.by:
        levels = used[f"by:{option}"]
        counts = levels.value_counts().sort_index()
        # A level too small for the report may still be a name.
        if not personal.are_places(option, settings):
            counts = counts.rename(personal.unless_a_name)
        sizes = ", ".join(f"{level} ({rows:,} rows)" for level, rows in counts.items())
        yield f"By           {option}: {sizes}; unknown in {levels.isna().sum():,} rows"

    for option in settings.decision:
        yield f"Decision     {option}"


def _rows(data: dict[str, Any]) -> Iterator[str]:
    yield f"Rows         {data['rows_read']:,} read, {data['rows_used']:,} used"
    for reason, count in data["excluded"].items():
        yield f"  {count:>9,}  excluded: {REASONS[reason]}"

    for column, levels in data["groups"].items():
        yield f"Groups in {column}"
        for level, size in levels.items():
            line = f"  {level}: {size['rows']:,} rows, {size['subjects']:,} subjects"
            if size["subjects"] < MIN_PEOPLE:
                line += ", too small to test"
            elif size["mean_rating"] is not None:
                line += f", mean rating {size['mean_rating']:.2f}"
            left_out = sum(data["excluded_by_group"][column][level].values())
            yield f"{line}; {left_out:,} excluded"


def _letters_left_out(sample: Sample) -> Iterator[str]:
    """The files' own names. Unlike a note, these lines are for the owner alone."""
    files = sample.letters.get("file", pd.Series(dtype=object))
    reasons = sample.rows["reason"][files.index]
    for reason, own in files[(files != "") & (reasons != "")].groupby(reasons):
        yield f"Left out     {REASONS[reason]}:"
        yield from (f"               {file}" for file in own[:_MOST_FILES])
        if len(own) > _MOST_FILES:
            yield f"               and {len(own) - _MOST_FILES:,} more"


def _published(sample: Sample) -> Iterator[str]:
    """Every other heading and label that the report can show, and the columns it will not try."""
    settings = sample.settings
    rows = sample.rated
    others = sample.others.reindex(rows.index)
    given = named(settings, "adjust", "decision")
    why_not: dict[str, str] = {}
    tried = candidates(others, rows["subject"], given, settings.places, why_not)
    for name in sample.unused:
        if name not in others:
            why_not[name] = "it holds free text, names or ids"

    yield "Published    The report can show the labels above and these. Read them for names."
    yield f"  Headings   {', '.join(with_roles(settings, 'ignore'))}"
    if settings.assessor_group and rows["assessor_group"].count():
        yield f"  Writers    {', '.join(sorted(rows['assessor_group'].dropna().unique()))}"
    if sample.selection:
        yield f"  Selection  {', '.join(sample.selection)}"
    if tried:
        yield f"  Tried      {', '.join(tried)}"

    for name, heading in personal.withheld_headings(others.columns).items():
        if name not in why_not:
            initials = personal.in_initials(name)
            yield f"  Withheld   {initials} may hold a name, and is shown as '{heading}'"
    for name, why in why_not.items():
        yield f"Not tried    {naming.without_names(name)}: {why}"
