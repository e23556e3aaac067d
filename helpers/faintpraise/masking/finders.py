"""Statistical name finders: spaCy's model where it is installed, and a BERT tagger otherwise."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from faintpraise.plumbing import hub

SPACY_MODEL = "en_core_web_md"
FASTER_FINDER = (
    f"spaCy's {SPACY_MODEL} finds names much faster. Install it with `python -m spacy download {SPACY_MODEL}`, "
    "or use the conda route."
)
_IDENTIFYING = {"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"}
Span = tuple[int, int]
# A finder's memory grows with the length of what it reads, so a sentence that never ends is cut between words.
_ABBREVIATION_DOT = r"(?i:(?<=\b[a-z])|(?<=\b(?:dr|mr|ms|st))|(?<=\bmrs)|(?<=\bprof))\."
_PIECE = re.compile(rf"(?:[^.!?]|{_ABBREVIATION_DOT}){{1,400}}(?:[.!?]{{1,9}}|$|(?<= ))|.{{1,400}}")


def available() -> str:
    """The name of the finder that this installation uses."""
    return f"spaCy {SPACY_MODEL}" if find_spec(SPACY_MODEL) else hub.NAME_FINDER


def pieces(text: str) -> list[Span]:
    """The spans of a text's sentences, with long ones cut into parts that fit within BERT's 512 tokens."""
    return [piece.span() for piece in _PIECE.finditer(text)]


def find(texts: list[str], *, every_entity: bool = False) -> Iterator[list[Span]]:
    """For each text, the character spans of its names. `every_entity` adds dates, numbers and the like (spaCy)."""
    if not texts:
        return
    if available() == hub.NAME_FINDER:
        for tokens in _bert()(
            text for text in texts
        ):  # A generator is answered as it is read, and a list all at once.
            yield [(token["start"], token["end"]) for token in tokens]
    else:
        for doc in _spacy().pipe(texts, batch_size=64):
            yield [
                (name.start_char, name.end_char)
                for name in doc.ents
                if every_entity or name.label_ in _IDENTIFYING
            ]


def unload() -> None:
    """Give back the models' memory. They are loaded again if they are needed."""
    _spacy.cache_clear()
    _bert.cache_clear()


@cache
def _spacy() -> Any:
    import spacy

    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    # The finder knows words by their hashes, and the table of their spellings takes half of the time to load.
    return spacy.load(SPACY_MODEL, exclude=[*unused, "strings"])


@cache
def _bert() -> Any:
    from transformers import pipeline

    from faintpraise.scoring.hardware import device

    tokenizer, model = hub.load(hub.locate(hub.NAME_FINDER), "AutoModelForTokenClassification")
    return pipeline(
        "token-classification", model, tokenizer=tokenizer, device=device(), batch_size=8
    )
