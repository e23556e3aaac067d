"""Hide who a comment is about, and their gender, while keeping what it says."""

import html
import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

from faintpraise.errors import InputError
from faintpraise.masking.gender import neutralise
from faintpraise.masking.names import Comment, NameHider
from faintpraise.masking.vocabulary import fold
from faintpraise.texts import as_texts

_CONTACT = re.compile(
    r"""(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*     # e-mail address
      | \b(?:https?://|www\.)\S*[\w/]                  # web address
      | (?<!\w)@\w{2,}                                 # handle
      | (?<!\w)\+\d[\d ().-]{6,18}\d                   # international phone number
      | (?<![\w/])\(?\d{2,5}\)?[ .-]?\d{3,4}[ .-]\d{3,4}\b
      | \b\d{3}[-.]\d{4}\b
      | \b[A-Za-z]{0,4}\d{5,}\w*                       # record, pager or unspaced phone number
    """,
    re.VERBOSE,
)
_PROPER = r"(?!(?:The|They|In|At|A|An|Our|This|Great|Good|Best|Worst)\b)(?:St\.|[A-Z][\w'-]{1,30})"
_INSTITUTION = re.compile(
    rf"\b(?:University|College|Institute) of {_PROPER}(?: {_PROPER}){{0,3}}"
    rf"|\b(?:{_PROPER} ){{1,4}}(?:Hospital|University|College|Clinic|Infirmary|Institute|Medical Cent(?:er|re))\b"
)
# One "x" for a whole name, or the mask would show who is called by a first name and who by a full one.
_RUN_OF_NAMES = re.compile(r"\b(?:[od]')?x(?:(?: [a-z]\.)?[ '-]x\b)*\b")


def mask(
    texts: Iterable[Any],
    *,
    subjects: Iterable[Any] | None = None,
    names: Iterable[Any] | None = None,
    roster: Iterable[str] = (),
    keep: Iterable[str] = (),
    hide: Iterable[str] = (),
    every_entity: bool = False,
) -> list[str]:
    """Lower-case comments with names and contact details as "x", pronouns as "they", and gendered nouns neutral.

    `subjects` and `names` hold one entry per text: who it is about, and the names known to belong to that row.
    `roster` lists further names that any comment may hold. Words in `keep` are never changed, and words or phrases
    in `hide` always become "x". `every_entity` masks all that the name finder tags, dates and numbers included, and
    leaves titles and gendered nouns alone, as Liu et al. (2022) did.
    """
    originals = as_texts(texts)
    people = _per_text(subjects, len(originals), "subjects")
    owners: list[Hashable] = [person or row for row, person in enumerate(people)]
    known = [tidy(name) for name in _per_text(names, len(originals), "names")]
    kept = frozenset(fold(word) for phrase in keep for word in phrase.split())
    unwanted = _phrase_pattern(hide)

    def prepare(text: str) -> Comment:
        text = _CONTACT.sub("x", tidy(text))
        if unwanted:
            text = unwanted.sub("x", text)
        text = _INSTITUTION.sub(lambda found: found[0] if kept & set(fold(found[0]).split()) else "x", text)
        return Comment(neutralise(text, nouns=not every_entity, keep=kept))

    comments = [prepare(text) for text in originals]
    NameHider(comments, owners, known, roster, kept).hide(every_entity)
    masked = [_RUN_OF_NAMES.sub("x", comment.render().lower()) for comment in comments]
    return masked if every_entity else [re.sub(r"\b(?:miss|ms|mr)\.? x\b", "mx x", text) for text in masked]


def tidy(text: str) -> str:
    """One spelling for quotes, entities and white space, without the invisible characters that split a name."""
    text = re.sub(r"</?(?:br|p|div|span|b|i|u|em|strong|li|ul)\b[^<>]{0,200}>", " ", text, flags=re.IGNORECASE)
    text = re.sub(r"&(?:[a-z]{2,8}|#\d{1,6}|#x[\da-f]{1,5});", lambda found: html.unescape(found[0]), text)
    text = unicodedata.normalize("NFKC", re.sub("[‘’ʼ`´]", "'", text))
    text = re.sub("[\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff]", "", text)
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def _per_text(values: Iterable[Any] | None, count: int, label: str) -> list[str]:
    if values is None:
        return [""] * count
    entries = as_texts(values, label)
    if len(entries) != count:
        raise InputError(f"`{label}` has {len(entries)} entries for {count} texts. Give one entry per text.")
    return entries


def _phrase_pattern(phrases: Iterable[str]) -> re.Pattern[str] | None:
    escaped = sorted((re.escape(tidy(phrase)) for phrase in phrases if phrase.strip()), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(escaped)})(?!\w)", re.IGNORECASE) if escaped else None
