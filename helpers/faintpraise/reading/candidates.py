"""Which unused columns could be held equal, and which of them differ between the groups."""

from collections.abc import Sequence

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import dates, decisions, personal
from faintpraise.reading.levels import read_covariate
from faintpraise.reading.sample import Sample
from faintpraise.reading.suggest import repeated
from faintpraise.reading.values import header_key
from faintpraise.settings import Settings
from faintpraise.small_cells import MIN_PEOPLE

_ENOUGH_ROWS = 5000  # To see a large difference.
_CLEAR, _LARGE = 0.01, 0.12  # The p-value and Cramér's V from which groups "differ much".


def candidates(
    others: pd.DataFrame,
    subjects: pd.Series,
    leave_out: Sequence[str] = (),
    places: Sequence[str] = (),
) -> dict[str, pd.Series]:
    """The columns of text cells that could be covariates, by the name that --adjust takes. A date gives its year."""
    return sorted_out(others, subjects, leave_out, places)[0]


def sorted_out(
    others: pd.DataFrame,
    subjects: pd.Series,
    leave_out: Sequence[str] = (),
    places: Sequence[str] = (),
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """The candidates, under headings that may be published, and why each other column is none."""
    tried, left_out, skipped = {}, {}, set(map(header_key, leave_out))
    for name, heading in personal.published(others.columns).items():
        cells = others[name]
        dated = dates.looks_like_dates(cells)
        are_places = header_key(name) in map(header_key, places)
        option = f"{heading}:year" if dated else heading
        if skipped & set(map(header_key, [name, f"{name}:year", heading, option])):
            continue
        if decisions.suggested(name, cells):
            left_out[name] = "it looks like a decision, which is a result"
        elif not dated and (
            held := personal.held_in(cells, subjects.to_frame(), are_places=are_places)
        ):
            left_out[name] = f"it holds {held}"
        elif (values := _pooled(cells, subjects, dated=dated)) is None:
            left_out[name] = (
                "it is empty" if (cells == "").all() else "--adjust would refuse it, and says why"
            )
        elif values.nunique(dropna=False) < 2:
            left_out[name] = "it is the same for all, or all but a few people"
        else:
            tried[option] = values
    return tried, left_out


def advice(sample: Sample, settings: Settings) -> list[str]:
    """A note for each column that looks like a decision, and each group column that differs much in an unused one."""
    used, notes = sample.used.sample(min(len(sample.used), _ENOUGH_ROWS), random_state=0), []
    given = decisions.columns(settings)
    columns = candidates(
        sample.others.reindex(used.index),
        used["subject"],
        [*settings.adjust, *given],
        settings.places,
    )
    for name, cells in sample.others.items():
        if (option := decisions.suggested(name, cells)) and header_key(name) not in map(
            header_key, given
        ):
            flags = repeated("--decision", [option])
            notes.append(f"'{name}' looks like a decision. To compare who got it, add: {flags}")
    for group in sample.references if columns else ():
        if names := _uneven(columns, used[f"group:{group}"], used["subject"]):
            notes.append(
                f"The groups of '{group}' differ much in {', '.join(names)}, which could explain a gap between them. "
                f"Unless that is itself a result of how they are judged, add: {repeated('--adjust', names)}"
            )
    return notes


def _uneven(columns: dict[str, pd.Series], groups: pd.Series, subjects: pd.Series) -> list[str]:
    """The columns that differ much between the groups, the most first. Each person counts once."""
    from scipy.stats import chi2_contingency

    once = subjects[groups.notna()].sample(frac=1, random_state=0).drop_duplicates().index
    sizes = {}
    for name, values in columns.items():
        kinds = (
            pd.qcut(values, 4, duplicates="drop") if pd.api.types.is_float_dtype(values) else values
        )
        codes = pd.Series(pd.factorize(kinds)[0], kinds.index)
        counts = (
            codes[once].groupby([codes[once], groups[once]]).size().unstack(fill_value=0).to_numpy()
        )
        if min(counts.shape) > 1:
            test = chi2_contingency(counts, correction=False)
            if test.pvalue < _CLEAR:
                sizes[name] = (
                    (test.statistic - test.dof) / len(once) / (min(counts.shape) - 1)
                ) ** 0.5
    return sorted(
        (name for name, size in sizes.items() if size >= _LARGE), key=lambda name: -sizes[name]
    )


def _pooled(cells: pd.Series, subjects: pd.Series, *, dated: bool) -> pd.Series | None:
    """A level of a few people would take just them out of a gap, which shows their part in it. So those are joined."""
    try:
        values = read_covariate(dates.years(cells, "") if dated else cells, "", {}, None)
    except InputError:
        return None
    if pd.api.types.is_float_dtype(values):
        few_unknown = subjects[values.isna()].nunique() < MIN_PEOPLE
        return values.fillna(values.median()) if few_unknown else values
    levels = values.fillna("")
    rare = subjects.groupby(levels).transform("nunique") < MIN_PEOPLE
    joined = " " if subjects[rare].nunique() >= MIN_PEOPLE else levels.mode()[0]
    return levels.mask(rare, joined)
