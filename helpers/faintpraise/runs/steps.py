"""The steps of a run, which are its notebooks, and the key under which their output is stored."""

import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from faintpraise.pipeline import inputs
from faintpraise.pipeline.inputs import input_hash as input_hash
from faintpraise.plumbing import hashing
from faintpraise.reading.letters.folder import with_defaults
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, as_texts

# A step that was added between two others takes a letter, such as "5b".
Number = int | str

_DEMO = tomllib.loads(Path(__file__).with_name("demo.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Step:
    """One notebook of a run.

    Attributes:
        number: What --from and --only call it.
        title: What the terminal calls it. Its file is named after this.
        needs: The steps that must have been run before it.
    """

    number: Number
    title: str
    needs: tuple[Number, ...] = (1,)

    @property
    def label(self) -> str:
        """Its number as file names have it, such as "05b"."""
        return f"0{self.number}"

    @property
    def filename(self) -> str:
        """The name of its notebook."""
        return str(self).lower().replace(" ", "_").replace("-", "_") + ".ipynb"

    @property
    def notebook(self) -> Path:
        """The shipped notebook: inside an installed package, or beside an editable one."""
        folder = hashing.PACKAGE / "notebooks"
        if not folder.is_dir():
            folder = hashing.PACKAGE.parents[1] / "notebooks"
        return folder / self.filename

    def __str__(self) -> str:
        return f"{self.label} {self.title}"


STEPS = {
    step.number: step
    for step in [
        Step(1, "Preprocessing", ()),
        Step(2, "Annotation agreement"),
        Step(3, "BERT fine-tuning", (1, 2)),
        Step(4, "Residual densities", (1, 3)),
        Step(5, "Themes"),
        Step("5b", "Measures"),
        Step("5c", "Forms and places", (1, 3, "5b")),
        Step("5d", "Challenges", (1, 3, 4, 5, "5b", "5c")),
        Step("5e", "Topics", (1, "5b")),
        Step(6, "Report", (1, 2, 3, 4, 5, "5b", "5c", "5d")),
    ]
}
# With the lesson on letters, which no run executes.
NOTEBOOKS = STEPS | {"5f": Step("5f", "Letters", ())}


def number(text: str) -> Number:
    """Read a step's number.

    Args:
        text: As it is typed: 4, 04 or 5b.

    Returns:
        Its key in `STEPS`.
    """
    return int(text) if text.isdecimal() else text.lstrip("0").lower()


def resolved(settings: Settings) -> Settings:
    """Fill in what the user may leave out.

    Args:
        settings: As they were given.

    Returns:
        The settings with the demo's columns or a folder's genre, and with the default run folder.
    """
    if settings.demo:
        settings = settings.changed(
            {name: getattr(settings, name) or _DEMO[name] for name in _DEMO}
        )
    settings = with_defaults(settings)
    ends = dict.fromkeys([*settings.data[:1], *settings.data[-1:]])
    name = "+".join(Path(path).stem for path in ends) or "demo"
    return replace(settings, out=settings.out or str(Path("runs", name).resolve()))


def input_hashes(settings: Settings, folder: RunFolder) -> inputs.Hashes:
    """Hash a run's inputs.

    Args:
        settings: They name the files.
        folder: The run's folder, which remembers the hash of a file that has since been moved.

    Returns:
        The SHA-256 of each file, by path.
    """
    return inputs.hashes(settings, folder.state().get("inputs", {}))


def locations(
    settings: Settings, hashes: inputs.Hashes, stored_scores: bool = False
) -> dict[Number, Path]:
    """Say where each step's output lies, such as private/steps/04-KEY.

    The key is one hash of the run's inputs, its settings and the code, so the steps of different
    runs are never mixed. A file counts by its contents, and may be moved. A step's folder appears
    whole or not at all, so one that exists is finished.

    Args:
        settings: The run's resolved settings.
        hashes: Those of its inputs.
        stored_scores: Whether this is the demo with the scores that it comes with.

    Returns:
        A folder for each step, by number.
    """
    options = {
        name: [hashes.get(text, text) for text in as_texts(value)]
        for name, value in asdict(replace(settings, out=None)).items()
    }
    model = Path(settings.model)
    weights = hashing.folder_hashes(model) if model.is_absolute() else []
    key = hashing.key(hashing.code_version("**/*"), options, weights, stored_scores)
    folder = RunFolder.of(settings).private / "steps"
    return {number: folder / f"{step.label}-{key}" for number, step in STEPS.items()}
