"""A study's settings, and study.toml, the file that stores them."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import tomli_w

from faintpraise.errors import InputError, did_you_mean
from faintpraise.plumbing.decoding import decode

FORMAT = 1
MODELS = ("fast", "paper", "ngram")
CHOICES = {
    "entities": "names all",
    "duplicates": "auto drop keep",
    "decimal": ". ,",
    "date_order": "dmy mdy ymd",
    "genre": "clinical teaching workplace letters other",
}
GUESSED = (
    "text",
    "rating",
    "group",
    "subject",
    "assessor",
    "assessor_group",
    "names",
)  # From the table alone.
_BOUNDS = {"folds": (2, 20), "epochs": (1, 100), "seed": (0, 2**31 - 1)}
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}


def _option(default: Any, metavar: str, help_text: str) -> Any:
    """The metavar gives the type too: N and K stand for whole numbers, and a switch has none."""
    kind, many = {"N": int, "K": int, "": bool}.get(metavar, str), default == ()
    return field(
        default=default,
        metadata={"kind": kind, "many": many, "metavar": metavar, "help": help_text},
    )


@dataclass(frozen=True)
class Settings:
    """Every option of a run. The command's flags and the keys of study.toml are made from these fields."""

    data: tuple[str, ...] = _option(
        (), "DATA", "one export or several, oldest first; without any, the synthetic demo"
    )
    text: tuple[str, ...] = _option((), "COL", "the comment, or each box of the form; repeatable")
    rating: tuple[str, ...] = _option(
        (), "COL", "the rating, if any, which is held equal; repeatable"
    )
    levels: tuple[str, ...] = _option(
        (), "LABEL", "the labels, worst first; for one of several ratings, COL: first"
    )
    missing: tuple[str, ...] = _option((), "CODE", "codes that mean 'missing', in any column")
    group: tuple[str, ...] = _option(
        (), "COL", "an attribute of the person evaluated, such as gender; repeatable"
    )
    reference: tuple[str, ...] = _option(
        (), "LEVEL", "the level to compare with; also COL=LEVEL; repeatable"
    )
    intersections: bool = _option(
        True, "", "also compare each pair of group columns, crossed (default: yes)"
    )
    recode: tuple[str, ...] = _option(
        (), "COL:OLD=NEW", "rename or merge a level; an empty name means unknown"
    )
    subject: str | None = _option(None, "COL", "who was evaluated; an id or a pseudonym will do")
    assessor: str | None = _option(
        None, "COL", "who wrote the comment; without it, their style can pass for a gap"
    )
    assessor_group: str | None = _option(None, "COL", "the writer's group")
    adjust: tuple[str, ...] = _option(
        (), "COL", "what to hold equal, such as site, year or rank; repeatable"
    )
    where: tuple[str, ...] = _option(
        (), "COL=VALUE", "use only such rows; also >=, >, <, <=, !=; repeatable"
    )
    duplicates: str = _option("auto", "HOW", "repeated rows: auto (default), drop or keep")
    roster: str | None = _option(None, "FILE", "demographics and names, joined on the person's id")
    sheet: str | None = _option(None, "NAME", "the worksheet to read, where several would fit")
    encoding: str | None = _option(
        None, "NAME", "the text encoding of the table, roster and dictionary"
    )
    decimal: str | None = _option(
        None, "MARK", "the decimal mark, '.' or ',', where it is ambiguous"
    )
    names: tuple[str, ...] = _option((), "COL", "a column of names to mask; repeatable")
    keep: tuple[str, ...] = _option((), "WORD", "words never to mask")
    mask: tuple[str, ...] = _option((), "WORD", "words or phrases always to mask")
    entities: str = _option(
        "names", "WHICH", "names (default), or all for the paper's every-entity masking"
    )
    model: str = _option(
        "fast", "M", "fast (default), paper, ngram, or a hub name or folder to fine-tune whole"
    )
    folds: int | None = _option(
        None, "K", "cross-fitting folds (default 5; paper: one 70/15/15 split)"
    )
    epochs: int | None = _option(None, "N", "the most epochs to train for")
    predictions: str | None = _option(
        None, "COL", "held-out predictions made elsewhere, instead of a model"
    )
    dictionary: str | None = _option(None, "FILE", "themes to use instead of the built-in ones")
    theme_columns: tuple[str, ...] = _option((), "COL", "LIWC output columns to use as themes")
    annotations: tuple[str, ...] = _option((), "FILE", "filled-in rating or coding sheets")
    seed: int = _option(0, "N", "the seed of every random choice (default 0)")
    out: str | None = _option(None, "DIR", "the folder to write (default: runs/NAME)")
    ignore: tuple[str, ...] = _option(
        (), "COL", "an unused column never to store or try as a covariate"
    )
    examples: str | None = _option(None, "FILE", "sentences that teach your own measures")
    code: tuple[str, ...] = _option(
        (), "COL", "your own 0/1 code or score, blank where not coded; repeatable"
    )
    by: tuple[str, ...] = _option(
        (), "COL", "does the gap differ by COL, COL:year or COL:2017-07-01? repeatable"
    )
    main_rating: str | None = _option(
        None, "COL", "which of several ratings to hold equal, or 'mean'"
    )
    date_order: str | None = _option(
        None, "ORDER", "dmy, mdy or ymd, where dates such as 1/2/24 are ambiguous"
    )
    decision: tuple[str, ...] = _option(
        (),
        "COL",
        'a yes or no for each person, COL=VALUE, or a cut-off such as "rating>=4.5"; repeatable',
    )
    genre: str | None = _option(
        None,
        "KIND",
        "what the comments are: clinical, teaching, workplace, letters or other (default)",
    )
    one_per_person: bool = _option(False, "", "with no ids: every row is about a different person")
    places: tuple[str, ...] = _option(
        (),
        "COL",
        "a column whose labels are places or things, though they look like people's names; repeatable",
    )

    @property
    def inputs(self) -> dict[str, str]:
        """The exports, under the names that results.json gives their checksums."""
        return {
            f"input {place + 1}" if place else "input": path for place, path in enumerate(self.data)
        }

    @property
    def demo(self) -> bool:
        return not self.data

    def changed(self, values: Mapping[str, Any], base: Path | None = None) -> "Settings":
        """These settings with some replaced. Relative paths are taken from `base`, or the working folder."""
        merged = asdict(self)
        for given, value in values.items():
            name = given.replace("-", "_")
            if name not in OPTIONS:
                raise InputError(f"There is no setting '{given}'.{did_you_mean(name, OPTIONS)}")
            merged[name] = _typed(name, value, base or Path.cwd())
        if "model" in values and "predictions" not in values:
            merged["predictions"] = None
        return Settings(**merged)

    def to_toml(self, base: Path | None = None) -> str:
        """With `base`, the folder that the file will be in, paths are relative to it, so that both can be moved."""
        stored = {name: value for name, value in asdict(self).items() if value not in (None, ())}
        if base is not None:
            for name in stored.keys() & {*_PATHS, "model"}:
                paths = stored[name]
                stored[name] = (
                    _relative(paths, base)
                    if isinstance(paths, str)
                    else [_relative(p, base) for p in paths]
                )
        for name in stored.keys() & {"data", "rating"}:  # Most studies have one of each.
            if len(stored[name]) == 1:
                stored[name] = stored[name][0]
        return tomli_w.dumps({"format": FORMAT} | stored)


OPTIONS = {option.name: option for option in fields(Settings)}
_PATHS = [
    name
    for name, option in OPTIONS.items()
    if option.metadata["metavar"] in ("DATA", "FILE", "DIR")
]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_texts(value: Any) -> list[str]:
    """An option's values as they are typed."""
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [
        str(item) for item in (value if isinstance(value, tuple) else [value]) if item is not None
    ]


def load(path: Path) -> Settings:
    """Read a study.toml. Paths in it are relative to the file."""
    try:
        values = tomllib.loads(decode(path.read_bytes())[0])
    except OSError as error:
        raise InputError(
            f"The settings file '{path.name}' cannot be read: {error.strerror}."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The settings file '{path.name}' is not valid TOML: {error}.") from None
    if str(values.pop("format", FORMAT)) != str(FORMAT):
        raise InputError(
            f"The settings file '{path.name}' has a format that this version cannot read. Upgrade."
        )
    home = path.resolve().parent
    if (
        home / "faintpraise.json"
    ).is_file():  # A run's own settings follow the folder wherever it is moved.
        values["out"] = ".."
    return Settings().changed(values, home)


def _relative(path: str, base: Path) -> str:
    """A model's name is no path, and no relative path leads to another drive."""
    if Path(path).anchor != base.resolve().anchor:
        return path
    relative = Path(os.path.relpath(path, base.resolve())).as_posix()
    return f"./{relative}" if relative in MODELS or relative.startswith("~") else relative


def _typed(name: str, value: Any, base: Path) -> Any:
    if value is None:
        return OPTIONS[name].default
    if not OPTIONS[name].metadata["many"]:
        return _checked(name, value, base)
    return tuple(
        _checked(name, item, base)
        for item in (value if isinstance(value, list | tuple) else [value])
    )


def _checked(name: str, value: Any, base: Path) -> Any:
    kind = OPTIONS[name].metadata["kind"]
    if kind is str and (type(value) in (int, float) or isinstance(value, Path)):
        value = str(value)
    if type(value) is not kind:
        raise InputError(f"The setting '{name}' must be {_KINDS[kind]}.")
    if name in CHOICES and value not in CHOICES[name].split():
        raise InputError(f"{flag(name)} must be one of: {CHOICES[name]}")
    if name in _BOUNDS and not _BOUNDS[name][0] <= value <= _BOUNDS[name][1]:
        raise InputError(f"{flag(name)} must be between {_BOUNDS[name][0]} and {_BOUNDS[name][1]}.")
    is_folder = (
        name == "model" and value not in MODELS and (base / os.path.expanduser(value)).is_dir()
    )
    return (
        str((base / os.path.expanduser(value)).resolve()) if name in _PATHS or is_folder else value
    )
