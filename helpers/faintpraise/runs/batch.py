"""Bring a run folder up to date: execute the notebooks, skipping those whose output still stands."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from faintpraise import direction, pipeline
from faintpraise.coding import sheets
from faintpraise.errors import InputError, RunError
from faintpraise.masking import finders
from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import read_json, write_text
from faintpraise.reading.sample import Sample
from faintpraise.reading.summary import require_studiable
from faintpraise.runs import earlier, steps
from faintpraise.runs.batch_kernel import BatchKernel
from faintpraise.runs.folder import LOCK_HELD, RunFolder
from faintpraise.runs.steps import STEPS, Number, Step
from faintpraise.settings import MODELS, Settings


def run(settings: Settings, chosen: Sequence[Number] = ()) -> None:
    """With `chosen`, execute exactly those steps, whether or not they are stale."""
    settings = earlier.with_a_folder_of_its_own(settings)
    folder = RunFolder.of(settings)
    folder.check_writable()
    sheets.protect(folder.private / "disagreements.csv")
    sample = _validate(settings)
    inputs = steps.input_hashes(settings, folder)
    places = steps.locations(settings, folder, inputs)
    if any(
        Path(path).is_relative_to(part)
        for path in inputs
        for part in (folder.report, folder.private)
    ):
        raise InputError(
            "An input lies inside the run's report/ or private/, which get rewritten. Copy it elsewhere."
        )
    needed = {need for number in chosen for need in STEPS[number].needs} - set(chosen)
    for number in sorted(needed, key=str):
        if not folder.finished(places[number]):
            raise InputError(
                f"Step {STEPS[number]} has not been run with these settings. Use --from {number}."
            )
    if not (settings.demo or folder.finished(places[3])):
        direction.require_higher_is_better(sample, with_encoder=settings.model != "ngram")
    print(*_notes(sample, folder), sep="\nNote: ", flush=True)

    with folder.held(), BatchKernel({LOCK_HELD: str(folder.root)}) as kernel:
        copy = earlier.keep_a_copy(folder, settings, inputs)
        if copy:
            print(
                f"Note: This folder held a study of other data, which is kept in {copy}", flush=True
            )
        write_text(folder.settings_file, replace(settings, out=None).to_toml())
        folder.remember(inputs=inputs)
        for number in chosen or STEPS:
            _bring_up_to_date(STEPS[number], folder, places, kernel, force=bool(chosen))
        if not folder.finished(places[6]):
            print("\nThe report was not rebuilt. Run the same command without --only to finish.")
            return
        folder.publish(places[6], asdict(settings), [places[number] for number in STEPS[6].needs])
        folder.prune(list(places.values()))
    from faintpraise.report.document import headline

    print("", *headline(read_json(places[6] / "results.json")), sep="\n")
    print(f"\nThe comments behind these, for you alone: {folder.private / 'examples.html'}")
    if (folder.report / "handout.docx").exists():
        print(f"A note to edit and give to writers: {folder.report / 'handout.docx'}")
    print(f"Open {folder.report / 'report.html'}")


def _validate(settings: Settings) -> Sample:
    """Read every input, so that a fault is found before any model loads."""
    sample = pipeline.read_all(settings)
    require_studiable(sample, settings)
    if settings.rating and not settings.predictions and settings.model not in MODELS:
        hub.locate(settings.model)
    if not finders.available().startswith("spaCy"):
        sample.notes.append(f"Names are found with {finders.available()}. {finders.FASTER_FINDER}")
    return sample


def _notes(sample: Sample, folder: RunFolder) -> list[str]:
    """The count of rows, and then each note."""
    rows = f"{len(sample.used):,} of {len(sample.rows):,} rows are usable."
    if sample.settings.demo:
        rows = f"Synthetic demo. {rows}"
    return [rows, *filter(None, sample.notes), *folder.cautions()]


def _bring_up_to_date(
    step: Step, folder: RunFolder, places: dict[Number, Path], kernel: BatchKernel, *, force: bool
) -> None:
    """A step stands if this notebook made it, from the earlier steps as they are now, and nothing has rewritten it."""
    executed, place = folder.private / "notebooks" / step.filename, places[step.number]

    def stamp() -> str:
        outputs = [folder.digest(places[number]) for number in (*step.needs, step.number)]
        return hashing.key(place.name, hashing.file_hash(step.notebook), outputs)

    stamps = folder.state().get("notebooks", {})
    if not force and stamps.get(step.filename) == stamp() and executed.exists():
        print(f"{step}: unchanged", flush=True)
        return
    print(f"{step} ...", flush=True)
    started = time.monotonic()
    folder.remember(notebooks=stamps | {step.filename: None})
    kernel.execute(step, executed, str(folder.settings_file))
    if not folder.finished(place):
        raise RunError(
            f"Step {step} ended without saving its results. Did an input change meanwhile? Run it again."
        )
    folder.remember(notebooks=stamps | {step.filename: stamp()})
    print(f"{step}: done in {time.monotonic() - started:.0f} s", flush=True)
