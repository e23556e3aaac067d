"""What `faintpraise check` makes of the form's answers."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import simulate
from faintpraise.errors import InputError
from faintpraise.form.offers import offers
from faintpraise.form.questions import Answers, Message, Offer, as_value, translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.reading import exports, summary
from faintpraise.reading.limits import MAX_LEVELS
from faintpraise.reading.ratings import whole_scale
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.suggest import suggest
from faintpraise.runs import prepare, steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import GUESSED, Settings, as_texts


@dataclass
class Preview:
    """With a `stop`, it holds as much as was understood before that."""

    settings: Settings | None = None
    offers: dict[str, list[Offer]] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    stop: Message | None = None


def examine(answers: Answers, *, guess: bool = False) -> Preview:
    """With `guess`, questions about columns that have no answer get the suggested one."""
    preview = Preview()
    try:
        _fill(preview, Settings().changed({name: as_value(name, texts) for name, texts in answers.items()}), guess)
    except Exception as error:
        said = safe_message(error)
        preview.stop = translated(said, preview.offers)
        # Where it names no flag, it belongs beside the option or the column that it quotes, or else its file.
        quoted = [name for name, texts in answers.items() if any(f"'{text}'" in said for text in [name, *texts])]
        files = [name for name, texts in answers.items() if any(f"{Path(path).name}:" in said for path in texts)]
        preview.stop.options += [*quoted, *files, "data"]
    return preview


def _fill(preview: Preview, settings: Settings, guess: bool) -> None:
    preview.settings = settings
    if settings.demo and not settings.text:
        return
    columns, guessed, further = _look(settings, settings.data, settings.sheet)
    guesses = [guessed]
    if settings.roster:
        listed, guessed, _ = _look(settings, settings.roster, None)
        columns = listed | columns
        guesses.append(Settings(group=guessed.group, names=guessed.names))
    for guessed in guesses if guess else ():
        settings = settings.changed({name: getattr(guessed, name) for name in GUESSED if not getattr(settings, name)})
    preview.settings, preview.offers = settings, offers(columns, settings)

    settings = steps.resolved(settings)
    sample = prepare.read_all(settings)
    preview.facts = {
        "data": summary.describe(sample),
        "reasons": {reason: translated(text, {}).text for reason, text in REASONS.items()},
        "scale": settings.ratings and summary.scale_in_words(sample.used["rating"], sample.labels),
        "settings": settings,
        "details": translated(summary.in_words(sample, settings).partition("\nNote: ")[0], {}).text,
    }
    folder = RunFolder.of(settings)
    preview.notes = _reversal(sample, settings)
    preview.notes += [translated(note, preview.offers) for note in [*folder.cautions(), *sample.notes]]
    for idea in (translated(note, preview.offers) for note in further):
        if any(_is_new(remedy, settings) for remedy in idea.remedies):
            preview.notes.append(idea)
    summary.require_studiable(sample, settings)
    folder.check_writable()


def _is_new(remedy: Answers, settings: Settings) -> bool:
    return all(set(values).isdisjoint(as_texts(getattr(settings, option))) for option, values in remedy.items())


def _reversal(sample: Sample, settings: Settings) -> list[Message]:
    """Nothing says which end of bare numbers is better, or checks a scale that the reader listed."""
    if len(settings.ratings) != 1 or sample.used.empty or (sample.labels and not settings.levels):
        return []
    rising = settings.levels or [f"{point:g}" for point in whole_scale(set(sample.used["rating"]))]
    said = f"The best rating is taken to be {rising[-1]}. If it is {rising[0]}, reverse the scale:"
    return [Message(said, remedies=[{"levels": list(rising[::-1])}])] if len(rising) <= MAX_LEVELS else []


def _look(settings: Settings, data: Any, sheet: str | None) -> tuple[dict[str, pd.Series], Settings, list[str]]:
    source = Settings(data=data, sheet=sheet, encoding=settings.encoding)
    return _columns(source, tuple(os.path.getmtime(path) for path in source.files if os.path.exists(path)))


@lru_cache(4)
def _columns(source: Settings, _edited: tuple[float, ...]) -> tuple[dict[str, pd.Series], Settings, list[str]]:
    """Each column's distinct values, the suggested roles, and further options to try."""
    if source.demo:
        return {name: cells.drop_duplicates().astype(str) for name, cells in simulate.study().items()}, source, []
    with exports.opened(source) as table:
        columns = {name: table.labelled(table.cells[place]) for place, name in enumerate(table.names) if name}
    distinct = {name: cells[cells != ""].drop_duplicates() for name, cells in columns.items()}
    with suppress(InputError):  # Nothing is suggested under unusual headings, but the columns can still be chosen.
        guessed, _, further = suggest(source)
        return distinct, guessed, further
    return distinct, source, []
