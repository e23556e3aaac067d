"""The command's options as questions, and its messages in the form's words."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from faintpraise.settings import Settings

OPTIONS = {option.name: option for option in fields(Settings)}
SECTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))
NAMES = {option: name for section in SECTIONS.values() for option, (name, _) in section.items()}
_FLAG = re.compile(r"--([a-z]+(?:-[a-z]+)*)")
_WORD = re.compile(r""" (?:"([^"]*)"|'([^']*)'|(\S+?)(?=[.,:)]*(?:\s|$)))""")
_OF_THE_TERMINAL = re.compile(r" [^.]*`faintpraise check[^.]*\.")


@dataclass(frozen=True)
class Offer:
    """An answer to pick from a menu. One that is `unfinished` is completed by typing."""

    label: str
    value: str
    unfinished: bool = False


@dataclass
class Message:
    """A stop or a note, the options that it names, and the values that it proposes for them."""

    text: str = ""
    options: list[str] = field(default_factory=list)
    remedies: list[tuple[str, list[str]]] = field(default_factory=list)


def help_of(option: str) -> str:
    """The command's help, without the clauses on how to type it."""
    clauses = OPTIONS[option].metadata["help"].split("; ")
    said = "; ".join(clause for clause in clauses if not re.search(r"\brepeat(able)?\b|COL|NEW|>=|demo", clause))
    return said[:1].upper() + said[1:]


def as_texts(value: Any) -> list[str]:
    """An option's value as the form holds it."""
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [str(item) for item in (value if isinstance(value, tuple) else [value]) if item is not None]


def as_value(option: str, texts: Sequence[str]) -> Any:
    about = OPTIONS[option].metadata
    if not texts or about["many"]:
        return list(texts) or None
    if about["kind"] is bool:
        return texts[0] == "yes"
    return int(texts[0]) if about["kind"] is int and texts[0].isdecimal() else texts[0]


def translated(said: str, offers: Mapping[str, Sequence[Offer]]) -> Message:
    """A flag becomes its question's name. The words after it are values as far as that question offers them."""
    message, rest = Message(), _OF_THE_TERMINAL.sub("", said).replace("The same command", "Running again")
    while flag := _FLAG.search(rest):
        option = flag[1].replace("-", "_")
        message.text += rest[: flag.start()]
        rest = rest[flag.end() :]
        if option not in NAMES:
            message.text += flag[0]
            continue
        offered, values = {offer.value for offer in offers.get(option, ())}, []
        while word := _WORD.match(rest):
            value = word[1] or word[2] or word[3] or ""
            if value not in offered and not (option == "levels" and re.fullmatch(r"-?[\d.]+", value)):
                break
            values.append(value)
            rest = rest[word.end() :]
        message.text += f"“{described(option, values)}”"
        message.options.append(option)
        if len(values) > (option == "levels") and "..." not in values:
            message.remedies.append((option, values))
    message.text += rest
    return message


def described(option: str, values: Sequence[str]) -> str:
    return f"{NAMES[option]}: {', '.join(values)}" if values else NAMES[option]
