"""A form's ratings, and the one that stands for performance: their mean, or the one that the user names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.reading import exports, scales, suggest
from faintpraise.reading.cells import Column, read_column
from faintpraise.reading.ratings import Rating, places, share_a_scale, uses_levels, whole_scale
from faintpraise.reading.source import Source
from faintpraise.reading.values import header_key
from faintpraise.settings import Settings
from faintpraise.small_cells import MIN_PEOPLE

_LEAST_SHIFT = 0.01  # Of the scale. A smaller gap is never a finding.


def chosen(settings: Settings) -> str | None:
    """The rating column that --main-rating names, or None for the mean."""
    if settings.main_rating is None:
        return None
    for name in settings.rating:
        if header_key(name) == header_key(settings.main_rating):
            return name
    if header_key(settings.main_rating) != "mean" or not settings.rating:
        hint = did_you_mean(settings.main_rating, settings.rating)
        raise InputError(
            f"--main-rating must be one of the columns given with --rating, or mean.{hint}"
        )
    return None


def read(source: Source) -> tuple[dict[float, str], pd.Series | str, str]:
    """Adds `rating`, and `rating:NAME` for each of several.

    Returns the main one's labels, why a row lacks it, and what to give if its scale runs the other way.
    """
    settings, rows = source.settings, source.rows
    if not settings.rating:
        rows["rating"] = np.nan
        source.notes += suggest.forgotten_rating(source.table, settings)
        return {}, "", ""
    columns = [source.answers(name).at(source.open) for name in settings.rating]
    levels = _levels(columns, settings.levels)
    ratings = [_read(source, column, levels[column.name]) for column in columns]
    for rating in ratings if len(settings.data) > 1 and not settings.levels else ():
        exports.require_one_scale(rating.values, rating.name)
    source.notes += [note for rating in ratings for note in rating.notes]
    if len(ratings) > 1:
        _require_one_direction(source, ratings)
    main = next((rating for rating in ratings if rating.name == chosen(settings)), ratings[0])
    values = pd.DataFrame({f"rating:{rating.name}": rating.values for rating in ratings})
    is_mean = len(ratings) > 1 and not chosen(settings)
    rows["rating"] = _mean(source, ratings, values) if is_mean else main.values
    if len(ratings) > 1:
        rows[list(values)] = values
    if not is_mean and (lost := (main.values.isna() & values.notna().any(axis=1)).sum()):
        source.notes.append(
            f"{lost:,} rows lack the main rating, '{main.name}', and were left out with their other ratings."
        )
    rated, commented = rows["rating"].notna(), source.open & (rows["comment"] != "")
    if rated.any() and commented.any() and not (rated & commented).any():
        raise InputError(
            "Its ratings and comments are on separate rows. Pivot it, so that each evaluation is one row."
        )
    labels_differ = is_mean and any(rating.labels != main.labels for rating in ratings)
    return (
        {} if labels_differ else main.labels,
        main.reasons,
        _other_way_round(ratings if is_mean else [main]),
    )


def _other_way_round(ratings: Sequence[Rating]) -> str:
    """The remedy for a scale on which lower is better, with a way to say that it is not."""
    if any(rating.values.nunique() > scales.MOST_LISTED for rating in ratings):
        return "Add a column that takes each rating from the highest, and give that as the rating."
    if any(rating.values.isna().all() for rating in ratings):
        return ""
    said = f"List it from worst to best with {' '.join(rating.reversing() for rating in ratings)}"
    if all(rating.numbered and not rating.levels for rating in ratings):
        rising = [
            f"{rating.flag} {scales.listed(whole_scale(set(rating.values.dropna())))}"
            for rating in ratings
        ]
        said += f" (or, if higher really is better, {' '.join(rising)})"
    return f"{said}."


def _read(source: Source, column: Column, levels: Mapping[str, float]) -> Rating:
    title = " ".join(source.table.titles()[source.table.codes(column.name).name])
    flag = f'--levels "{column.name}:"' if len(source.settings.rating) > 1 else "--levels"
    return Rating(column, levels, source.settings.decimal, title, flag)


def _levels(columns: Sequence[Column], given: Sequence[str]) -> dict[str, dict[str, float]]:
    """In --levels, "COL:" begins that rating's own. Any before the first describe the ratings that use them."""
    names = {header_key(column.name): column.name for column in columns}
    common: list[str] = []
    own: dict[str, list[str]] = {}
    current = common
    for level in given:
        if not level.endswith(":"):
            current.append(level)
        elif header_key(level) in names:
            current = own[names[header_key(level)]] = []
        else:
            raise InputError(
                f"In --levels, '{level}' names no --rating.{did_you_mean(level, names.values())}"
            )
    others = {column.name: column for column in columns if common and column.name not in own}
    users = [name for name, column in others.items() if uses_levels(column, common)] or others
    described = {name: places(common) if name in users else {} for name in names.values()}
    return described | {name: places(levels, mirrored=True) for name, levels in own.items()}


def _require_one_direction(source: Source, ratings: Sequence[Rating]) -> None:
    for rating in ratings:
        if len(rating.values) and rating.values.isna().all():
            raise InputError(
                f"The rating column '{rating.name}' holds no rating in any usable row. Leave it out."
            )
        alike = [other.labels for other in ratings if other.levels == rating.levels != {}]
        if scales.best_first(rating.labels) and not all(map(scales.best_first, alike)):
            raise InputError(
                f"--levels would make the worst label of '{rating.name}' its best. To reverse another rating alone, "
                'begin its levels with its name: --levels "COL:" and then the scale, from worst to best.'
            )
    opposed = {}
    for first, second in combinations(ratings, 2):
        both = pd.concat([first.values, second.values], axis=1).dropna()
        correlation = both.corr(min_periods=10).iloc[0, 1]
        if correlation < -0.1 and correlation * len(both) ** 0.5 < -2.5:
            opposed[correlation] = first, second
    if opposed:
        first, second = opposed[min(opposed)]
        source.notes.append(
            f"As '{first.name}' rises, '{second.name}' falls, so higher may not be better in both. Check the form, and "
            f"reverse the one in which lower is better: {first.reversing()} or {second.reversing()}."
        )
        if not source.settings.main_rating:
            raise InputError(
                f"{source.notes[-1]} If both are right, give --main-rating COL or --main-rating mean."
            )


def _mean(source: Source, ratings: Sequence[Rating], values: pd.DataFrame) -> pd.Series:
    listed_alike = all(rating.levels == ratings[0].levels != {} for rating in ratings)
    shared = values.empty or source.settings.main_rating or listed_alike or share_a_scale(ratings)
    with suppress(
        InputError
    ):  # --where may have cut a scale short, but the rows that it left out cause no stop.
        uncut = (
            (read_column(source.table, rating.name, source.settings.missing), rating.levels)
            for rating in ratings
        )
        shared = shared or share_a_scale(
            [_read(source, column, levels) for column, levels in uncut]
        )
    if not shared:
        spans = "; ".join(f"'{rating.name}' runs from {rating.span()}" for rating in ratings)
        raise InputError(
            f"The ratings may not share a scale ({spans}), so their mean could mislead. Say which stands for "
            "performance with --main-rating COL or, if they do share one, give --main-rating mean."
        )
    if partial := (values.isna().any(axis=1) & values.notna().any(axis=1)).sum():
        if not source.settings.main_rating:
            _require_even_blanks(source, values.dropna(how="all"))
        source.notes.append(
            f"{partial:,} rows lack some of the ratings, and have the mean of the others."
        )
    return values.mean(axis=1).round(12)


def _require_even_blanks(source: Source, values: pd.DataFrame) -> None:
    """Stop if blanks alone would make a gap in the mean rating.

    Suppose that everyone is rated low on procedures, and that women's forms often leave it blank.
    Their means are then higher, though nobody rated them higher.
    """
    from scipy.stats import f_oneway

    usual = values.notna() * values.mean()
    expected = usual.sum(axis=1) / values.notna().sum(
        axis=1
    )  # A row's mean, were each of its ratings the usual one.
    least = _LEAST_SHIFT * (values.max(axis=None) - values.min(axis=None))
    for name in source.settings.group:
        by_group = expected.groupby(source.rows[f"group:{name}"])
        groups = [rows for _, rows in by_group if len(rows) >= MIN_PEOPLE]
        if len(groups) < 2 or np.ptp([rows.mean() for rows in groups]) <= least:
            continue
        if f_oneway(*groups).pvalue < 0.01:
            raise InputError(
                f"The groups of '{name}' lack different ratings, and that alone would make their means differ. Say "
                "which stands for performance with --main-rating COL or, to use the mean anyway, --main-rating mean."
            )
