"""Bring a run folder up to date: execute the notebooks, from the first whose output is stale."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from faintpraise import direction, pipeline
from faintpraise.coding import sheets
from faintpraise.errors import InputError, RunError
from faintpraise.masking import finders
from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import read_json
from faintpraise.reading.sample import Sample
from faintpraise.reading.summary import require_studiable
from faintpraise.report.document import headline
from faintpraise.runs import earlier, steps
from faintpraise.runs.batch_kernel import BatchKernel
from faintpraise.runs.folder import LOCK_HELD, RunFolder, contents, remove
from faintpraise.runs.steps import STEPS, Number, Step
from faintpraise.settings import MODELS, Settings


def run(settings: Settings, chosen: Sequence[Number] = ()) -> None:
    """Run a study, publish its report, and print what it found.

    Args:
        settings: The study's options.
        chosen: Steps to execute even if they are not stale. A single one is executed alone.

    Raises:
        InputError: An input or an option is at fault, or the folder cannot be used.
        RunError: A step failed. The same command resumes from there.
    """
    settings = earlier.with_a_folder_of_its_own(settings)
    folder = RunFolder.of(settings)
    folder.check_writable()
    sheets.protect(folder.private / "disagreements.csv")
    with BatchKernel({LOCK_HELD: str(folder.root)}) as kernel:
        kernel.warm_up()
        _run_in(kernel, folder, settings, chosen)


def _run_in(
    kernel: BatchKernel, folder: RunFolder, settings: Settings, chosen: Sequence[Number]
) -> None:
    sample = _read_and_check(settings)

    inputs = steps.input_hashes(settings, folder)
    if any({folder.report, folder.private} & set(Path(path).parents) for path in inputs):
        raise InputError(
            "An input lies inside the run's report/ or private/, which get rewritten. Copy it "
            "elsewhere."
        )

    places = steps.locations(settings, inputs)
    only = STEPS[chosen[0]] if len(chosen) == 1 else None
    for number in only.needs if only else ():
        if not places[number].exists():
            raise InputError(
                f"Step {STEPS[number]} has not been run with these settings. Use --from {number}."
            )

    # Masking checks this too, but by then the folder has been changed.
    if not (settings.demo or places[1].exists()):
        direction.require_higher_is_better(sample, with_encoder=settings.model != "ngram")
    _print_notes(sample, folder)
    edits = folder.place_for_edits()

    with folder.held():
        earlier.keep_a_copy(folder, settings, inputs)
        folder.write_settings(settings)
        folder.remember(inputs=inputs)
        if only:
            _execute(only, places[only.number], folder, kernel)
        else:
            _bring_up_to_date(places, folder, kernel, chosen)
        if only and only.number != 6:
            print("\nThe report was not rebuilt. Run the same command without --only to finish.")
            return

        folder.publish(places[6], asdict(settings))
        # The outputs of earlier settings go. The caches stay, since they are slow to fill again.
        remove(*set(places[6].parent.iterdir()) - set(places.values()))

    print("", *headline(read_json(places[6] / "results.json")), sep="\n")
    print(f"\nThe comments behind these, for you alone: {folder.private / 'examples.html'}")
    _print_workbook(folder, places[6], edits)
    handout = folder.report / "handout.docx"
    if handout.exists():
        print(f"A note to edit and give to writers: {handout}")
    print(f"Open {folder.report / 'report.html'}")


def _read_and_check(settings: Settings) -> Sample:
    """Read every input, so that a fault is found before any model loads."""
    sample = pipeline.read_all(settings)
    require_studiable(sample)
    if settings.rating and not settings.predictions and settings.model not in MODELS:
        hub.locate(settings.model)
    finder = finders.available()
    if not finder.startswith("spaCy"):
        sample.notes.append(f"Names are found with {finder}. {finders.FASTER_FINDER}")
    return sample


def _print_notes(sample: Sample, folder: RunFolder) -> None:
    rows = f"{len(sample.used):,} of {len(sample.rows):,} rows are usable."
    if sample.settings.demo:
        rows = f"Synthetic demo. {rows}"
    print(rows, *filter(None, sample.notes), *folder.cautions(), sep="\nNote: ", flush=True)


def _print_workbook(folder: RunFolder, step: Path, edits: Path) -> None:
    if folder.has_workbook_of(step):
        print(f"Every comment with its scores, for you alone: {folder.workbook}")
    else:
        print(
            f"Note: {folder.workbook} is open, so it is still the earlier run's. Close it, and "
            "repeat the command for the new one. Nothing is computed again."
        )
    if edits.exists():
        print(f"Note: The workbook that you edited is kept as {edits}")


def _bring_up_to_date(
    places: dict[Number, Path], folder: RunFolder, kernel: BatchKernel, chosen: Sequence[Number]
) -> None:
    """Skip the steps that are as the last run left them, and execute all from the first that isn't.

    The folder remembers a hash for each step that is done. It changes if the step's files are
    damaged, or if papermill rewrites them with an edited notebook.
    """

    def fingerprint(step: Step) -> str:
        place = places[step.number]
        executed = (folder.private / "notebooks" / step.filename).exists()
        return hashing.key(place.name, contents(place), hashing.file_hash(step.notebook), executed)

    standing = folder.state().get("done", [])
    done: list[str] = []
    for step in STEPS.values():
        if step.number not in chosen and fingerprint(step) in standing:
            print(f"{step}: unchanged", flush=True)
        else:
            standing = []
            folder.remember(done=done)
            _execute(step, places[step.number], folder, kernel)
        done.append(fingerprint(step))
    folder.remember(done=done)


def _execute(step: Step, place: Path, folder: RunFolder, kernel: BatchKernel) -> None:
    print(f"{step} ...", flush=True)
    started = time.monotonic()
    kernel.execute(step, folder.private / "notebooks" / step.filename, str(folder.settings_file))
    if not place.exists():
        raise RunError(
            f"Step {step} ended without saving its results. Did an input change meanwhile? Run it "
            "again."
        )
    print(f"{step}: done in {time.monotonic() - started:.0f} s", flush=True)
