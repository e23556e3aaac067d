"""What was understood of a file: the `data` object of results.json, and the same in words."""

import re
from typing import Any

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.privacy import MIN_PEOPLE
from faintpraise.reading import candidates, main_rating, personal
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.source import roles
from faintpraise.settings import Settings


def describe(sample: Sample, *, hide_counts: bool = False) -> dict[str, Any]:
    """A level with fewer than five subjects has no mean rating, and with `hide_counts` no counts either."""
    used, groups, by_group = sample.used, {}, {}
    for column in sample.references:
        levels: dict[str, dict[str, Any]] = {}
        excluded: dict[str, dict[str, int] | None] = {}
        for level, rows in used.groupby(f"group:{column}"):
            subjects = rows["subject"].nunique()
            small = subjects < MIN_PEOPLE
            mean = None if small or rows["rating"].isna().all() else round(float(rows["rating"].mean()), 12)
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
        "mean_words": round(float(used["comment"].map(lambda text: text.count(" ") + 1).mean()), 12),
        "groups": groups,
        "excluded_by_group": by_group,
    }


def obstacles(sample: Sample, settings: Settings) -> list[str]:
    """Why a file that reads well still cannot be studied."""
    used, found = sample.used, []
    for column in sample.references:
        if used[f"group:{column}"].nunique() < 2:
            found.append(f"The group column '{column}' has fewer than two levels among the usable rows.")
    if not settings.ratings:
        return found
    if used["rating"].nunique() < 2:
        name = main_rating.chosen(settings) or "', '".join(settings.ratings)
        found.append(f"Every usable row has the same rating in '{name}', so there is nothing to predict.")
    needed = max(MIN_PEOPLE, (settings.folds or 0) + 1)
    if not settings.predictions and (count := used["subject"].nunique()) < needed:
        found.append(f"There are {count} usable subjects, and fitting a model in folds needs at least {needed}.")
    return found


def require_studiable(sample: Sample, settings: Settings) -> None:
    if found := obstacles(sample, settings):
        raise InputError(f"{found[0]} Check the options with `faintpraise check`, or add rows.")


def scale_in_words(ratings: pd.Series, labels: dict[float, str]) -> str:
    named = ", ".join(f"{point:g} = {label}" for point, label in labels.items())
    span = f"{ratings.min():g} to {ratings.max():g}, with {ratings.nunique()} distinct values"
    if not labels:
        return span
    return named if ratings.between(min(labels), max(labels)).all() else f"{span} ({named})"


def in_words(sample: Sample, settings: Settings) -> str:
    data, used, files = describe(sample), sample.used, settings.files
    subjects = f"{used['subject'].nunique():,} ({settings.subject})" if settings.subject else "no ids: one per row"
    assessors = f"{len(set(used['assessor']) - {''}):,} ({settings.assessor})" if settings.assessor else "no ids"
    lines = [
        *(f"File {place if len(files) > 1 else '':<8}{path}" for place, path in enumerate(files, 1)),
        f"Read as      {sample.kind}",
        f"Comment      {' + '.join(settings.text)}: {data['mean_words']:.1f} words on average",
        *_boxes(used),
        *_ratings(sample, settings),
        f"Subjects     {subjects}",
        f"Assessors    {assessors}",
    ]
    for name in settings.adjust:
        values = used[f"adjust:{name}"]
        kind = "a number" if pd.api.types.is_float_dtype(values) else f"{values.nunique()} categories"
        lines.append(f"Covariate    {name}: {kind}, unknown in {values.isna().sum():,} rows")
    lines += [_by(option, used) for option in settings.by]
    lines += [f"Decision     {option}" for option in settings.decision]
    lines.append(f"Rows         {data['rows_read']:,} read, {data['rows_used']:,} used")
    lines += [f"  {count:>9,}  excluded: {REASONS[reason]}" for reason, count in data["excluded"].items()]
    for column, levels in data["groups"].items():
        lines.append(f"Groups in {column}")
        for level, one in levels.items():
            mean = "" if one["mean_rating"] is None else f", mean rating {one['mean_rating']:.2f}"
            mean = ", too small to test" if one["subjects"] < MIN_PEOPLE else mean
            left_out = sum(data["excluded_by_group"][column][level].values())
            lines.append(f"  {level}: {one['rows']:,} rows, {one['subjects']:,} subjects{mean}; {left_out:,} excluded")
    lines += _published(sample, settings)
    lines += [f"Note: {note}" for note in sample.notes]
    return "\n".join(lines + [f"This cannot be run yet. {one}" for one in obstacles(sample, settings)])


def published_notes(sample: Sample) -> list[str]:
    """The notes, without the headings that are withheld, or a value that the user typed and that may be a name."""
    notes = [note for note in sample.notes if "matches nothing for '" not in note]
    for name, heading in personal.published(sample.others.columns).items():
        notes = (
            [re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", heading, note) for note in notes] if name != heading else notes
        )
    return notes


def _published(sample: Sample, settings: Settings) -> list[str]:
    """Every other heading and label that the report can show, and the columns that it will not try."""
    rows = sample.rows[sample.rows["reason"].isin(["", "empty_comment"])]
    given = [*settings.adjust, *roles(settings)["decision"]]
    tried, left_out = candidates.sorted_out(sample.others.reindex(rows.index), rows["subject"], given)
    left_out |= {name: "it holds free text, names or ids" for name in sample.unused if name not in sample.others}
    headings = [name for role, names in roles(settings).items() if role != "ignore" for name in names]
    writers = sorted(rows["assessor_group"].dropna().unique()) if settings.assessor_group else []
    parts = {"Headings": headings, "Writers": writers, "Selection": sample.selection, "Tried": list(tried)}
    lines = ["Published    The report can show the labels above and these. Read them for names."]
    lines += [f"  {label:<10} {', '.join(part)}" for label, part in parts.items() if part]
    for name, heading in personal.published(sample.others.columns).items():
        if heading != name and name not in left_out:
            lines.append(f"  Withheld   {personal.in_initials(name)} may hold a name, and is shown as '{heading}'")
    for name, why in left_out.items():
        lines.append(f"Not tried    {personal.in_initials(name) if personal.holds_a_full_name(name) else name}: {why}")
    return lines


def _boxes(used: pd.DataFrame) -> list[str]:
    boxes = used.filter(regex="^box:").items()
    return [f"  Box        {name.removeprefix('box:')}: empty in {(box == '').sum():,} rows" for name, box in boxes]


def _ratings(sample: Sample, settings: Settings) -> list[str]:
    used, names = sample.used, settings.ratings
    if not names:
        return ["Rating       none: performance is not held equal, and no mismatch can be tested"]
    main = main_rating.chosen(settings) or (names[0] if len(names) == 1 else f"the mean of {len(names)}")
    lines = [f"Rating       {main}: {scale_in_words(used['rating'], sample.labels)}; higher is better"]
    for name, values in used.filter(regex="^rating:").items():
        scale = f"{scale_in_words(values, {})}, lacking in {values.isna().sum():,} rows"
        lines.append(f"  Rating     {name.removeprefix('rating:')}: {scale}")
    return lines


def _by(option: str, used: pd.DataFrame) -> str:
    levels = used[f"by:{option}"]
    sizes = [f"{level} ({rows:,} rows)" for level, rows in levels.value_counts().sort_index().items()]
    return f"By           {option}: {', '.join(sizes)}; unknown in {levels.isna().sum():,} rows"


def _reasons(rows: pd.DataFrame) -> dict[str, int]:
    counts = rows["reason"].value_counts()
    return {reason: int(counts[reason]) for reason in REASONS if reason in counts}
