"""Settings as answers, and the command's messages in the form's words."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faintpraise.form.offers import Offer
from faintpraise.reading.personal import WITHHELD
from faintpraise.settings import OPTIONS, Settings, as_texts

Answers = dict[str, list[str]]  # The texts that were typed or picked, by option.
FILE_OPTIONS = [name for name, option in OPTIONS.items() if option.takes in ("DATA", "FILE")]

_FLAG = re.compile("--(no-)?(" + "|".join(OPTIONS).replace("_", "-") + r")(?![\w-])")
# A value in quotes, or a bare one.
_WORD = re.compile(r"""[ =](?:((?:"[^"]*"|'[^']*')+)|(\.\.\.|\S+?)(?=[.,;:?)]*(?:\s|$)))""")
_OF_THE_TERMINAL = r" [^.]*`faintpraise check[^.]*\."


@dataclass
class Message:
    """A stop or a note.

    Attributes:
        text: What the page says.
        options: The options that it is about, the likeliest first.
        remedies: The answers that each of its buttons gives.
    """

    text: str = ""
    options: list[str] = field(default_factory=list)
    remedies: list[Answers] = field(default_factory=list)


def as_answers(settings: Settings) -> Answers:
    """Settings as the form holds them.

    Args:
        settings: Any study's.

    Returns:
        The texts of every option, with none where it is not set.
    """
    return {name: as_texts(getattr(settings, name)) for name in OPTIONS}


def as_settings(answers: Answers) -> Settings:
    """The settings that answers stand for.

    Args:
        answers: An option that is absent or blank keeps its default.

    Returns:
        Settings with absolute paths.

    Raises:
        InputError: An option cannot take its answer.
    """
    values: dict[str, Any] = {}
    for name, texts in answers.items():
        option = OPTIONS[name]
        if not texts or option.many:
            values[name] = texts or None
        elif option.kind is bool:
            values[name] = texts == ["yes"]
        elif option.kind is int and texts[0].isdecimal():
            values[name] = int(texts[0])
        else:
            values[name] = texts[0]
    return Settings().changed(values)


def shown(option: str, values: Sequence[str]) -> str:
    """An answer in a few words.

    Args:
        option: The option that it answers.
        values: Its texts.

    Returns:
        The texts with commas between. A file goes by its name alone.
    """
    return ", ".join(Path(value).name if option in FILE_OPTIONS else value for value in values)


def described(answers: Answers) -> str:
    """The words on a remedy's button.

    Args:
        answers: What the remedy proposes.

    Returns:
        For example "Rating: history, reasoning; Main rating: overall".
    """
    return "; ".join(
        f"{OPTIONS[name].label}: {shown(name, values)}".removesuffix(": ")
        for name, values in answers.items()
    )


def translated(said: str, offers: Mapping[str, Sequence[Offer]]) -> Message:
    """Put one of the command's messages in the form's words.

    Args:
        said: A stop or a note.
        offers: The answers that each question offers.

    Returns:
        Flags become their questions' labels, and those that come with values become remedies.
    """
    message = Message()
    rest = re.sub(_OF_THE_TERMINAL, "", said).replace("The same command", "Running again")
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
        # Else its button ends the sentence.
        if rest or not whole or not message.text.endswith(": "):
            message.text += f"“{described(answers)}”"
    message.text += rest
    return message


def _proposed(text: str, offers: Mapping[str, Sequence[Offer]]) -> tuple[Answers, str]:
    """The flags that a text begins with, and what is left. Only an offer is a flag's value."""
    answers: Answers = {}
    while flag := _FLAG.match(text.lstrip()):
        option, text = flag[2].replace("-", "_"), text.lstrip()[flag.end() :]
        if OPTIONS[option].kind is bool:  # A switch is its own value.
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
