"""Build the study's sample from a table and its settings. Every row is used, or counted under one reason."""

from dataclasses import dataclass, field

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import (
    by,
    comments,
    exports,
    ids,
    levels,
    main_rating,
    order,
    people,
    personal,
    repeats,
    selection,
)
from faintpraise.reading.decisions import Decision
from faintpraise.reading.source import Source, read_roster, with_roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import UNKNOWN, by_value, canonical, numbers, refuse
from faintpraise.reading.where import conditions
from faintpraise.settings import Settings

REASONS = {
    "not_selected": "left out by --where",
    "survey_preview": "a survey preview, test or spam",
    "duplicate": "a copy of an earlier row",
    "missing_subject": "no subject id",
    "not_on_roster": "subject not on the roster",
    "conflicting_group": "subject listed in two groups",
    "missing_group": "group unknown",
    "repeated_evaluation": "another question of the same evaluation",
    "missing_rating": "rating blank",
    "missing_code": "rating given as a code for missing",
    "not_rated": "rating such as 'N/A' or 'Not observed'",
    "damaged_rating": "rating replaced by a spreadsheet's error",
    "damaged_comment": "comment replaced by a spreadsheet's error",
    "empty_comment": "comment empty or a placeholder",
    "not_english": "comment not in English",
}


@dataclass
class Sample:
    """Every row read, indexed by its row number in the file, with the reason where it is excluded.

    The columns are `comment`, `rating`, `subject`, `assessor`, `names`, `reason` and, where given, `assessor_group`,
    `prediction`, `box:NAME` and `rating:NAME` (where there are several), `group:NAME`, `adjust:NAME`, `code:NAME`,
    `theme:NAME` and `by:OPTION`. Without a rating, `rating` is all NaN.
    Without subject ids, each row is its own subject. `others` holds the categories, numbers and dates with no role.
    `labels` names the points of the rating scale, lowest first, and may name only some.
    """

    rows: pd.DataFrame
    kind: str
    labels: dict[float, str] = field(default_factory=dict)
    references: dict[str, str | None] = field(default_factory=dict)
    roster_names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ids: dict[str, list[str]] = field(default_factory=dict)
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    english: bool = True
    selection: list[str] = field(default_factory=list)  # The --where conditions, in words.
    unused: list[str] = field(
        default_factory=list
    )  # Every column with no role, whether or not it is in `others`.
    settings: Settings = field(
        default_factory=Settings
    )  # Those given, and any columns of ids that they left out.
    other_way_round: str = ""  # What to give if the rating's best end is the wrong one.

    @property
    def used(self) -> pd.DataFrame:
        return self.rows[self.rows["reason"] == ""]

    @property
    def rated(self) -> pd.DataFrame:
        """Those rows, and the ones that lack only a comment."""
        return self.rows[self.rows["reason"].isin(["", "empty_comment"])]


def load_sample(settings: Settings) -> Sample:
    """Read and validate the file that the settings name."""
    if absent := [f"--{name}" for name in ("text", "group") if not getattr(settings, name)]:
        raise InputError(
            f"Say which columns to use with {', '.join(absent)}. `faintpraise check FILE` suggests them."
        )
    for name in ("predictions", "levels", "main_rating"):
        if getattr(settings, name):
            require_rating(settings, f"--{name.replace('_', '-')}")
    wanted = [*with_roles(settings), *by.columns(settings)]
    shown = [*with_roles(settings, "ignore"), *by.columns(settings), *conditions(settings.where)]
    personal.require_headings(shown, settings)
    ids.require_groups_of_people(settings)
    roster = read_roster(settings)
    with exports.opened(settings, wanted) as table:
        order.require_oldest_first(table, settings)
        settings, notes = ids.with_ids(table, settings)
        table.notes += notes
        return _build(Source(table, roster, settings))


def require_rating(settings: Settings, what: str) -> None:
    if not settings.rating:
        raise InputError(
            f"{what} works only with a rating, and this study has none. Give its column with --rating."
        )


def sample_from_frame(frame: pd.DataFrame, settings: Settings) -> Sample:
    """The sample in a frame of text cells, numbered as if it were a file with one header row."""
    cells = pd.DataFrame(frame.to_numpy(object), index=range(2, len(frame) + 2), dtype=object)
    return _build(
        Source(Table(cells, list(frame), "synthetic table"), read_roster(settings), settings)
    )


def _build(source: Source) -> Sample:
    """The steps exclude rows in the order of `REASONS`."""
    rows, settings = source.rows, source.settings
    sample = Sample(
        rows,
        source.table.kind,
        roster_names=source.roster_names,
        notes=source.notes,
        ids=source.to_check,
    )
    sample.settings = settings
    selection.choose_rows(source)
    damaged = comments.read_boxes(source)
    repeats.drop_copies(source, damaged)
    people.read_people(source)
    people.read_groups(source)
    labels, why_unrated, sample.other_way_round = main_rating.read(source)
    sample.labels = personal.shown_labels(labels, settings)
    repeats.join_questions(source, damaged)
    source.exclude(rows["rating"].isna(), why_unrated)
    source.exclude(damaged, "damaged_comment")
    source.exclude(rows["comment"] == "", "empty_comment")
    sample.english = comments.keep_english(source)
    used, rated = sample.used, sample.rated
    if used.empty:
        counts = ", ".join(
            f"{count:,}: {REASONS[why]}" for why, count in rows["reason"].value_counts().items()
        )
        raise InputError(
            f"No row can be used ({counts}). {' '.join([*source.notes, 'Check the options.'])}"
        )

    _read_covariates(source, rated.index)
    _read_scores(source, used.index)
    for option in settings.by:
        _read_by(source, option, rated)
    for option in settings.decision:
        _check_decision(source, Decision.parse(option, settings), rated)
    people.note_spellings(source)
    known = {name: list(used[f"group:{name}"].dropna().unique()) for name in settings.group}
    sample.references = levels.read_references(settings.reference, known)
    sample.selection, sample.others, sample.unused = (
        selection.in_words(source),
        source.others,
        source.unused,
    )
    return sample


def _read_covariates(source: Source, rated: pd.Index) -> None:
    """What is held equal, and the writer's group."""
    rows, settings, recodes = source.rows, source.settings, source.recodes
    for name in settings.adjust:
        rows[f"adjust:{name}"] = levels.read_covariate(
            source.use(name)[rated], name, recodes[name], settings.decimal
        )
    if name := settings.assessor_group or "":
        rows["assessor_group"] = levels.read_levels(source.use(name)[rated], recodes[name])
        personal.require_labels(
            rows["assessor_group"][source.open], "group", name, rows, settings, source.private
        )


def _read_scores(source: Source, used: pd.Index) -> None:
    """What was worked out elsewhere from the comments: themes, codes and predictions."""
    rows, settings = source.rows, source.settings
    for name in settings.theme_columns:
        column = source.field(name).at(used)
        cells = column.text.mask(
            column.codes.str.fullmatch(r"0(?:[.,]0*)?"), "0"
        )  # A count, even under --missing 0.
        rows[f"theme:{name}"] = counts = numbers(cells, name, settings.decimal)
        refuse(counts.isna(), f"The column '{name}' must hold numbers, and does not")
    for name in settings.code:
        rows[f"code:{name}"] = levels.read_code(source.use(name)[used], name, settings.decimal)
    if name := settings.predictions or "":
        cells = source.use(name)[used]
        rows["prediction"] = predictions = numbers(cells, name, settings.decimal)
        unknown = by_value(cells, canonical).isin(UNKNOWN) & predictions.notna().any()
        refuse(
            predictions.isna() & ~unknown, f"The column '{name}' must hold numbers, and does not"
        )


def _read_by(source: Source, option: str, rated: pd.DataFrame) -> None:
    name = by.By.parse(option).column
    compared = by.read_by(
        option, source.settings, source.use(name), source.recodes[name], rated, source.private
    )
    source.rows[f"by:{option}"] = levels.or_none(compared.reindex(source.rows.index))
    if compared.nunique() == 1:
        source.notes.append(
            f"--by {option} has only one level among the usable rows, so it compares nothing."
        )


def _check_decision(source: Source, decision: Decision, rated: pd.DataFrame) -> None:
    """It is stored with the unused columns, and only checked here."""
    name = decision.column
    if decision.sign:
        low, high = rated.get(f"rating:{name}", rated["rating"]).agg(["min", "max"])
        if not low <= float(decision.value) <= high:
            raise InputError(
                f"The cut-off {decision.value} lies outside the ratings, which run from {low:g} to {high:g}."
            )
        return
    personal.require_term(decision.value, "The decision", name, source.settings)
    answers, conflicted = decision.of_people(source.use(name)[rated.index], rated["subject"])
    if conflicted:
        source.to_check[f"conflicting_decision:{name}"] = conflicted
        who = "1 subject has" if len(conflicted) == 1 else f"{len(conflicted):,} subjects have"
        source.notes.append(f"{who} two different decisions in '{name}', which counts as unknown.")
    if answers.nunique() < 2:
        raise InputError(
            f"The decision '{name}' is the same for all who have one. A blank means unknown: write 'no' for those who "
            "did not get it, and check any value after '='."
        )
