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
from faintpraise.errors import Advice, InputError
from faintpraise.form import desk
from faintpraise.form.offers import Offer, offers
from faintpraise.form.wording import (
    Answers,
    as_answers,
    as_settings,
    options_behind,
    shown,
    translated,
)
from faintpraise.plumbing.kernel import safe_message
from faintpraise.reading import exports, order, summary
from faintpraise.reading.answers import Unsettled
from faintpraise.reading.repeats import SPACES_IN_A_LONG_COMMENT
from faintpraise.reading.sample import REASONS, Sample, load_unsettled
from faintpraise.reading.suggest import suggest
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, Texts

_FEWEST_SHARED = 10
_MOST_SHARED = 0.7


class Preview:
    """What a check found. With a stop, it holds as much as was understood before that.

    Attributes:
        settings: The answers with any guesses, or None if they are not valid settings.
        offers: The entries of each question's menus.
        facts: What step 3 shows of the rows, once they have been read.
        notes: What is worth knowing or trying.
        unsettled: The people who are not surely on the roster.
        stop: Why the study cannot be run, if it cannot. Like a note, it is in the command's words.
        behind_the_stop: The options that could settle it, the likeliest first.
    """

    def __init__(self) -> None:
        self.settings: Settings | None = None
        self.offers = offers({}, Settings())
        self.facts: dict[str, Any] = {}
        self.notes: list[str] = []
        self.unsettled = Unsettled()
        self.stop: str | None = None
        self.behind_the_stop: list[str] = []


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
        preview.stop = safe_message(error)
        preview.behind_the_stop = options_behind(preview.stop, answers)
    return preview


def _read(preview: Preview, settings: Settings, to_guess: Collection[str]) -> None:
    """Fill the preview in, as far as the first error."""
    table = _Look(settings.data, settings.sheet, settings.encoding, *map(desk.stamp, settings.data))
    columns = table.columns
    settings = _with_guesses(settings, table.guessed, set(to_guess) - {"data"})
    if settings.roster:
        roster = _Look((settings.roster,), (), settings.encoding, desk.stamp(settings.roster))
        columns = roster.columns | columns
        settings = _with_guesses(settings, roster.guessed, set(to_guess) & {"group", "names"})

    timeline = order.timeline(table.dated, settings)
    by_date = timeline.oldest_first(settings.data) if timeline else settings.data
    if "data" in to_guess:
        settings = replace(settings, data=by_date)
    preview.settings = settings
    preview.offers = offers(columns, settings)
    if timeline:
        preview.offers["data"] = [Offer(timeline.span(path), path) for path in settings.data]
        # With --by file, reading stops at such an order.
        if by_date != settings.data and "file" not in map(str.casefold, settings.by):
            said = f"By the column '{timeline.column}', the exports are not listed oldest first."
            preview.notes.append(Advice(said, " To put them in order: ", {"data": list(by_date)}))
    if table.likeness and settings.duplicates == "auto":
        raise InputError(table.likeness)

    sample = _sample(preview, steps.resolved(settings))
    settings = sample.settings
    folder = RunFolder.of(settings)
    preview.facts = _facts(sample)
    preview.notes += [*_reversal(sample), *folder.cautions(), *sample.notes]
    preview.notes += [idea for idea in table.further if _is_new(idea, settings)]

    summary.require_studiable(sample)
    folder.check_writable()


def _sample(preview: Preview, settings: Settings) -> Sample:
    """Read the study. Who is who is asked even at a stop, since the answers may lift it."""
    try:
        sample = pipeline.read_all(settings)
    except InputError:
        if settings.roster or settings.roster_sheet:
            with suppress(InputError):
                preview.unsettled = load_unsettled(settings)
        raise
    preview.unsettled = sample.unsettled
    return sample


def _with_guesses(settings: Settings, guessed: Settings, names: set[str]) -> Settings:
    blank = [name for name in names if not getattr(settings, name)]
    return settings.changed({name: getattr(guessed, name) for name in blank})


def _facts(sample: Sample) -> dict[str, Any]:
    """What `summary` in parts.html shows."""
    settings = sample.settings
    details = summary.in_words(sample).partition("\nNote: ")[0]
    return {
        "data": summary.describe(sample),
        "reasons": {reason: translated(text) for reason, text in REASONS.items()},
        "scale": settings.rating and summary.scale_in_words(sample.used["rating"], sample.labels),
        "settings": settings,
        "exports": shown("data", settings.data),
        "details": translated(details),
    }


def _is_new(idea: str, settings: Settings) -> bool:
    """Whether it proposes something of which nothing has been taken yet."""
    given = as_answers(settings)
    for remedy in Advice(idea).remedies:
        if all(set(values).isdisjoint(given[name]) for name, values in remedy.items()):
            return True
    return False


def _reversal(sample: Sample) -> list[str]:
    """Nothing says which end of bare numbers is better, or checks a scale that the user listed."""
    settings = sample.settings
    reversing = Advice(sample.other_way_round).remedies
    if len(settings.rating) != 1 or not reversing or (sample.labels and not settings.levels):
        return []

    # The rating's name may come before its scale.
    labels = settings.levels[::-1] or reversing[0]["levels"]
    heading = [label for label in labels if label.endswith(":")]
    scale = [label for label in labels if label not in heading]
    said = f"The best rating is taken to be {scale[0]}. If it is {scale[-1]}, reverse the scale: "
    return [Advice(said, {"levels": heading + scale})]


@lru_cache(4)
class _Look:
    """What files show before any question is answered.

    The latest few are remembered. The files' stamps are given so that an edited one is read again.

    Attributes:
        columns: The distinct values of each column.
        guessed: The suggested settings.
        further: Other options to try.
        dated: The whole columns by which several exports can be ordered.
        likeness: The stop, if two exports share most of their long texts.
    """

    def __init__(self, data: Texts, sheet: Texts, encoding: str | None, *_stamps: object) -> None:
        source = Settings(data=data, sheet=sheet, encoding=encoding)
        self.guessed = source
        self.further: list[str] = []
        self.dated = {}
        self.likeness = ""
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
        if len(data) > 1:
            self.dated = order.dated_columns(table)
            self.likeness = _likeness(table.cells, data)


def _likeness(cells: pd.DataFrame, paths: Texts) -> str:
    """The stop at two exports that hold nearly the same comments, whatever the files are called.

    The command stops only where it is sure of a corrected copy. On the form, a file that was meant
    to replace another is easily added to it, so a likeness is enough.
    """
    texts = {}
    for number, rows in cells.groupby(exports.file_of(cells)):
        texts[paths[number - 1]] = {
            text for text in rows.to_numpy().flat if text.count(" ") >= SPACES_IN_A_LONG_COMMENT
        }

    for (one, these), (other, those) in combinations(texts.items(), 2):
        if len(these & those) >= max(_FEWEST_SHARED, _MOST_SHARED * len(these | those)):
            return Advice(
                f"{Path(one).name} and {Path(other).name} hold nearly the same comments, so a row "
                "that was corrected in one would count twice. Choose ",
                {"data": [path for path in paths if path != one]},
                " or ",
                {"data": [path for path in paths if path != other]},
                ", or keep both and drop only the rows that are equal: ",
                {"duplicates": ["drop"]},
            )
    return ""
