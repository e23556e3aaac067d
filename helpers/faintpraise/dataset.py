"""The rows of a study and the roles of their columns. Every analysis takes one of these, and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from itertools import combinations
from typing import Any, TypeVar, cast

import pandas as pd

from faintpraise import changes as options
from faintpraise import small_cells
from faintpraise.errors import InputError, NotStored
from faintpraise.plumbing import kernel
from faintpraise.reading import by, main_rating
from faintpraise.reading.ids import require_groups_of_people
from faintpraise.reading.levels import read_references
from faintpraise.reading.personal import people_of
from faintpraise.reading.stored import StoredRows, given_roles
from faintpraise.reading.values import as_text, cell_text, header_key, is_placeholder
from faintpraise.reading.where import selected
from faintpraise.settings import Settings
from faintpraise.small_cells.levels import isolated, left_out
from faintpraise.stats.contrasts import CROSS, Columns, Contrast, by_size, contrasts
from faintpraise.themes import Dictionary

_Function = TypeVar("_Function", bound=Callable[..., Any])

_FILTERED = "A filter that no option can repeat"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`rows` has a row per evaluation, those with empty comments included.

    Its own columns are `subject`, `assessor`, `rating`, `masked`, `length`, `empty_comment` and, once a model has
    scored it, `prediction` and `residual`. Covariates are `adjust:NAME`, and several ratings or boxes are `rating:NAME`
    and `box:NAME`, with a box's length as `words:NAME`. Scores are `measure:NAME` and `code:NAME`, and the levels of
    each --by option are `by:OPTION`. Groups and the table's other columns keep their names. In a study without a
    rating, `rating` is all NaN.
    """

    rows: pd.DataFrame
    references: dict[str, Any]  # Each group column's reference level, then each intersection's.
    settings: Settings
    labels: dict[float, str] = field(default_factory=dict)
    known: dict[str, Any] = field(
        default_factory=dict
    )  # What was learnt of these very rows when they were read.
    dictionary: Dictionary | None = None
    english: bool = True
    taught: tuple[str, ...] = ()  # The measures that the user's examples taught or changed.
    remarks: tuple[
        str, ...
    ] = ()  # How these rows differ from what a run with these settings would use.
    coding: pd.DataFrame | None = (
        None  # People's codes of a random sample, as `coding.votes` describes them.
    )
    memo: dict[Any, Any] = field(
        default_factory=dict, init=False
    )  # The results of functions that are marked `once`.

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, *, synthetic: bool = False, **roles: Any) -> "Dataset":
        """A clean table, such as a simulated one. Roles are named as options are: `group`, `text`, `subject`, ...

        The text must be masked already. With several ratings, `rating` is their mean, unless `main_rating` names one.
        It is the column "rating" by default, and `rating=None` means none. `synthetic` marks every figure.
        """
        settings = Settings(data=() if synthetic else ("a DataFrame",)).changed(
            {"rating": "rating"} | roles
        )
        ratings = list(settings.rating)
        chosen = main_rating.chosen(settings)
        main = frame[[chosen] if chosen else ratings].astype(float).mean(axis=1)
        rows = frame.assign(rating=main, subject=frame.index, masked="", empty_comment=0)
        if ratings:
            rows = rows[main.notna()]
        for role, name in given_roles(settings).items():
            rows[role] = (
                frame[name].where(small_cells.is_known(frame[name]))
                if role == "assessor"
                else frame[name]
            )
        if len(ratings) > 1:
            rows = rows.join(frame[ratings].add_prefix("rating:"))
        if boxes := list(settings.text):
            typed = (
                frame[boxes]
                .fillna("")
                .map(lambda box: "" if is_placeholder(box) else " ".join(box.split()))
            )
            rows["masked"] = typed.agg(
                lambda parts: " ".join(dict.fromkeys(filter(None, parts))), axis=1
            )
            rows["length"], rows["empty_comment"] = (
                rows["masked"].str.count(" ") + 1,
                (rows["masked"] == "") * 1,
            )
            rows = rows.join(typed.add_prefix("box:"))
            rows = rows.assign(
                **{f"words:{name}": word_counts(rows[f"box:{name}"]) for name in boxes}
            )
        rows = rows.join(frame[list(settings.code)].add_prefix("code:"))
        rows = rows.join(frame[list(settings.adjust)].add_prefix("adjust:")).assign(
            length=rows.get("length", 1)
        )
        levels = {
            name: [cell_text(level) for level in rows[name].dropna().unique()]
            for name in settings.group
        }
        rows = rows.assign(
            **{name: rows[name].map(cell_text, na_action="ignore") for name in levels}
        )
        cells = {name: as_text(frame[name]) for name in by.columns(settings)}
        for option in settings.by:
            column = by.By.parse(option).column
            rows[f"by:{option}"] = by.read_by(
                option, settings, cells[column], {}, people_of(rows, settings)
            )
        data = cls(rows, {}, settings).grouped(read_references(settings.reference, levels))
        return data.scored(rows["prediction"]) if "prediction" in rows else data

    @cached_property
    def commented(self) -> pd.DataFrame:
        """The rows that have a comment. The model scores all of them."""
        return self.rows[self.rows["empty_comment"] == 0]

    @cached_property
    def publishable(self) -> pd.DataFrame:
        """The rows that figures may rest on: all but those of the few people whom the groups' totals would expose."""
        return self.rows[~self.rows["exposed"]] if "exposed" in self.rows else self.rows

    @cached_property
    def table(self) -> pd.DataFrame:
        """Those of them that have a comment. Analyses work on these."""
        return self.publishable[self.publishable["empty_comment"] == 0]

    @property
    def predicted(self) -> pd.DataFrame:
        """The same, for an analysis that needs predictions."""
        if not self.has_rating:
            raise NotStored(
                "This study has no rating, so there is nothing to predict. Give one with --rating."
            )
        if "prediction" not in self.rows:
            raise NotStored(
                "These rows have no predictions. Get some with `data.scored(run.fit(data).predictions)`."
            )
        return self.table

    @property
    def groups(self) -> list[str]:
        """The group columns, without their intersections."""
        return list(self.references)[: len(self.settings.group)]

    @property
    def has_rating(self) -> bool:
        return bool(self.settings.rating)

    @property
    def ratings(self) -> list[str]:
        return list(self.rows.filter(regex="^rating:")) or (["rating"] if self.has_rating else [])

    @property
    def boxes(self) -> list[str]:
        return list(self.rows.filter(regex="^box:")) or ["masked"]

    @property
    def measures(self) -> pd.DataFrame:
        return self._scores("measure:")

    @property
    def codes(self) -> pd.DataFrame:
        return self._scores("code:")

    def _scores(self, prefix: str) -> pd.DataFrame:
        return self.table.filter(regex=f"^{prefix}").rename(
            columns=lambda name: name.removeprefix(prefix)
        )

    @property
    def pairs(self) -> list[Contrast]:
        """Every comparison. The first is the one that the paper's tests cover."""
        return contrasts(self.commented, self.references)

    @property
    def columns(self) -> Columns:
        assessor = (
            "assessor"
            if self.settings.assessor and small_cells.is_known(self.rows["assessor"]).any()
            else None
        )
        rating = "rating" if self.has_rating else None
        return Columns(
            rating, "subject", assessor, [f"adjust:{name}" for name in self.settings.adjust]
        )

    def __repr__(self) -> str:
        """What any result from these rows rests on. A filter's value could be a name, so batch runs leave it out."""
        settings, table = self.settings, self.commented
        scope = f"{len(table):,} {'synthetic comments' if settings.demo else 'comments'}"
        if settings.subject:
            scope += f" about {table['subject'].nunique():,} people"
        if settings.where and kernel.interactive():
            scope += f", where {', '.join(settings.where)}"
        elif settings.where:
            scope += f", selected by {', '.join(options.selected_by(settings))}"
        groups = ", ".join(
            f"{column} (against {self.references[column]})" for column in self.groups
        )
        covariates = ", ".join(settings.adjust) or "none"
        unrated = [] if self.has_rating else ["No rating."]
        return " ".join(
            [f"{scope}. Groups: {groups}. Covariates: {covariates}.", *unrated, *self.remarks]
        )

    def grouped(self, references: Mapping[str, Any]) -> "Dataset":
        """With these group columns, crossed if the settings say so. A reference of None means the largest level."""
        rows = self.rows.drop(columns=list(self.references)[len(references) :])
        counted = rows["empty_comment"] == 0
        rows = rows.assign(exposed=left_out(rows, list(references), counted))
        chosen = {pair.column: pair.reference for pair in contrasts(self.commented, references)}
        for first, second in combinations(references, 2) if self.settings.intersections else ():
            cells = small_cells.open_cells(rows[counted & ~rows["exposed"]], first, second)
            is_open = pd.MultiIndex.from_frame(rows[[first, second]]).isin(cells) & ~rows["exposed"]
            crossed = (rows[first] + CROSS + rows[second]).where(is_open)
            if (
                len(references) > 2
            ):  # Each pair's cells are safe, but not always with the other pairs'.
                with_them = rows.assign(**{first + CROSS + second: crossed})[
                    counted & ~rows["exposed"]
                ]
                if isolated(with_them, [*chosen, first + CROSS + second]).any():
                    continue
            if len(levels := by_size(crossed[counted])) > 1:
                both = chosen[first] + CROSS + chosen[second]
                rows[first + CROSS + second] = crossed
                chosen[first + CROSS + second] = both if both in levels else levels[0]
        return replace(self, rows=rows, references=chosen)

    def scored(self, predictions: Any) -> "Dataset":
        """With a held-out `prediction` for each comment, and its `residual`: the rating minus the prediction."""
        if not self.has_rating:
            return replace(
                self, rows=self.rows.drop(columns=["prediction", "residual"], errors="ignore")
            )
        rows = self.rows.assign(prediction=pd.Series(predictions, self.commented.index, float))
        return replace(self, rows=rows.assign(residual=rows["rating"] - rows["prediction"]))

    def measured(
        self, scores: pd.DataFrame, taught: Sequence[str] = (), boxes: Any = None
    ) -> "Dataset":
        """With these measures in place of any others: a column each. `boxes` has each box's own scores."""
        rows = self.rows.drop(columns=self.rows.filter(regex="^measure:").columns).join(
            scores.add_prefix("measure:")
        )
        return replace(
            self, rows=rows if boxes is None else rows.assign(**boxes), taught=tuple(taught)
        )

    def filter(self, keep: "str | pd.Series") -> "Dataset":
        """The rows that meet a pandas query, such as "length >= 10", or where a Series is True."""
        if isinstance(keep, str):
            rows = self._stored.meeting(keep)
        else:
            rows = self.rows[keep.reindex(self.rows.index, fill_value=False)]
        remark = f"{_FILTERED} left out {len(self.rows) - len(rows):,} rows."
        data = replace(self, rows=rows, known={}, remarks=(*self.remarks, remark))
        return data.grouped({column: self.references[column] for column in self.groups})

    def change(self, **changes: Any) -> "Dataset":
        """With other options: `where` and `adjust` add to those in force, and `group` and `by` replace theirs.

        `reference`, `recode`, `code`, `decision`, `date_order` and `intersections` work too. Predictions are kept, and
        no model is refitted.
        """
        if others := sorted(set(changes) - options.ON_STORED_ROWS):
            Settings().changed(changes)  # A misspelt option gets its own message.
            raise NotStored(
                f"'{others[0]}' cannot be changed on a dataset. Give it to `run.change` or `changes`."
            )
        if changes.get("where"):
            changes["where"] = self._stored.by_label(Settings().changed(changes).where)
        settings, added = options.combined(self.settings, changes), Settings().changed(changes)
        outcomes = set(map(header_key, [*settings.rating, *settings.code, *settings.theme_columns]))
        if twice := [
            name for name in (*settings.group, *settings.adjust) if header_key(name) in outcomes
        ]:
            raise InputError(
                f"'{twice[0]}' is a rating, code or theme, so it cannot be a group or a covariate too."
            )
        require_groups_of_people(settings)
        for name in added.ignore:
            if name not in self.settings.ignore:
                self.cells(name)  # A misspelt one is refused.
        if self.settings.date_order not in (None, settings.date_order):
            raise InputError(
                "The stored rows were read with another --date-order. Run the study again to change it."
            )
        rows = self._stored.read_again(settings, added.recode)
        columns = {name: self._stored.column(name) for name in settings.group}
        if added.where:
            rows = rows[selected(added.where, self.cells, settings)]
        rows = rows.dropna(subset=list(columns.values()), how="all")
        if rows.empty:
            values = self._stored.values_of(options.selected_by(added))
            raise NotStored(
                f"No row is left. A filter can only narrow the rows that the run used.{values}"
            )

        levels = {
            name: by_size(rows.loc[rows["empty_comment"] == 0, column])
            for name, column in columns.items()
        }
        references = {}
        for name, wanted in read_references(added.reference, levels).items():
            before = self.references.get(columns[name])
            references[columns[name]] = wanted or (before if before in levels[name] else None)
        remarks = self.remarks
        if "prediction" in rows and not set(references) <= set(self.groups):
            remarks += (
                f"The model was not refitted: it allowed only for {', '.join(self.groups)} in training.",
            )
        data = replace(
            self, rows=rows, references={}, settings=settings, known={}, remarks=remarks
        ).grouped(references)
        pinned = tuple(f"{name}={data.references[column]}" for name, column in columns.items())
        return replace(data, settings=replace(settings, reference=pinned))

    def command(self) -> None:
        """Print the command that makes a run of these options. It holds paths, so batch runs do not print it."""
        if not kernel.interactive():
            return print("The command is printed in the lab, never in a batch run.")
        varying = tuple(
            name for name, code in self.codes.items() if code.nunique() > 1
        )  # A run refuses others.
        filtered = any(remark.startswith(_FILTERED) for remark in self.remarks)
        print(
            options.command(replace(self.settings, code=varying), filtered=filtered),
            *self.remarks,
            sep="\n# ",
        )

    @property
    def others(self) -> pd.DataFrame:
        """The table's columns that have no role, as text."""
        return self._stored.others(self.publishable)

    def cells(self, name: str) -> pd.Series:
        """The column that an option calls `name`, as text."""
        return self._stored.cells(name)

    @property
    def _stored(self) -> StoredRows:
        return StoredRows(self.rows, self.settings, self.labels, list(self.references))


def once(function: _Function) -> _Function:
    """Work a function of a dataset out once for each dataset, and keep the result only as long as that lives."""

    @wraps(function)
    def remembered(data: Dataset, *more: Any) -> Any:
        key = function.__name__, function.__module__, *more
        if key not in data.memo:
            data.memo[key] = function(data, *more)
        return data.memo[key]

    return cast(_Function, remembered)


def word_counts(texts: pd.Series) -> pd.Series:
    """The length of texts whose words are one space apart."""
    return (texts.str.count(" ") + 1).where(texts != "", 0)
