"""What was understood of a file: the `data` object of results.json, and the same in words."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import candidates, main_rating, naming, personal
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.source import roles, with_roles
from faintpraise.settings import Settings
from faintpraise.small_cells import MIN_PEOPLE

_QUOTED = re.compile(r"""(?<!\w)(['"]).+?\1(?!\w)""")


def describe(sample: Sample, *, hide_counts: bool = False) -> dict[str, Any]:
    """A level with fewer than five subjects has no mean rating, and with `hide_counts` no counts either."""
    used, groups, by_group = sample.used, {}, {}
    for column in sample.references:
        levels: dict[str, dict[str, Any]] = {}
        excluded: dict[str, dict[str, int] | None] = {}
        for level, rows in used.groupby(f"group:{column}"):
            subjects = rows["subject"].nunique()
            small = subjects < MIN_PEOPLE
            mean = (
                None
                if small or rows["rating"].isna().all()
                else round(float(rows["rating"].mean()), 12)
            )
            levels[level] = {"rows": len(rows), "subjects": subjects, "mean_rating": mean}
            excluded[level] = _reasons(sample.rows[sample.rows[f"group:{column}"] == level])
            if small and hide_counts:
                levels[level], excluded[level] = dict.fromkeys(levels[level]), None
        if other := _reasons(sample.rows[~sample.rows[f"group:{column}"].isin(levels)]):
            excluded["(no usable group)"] = other
        groups[column], by_group[column] = levels, excluded
    return {
        "rows_read": len(sample.rows),
        "rows_used": len(used),
        "excluded": _reasons(sample.rows),
        "mean_words": round(
            float(used["comment"].map(lambda text: text.count(" ") + 1).mean()), 12
        ),
        "groups": groups,
        "excluded_by_group": by_group,
    }


def obstacles(sample: Sample, settings: Settings) -> list[str]:
    """Why a file that reads well still cannot be studied."""
    used = sample.used
    alone = [column for column in sample.references if used[f"group:{column}"].nunique() < 2]
    reasons = [
        f"The group column '{column}' has fewer than two levels among the usable rows."
        for column in alone
    ]
    if settings.rating and used["rating"].nunique() < 2:
        name = main_rating.chosen(settings) or "', '".join(settings.rating)
        reasons.append(
            f"Every usable row has the same rating in '{name}', so there is nothing to predict."
        )
    needed = max(MIN_PEOPLE, (settings.folds or 0) + 1)
    if (
        settings.rating
        and not settings.predictions
        and (count := used["subject"].nunique()) < needed
    ):
        reasons.append(
            f"There are {count} usable subjects, and fitting a model in folds needs at least {needed}."
        )
    return reasons


def require_studiable(sample: Sample, settings: Settings) -> None:
    if reasons := obstacles(sample, settings):
        raise InputError(f"{reasons[0]} Check the options with `faintpraise check`, or add rows.")


def scale_in_words(ratings: pd.Series, labels: dict[float, str]) -> str:
    named = ", ".join(f"{point:g} = {label}" for point, label in labels.items())
    span = f"{ratings.min():g} to {ratings.max():g}, with {ratings.nunique()} distinct values"
    if not labels:
        return span
    return named if ratings.between(min(labels), max(labels)).all() else f"{span} ({named})"


def in_words(sample: Sample, settings: Settings) -> str:
    data = describe(sample)
    lines = [
        *_columns(sample, settings, data["mean_words"]),
        *_rows(data),
        *_published(sample, settings),
    ]
    lines += [f"Note: {note}" for note in sample.notes]
    return "\n".join(
        lines + [f"This cannot be run yet. {reason}" for reason in obstacles(sample, settings)]
    )


def published_notes(sample: Sample, settings: Settings) -> list[str]:
    """The notes, without the headings that are withheld, or a value that the user typed and that may be a name."""
    notes = [note for note in sample.notes if "matches nothing for '" not in note]
    for name, heading in personal.published(sample.others.columns).items():
        if name != heading:
            notes = [re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", heading, note) for note in notes]
    shown = [*with_roles(settings, "ignore"), *settings.places]
    for _, levels in sample.used.filter(regex="^(group:|assessor_group$)").items():
        shown += list(levels.dropna().unique())

    def without_names(quoted: re.Match[str]) -> str:
        return quoted[0] if quoted[0][1:-1] in shown else naming.without_names(quoted[0])

    return [_QUOTED.sub(without_names, note) for note in notes]


def _columns(sample: Sample, settings: Settings, mean_words: float) -> Iterator[str]:
    used, files, ratings = sample.used, settings.data, settings.rating
    for number, path in enumerate(files, 1):
        yield f"File {number if len(files) > 1 else '':<8}{path}"
    yield f"Read as      {sample.kind}"
    yield f"Comment      {' + '.join(settings.text)}: {mean_words:.1f} words on average"
    for name, box in used.filter(regex="^box:").items():
        yield f"  Box        {name.removeprefix('box:')}: empty in {(box == '').sum():,} rows"
    if ratings:
        main = main_rating.chosen(settings) or (
            ratings[0] if len(ratings) == 1 else f"the mean of {len(ratings)}"
        )
        yield f"Rating       {main}: {scale_in_words(used['rating'], sample.labels)}; higher is better"
    else:
        yield "Rating       none: performance is not held equal, and no mismatch can be tested"
    for name, values in used.filter(regex="^rating:").items():
        scale = f"{scale_in_words(values, {})}, lacking in {values.isna().sum():,} rows"
        yield f"  Rating     {name.removeprefix('rating:')}: {scale}"
    subjects = (
        f"{used['subject'].nunique():,} ({settings.subject})"
        if settings.subject
        else "no ids: one per row"
    )
    assessors = (
        f"{len(set(used['assessor']) - {''}):,} ({settings.assessor})"
        if settings.assessor
        else "no ids"
    )
    yield from [f"Subjects     {subjects}", f"Assessors    {assessors}"]
    for name in settings.adjust:
        values = used[f"adjust:{name}"]
        kind = (
            "a number" if pd.api.types.is_float_dtype(values) else f"{values.nunique()} categories"
        )
        yield f"Covariate    {name}: {kind}, unknown in {values.isna().sum():,} rows"
    for option in settings.by:
        levels = used[f"by:{option}"]
        counts = levels.value_counts().sort_index()
        if not personal.are_places(
            option, settings
        ):  # A level too small for the report may still be a name.
            counts = counts.rename(personal.unless_a_name)
        sizes = [f"{level} ({rows:,} rows)" for level, rows in counts.items()]
        yield f"By           {option}: {', '.join(sizes)}; unknown in {levels.isna().sum():,} rows"
    yield from (f"Decision     {option}" for option in settings.decision)


def _rows(data: dict[str, Any]) -> Iterator[str]:
    yield f"Rows         {data['rows_read']:,} read, {data['rows_used']:,} used"
    yield from (
        f"  {count:>9,}  excluded: {REASONS[reason]}" for reason, count in data["excluded"].items()
    )
    for column, levels in data["groups"].items():
        yield f"Groups in {column}"
        for level, size in levels.items():
            mean = "" if size["mean_rating"] is None else f", mean rating {size['mean_rating']:.2f}"
            mean = ", too small to test" if size["subjects"] < MIN_PEOPLE else mean
            left_out = sum(data["excluded_by_group"][column][level].values())
            yield f"  {level}: {size['rows']:,} rows, {size['subjects']:,} subjects{mean}; {left_out:,} excluded"


def _published(sample: Sample, settings: Settings) -> Iterator[str]:
    """Every other heading and label that the report can show, and the columns that it will not try."""
    rows, given = sample.rated, [*settings.adjust, *roles(settings)["decision"]]
    tried, left_out = candidates.sorted_out(
        sample.others.reindex(rows.index), rows["subject"], given, settings.places
    )
    left_out |= {
        name: "it holds free text, names or ids"
        for name in sample.unused
        if name not in sample.others
    }
    writers = sorted(rows["assessor_group"].dropna().unique()) if settings.assessor_group else []
    parts = {
        "Headings": with_roles(settings, "ignore"),
        "Writers": writers,
        "Selection": sample.selection,
    }
    yield "Published    The report can show the labels above and these. Read them for names."
    yield from (
        f"  {label:<10} {', '.join(part)}"
        for label, part in (parts | {"Tried": list(tried)}).items()
        if part
    )
    for name, heading in personal.published(sample.others.columns).items():
        if heading != name and name not in left_out:
            yield f"  Withheld   {personal.in_initials(name)} may hold a name, and is shown as '{heading}'"
    for name, why in left_out.items():
        yield f"Not tried    {naming.without_names(name)}: {why}"


def _reasons(rows: pd.DataFrame) -> dict[str, int]:
    counts = rows["reason"].value_counts()
    return {reason: int(counts[reason]) for reason in REASONS if reason in counts}
