"""Settings as answers, and the command's messages in the form's words."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from faintpraise.errors import Advice, flag
from faintpraise.settings import OPTIONS, Settings, as_texts

Answers = dict[str, list[str]]  # The texts that were typed or picked, by option.
FILE_OPTIONS = [name for name, option in OPTIONS.items() if option.takes in ("DATA", "FILE")]

_NAMES = {flag(name): name for name in OPTIONS}
_FLAG = re.compile(rf"({'|'.join(_NAMES)})(?![\w-])")
_OF_THE_TERMINAL = r" [^.]*`faintpraise check[^.]*\."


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
        The texts with commas between, or "(none)". A file goes by its name alone.
    """
    if option in FILE_OPTIONS:
        values = [Path(path).name for path in values]
    return ", ".join(values) or "(none)"


def described(answers: Answers) -> str:
    """The words on a remedy's button.

    Args:
        answers: What the remedy proposes.

    Returns:
        For example "Rating: history, reasoning; Main rating: overall".
    """
    return "; ".join(
        f"{OPTIONS[name].label}: {shown(name, values)}" for name, values in answers.items()
    )


def translated(said: str) -> str:
    """Put one of the command's messages in the form's words.

    Args:
        said: A stop or a note, which may be `Advice`.

    Returns:
        Its text, with the questions' labels in place of flags.
    """
    parts = Advice(said).parts
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += _FLAG.sub(lambda found: f"“{OPTIONS[_NAMES[found[0]]].label}”", part)
        elif not (part is parts[-1] and text.endswith(": ")):  # Else its button ends the sentence.
            text += f"“{described(part)}”"
    return re.sub(_OF_THE_TERMINAL, "", text).replace("The same command", "Running again")


def options_behind(stop: str, answers: Answers) -> list[str]:
    """The questions beside which a stop could be shown.

    Args:
        stop: The message, which may be `Advice`.
        answers: The answers that led to it.

    Returns:
        The options that it names, then those whose answers it quotes, and then its file's.
    """
    named: list[str] = []
    for part in Advice(stop).parts:
        if isinstance(part, str):
            part = [_NAMES[found] for found in _FLAG.findall(part)]
        named += part

    files = []
    for name, texts in answers.items():
        if any(f"'{text}'" in stop for text in [name, *texts]):
            named.append(name)
        if any(f"{Path(path).name}:" in stop for path in texts):
            files.append(name)
    return [*named, *files, "data"]
