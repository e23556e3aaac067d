"""Single cells: their plain spelling, the ways of writing "nothing", and numbers with either decimal mark."""

import datetime
import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named

NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+)*[.,]?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")
_WITH_UNIT = re.compile(rf"({NUMBER.pattern})\s*(%|/\s*\d{{1,3}})(?:\s*\([\d\s./]+\))?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_EXACT = 2**53  # A larger float has lost its last digits, and keeps its exponent to show it.


def cell_text(value: Any) -> str:
    """A typed cell as a person would have typed it: 7.0 is "7", and what is missing is empty."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | np.floating):
        return (
            str(int(value))
            if float(value).is_integer() and abs(float(value)) < _EXACT
            else str(value)
        )
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


def as_text(values: pd.Series) -> pd.Series:
    return values.astype(object).where(values.notna(), "").map(cell_text)


@lru_cache(4096)
def canonical(text: str) -> str:
    """Text without its case, accents' encoding, spacing, and surrounding punctuation."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(re.sub(r"[_\u200b\ufeff–—]|(?<=\w)-(?=\w)", " ", text).split()).strip(
        " .!?*()[]<>"
    )


def label_key(text: str) -> str:
    """The canonical text with the marks that tell labels apart: A* is not A, and <50 is not >50."""
    return canonical(text) + "".join(re.findall(r"[*<>]", text))


@lru_cache(4096)
def header_key(name: str) -> str:
    """A column name without its case, spacing and separators."""
    name = name.removeprefix(
        "ï»¿"
    )  # UTF-8's mark, in a file that a spreadsheet program opened as Western text.
    return re.sub(r"[\s_\-.:\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def _spellings(text: str) -> frozenset[str]:
    return frozenset(canonical(entry) for entry in text.split("|"))


# REDCap's missing data codes. An export of labels writes both, as in "Masked (MSK)". Its "Other (OTH)" is left out,
# since that is a level like any other.
REDCAP_CODES = {
    "NI": "No information",
    "INV": "Invalid",
    "UNK": "Unknown",
    "NASK": "Not asked",
    "ASKU": "Asked but unknown",
    "NAV": "Temporarily unavailable",
    "MSK": "Masked",
    "NA": "Not applicable",
    "NAVU": "Not available",
    "NP": "Not present",
    "QS": "Sufficient quantity",
    "QI": "Insufficient quantity",
    "TRC": "Trace",
    "UNC": "Unencoded",
    "DER": "Derived",
    "PINF": "Positive infinity",
    "NINF": "Negative infinity",
}
# Ways of writing "nothing". Each set adds what means nothing in one kind of column, and is a real value in others.
NO_ID = _spellings(
    "|-|--|---|n/a|n.a.|n\\a|nan|null|\\n|unk|unknown|missing|blank|not available|not recorded|nask|asku|navu"
    "|#n/a|#nv|#n/d|#n/b|#null!|-99|-99.0"
) | {canonical(f"{label} ({code})") for code, label in REDCAP_CODES.items()}
UNKNOWN = NO_ID | _spellings(
    "na|nat|ni|no information|not asked|asked but unknown|not applicable|temporarily unavailable|masked"
)
_NO_ANSWER = UNKNOWN | _spellings("none|no answer|no response|not answered|skipped|nav|msk|inv|np")
NOT_RATED = _NO_ANSWER | _spellings(
    "not observed|n/o|not rated|unrated|not assessed|not evaluated|no opinion|unable to assess|unable to evaluate"
    "|unable to rate|unable to comment|cannot assess|cannot evaluate|cannot judge|can't say|did not observe|don't know"
    "|do not know|insufficient contact|insufficient information|no basis for judgment|no basis for judgement"
    "|no basis to judge|prefer not to say|prefer not to answer|refused|declined|unobserved|does not apply"
)
_NO_COMMENT = _NO_ANSWER | _spellings(
    "0|undefined|nil|no|nothing|n/c|nc|x|xx|xxx|see above|see below|as above|same as above|nothing to add"
    "|none at this time|nothing at this time|nothing else|nothing further"
)
_NO_COMMENT_PHRASE = re.compile(
    r"no (?:additional |further |other |specific )?(?:comments?|feedback)"
    r"(?: (?:provided|given|entered|made|at this time|to add))?"
)


def is_bare_number(cell: str) -> bool:
    """Whether a cell is one number and no more: "-99", "4.5", "10/10" or "90%"."""
    bare = canonical(cell).lstrip("'") if len(cell) < 60 else ""
    return bool(NUMBER.fullmatch(bare) or _WITH_UNIT.fullmatch(bare))


def is_placeholder(comment: str) -> bool:
    """Whether a comment box holds nothing, a way of saying so, or only a number."""
    if is_bare_number(comment):
        return True
    if len(comment) < 60:
        comment = html.unescape(comment)
        if (key := canonical(comment)) in _NO_COMMENT or _NO_COMMENT_PHRASE.fullmatch(key):
            return True
    return not any(map(str.isalnum, comment))


def by_value(cells: pd.Series, convert: Callable[[str], Any], kind: type = object) -> pd.Series:
    """Apply a function once per distinct value."""
    places, distinct = pd.factorize(cells.to_numpy(object), use_na_sentinel=False)
    return pd.Series(
        np.array(list(map(convert, distinct)), kind)[places], cells.index, kind, cells.name
    )


def such_that(cells: pd.Series, test: Callable[[str], Any]) -> pd.Series:
    """Which cells pass a test."""
    return by_value(cells, lambda cell: bool(test(cell)), bool)


def refuse(odd: pd.Series, fault: str, remedy: str = "") -> None:
    """Stop if any row is odd. The message names the rows, and quotes no cell."""
    if odd.any():
        raise InputError(f"{fault} in {rows_named(odd.index[odd])}. {remedy}".strip())


def without_unit(cells: pd.Series) -> pd.Series:
    """Where every number is out of the same total, as in "58 %", "90% (18/20)" or "4 / 5", the bare numbers."""
    matches = {
        cell: _WITH_UNIT.fullmatch(cell) for cell in cells.unique() if re.match(r"[-+−]?\d", cell)
    }
    units = {match and match[2].lstrip("/ ") for match in matches.values()}
    bare = {cell: match[1] for cell, match in matches.items() if match}
    return by_value(cells, lambda cell: bare.get(cell, cell)) if len(units) == 1 else cells


def numbers(cells: pd.Series, column: str, decimal: str | None) -> pd.Series:
    """The cells as floats, with NaN for what is not a number."""
    plain = by_value(
        cells,
        lambda cell: unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'").strip(),
    )
    numeric = [cell for cell in plain.unique() if NUMBER.fullmatch(cell)]
    commas = [cell for cell in numeric if "," in cell]
    if decimal is None and commas:
        grouped = [cell for cell in commas if _GROUPED.fullmatch(cell)]
        if len(grouped) == len(commas) and not any(
            "." in cell or cell.count(",") > 1 for cell in numeric
        ):
            raise InputError(
                f"In the column '{column}', the comma in {rows_named(plain.index[plain.isin(commas)])} could mark "
                "decimals or thousands. Give --decimal , or --decimal ."
            )
        decimal = "." if len(grouped) == len(commas) else ","

    def parse(cell: str) -> float:
        if not NUMBER.fullmatch(cell):
            return np.nan
        if "," in cell and decimal == ",":
            cell = cell.replace(".", "").replace(",", ".")
        elif _GROUPED.fullmatch(cell):
            cell = cell.replace(",", "")
        try:
            return float(cell) if np.isfinite(float(cell)) else np.nan
        except ValueError:
            return np.nan

    return by_value(plain, parse, float)
