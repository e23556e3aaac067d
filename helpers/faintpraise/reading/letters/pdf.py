"""A PDF's text, without what its place on the page shows to be a header, a footer or a sidebar."""

import math
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from threading import Lock

import pypdfium2 as pdfium
from pypdfium2 import raw

from faintpraise.masking.repairs import with_lost_ligatures
from faintpraise.reading.letters import layout
from faintpraise.reading.letters.body import PAGE_BREAK
from faintpraise.reading.letters.files import MAX_PAGES, Unreadable
from faintpraise.reading.limits import MAX_COMMENT

_ONE_AT_A_TIME = Lock()  # PDFium is not safe in threads, and the form has several.
_HYPHEN = "\x02"  # What PDFium puts for a hyphen and the line break after it.
_MARGIN = 54  # In points: three quarters of an inch.
_EDGE = 0.15  # The share of a page, at its top and at its foot, that may hold small print.
_FEWEST_WORDS = 25  # With fewer, a page that is mostly a picture is a scan with a stamp on it.


@dataclass(frozen=True)
class _Line:
    """A line of text and its place, in points. `to_edge` is to the page's top or foot."""

    text: str
    left: float
    right: float
    baseline: float
    to_edge: float
    at_edge: bool
    size: float
    is_level: bool

    @property
    def mark(self) -> tuple[str, int]:
        """What a running header or footer has in common on every page."""
        return layout.without_digits(self.text), round(self.baseline)


def text_of(content: bytes) -> str:
    """Read a PDF.

    Args:
        content: The whole file.

    Returns:
        Its lines, with a blank one between paragraphs and a form feed between pages.

    Raises:
        Unreadable: It needs a password, is too long, or has a page that is only a picture.
    """
    with _ONE_AT_A_TIME:
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise Unreadable("encrypted_letter" if is_locked else "damaged_letter") from None
        try:
            pages = _pages(document)
        finally:
            document.close()

    marks = Counter(mark for page in pages for mark in {line.mark for line in page})
    running = {mark for mark, count in marks.items() if count > 1}
    text = PAGE_BREAK.join(_in_paragraphs(_main_lines(page, running)) for page in pages)
    # A font that does not say which letters it draws gives signs at random.
    if sum(map(str.isalpha, text)) < len("".join(text.split())) / 2:
        raise Unreadable("scanned_letter")
    return with_lost_ligatures(text)


def _pages(document: pdfium.PdfDocument) -> list[list[_Line]]:
    if len(document) > MAX_PAGES:
        raise Unreadable("oversized_letter")
    # What was typed into a form's fields is not among the page's text until this is done.
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
        for page in document:
            page.flatten()
            page.close()

    pages = [list(_lines(page)) for page in document]
    for page, lines in zip(document, pages, strict=True):
        is_bare = sum(len(line.text.split()) for line in lines) < _FEWEST_WORDS
        if is_bare and not any(layout.is_sign_off(line.text) for line in lines):
            is_drawn = not any(pages) and any(page.get_objects())
            if is_drawn or _is_a_picture(page):
                raise Unreadable("scanned_letter")
    return pages


def _is_a_picture(page: pdfium.PdfPage) -> bool:
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > 0.4 * math.prod(page.get_size())


def _lines(page: pdfium.PdfPage) -> Iterator[_Line]:
    text = page.get_textpage()
    if text.count_chars() > MAX_COMMENT:
        raise Unreadable("oversized_letter")
    signs = "".join(chr(raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars()))
    _, foot, _, top = page.get_bbox()

    start = 0
    for line in signs.replace(_HYPHEN, _HYPHEN + "\n").split("\n"):
        shown = [at for at, sign in enumerate(line, start) if not sign.isspace()]
        start += len(line) + (0 if line.endswith(_HYPHEN) else 1)
        if not shown:
            continue

        # The middle of a line is neither a bullet nor a footnote's mark.
        middle = shown[len(shown) // 2]
        baseline = c_double()
        raw.FPDFText_GetCharOrigin(text, middle, c_double(), baseline)
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(text, middle, matrix)
        to_edge = min(top - baseline.value, baseline.value - foot)
        whole = line.strip().replace(_HYPHEN, "-").encode("utf-16", "surrogatepass")
        yield _Line(
            whole.decode("utf-16", "ignore"),
            left=text.get_charbox(shown[0])[0],
            right=text.get_charbox(shown[-1])[2],
            baseline=baseline.value,
            to_edge=to_edge,
            at_edge=to_edge < _EDGE * (top - foot),
            size=raw.FPDFText_GetFontSize(text, middle) * math.hypot(matrix.c, matrix.d),
            is_level=abs(matrix.b) < 0.1 * matrix.a,
        )


def _main_lines(page: list[_Line], running: set[tuple[str, int]]) -> list[_Line]:
    """A page's lines, but for those beside, above and below its column of prose."""
    prose = [line for line in page if layout.is_prose(line.text)]
    if not prose or not all(line.is_level for line in prose):
        return page
    size = median(line.size for line in prose for _ in line.text)
    column = [line for line in prose if line.size >= 0.9 * size]
    left = min(line.left for line in column)
    right = max(line.right for line in column)
    foot, top = _span([line.baseline for line in column], page, step=1.5 * size)

    def is_furniture(line: _Line) -> bool:
        if layout.is_greeting(line.text) or layout.is_sign_off(line.text):
            return False
        if line.right < left or line.left > right or not line.is_level:
            return True
        is_small_print = line.size < 0.9 * size and not foot <= line.baseline <= top
        if line.at_edge and (is_small_print or line.mark in running):
            return True
        # Narrow margins put the body's own lines here. Those are full, or end a paragraph.
        is_full = line.right - line.left > 0.75 * (right - left) and line in column
        is_last = layout.ends_a_sentence(line.text) or line.text.endswith(":")
        is_body = is_full or is_last or layout.ITEM.match(line.text) or line.text[0].islower()
        return line.to_edge < _MARGIN and not is_body

    return [line for line in page if not is_furniture(line)]


def _span(baselines: list[float], page: list[_Line], step: float) -> tuple[float, float]:
    """From a column's foot to its top, with the lines that follow on, since OCR guesses sizes."""
    foot, top = min(baselines), max(baselines)
    upwards = sorted(line.baseline for line in page)
    for baseline in upwards:
        if top < baseline <= top + step:
            top = baseline
    for baseline in reversed(upwards):
        if foot - step <= baseline < foot:
            foot = baseline
    return foot, top


def _in_paragraphs(lines: list[_Line]) -> str:
    """A blank line stands wherever two lines lie further apart than those of one sentence."""
    steps = {pair: pair[0].baseline - pair[1].baseline for pair in pairwise(lines)}
    within = [
        step
        for (above, _), step in steps.items()
        if layout.is_prose(above.text) and not layout.ends_a_sentence(above.text)
    ]
    usual = median(within or [0])

    text = lines[0].text if lines else ""
    for above, line in pairwise(lines):
        text += "\n\n" if abs(steps[above, line]) > 1.25 * abs(usual) + 1 else "\n"
        text += line.text
    return text
