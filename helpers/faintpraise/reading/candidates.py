"""Which unused columns could be held equal, and which of them differ between the groups."""

from collections.abc import Sequence

import pandas as pd
from pandas.api.types import is_float_dtype

from faintpraise.errors import Advice, InputError
from faintpraise.reading import dates, decisions, personal
from faintpraise.reading.levels import called, read_covariate
from faintpraise.reading.roles import named
from faintpraise.reading.sample import Sample
from faintpraise.small_cells import MIN_PEOPLE

_ENOUGH_ROWS = 5000  # To see a large difference.
# The p-value and Cramér's V from which groups "differ much".
_CLEAR = 0.01
_LARGE = 0.12


def candidates(
    others: pd.DataFrame,
    subjects: pd.Series,
    leave_out: Sequence[str] = (),
    places: Sequence[str] = (),
    why_not: dict[str, str] | None = None,
) -> dict[str, pd.Series]:
    """Find the unused columns that could be covariates.

    Args:
        others: The columns that have no role, as text.
        subjects: Who each of those rows is about.
        leave_out: Columns not to consider, such as those that are held equal already.
        places: Columns whose labels name places or things, though they look like people.
        why_not: If it is given, it gains the reason why each other column is no candidate.

    Returns:
        Their values, under names that --adjust takes and that may be published. A date gives its
        year.
    """
    if why_not is None:
        why_not = {}
    tried = {}
    withheld = personal.withheld_headings(others.columns)
    for name, cells in others.items():
        heading = withheld.get(name, name)
        dated = dates.looks_like_dates(cells)
        option = f"{heading}:year" if dated else heading
        if any(called(given, [name, f"{name}:year", heading, option]) for given in leave_out):
            continue

        are_places = bool(called(name, places))
        held = not dated and personal.held_in(cells, subjects.to_frame(), are_places=are_places)
        if decisions.suggested(name, cells):
            why_not[name] = "it looks like a decision, which is a result"
        elif held:
            why_not[name] = f"it holds {held}"
        elif (cells == "").all():
            why_not[name] = "it is empty"
        else:
            try:
                values = _covariate(dates.years(cells, "") if dated else cells, subjects)
            except InputError:
                why_not[name] = "--adjust would refuse it, and says why"
                continue
            if values.nunique(dropna=False) < 2:
                why_not[name] = "it is the same for all, or all but a few people"
            else:
                tried[option] = values
    return tried


def advice(sample: Sample) -> list[str]:
    """Suggest options for the columns that have no role.

    Args:
        sample: What was read.

    Returns:
        A note for each column that looks like a decision, and for each group column whose groups
        differ much in an unused column.
    """
    settings = sample.settings
    notes: list[str] = []
    for name, cells in sample.others.items():
        option = decisions.suggested(name, cells)
        if option and not called(name, decisions.columns(settings)):
            note = f"'{name}' looks like a decision. To compare who got it, add: "
            notes.append(Advice(note, {"decision": [option]}))

    used = sample.used.sample(frac=1, random_state=0).head(_ENOUGH_ROWS)
    given = named(settings, "adjust", "decision")
    columns = candidates(sample.others.reindex(used.index), used["subject"], given, settings.places)
    for group in sample.references:
        names = _uneven(columns, used[f"group:{group}"].dropna(), used["subject"])
        if names:
            note = (
                f"The groups of '{group}' differ much in {', '.join(names)}, which could explain "
                "a gap between them. Unless that is itself a result of how they are judged, add: "
            )
            notes.append(Advice(note, {"adjust": names}))
    return notes


def _uneven(columns: dict[str, pd.Series], groups: pd.Series, subjects: pd.Series) -> list[str]:
    """The columns that differ much between the groups, the most first. Each person counts once."""
    from scipy.stats.contingency import chi2_contingency, crosstab

    once = subjects[groups.index].sample(frac=1, random_state=0).drop_duplicates().index
    sizes = {}
    for name, values in columns.items():
        if is_float_dtype(values):
            values = pd.qcut(values, 4, labels=False, duplicates="drop").fillna(-1)
        counts = crosstab(values[once], groups[once]).count
        freedom = min(counts.shape) - 1
        if freedom > 0:
            test = chi2_contingency(counts, correction=False)
            squared_v = (test.statistic - test.dof) / len(once) / freedom
            if test.pvalue < _CLEAR and squared_v >= _LARGE**2:
                sizes[name] = squared_v
    return sorted(sizes, key=lambda name: -sizes[name])


def _covariate(cells: pd.Series, subjects: pd.Series) -> pd.Series:
    """A column as --adjust would read it, but with its rare levels joined.

    A level of a few people would take just them out of a gap, which shows their part in it.
    """
    values = read_covariate(cells, "", {}, None)
    if is_float_dtype(values):
        few_unknown = subjects[values.isna()].nunique() < MIN_PEOPLE
        return values.fillna(values.median()) if few_unknown else values

    levels = values.fillna("")
    rare = subjects.groupby(levels).transform("nunique") < MIN_PEOPLE
    joined = " " if subjects[rare].nunique() >= MIN_PEOPLE else levels.mode()[0]
    return levels.mask(rare, joined)
