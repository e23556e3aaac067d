"""Single cells: their plain spelling, the ways of writing "nothing", and numbers with either decimal mark."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named

NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+)*[.,]?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")
MONTHS = {
    name: number
    for number, names in enumerate(
        [
            "jan january januar januari janv janvier ene enero gen gennaio",
            "feb february februar februari fév févr février febrero febbraio",
            "mar march mär märz mrz mrt maart mars marzo",
            "apr april avr avril abr abril aprile",
            "may mai mei mayo mag maggio",
            "jun june juni juin junio giu giugno",
            "jul july juli juil juillet julio lug luglio",
            "aug august augustus août aout ago agosto",
            "sep sept september septembre septiembre set settembre",
            "oct october okt oktober octobre octubre ott ottobre",
            "nov november novembre noviembre",
            "dec december dez dezember déc décembre dic diciembre dicembre",
        ],
        1,
    )
    for name in names.split()
}
DATE = re.compile(
    r"\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:[ T]\d.*)?|(?:19|20)\d\d[-/]\d\d"
    rf"|(?:\d\d?[-./ ]+)?(?:{'|'.join(MONTHS)})\.?(?:[-./ ,]+\d{{1,4}}){{0,2}}",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(rf"({NUMBER.pattern})\s*(%|/\s*\d{{1,3}})(?:\s*\([\d\s./]+\))?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def canonical(text: str) -> str:
    """Text without its case, accents' encoding, spacing, and surrounding punctuation."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(re.sub(r"[_\u200b\ufeff–—]|(?<=\w)-(?=\w)", " ", text).split()).strip(" .!?*()[]<>")


def label_key(text: str) -> str:
    """The canonical text with the marks that tell labels apart: A* is not A, and <50 is not >50."""
    return canonical(text) + "".join(re.findall(r"[*<>]", text))


def header_key(name: str) -> str:
    """A column name without its case, spacing and separators."""
    name = name.removeprefix("ï»¿")  # UTF-8's mark, in a file that a spreadsheet program opened as Western text.
    return re.sub(r"[\s_\-.:\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def _spellings(text: str) -> frozenset[str]:
    return frozenset(canonical(entry) for entry in text.split("|"))


# Ways of writing "nothing". Each set adds what means nothing in one kind of column, and is a real value in others.
NO_ID = _spellings(
    "|-|--|---|n/a|n.a.|n\\a|nan|null|\\n|unk|unknown|missing|blank|not available|not recorded|nask|asku|navu"
    "|no information (ni)|unknown (unk)|not asked (nask)|asked but unknown (asku)|not available (navu)"
    "|#n/a|#nv|#n/d|#n/b|#null!"
)
UNKNOWN = NO_ID | _spellings("na|nat|ni|no information|not asked|asked but unknown")
_NO_ANSWER = UNKNOWN | _spellings("none|not applicable|no answer|no response|not answered|skipped|nav|msk|inv|np")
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
# A denial, then a way of seeing or judging, with no object but the item: "Unable to assess patients" is a rating.
_NOT_RATED_PHRASE = re.compile(
    r"(?:i )?(?:(?:did|do|can|could|am|was|have|had) )?(?:no|not|(?!does)\w+n't|cannot|unable|insufficient|too little) "
    r"(?:(?:able|possible|to|be|been|yet|enough|sufficient|directly|personally|have|had|get|the|an?|in|for|position"
    r"|opportunity|chance|basis|information|contact|exposure|data|evidence|time) )*"
    r"(?:(?:observ|assess|evaluat|judg|witness|determin|grad|scor|comment|answer|applic|encounter)\w*"
    r"|rated?|rating|seen?|say|tell|know|basis|opinion|opportunity|contact|exposure|interaction|information|data)"
    r"(?: (?:this|it|here|today|yet|directly|by me|(?:in|on|during) (?:this|the|my))\b.*)?"
)


def is_not_rated(label: str) -> bool:
    """Whether a rating's label says that none was given, perhaps with a remark: "N/A (not observed)"."""
    if NUMBER.fullmatch(label):
        return False
    first = canonical(re.split(r"\s+[-–/]\s+|(?<=\w\w)/|(?<=.)[(,:;]", label)[0])
    if canonical(label) in NOT_RATED or re.search(r"\bn/a\b", label, re.IGNORECASE):
        return True
    return (first in NOT_RATED and first not in ("", "none")) or bool(_NOT_RATED_PHRASE.fullmatch(first))


def is_placeholder(comment: str) -> bool:
    """Whether a comment box holds nothing, or a way of saying so."""
    if len(comment) < 60:
        comment = html.unescape(comment)
    if not any(map(str.isalnum, comment)):
        return True
    key = canonical(comment) if len(comment) < 60 else None
    return key is not None and (key in _NO_COMMENT or bool(_NO_COMMENT_PHRASE.fullmatch(key)))


def by_value(cells: pd.Series, convert: Callable[[str], Any]) -> pd.Series:
    """Apply a function once per distinct value."""
    places, distinct = pd.factorize(cells, use_na_sentinel=False)
    return (
        pd.Series([convert(value) for value in distinct.tolist()], name=cells.name).take(places).set_axis(cells.index)
    )


def without_unit(cells: pd.Series) -> pd.Series:
    """Where every number is out of the same total, as in "58 %", "90% (18/20)" or "4 / 5", the bare numbers."""
    found = {cell: _WITH_UNIT.fullmatch(cell) for cell in cells.unique() if re.match(r"[-+−]?\d", cell)}
    units = {match and match[2].lstrip("/ ") for match in found.values()}
    bare = {cell: match[1] for cell, match in found.items() if match}
    return by_value(cells, lambda cell: bare.get(cell, cell)) if bare and len(units) == 1 else cells


def numbers(cells: pd.Series, column: str, decimal: str | None) -> pd.Series:
    """The cells as floats, with NaN for what is not a number."""
    plain = by_value(cells, lambda cell: unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'").strip())
    found = [cell for cell in plain.unique() if NUMBER.fullmatch(cell)]
    commas = [cell for cell in found if "," in cell]
    if decimal is None and commas:
        grouped = [cell for cell in commas if _GROUPED.fullmatch(cell)]
        if len(grouped) == len(commas) and not any("." in cell or cell.count(",") > 1 for cell in found):
            raise InputError(
                f"In the column '{column}', the comma in {rows_named(plain.index[plain.isin(commas)])} could mark "
                "decimals or thousands. Give --decimal , or --decimal ."
            )
        decimal = "." if len(grouped) == len(commas) else ","

    def parse(cell: str) -> float:
        if "," in cell and decimal == ",":
            cell = cell.replace(".", "").replace(",", ".")
        elif _GROUPED.fullmatch(cell):
            cell = cell.replace(",", "")
        try:
            return float(cell)
        except ValueError:
            return np.nan

    return plain.map({cell: parse(cell) for cell in found}).astype(float).replace([np.inf, -np.inf], np.nan)
