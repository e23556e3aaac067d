"""A study's settings, and study.toml, the file that stores them.

The fields of `Settings` give each option's default. options.toml says what it may be set to, and
how the command and the form describe it.
"""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w

from faintpraise import languages
from faintpraise.errors import InputError, did_you_mean, flag
from faintpraise.text.wordlists import tables

FORMAT = 1
MODELS = ("fast", "paper", "ngram")
# The options that can be guessed from the table alone.
GUESSED = ("text", "rating", "group", "subject", "assessor", "assessor_group", "names")

# These can have several values, but study.toml shows a single one without brackets.
_USUALLY_ONE = ("data", "rating", "subject", "assessor", "sheet")
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    """Every option of a run. The command's flags and the keys of study.toml have these names.

    options.toml describes each field. Paths are absolute once they have been through `changed`.
    """

    data: Texts = ()
    text: Texts = ()
    rating: Texts = ()
    levels: Texts = ()
    missing: Texts = ()
    group: Texts = ()
    reference: Texts = ()
    intersections: bool = True
    recode: Texts = ()
    subject: Texts = ()
    assessor: Texts = ()
    assessor_group: str | None = None
    adjust: Texts = ()
    where: Texts = ()
    duplicates: str = "auto"
    roster: str | None = None
    sheet: Texts = ()
    encoding: str | None = None
    decimal: str | None = None
    names: Texts = ()
    keep: Texts = ()
    mask: Texts = ()
    entities: str = "names"
    model: str = "fast"
    folds: int | None = None
    epochs: int | None = None
    predictions: str | None = None
    dictionary: str | None = None
    theme_columns: Texts = ()
    annotations: Texts = ()
    seed: int = 0
    out: str | None = None
    ignore: Texts = ()
    examples: str | None = None
    topics: str | None = None
    code: Texts = ()
    by: Texts = ()
    main_rating: str | None = None
    date_order: str | None = None
    decision: Texts = ()
    genre: str | None = None
    one_per_person: bool = False
    question: str | None = None
    places: Texts = ()
    language: str | None = None
    roster_key: Texts = ()
    roster_sheet: Texts = ()
    matches: str | None = None

    @property
    def inputs(self) -> dict[str, str]:
        """The exports, under the names that results.json gives their checksums."""
        return {
            "input" if number == 1 else f"input {number}": path
            for number, path in enumerate(self.data, 1)
        }

    @property
    def demo(self) -> bool:
        """Whether this is the synthetic study, which has no file."""
        return not self.data

    def changed(self, values: Mapping[str, Any], base: Path | None = None) -> "Settings":
        """These settings with some replaced, after checking each new value.

        Args:
            values: New values by option. None restores the default, and an option that takes
                several values can be given just one.
            base: The folder that relative paths start from, if not the working folder.

        Returns:
            New settings. Naming a model puts aside predictions that were made elsewhere.

        Raises:
            InputError: There is no such option, or it cannot take that value.
        """
        new: dict[str, Any] = {"predictions": None} if "model" in values else {}
        for given, value in values.items():
            name = given.replace("-", "_")
            if name not in OPTIONS:
                raise InputError(f"There is no setting '{given}'.{did_you_mean(name, OPTIONS)}")

            if value is None:
                new[name] = OPTIONS[name].default
            elif OPTIONS[name].many:
                items = value if isinstance(value, list | tuple) else [value]
                new[name] = tuple(_checked(name, item, base) for item in items)
            else:
                new[name] = _checked(name, value, base)
        return replace(self, **new)

    def to_toml(self, base: Path | None = None) -> str:
        """The text of a study.toml.

        Args:
            base: The folder that the file will be in. Paths are then written relative to it, so
                that the study can be moved as a whole.

        Returns:
            The format's version, and every option that has a value.
        """
        stored: dict[str, Any] = {"format": FORMAT}
        for name, value in asdict(self).items():
            if value in (None, ()):
                continue
            if base and (OPTIONS[name].is_path or name == "model"):
                paths = [_relative(path, base.resolve()) for path in as_texts(value)]
                value = paths if OPTIONS[name].many else paths[0]
            if name in _USUALLY_ONE and len(value) == 1:
                value = value[0]
            stored[name] = value
        return tomli_w.dumps(stored)


@dataclass(frozen=True)
class Option:
    """A field's default, with its entry in options.toml, whose heading explains the rest."""

    default: Any
    help: str
    section: str
    label: str
    question: str
    takes: str = ""
    at_once: bool = False
    choices: Sequence[str] = ()
    bounds: Sequence[int] = ()
    hint: str | None = None
    menu: dict[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> Any:
        """The type of each value."""
        return {"N": int, "K": int, "": bool}.get(self.takes, str)

    @property
    def many(self) -> bool:
        """Whether it can have several values."""
        return self.default == ()

    @property
    def is_path(self) -> bool:
        """Whether its values are files or folders."""
        return self.takes in ("DATA", "FILE", "DIR")


OPTIONS = {
    name: Option(getattr(Settings, name), **entry) for name, entry in tables("options.toml").items()
}
# The languages are those that have a file.
OPTIONS["language"] = replace(
    OPTIONS["language"],
    choices=languages.CHOICES,
    menu={code: languages.name_of(code) for code in languages.CHOICES},
)


def as_texts(value: Any) -> list[str]:
    """An option's values as they are typed.

    Args:
        value: Any field of the settings.

    Returns:
        A text for each value, so none for None. A switch gives "yes" or "no".
    """
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if isinstance(value, tuple):
        return list(map(str, value))
    return [] if value is None else [str(value)]


def load(path: Path) -> Settings:
    """Read a study.toml.

    Args:
        path: A file in UTF-8, with or without a byte order mark.

    Returns:
        Its settings. Relative paths are taken from the file's own folder.

    Raises:
        InputError: The file cannot be read, is from a later release, or has a faulty option.
    """
    file = f"The settings file '{path.name}'"
    try:
        text = path.read_text("utf-8-sig", "surrogateescape")
        # Bytes that are not UTF-8 have become these surrogates, and UTF-16 is full of zeros.
        if re.search("[\0\udc80-\udcff]", text):
            raise InputError(f"{file} is not in UTF-8. Save it again with that encoding.")
        values = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from None
    if str(values.pop("format", FORMAT)) != str(FORMAT):
        raise InputError(f"{file} has a format that this version cannot read. Upgrade.")

    home = path.resolve().parent
    # A run's own settings follow the folder wherever it is moved.
    if (home / "faintpraise.json").is_file():
        values["out"] = ".."
    return Settings().changed(values, home)


def _relative(path: str, base: Path) -> str:
    # A model's name is no path, and no relative path leads to another drive.
    if Path(path).anchor != base.anchor:
        return path
    relative = Path(os.path.relpath(path, base)).as_posix()
    if relative in MODELS or relative.startswith("~"):
        return f"./{relative}"
    return relative


def _checked(name: str, value: Any, base: Path | None) -> Any:
    """One value of an option, in the option's own type. A path is made absolute."""
    option = OPTIONS[name]
    if option.kind is str and (type(value) in (int, float) or isinstance(value, Path)):
        value = str(value)

    if type(value) is not option.kind:
        raise InputError(f"The setting '{name}' must be {_KINDS[option.kind]}.")
    if option.choices and value not in option.choices:
        raise InputError(f"{flag(name)} must be one of: {' '.join(option.choices)}")
    if option.bounds:
        least, most = option.bounds
        if not least <= value <= most:
            raise InputError(f"{flag(name)} must be between {least} and {most}.")

    if option.is_path or (name == "model" and value not in MODELS):
        path = Path(base or ".", os.path.expanduser(value))
        # A model that is not a folder is a name on the hub.
        if option.is_path or path.is_dir():
            return str(path.resolve())
    return value
