"""Execute the notebooks with papermill, skipping those whose output still stands."""

import logging
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from faintpraise.coding import sheets
from faintpraise.errors import InputError, RunError
from faintpraise.masking import finders
from faintpraise.plumbing import hashing
from faintpraise.plumbing.atomic import move, read_json, write_text
from faintpraise.reading.summary import require_studiable
from faintpraise.runs import prepare, steps
from faintpraise.runs.batch_kernel import BatchKernel
from faintpraise.runs.folder import LOCK_HELD, RunFolder
from faintpraise.runs.steps import STEPS, Number, Step
from faintpraise.settings import Settings


def run(settings: Settings, chosen: Sequence[Number] | None = None) -> RunFolder:
    """Bring the run folder up to date. With `chosen`, execute exactly those steps, whether or not they are stale."""
    settings = steps.resolved(settings)
    folder = RunFolder(Path(settings.out or ""))
    folder.check_writable()
    sheets.protect(folder.private / "disagreements.csv")
    notes = [*validate(settings), *(f"Note: {caution}" for caution in folder.cautions())]
    inputs = steps.input_hashes(settings, folder)
    places = steps.locations(settings, folder, inputs)
    if any(Path(path).is_relative_to(part) for path in inputs for part in (folder.report, folder.private)):
        raise InputError("An input lies inside the run's report/ or private/, which get rewritten. Copy it elsewhere.")
    for number in sorted({need for one in chosen or () for need in STEPS[one].needs} - set(chosen or ()), key=str):
        if not folder.finished(places[number]):
            raise InputError(f"Step {STEPS[number]} has not been run with these settings. Use --from {number}.")
    for note in notes:
        print(note, flush=True)

    with folder.held(), BatchKernel({LOCK_HELD: str(folder.root)}) as kernel:
        write_text(folder.settings_file, replace(settings, out=None).to_toml())
        folder.remember(inputs=inputs)
        for number in chosen or STEPS:
            _bring_up_to_date(STEPS[number], folder, places, kernel, force=chosen is not None)
        if not folder.finished(places[6]):
            print("\nThe report was not rebuilt. Run the same command without --only to finish.")
            return folder
        folder.publish(places[6], asdict(settings))
        folder.prune(list(places.values()))
    from faintpraise.report.document import headline

    print("", *headline(read_json(places[6] / "results.json")), sep="\n")
    print(f"\nThe comments behind these, for you alone: {folder.private / 'examples.html'}")
    if (folder.report / "handout.docx").exists():
        print(f"A note to edit and give to writers: {folder.report / 'handout.docx'}")
    print(f"Open {folder.report / 'report.html'}")
    return folder


def validate(settings: Settings) -> list[str]:
    """Read every input, so that a fault is found before any model loads. Returns what the user should know."""
    sample = prepare.read_all(settings)
    require_studiable(sample, settings)
    notes = sample.notes
    if settings.ratings and not settings.predictions and settings.model not in ("fast", "paper", "ngram"):
        from faintpraise.plumbing import hub

        hub.locate(settings.model)
    if not finders.available().startswith("spaCy"):
        notes.append(f"Names are found with {finders.available()}. {finders.FASTER_FINDER}")
    rows = f"{len(sample.used):,} of {len(sample.rows):,} rows are usable."
    return [f"Synthetic demo. {rows}" if settings.demo else rows, *(f"Note: {note}" for note in notes if note)]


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
        folder.copy_lists(place)
        print(f"{step}: unchanged", flush=True)
        return
    print(f"{step} ...", flush=True)
    started = time.monotonic()
    folder.remember(notebooks=stamps | {step.filename: None})
    execute(step, executed, str(folder.settings_file), kernel.environment, kernel)
    if not folder.finished(place):
        raise RunError(f"Step {step} ended without saving its results. Did an input change meanwhile? Run it again.")
    folder.remember(notebooks=stamps | {step.filename: stamp()})
    print(f"{step}: done in {time.monotonic() - started:.0f} s", flush=True)


def execute(
    step: Step, output: Path, settings_file: str | None, environment: dict[str, str], kernel: BatchKernel | None = None
) -> None:
    """Run one notebook in `kernel`, or else in one of its own, which has these further environment variables."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    if kernel is None:
        with BatchKernel(environment) as own:
            return execute(step, output, settings_file, environment, own)
    output.parent.mkdir(exist_ok=True, mode=0o700)
    draft = output.with_name(f".partial-{output.name}")
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    logging.getLogger("papermill.translators").setLevel(logging.CRITICAL)
    paths = (str(path).replace("{", "{{").replace("}", "}}") for path in (step.notebook, draft))  # Else a template.
    try:
        papermill.execute_notebook(
            *paths,
            parameters={"settings": settings_file} if settings_file else None,
            kernel_name="python3",
            km=kernel.cleared(),
            progress_bar=False,
            request_save_on_cell_execute=False,
            skip_cells_with_tag="lesson" if settings_file else "",  # Simulations, which are the same in every run.
            stderr_file=sys.stderr,
            shutdown_kernel="immediate",
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "InputError":
            raise InputError(f"Step {step}: {error.evalue}") from None
        raise RunError(f"Step {step} failed: {error.evalue.rstrip('.')}. The same command resumes from here.") from None
    except DeadKernelError:
        raise RunError(f"Step {step} was stopped, perhaps for lack of memory. The same command resumes it.") from None
    finally:
        if draft.exists():
            draft.chmod(0o600)
            move(draft, output)
