"""Several ratings on one form, and the one that stands for performance: their mean, or the one that the user names."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.reading import scales
from faintpraise.reading.cells import Column
from faintpraise.reading.ratings import Ratings, places, read_ratings, reversing, uses_levels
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
    columns: Sequence[Column], rows: pd.Series, titles: Sequence[str], settings: Settings
) -> tuple[dict[str, Ratings], Ratings]:
    """Each column's ratings in the chosen rows, and the main one."""
    levels = _levels([one.at(rows) for one in columns], settings)
    flags = {one.name: f'--levels "{one.name}:"' if len(columns) > 1 else "--levels" for one in columns}

    def read(rows: pd.Series) -> dict[str, Ratings]:
        return {
            one.name: read_ratings(one.at(rows), levels[one.name], settings.decimal, title, flags[one.name])
            for one, title in zip(columns, titles, strict=True)
        }

    each, name = read(rows), chosen(settings)
    if len(each) == 1:
        return each, each[columns[0].name]
    for column, one in each.items():
        if len(one.values) and one.values.isna().all():
            raise InputError(f"The rating column '{column}' holds no rating in any usable row. Leave it out.")
        alike = [each[other].labels for other in each if levels[other] == levels[column] != {}]
        if scales.best_first(one.labels) and not all(map(scales.best_first, alike)):
            raise InputError(
                f"--levels would make the worst label of '{column}' its best. To reverse another rating alone, begin "
                'its levels with its name: --levels "COL:" and then the scale, from worst to best.'
            )
    values = pd.DataFrame({column: one.values for column, one in each.items()})
    notes = [note for one in each.values() for note in one.notes]
    if opposed := _opposed(values):
        remedies = [f"{flags[one.name]} {reversing(one, values[one.name])}" for one in columns if one.name in opposed]
        notes.append(
            f"As '{opposed[0]}' rises, '{opposed[1]}' falls, so higher may not be better in both. Check the form, and "
            f"reverse the one in which lower is better: {' or '.join(remedies)}."
        )
        if not settings.main_rating:
            raise InputError(f"{notes[-1]} If both are right, give --main-rating COL or --main-rating mean.")
    if name:
        if lost := int((values[name].isna() & values.notna().any(axis=1)).sum()):
            notes.append(f"{lost:,} rows lack the main rating, '{name}', and were left out with their other ratings.")
        return each, Ratings(values[name], each[name].reasons, each[name].labels, notes)
    described = all(own and own == levels[columns[0].name] for own in levels.values())
    shared = values.empty or settings.main_rating or described or share_a_scale(list(each.values()))
    with suppress(InputError):  # --where may have cut a scale short, but the rows that it left out cause no stop.
        shared = shared or share_a_scale(list(read(rows | True).values()))
    if not shared:
        spans = "; ".join(f"'{column}' runs from {_span(one)}" for column, one in each.items())
        raise InputError(
            f"The ratings may not share a scale ({spans}), so their mean could mislead. Say which stands for "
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
    """Labels without numbers must be the same. One range of numbers must hold the others: 1 to 4 fits in 1 to 5."""
    if not all(one.numbered for one in ratings):
        return all(not one.numbered and one.labels == ratings[0].labels for one in ratings)
    lows = [min([one.values.min(), *one.labels]) for one in ratings]
    highs = [max([one.values.max(), *one.labels]) for one in ratings]
    span = max(highs) - min(lows)
    widest = max(high - low for low, high in zip(lows, highs, strict=True))
    return bool(widest >= 0.9 * span and max(highs) - min(highs) <= span / 4 and max(lows) - min(lows) <= span / 2)


def _levels(columns: Sequence[Column], settings: Settings) -> dict[str, dict[str, float]]:
    """In --levels, "COL:" begins that rating's own. Any before the first describe the ratings that use them."""
    names = {header_key(one.name): one.name for one in columns}
    common: list[str] = []
    own: dict[str, list[str]] = {}
    current = common
    for level in settings.levels:
        if not level.endswith(":"):
            current.append(level)
        elif header_key(level) in names:
            current = own[names[header_key(level)]] = []
        else:
            raise InputError(f"In --levels, '{level}' names no --rating.{did_you_mean(level, names.values())}")
    others = [one for one in columns if one.name not in own]
    users = [one.name for one in others if uses_levels(one, common)] or [one.name for one in others]
    found = {name: places(common) if common and name in users else {} for name in names.values()}
    return found | {name: places(levels, mirrored=True) for name, levels in own.items()}


def _opposed(values: pd.DataFrame) -> tuple[str, ...]:
    """The two ratings that most clearly run against each other, if any do."""
    alike = values.corr(min_periods=10)
    pairs = [(alike.loc[pair], pair) for pair in combinations(values, 2)]
    clear = [(r, pair) for r, pair in pairs if r < -0.1 and r * len(values[list(pair)].dropna()) ** 0.5 < -2.5]
    return min(clear)[1] if clear else ()


def _span(ratings: Ratings) -> str:
    ends = (ratings.values.min(), ratings.values.max())
    return " to ".join(f"{end:g}" if ratings.numbered else ratings.labels[end] for end in ends)
