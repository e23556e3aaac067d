"""What `faintpraise check` makes of the form's answers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import pipeline, simulate
from faintpraise.errors import InputError
from faintpraise.form import desk
from faintpraise.form.offers import offers
from faintpraise.form.questions import Answers, Message, Offer, as_value, shown, translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.reading import exports, order, summary
from faintpraise.reading.limits import MAX_LEVELS
from faintpraise.reading.ratings import whole_scale
from faintpraise.reading.repeats import SPACES_IN_A_LONG_COMMENT
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.suggest import suggest
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import GUESSED, Settings, as_texts

_FEWEST_SHARED, _MOST_SHARED = 10, 0.7


@dataclass
class Preview:
    """With a `stop`, it holds as much as was understood before that."""

    settings: Settings | None = None
    offers: dict[str, list[Offer]] = field(default_factory=lambda: offers({}, Settings()))
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    stop: Message | None = None


@dataclass
class _Look:
    """What a table shows before any question is answered."""

    columns: dict[str, pd.Series]  # The distinct values of each.
    guessed: Settings
    further: list[str] = field(default_factory=list)  # Options to try.
    dated: dict[str, pd.Series] = field(
        default_factory=dict
    )  # Whole columns, to order several exports by.
    comments: dict[str, set[str]] = field(
        default_factory=dict
    )  # The long ones in each of several exports.


def examine(answers: Answers, *, guess: bool = False, settled: Collection[str] = ()) -> Preview:
    """With `guess`, questions about columns that have no answer get the suggested one, and exports
    are put in the order of their dates. Neither happens to the options that the user has `settled`.
    """
    preview = Preview()
    open_to_guess = [name for name in ("data", *GUESSED) if guess and name not in settled]
    try:
        settings = Settings().changed(
            {name: as_value(name, texts) for name, texts in answers.items()}
        )
        _fill(preview, settings, open_to_guess)
    except Exception as error:
        said = safe_message(error)
        preview.stop = translated(said, preview.offers)
        # Where it names no flag, it belongs beside the option or the column that it quotes, or else its file.
        quoted = [
            name
            for name, texts in answers.items()
            if any(f"'{text}'" in said for text in [name, *texts])
        ]
        files = [
            name
            for name, texts in answers.items()
            if any(f"{Path(path).name}:" in said for path in texts)
        ]
        preview.stop.options += [*quoted, *files, "data"]
    return preview


def _fill(preview: Preview, settings: Settings, open_to_guess: list[str]) -> None:
    preview.settings = settings
    if settings.demo and not settings.text:
        return
    look = _look(settings, settings.data, settings.sheet)
    columns, guesses = look.columns, [look.guessed]
    if settings.roster:
        roster = _look(settings, (settings.roster,), None)
        columns = roster.columns | columns
        guesses.append(Settings(group=roster.guessed.group, names=roster.guessed.names))
    for guessed in guesses:
        blank = [name for name in open_to_guess if not getattr(settings, name)]
        settings = settings.changed({name: getattr(guessed, name) for name in blank})
    timeline = order.timeline(look.dated, settings)
    if timeline and "data" in open_to_guess:
        settings = replace(settings, data=timeline.oldest_first(settings.data))
    preview.settings, preview.offers = settings, offers(columns, settings)
    if timeline:
        preview.offers["data"] = [Offer(timeline.span(path), path) for path in settings.data]
        _check_order(preview, settings, timeline)
    preview.stop = _two_versions(look.comments, settings) or preview.stop
    if preview.stop:
        return

    settings = steps.resolved(settings)
    sample = pipeline.read_all(settings)
    settings = sample.settings
    preview.facts = {
        "data": summary.describe(sample),
        "reasons": {reason: translated(text, {}).text for reason, text in REASONS.items()},
        "scale": settings.rating and summary.scale_in_words(sample.used["rating"], sample.labels),
        "settings": settings,
        "exports": shown("data", settings.data),
        "details": translated(summary.in_words(sample, settings).partition("\nNote: ")[0], {}).text,
    }
    folder = RunFolder.of(settings)
    preview.notes += _reversal(sample, settings)
    preview.notes += [
        translated(note, preview.offers) for note in [*folder.cautions(), *sample.notes]
    ]
    for idea in (translated(note, preview.offers) for note in look.further):
        if any(_is_new(remedy, settings) for remedy in idea.remedies):
            preview.notes.append(idea)
    summary.require_studiable(sample, settings)
    folder.check_writable()


def _check_order(preview: Preview, settings: Settings, timeline: order.Timeline) -> None:
    """An order against the dates is a stop where the report would compare one export with the next."""
    by_date = timeline.oldest_first(settings.data)
    if by_date == settings.data:
        return
    said = f"By the column '{timeline.column}', the exports are not listed oldest first."
    reorder = {"data": list(by_date)}
    if "file" in map(str.casefold, settings.by):
        said += (
            " A gap that narrowed would be said to have widened. Put them in order, or ignore that column if it"
            " does not say when the comments were written:"
        )
        preview.stop = Message(said, ["data"], [reorder, {"ignore": [timeline.column]}])
    else:
        preview.notes.append(Message(f"{said} To put them in order:", remedies=[reorder]))


def _two_versions(comments: dict[str, set[str]], settings: Settings) -> Message | None:
    """A stop where two exports hold nearly the same comments, whatever the files are called.

    Reading drops the rows that are equal, but one that was corrected would count in both its versions.
    """
    if settings.duplicates != "auto":
        return None
    for (one, these), (other, those) in combinations(comments.items(), 2):
        if len(these & those) >= max(_FEWEST_SHARED, _MOST_SHARED * len(these | those)):
            said = (
                f"{Path(one).name} and {Path(other).name} hold nearly the same comments, so a row that was corrected "
                "in one would count twice. Choose which to use, or keep both and drop only the rows that are equal:"
            )
            without = [
                {"data": [path for path in settings.data if path != left]} for left in (one, other)
            ]
            return Message(said, ["data"], [*without, {"duplicates": ["drop"]}])
    return None


def _is_new(remedy: Answers, settings: Settings) -> bool:
    return all(
        set(values).isdisjoint(as_texts(getattr(settings, option)))
        for option, values in remedy.items()
    )


def _reversal(sample: Sample, settings: Settings) -> list[Message]:
    """Nothing says which end of bare numbers is better, or checks a scale that the reader listed."""
    if len(settings.rating) != 1 or sample.used.empty or (sample.labels and not settings.levels):
        return []
    rising = settings.levels or [f"{point:g}" for point in whole_scale(set(sample.used["rating"]))]
    said = f"The best rating is taken to be {rising[-1]}. If it is {rising[0]}, reverse the scale:"
    return (
        [Message(said, remedies=[{"levels": list(rising[::-1])}])]
        if len(rising) <= MAX_LEVELS
        else []
    )


def _look(settings: Settings, data: tuple[str, ...], sheet: str | None) -> _Look:
    source = Settings(data=data, sheet=sheet, encoding=settings.encoding)
    return _look_as_of(source, tuple(map(desk.stamp, source.data)))


@lru_cache(4)
def _look_as_of(source: Settings, _stamps: object) -> _Look:
    if source.demo:
        return _Look(
            {name: cells.drop_duplicates().astype(str) for name, cells in simulate.study().items()},
            source,
        )
    with exports.opened(source) as table:
        columns = {
            name: table.labelled(table.cells[place])
            for place, name in enumerate(table.names)
            if name
        }
    look = _Look(
        {name: cells[cells != ""].drop_duplicates() for name, cells in columns.items()}, source
    )
    if len(source.data) > 1:
        look.dated = order.dated_columns(columns)
        look.comments = _long_texts(table.cells, source.data)
    with suppress(
        InputError
    ):  # Nothing is suggested under unusual headings, but the columns can still be chosen.
        look.guessed, _, look.further = suggest(source)
    return look


def _long_texts(cells: pd.DataFrame, paths: tuple[str, ...]) -> dict[str, set[str]]:
    files, texts = exports.file_of(cells), {}
    for number, path in enumerate(paths, 1):
        distinct = set(cells[files == number].to_numpy().ravel())
        texts[path] = {text for text in distinct if text.count(" ") >= SPACES_IN_A_LONG_COMMENT}
    return texts
