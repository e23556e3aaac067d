"""The command's options as questions, and its messages in the form's words."""

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faintpraise.reading.personal import WITHHELD
from faintpraise.settings import OPTIONS

Answers = dict[str, list[str]]
SECTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))
_ENTRIES = {option: entry for section in SECTIONS.values() for option, entry in section.items()}
NAMES = {option: entry[0] for option, entry in _ENTRIES.items()}
WORDING = {option: entry[1] for option, entry in _ENTRIES.items()}
FILE_OPTIONS = [
    name for name, option in OPTIONS.items() if option.metadata["metavar"] in ("DATA", "FILE")
]
_FLAG = re.compile("--(no-)?(" + "|".join(NAMES).replace("_", "-") + r")(?![\w-])")
_WORD = re.compile(
    r"""[ =](?:((?:"[^"]*"|'[^']*')+)|(\.\.\.|\S+?)(?=[.,;:?)]*(?:\s|$)))"""
)  # Quoted, or bare.
_OF_THE_TERMINAL = re.compile(r" [^.]*`faintpraise check[^.]*\.")


@dataclass(frozen=True)
class Offer:
    """An answer to pick from a menu. One that is `unfinished` is completed by typing."""

    label: str
    value: str
    unfinished: bool = False


@dataclass
class Message:
    """A stop or a note, the options that it names, and each set of answers that it proposes."""

    text: str = ""
    options: list[str] = field(default_factory=list)
    remedies: list[Answers] = field(default_factory=list)


def help_of(option: str) -> str:
    """The question's own help, or else the command's, without the clauses on how to type it."""
    if len(_ENTRIES[option]) > 2:
        return _ENTRIES[option][2]
    clauses = OPTIONS[option].metadata["help"].split("; ")
    said = "; ".join(
        clause for clause in clauses if not re.search(r"\brepeat(able)?\b|COL|NEW|>=|demo$", clause)
    )
    return said[:1].upper() + said[1:]


def as_value(option: str, texts: Sequence[str]) -> Any:
    about = OPTIONS[option].metadata
    if not texts or about["many"]:
        return list(texts) or None
    if about["kind"] is bool:
        return texts[0] == "yes"
    return int(texts[0]) if about["kind"] is int and texts[0].isdecimal() else texts[0]


def translated(said: str, offers: Mapping[str, Sequence[Offer]]) -> Message:
    """Flags become their questions' names, and those that come with values become remedies."""
    message, rest = (
        Message(),
        _OF_THE_TERMINAL.sub("", said).replace("The same command", "Running again"),
    )
    while flag := _FLAG.search(rest):
        message.text += rest[: flag.start()]
        answers, rest = _proposed(rest[flag.start() :], offers)
        message.options += answers
        whole = all(
            values and "..." not in values and not values[-1].endswith(":")
            for values in answers.values()
        )
        if whole:
            message.remedies.append(answers)
        if (
            rest or not whole or not message.text.endswith(": ")
        ):  # Else its button ends the sentence.
            message.text += f"“{described(answers)}”"
    message.text += rest
    return message


def _proposed(text: str, offers: Mapping[str, Sequence[Offer]]) -> tuple[Answers, str]:
    """The flags that a text begins with, and what is left. A word is a flag's value if its question offers it."""
    answers: Answers = {}
    while flag := _FLAG.match(text.lstrip()):
        option, text = flag[2].replace("-", "_"), text.lstrip()[flag.end() :]
        if OPTIONS[option].metadata["kind"] is bool:  # A switch is its own value.
            answers[option] = ["no" if flag[1] else "yes"]
            continue
        offered = {offer.value for offer in offers.get(option, ())}
        answers.setdefault(option, [])
        while word := _WORD.match(text):
            value = word[2] or shlex.split(word[1])[0]
            point = option == "levels" and re.fullmatch(r"-?[\d.]+", value)
            if not (value in offered or point or value.startswith(WITHHELD)):
                break
            answers[option].append(value)
            text = text[word.end() :]
    return answers, text


def shown(option: str, values: Sequence[str]) -> str:
    """An answer in a few words. A file goes by its name alone."""
    return ", ".join(Path(value).name if option in FILE_OPTIONS else value for value in values)


def described(answers: Answers) -> str:
    return "; ".join(
        f"{NAMES[name]}: {shown(name, values)}".removesuffix(": ")
        for name, values in answers.items()
    )


def joined(option: str, given: list[str], proposed: list[str]) -> list[str]:
    """The answer once a remedy has been taken. Most add to it, but an order replaces the last.

    One rating's own scale begins with its name and a colon, and leaves the other ratings' alone.
    """
    if option == "levels" and proposed[0].endswith(":"):
        kept, heading = [], ""
        for label in given:
            if label.endswith(":"):
                heading = label
            if heading not in proposed:
                kept.append(label)
        return kept + proposed
    if option in ("levels", "data") or not OPTIONS[option].metadata["many"]:
        return proposed
    return list(dict.fromkeys(given + proposed))
