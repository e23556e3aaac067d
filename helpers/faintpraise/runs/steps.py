"""The steps: their notebooks, what each needs, and the key that says whether its output still stands."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from faintpraise.plumbing import hashing
from faintpraise.reading import limits
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings

_DEMO = {
    "text": ("comment", "to_improve"),
    "rating": "rating",
    "group": ("student_gender",),
    "subject": "student_id",
    "assessor": "assessor_id",
    "assessor_group": "assessor_gender",
    "names": ("student_name",),
    "genre": "clinical",
    "by": ("site", "date:year"),
    "ignore": (
        "history",
        "reasoning",
        "communication",
        "annotator_1",
        "annotator_2",
        "annotator_3",
    ),
}
_MODEL = ("model", "folds", "epochs")
Hashes = dict[str, str | None]
Number = int | str  # A step that was added between two others takes a letter, such as "5b".


@dataclass(frozen=True)
class Step:
    number: Number
    title: str
    needs: tuple[Number, ...]

    @property
    def label(self) -> str:
        return f"0{self.number}"

    @property
    def filename(self) -> str:
        return f"{self.label}_{self.title.lower().replace(' ', '_').replace('-', '_')}.ipynb"

    @property
    def notebook(self) -> Path:
        """The shipped notebook: inside an installed package, or beside an editable one."""
        shipped = hashing.PACKAGE / "notebooks"
        return (
            shipped if shipped.is_dir() else hashing.PACKAGE.parents[1] / "notebooks"
        ) / self.filename

    def __str__(self) -> str:
        return f"{self.label} {self.title}"


_ANALYSES = [
    Step(1, "Preprocessing", ()),
    Step(2, "Annotation agreement", (1,)),
    Step(3, "BERT fine-tuning", (1, 2)),
    Step(4, "Residual densities", (1, 3)),
    Step(5, "Themes", (1,)),
    Step("5b", "Measures", (1,)),
    Step("5c", "Forms and places", (1, 3, "5b")),
    Step("5d", "Challenges", (1, 3, 4, 5, "5b", "5c")),
]
STEPS = {
    step.number: step
    for step in [*_ANALYSES, Step(6, "Report", tuple(step.number for step in _ANALYSES))]
}


def number(text: str) -> Number:
    """A step as it is typed: 4, 04 or 5b."""
    return int(text) if text.isdecimal() else text.lstrip("0").lower()


def resolved(settings: Settings) -> Settings:
    """The settings with the demo's columns and the default run folder filled in."""
    if settings.demo:
        settings = settings.changed(
            {name: value for name, value in _DEMO.items() if not getattr(settings, name)}
        )
    ends = dict.fromkeys([*settings.data[:1], *settings.data[-1:]])
    name = "+".join(Path(path).stem for path in ends) or "demo"
    return replace(settings, out=settings.out or str(Path("runs", name).resolve()))


def input_hashes(settings: Settings, folder: RunFolder) -> Hashes:
    """The SHA-256 of each input. One that has since been moved keeps the hash that the folder remembers."""
    paths = [
        *settings.data,
        settings.roster,
        settings.dictionary,
        settings.examples,
        *settings.annotations,
    ]
    remembered = folder.state().get("inputs", {})
    return {path: input_hash(path) or remembered.get(path) for path in paths if path}


def input_hash(path: str) -> str | None:
    file = Path(path)
    return (
        hashing.file_hash(file)
        if file.is_file() and file.stat().st_size <= limits.MAX_BYTES
        else None
    )


def locations(
    settings: Settings, folder: RunFolder, inputs: Hashes, tag: str = ""
) -> dict[Number, Path]:
    """Where each step's output lies. The name holds a hash of its inputs, its settings and the code."""
    later = ("out", "data", "roster", "dictionary", "examples", "annotations", *_MODEL)
    reading = {name: value for name, value in asdict(settings).items() if name not in later}
    files = [inputs.get(path or "") for path in (*settings.data, settings.roster)]
    model = Path(settings.model)
    weights = hashing.folder_hashes(model) if model.is_absolute() else []
    sheets = [inputs[path] for path in settings.annotations]
    own: dict[Number, object] = {
        1: [hashing.code_version("**/*"), reading, files, tag],
        2: [sheets, sheets and inputs.get(settings.examples or ""), settings.model == "ngram"],
        3: [[getattr(settings, name) for name in _MODEL], weights],
        5: inputs.get(settings.dictionary or ""),
        "5b": [inputs.get(settings.examples or ""), settings.model == "ngram", sheets],
    }
    keys: dict[Number, str] = {}
    for step in STEPS.values():
        keys[step.number] = hashing.key(
            step.number, own.get(step.number), [keys[earlier] for earlier in step.needs]
        )
    return {step.number: folder.step(step.label, keys[step.number]) for step in STEPS.values()}
