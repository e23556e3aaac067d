"""Statistical name finders: spaCy's model where it is installed, and a BERT tagger otherwise."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from faintpraise.plumbing import hub

SPACY_MODEL = "en_core_web_md"
FASTER_FINDER = (
    f"spaCy's {SPACY_MODEL} finds names much faster. Install it with "
    f"`python -m spacy download {SPACY_MODEL}`, or use the conda route."
)
_IDENTIFYING = {"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"}
# A finder's memory grows with the length of what it reads, so a sentence that never ends is cut.
_PIECE = r"""(?x)
    (?: [^.!?]                                  # Any character but a stop,
      | (?i: (?<=\b[a-z]) | (?<=\b(?:dr|mr|ms|st)) | (?<=\bmrs) | (?<=\bprof) ) \.
    ){1,400}                                    # or the dot of an initial or a title,
    (?: [.!?]{1,9} | $ | (?<=\ ) )              # up to the sentence's end, or else a word's.
  | .{1,400}"""

# The first character, and the one after the last.
Span = tuple[int, int]


def available() -> str:
    """The name of the finder that this installation uses."""
    return f"spaCy {SPACY_MODEL}" if find_spec(SPACY_MODEL) else hub.NAME_FINDER


def pieces(text: str) -> list[Span]:
    """Cut a text into parts that fit within BERT's 512 tokens.

    Args:
        text: A comment on one line.

    Returns:
        The spans of its sentences, with long ones in several parts.
    """
    return [piece.span() for piece in re.finditer(_PIECE, text)]


def find(texts: list[str], *, every_entity: bool = False) -> Iterator[list[Span]]:
    """Ask the finder. Its model is loaded only if there is something to read.

    Args:
        texts: Short ones, as `pieces` cuts them.
        every_entity: Whether to add dates, numbers and the like, which only spaCy finds.

    Yields:
        For each text, the spans of its people, places and organisations.
    """
    if not texts:
        return

    if available() == hub.NAME_FINDER:
        # A generator is answered as it is read, and a list all at once.
        for tokens in _bert()(text for text in texts):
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

    # The finder knows words by their hashes, and "strings", the table of their spellings, takes
    # half of the time to load.
    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "strings"]
    return spacy.load(SPACY_MODEL, exclude=unused)


@cache
def _bert() -> Any:
    from transformers import pipeline

    from faintpraise.scoring.hardware import device

    tokenizer, model = hub.load(hub.locate(hub.NAME_FINDER), "AutoModelForTokenClassification")
    return pipeline(
        "token-classification", model, tokenizer=tokenizer, device=device(), batch_size=8
    )
