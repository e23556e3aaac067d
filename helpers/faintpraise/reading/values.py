"""Single cells: their plain spelling, the ways of writing "nothing", and numbers with either decimal mark."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named

NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+)*[.,]?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")


def canonical(text: str) -> str:
    """Text without its case, accents' encoding, spacing, and surrounding punctuation."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(re.sub(r"[_\u200b\ufeff–—]|(?<=\w)-(?=\w)", " ", text).split()).strip(" .!?*()[]<>")


def _spellings(text: str) -> frozenset[str]:
    return frozenset(canonical(entry) for entry in text.split("|"))


UNKNOWN = _spellings(
    "|-|--|---|n/a|na|n.a.|n\\a|nan|null|unk|unknown|missing|blank|not available|not recorded|nat|#n/a|#null!|#value!"
    "|#div/0!|#ref!|#name?|#num!"
)
NOT_RATED = UNKNOWN | _spellings(
    "none|not applicable|not observed|n/o|not rated|unrated|not assessed|not evaluated|no answer|no response|no opinion"
    "|unable to assess|unable to evaluate|unable to rate|unable to comment|cannot assess|cannot evaluate|cannot judge"
    "|can't say|did not observe|don't know|do not know|insufficient contact|insufficient information"
    "|no basis for judgment|no basis for judgement|no basis to judge|not answered|prefer not to say|refused|skipped"
)
_NO_COMMENT = UNKNOWN | _spellings(
    "none|nil|no|nothing|not applicable|n/c|nc|x|xx|xxx|see above|see below|as above|same as above|no answer"
    "|no response|nothing to add|none at this time|nothing at this time|nothing else|nothing further"
)
_NO_COMMENT_PHRASE = re.compile(
    r"no (?:additional |further |other |specific )?(?:comments?|feedback)"
    r"(?: (?:provided|given|entered|made|at this time|to add))?"
)


def is_placeholder(comment: str) -> bool:
    """Whether a comment box holds nothing, or a way of saying so."""
    if not any(map(str.isalnum, comment)):
        return True
    key = canonical(comment) if len(comment) < 60 else None
    return key is not None and (key in _NO_COMMENT or bool(_NO_COMMENT_PHRASE.fullmatch(key)))


def by_value(cells: pd.Series, convert: Callable[[str], Any]) -> pd.Series:
    """Apply a function once per distinct value."""
    return cells.map({value: convert(value) for value in cells.unique()})


def numbers(cells: pd.Series, column: str, decimal: str | None) -> pd.Series:
    """The cells as floats, with NaN for what is not a number."""
    plain = by_value(cells, lambda cell: unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'").strip())
    found = [cell for cell in plain.unique() if NUMBER.fullmatch(cell)]
    commas = [cell for cell in found if "," in cell]
    if decimal is None and commas:
        grouped = [cell for cell in commas if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", cell)]
        if len(grouped) == len(commas) and not any("." in cell or cell.count(",") > 1 for cell in found):
            raise InputError(
                f"In the column '{column}', the comma in {rows_named(plain.index[plain.isin(commas)])} could mark "
                "decimals or thousands. Give --decimal , or --decimal ."
            )
        decimal = "." if len(grouped) == len(commas) else ","

    def parse(cell: str) -> float:
        if "," in cell:
            cell = cell.replace(".", "").replace(",", ".") if decimal == "," else cell.replace(",", "")
        try:
            return float(cell)
        except ValueError:
            return np.nan

    return plain.map({cell: parse(cell) for cell in found}).astype(float).replace([np.inf, -np.inf], np.nan)
