"""What `faintpraise check` makes of the form's answers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import pipeline, simulate
from faintpraise.errors import InputError
from faintpraise.form import desk
from faintpraise.form.offers import Offer, offers
from faintpraise.form.wording import Answers, Message, as_answers, as_settings, shown, translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.reading import exports, order, summary
from faintpraise.reading.limits import MAX_LEVELS
from faintpraise.reading.ratings import whole_scale
from faintpraise.reading.repeats import SPACES_IN_A_LONG_COMMENT
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.suggest import suggest
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, Texts


class Preview:
    """What a check found. With a stop, it holds as much as was understood before that.

    Attributes:
        settings: The answers with any guesses, or None if they are not valid settings.
        offers: The entries of each question's menus.
        facts: What step 3 shows of the rows, once they have been read.
        notes: What is worth knowing or trying.
        stop: Why the study cannot be run, if it cannot.
    """

    def __init__(self) -> None:
        self.settings: Settings | None = None
        self.offers = offers({}, Settings())
        self.facts: dict[str, Any] = {}
        self.notes: list[Message] = []
        self.stop: Message | None = None


def examine(answers: Answers, to_guess: Collection[str] = ()) -> Preview:
    """Read the study that the answers describe.

    Args:
        answers: The form's answers.
        to_guess: The options that get the suggested column where they are blank. With "data"
            among them, the exports are put in the order of their dates.

    Returns:
        What was found. No error is raised, since each becomes the stop.
    """
    preview = Preview()
    try:
        settings = preview.settings = as_settings(answers)
        if settings.data or settings.text:
            _read(preview, settings, to_guess)
    except Exception as error:
        said = safe_message(error)
        preview.stop = translated(said, preview.offers)
        preview.stop.options += _options_behind(said, answers)
    return preview


def _options_behind(said: str, answers: Answers) -> list[str]:
    """Where a stop belongs if it names no flag: with what it quotes, or else with its file."""
    quoted = []
    files = []
    for name, texts in answers.items():
        if any(f"'{text}'" in said for text in [name, *texts]):
            quoted.append(name)
        if any(f"{Path(path).name}:" in said for path in texts):
            files.append(name)
    return [*quoted, *files, "data"]


def _read(preview: Preview, settings: Settings, to_guess: Collection[str]) -> None:
    """Fill the preview in, as far as the first error."""
    table = _look(settings.data, settings.sheet, settings.encoding)
    columns = table.columns
    settings = _with_guesses(settings, table.guessed, set(to_guess) - {"data"})
    if settings.roster:
        roster = _look((settings.roster,), None, settings.encoding)
        columns = roster.columns | columns
        settings = _with_guesses(settings, roster.guessed, set(to_guess) & {"group", "names"})

    timeline = order.timeline(table.dated, settings)
    if timeline and "data" in to_guess:
        settings = replace(settings, data=timeline.oldest_first(settings.data))
    preview.settings = settings
    preview.offers = offers(columns, settings)
    if timeline:
        preview.offers["data"] = [Offer(timeline.span(path), path) for path in settings.data]
        _check_order(preview, settings, timeline)
    preview.stop = _two_versions(table.comments, settings) or preview.stop
    if preview.stop:
        return

    sample = pipeline.read_all(steps.resolved(settings))
    settings = sample.settings
    folder = RunFolder.of(settings)
    preview.facts = _facts(sample)
    preview.notes += _reversal(sample)
    for note in [*folder.cautions(), *sample.notes]:
        preview.notes.append(translated(note, preview.offers))
    for said in table.further:
        idea = translated(said, preview.offers)
        if any(_is_new(remedy, settings) for remedy in idea.remedies):
            preview.notes.append(idea)

    summary.require_studiable(sample, settings)
    folder.check_writable()


def _with_guesses(settings: Settings, guessed: Settings, names: set[str]) -> Settings:
    blank = [name for name in names if not getattr(settings, name)]
    return settings.changed({name: getattr(guessed, name) for name in blank})


def _facts(sample: Sample) -> dict[str, Any]:
    """What `summary` in parts.html shows."""
    settings = sample.settings
    details = summary.in_words(sample, settings).partition("\nNote: ")[0]
    return {
        "data": summary.describe(sample),
        "reasons": {reason: translated(text, {}).text for reason, text in REASONS.items()},
        "scale": settings.rating and summary.scale_in_words(sample.used["rating"], sample.labels),
        "settings": settings,
        "exports": shown("data", settings.data),
        "details": translated(details, {}).text,
    }


def _check_order(preview: Preview, settings: Settings, timeline: order.Timeline) -> None:
    """An order against the dates is a stop where the report would compare export with export."""
    by_date = timeline.oldest_first(settings.data)
    if by_date == settings.data:
        return
    said = f"By the column '{timeline.column}', the exports are not listed oldest first."
    reorder = {"data": list(by_date)}
    if "file" in map(str.casefold, settings.by):
        said += (
            " A gap that narrowed would be said to have widened. Put them in order, or ignore "
            "that column if it does not say when the comments were written:"
        )
        preview.stop = Message(said, ["data"], [reorder, {"ignore": [timeline.column]}])
    else:
        preview.notes.append(Message(f"{said} To put them in order:", remedies=[reorder]))


def _two_versions(comments: dict[str, set[str]], settings: Settings) -> Message | None:
    """A stop where two exports hold nearly the same comments, whatever the files are called.

    Reading drops the rows that are equal, but a corrected one would count in both its versions.
    """
    if settings.duplicates != "auto":
        return None
    for (one, these), (other, those) in combinations(comments.items(), 2):
        if len(these & those) >= max(10, 0.7 * len(these | those)):
            said = (
                f"{Path(one).name} and {Path(other).name} hold nearly the same comments, so a row "
                "that was corrected in one would count twice. Choose which to use, or keep both "
                "and drop only the rows that are equal:"
            )
            without = [
                {"data": [path for path in settings.data if path != left]} for left in (one, other)
            ]
            return Message(said, ["data"], [*without, {"duplicates": ["drop"]}])
    return None


def _is_new(remedy: Answers, settings: Settings) -> bool:
    given = as_answers(settings)
    return all(set(values).isdisjoint(given[name]) for name, values in remedy.items())


def _reversal(sample: Sample) -> list[Message]:
    """Nothing says which end of bare numbers is better, or checks a scale that the user listed."""
    settings = sample.settings
    if len(settings.rating) != 1 or sample.used.empty or (sample.labels and not settings.levels):
        return []
    rising = settings.levels or [f"{point:g}" for point in whole_scale(set(sample.used["rating"]))]
    if len(rising) > MAX_LEVELS:
        return []
    said = f"The best rating is taken to be {rising[-1]}. If it is {rising[0]}, reverse the scale:"
    return [Message(said, remedies=[{"levels": list(rising[::-1])}])]


class _Look:
    """What files show before any question is answered.

    Attributes:
        columns: The distinct values of each column.
        guessed: The suggested settings.
        further: Other options to try.
        dated: The whole columns by which several exports can be ordered.
        comments: The long texts in each of several exports.
    """

    def __init__(self, source: Settings) -> None:
        self.guessed = source
        self.further: list[str] = []
        self.dated = {}
        self.comments = {}
        if source.demo:
            columns = dict(simulate.study().astype(str))
        else:
            with exports.opened(source) as table:
                columns = {
                    name: table.labelled(table.cells[place])
                    for place, name in enumerate(table.names)
                    if name
                }
            # Nothing is suggested under unusual headings, but the columns can still be chosen.
            with suppress(InputError):
                self.guessed, _, self.further = suggest(source)

        self.columns = {
            name: cells[cells != ""].drop_duplicates() for name, cells in columns.items()
        }
        if len(source.data) > 1:
            self.dated = order.dated_columns(columns)
            self.comments = _long_texts(table.cells, source.data)


def _look(data: Texts, sheet: str | None, encoding: str | None) -> _Look:
    source = Settings(data=data, sheet=sheet, encoding=encoding)
    return _look_as_of(source, *map(desk.stamp, data))


@lru_cache(4)
def _look_as_of(source: Settings, *_stamps: object) -> _Look:
    """The stamps are there for the cache, so that a file is read again once it is edited."""
    return _Look(source)


def _long_texts(cells: pd.DataFrame, paths: Texts) -> dict[str, set[str]]:
    files, texts = exports.file_of(cells), {}
    for number, path in enumerate(paths, 1):
        distinct = set(cells[files == number].to_numpy().ravel())
        texts[path] = {text for text in distinct if text.count(" ") >= SPACES_IN_A_LONG_COMMENT}
    return texts
