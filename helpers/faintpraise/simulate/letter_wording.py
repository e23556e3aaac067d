"""Put simulated letters into words, from the sentences in letters.toml."""

import re
from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

from faintpraise.simulate.wording import PHRASES
from faintpraise.text.wordlists import tables

_WRITTEN = tables("simulate/letters.toml")
_DOUBTS = [sentence for kind in _WRITTEN["doubts"].values() for sentence in kind]
# It stays in the text until the letter's length is known, and with it the number of standout words.
_ADJECTIVE = "{good}"
T = TypeVar("T")


def stationery(random: Generator, writer: str) -> dict[str, str]:
    """Choose what one writer puts around every letter.

    Args:
        random: What makes every choice.
        writer: The writer's name.

    Returns:
        The `letterhead`, the `greeting` and the `signature`, which begins with the sign-off.
    """
    own = {part: _pick(random, options) for part, options in _WRITTEN["stationery"].items()}
    heading = [own["institution"], own["motto"], own["department"], own["address"]]
    return {
        "letterhead": "\n".join(filter(None, heading)),
        "greeting": own["greeting"],
        "signature": "\n".join([own["sign_off"], f"{writer}, MD", own["post"]]),
    }


def body(
    random: Generator, name: str, sex: str, grade: int, words: float, standout: float, doubt: bool
) -> tuple[str, str]:
    """Write a letter, from after its greeting to before its sign-off.

    Args:
        random: What makes every choice.
        name: The applicant's given name and surname.
        sex: "F" or "M".
        grade: How enthusiastic to sound, from 0 to 2.
        words: About how many words to write. There are sentences for some 1,100.
        standout: The expected number of standout words in 100 words. There is at least one.
        doubt: Whether to raise a doubt.

    Returns:
        The body, with a blank line between paragraphs, and its doubt raiser or "".
    """
    he, him, his, title, _ = PHRASES[f"words {sex}"]
    given, surname = name.split()
    called = _pick(random, [given, given, f"{title} {surname}"])
    slots = _WRITTEN["slots"] | _WRITTEN["grades"][grade]
    slots |= {"he": [he], "him": [him], "his": [his], "name": [called], "good": [_ADJECTIVE]}

    def sentence(frames: list[str], **fixed: list[str]) -> str:
        return _fill(random, _pick(random, frames), slots | fixed)

    parts = _WRITTEN["paragraphs"]
    opening = [sentence(parts["opening"], name=[name]), sentence(parts["acquaintance"])]
    closing = [sentence(parts["verdict"]), sentence(parts["farewell"])]
    raised = sentence(_DOUBTS) if doubt else ""

    middle: dict[str, list[str]] = {subject: [] for subject in _WRITTEN["subjects"]}
    unused = [(subject, frame) for subject in middle for frame in _WRITTEN["subjects"][subject]]
    written = len(" ".join([*opening, *closing, raised]).split())
    for at in random.permutation(len(unused)):
        subject, frame = unused[at]
        middle[subject].append(sentence([frame]))
        written += len(middle[subject][-1].split())
        if written >= words - 7:
            break

    paragraphs = [paragraph for paragraph in middle.values() if paragraph]
    if raised:
        paragraph = _pick(random, paragraphs)
        paragraph.insert(random.integers(len(paragraph) + 1), raised)
    text = "\n\n".join(" ".join(paragraph) for paragraph in [opening, *paragraphs, closing])
    return _with_adjectives(random, text, standout * written / 100), raised


def _fill(random: Generator, frame: str, slots: dict[str, list[str]]) -> str:
    """Draw an entry for each slot of a sentence. A slot that comes twice gets two entries."""
    drawn: list[str] = []

    def entry(slot: re.Match[str]) -> str:
        options = slots[slot[1].lower()]
        drawn.append(_pick(random, [text for text in options if text not in drawn] or options))
        return drawn[-1][0].upper() + drawn[-1][1:] if slot[1].istitle() else drawn[-1]

    return _with_articles(" ".join(re.sub(r"\{(\w+)\}", entry, frame).split()))


def _with_adjectives(random: Generator, text: str, expected: float) -> str:
    """Fill in the adjectives, of which about `expected` are standout words."""
    *before, end = text.split(_ADJECTIVE)
    is_standout = random.permutation(len(before)) < max(1, random.poisson(expected))
    filled = ""
    for stretch, stands_out in zip(before, is_standout, strict=True):
        kind = "standout" if stands_out else "plain"
        filled += stretch + _pick(random, _WRITTEN["adjectives"][kind])
    return _with_articles(filled + end)


def _with_articles(text: str) -> str:
    return re.sub(r"\ba (?=[aeio])", "an ", text)


def _pick(random: Generator, options: Sequence[T]) -> T:
    return options[int(random.integers(len(options)))]
