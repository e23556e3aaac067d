"""Several ratings on one form, and the one that stands for performance: their mean, or the one that the user names."""

from collections.abc import Mapping, Sequence

import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.reading.cells import Column
from faintpraise.reading.ratings import Ratings, read_ratings, uses_levels
from faintpraise.reading.values import header_key
from faintpraise.settings import Settings


def chosen(settings: Settings) -> str | None:
    """The rating column that --main-rating names, or None for the mean."""
    if settings.main_rating is None:
        return None
    for name in settings.ratings:
        if header_key(name) == header_key(settings.main_rating):
            return name
    if header_key(settings.main_rating) != "mean" or not settings.ratings:
        hint = did_you_mean(settings.main_rating, settings.ratings)
        raise InputError(f"--main-rating must be one of the columns given with --rating, or mean.{hint}")
    return None


def read_each(
    columns: Sequence[Column], titles: Sequence[str], settings: Settings
) -> tuple[dict[str, Ratings], Ratings]:
    """Each column's ratings, and the main one. --levels describes the columns that use any of its labels."""
    listed = [one.name for one in columns if uses_levels(one, settings.levels)] or [one.name for one in columns]
    each = {
        one.name: read_ratings(one, settings.levels if one.name in listed else (), settings.decimal, title)
        for one, title in zip(columns, titles, strict=True)
    }
    name = chosen(settings)
    if len(each) == 1:
        return each, each[columns[0].name]
    for column, one in each.items():
        if len(one.values) and one.values.isna().all():
            raise InputError(f"The rating column '{column}' holds no rating in any usable row. Leave it out.")
    values = pd.DataFrame({column: one.values for column, one in each.items()})
    notes = [note for one in each.values() for note in one.notes]
    if name:
        if lost := int((values[name].isna() & values.notna().any(axis=1)).sum()):
            notes.append(f"{lost:,} rows lack the main rating, '{name}', and were left out with their other ratings.")
        return each, Ratings(values[name], each[name].reasons, each[name].labels, notes)
    described = bool(settings.levels) and len(listed) == len(each)
    if len(values) and not (settings.main_rating or described or share_a_scale(list(each.values()))):
        raise InputError(
            f"The ratings may not share a scale ({_spans(each)}), so their mean could mislead. Say which stands for "
            "performance with --main-rating COL or, if they do share one, give --main-rating mean."
        )
    if partial := int((values.isna().any(axis=1) & values.notna().any(axis=1)).sum()):
        notes.append(
            f"{partial:,} rows lack some of the ratings, and have the mean of the others. If one group lacks a rating "
            "more often, that alone can shift its mean: choose one rating with --main-rating."
        )
    first = each[columns[0].name]
    labels = first.labels if all(one.labels == first.labels for one in each.values()) else {}
    return each, Ratings(values.mean(axis=1).round(12), first.reasons, labels, notes)


def share_a_scale(ratings: Sequence[Ratings]) -> bool:
    """Labels without numbers must be the same. Numbers must end alike; few assessors use a scale's lowest points."""
    if not all(one.numbered for one in ratings):
        return all(not one.numbered and one.labels == ratings[0].labels for one in ratings)
    lows = [min([one.values.min(), *one.labels]) for one in ratings]
    highs = [max([one.values.max(), *one.labels]) for one in ratings]
    span = max(highs) - min(lows)
    return bool(max(highs) - min(highs) <= 0.1 * span and max(lows) - min(lows) <= 0.5 * span)


def _spans(each: Mapping[str, Ratings]) -> str:
    def span(one: Ratings) -> str:
        ends = (one.values.min(), one.values.max())
        return " to ".join(f"{end:g}" if one.numbered else one.labels[end] for end in ends)

    return "; ".join(f"'{name}' runs from {span(one)}" for name, one in each.items())
