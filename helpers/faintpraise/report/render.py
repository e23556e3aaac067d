"""The same blocks as a self-contained web page and as an editable Word document."""

import io
import re
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import docx
import jinja2
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt

from faintpraise.display.blocks import Block, Bullets, Heading, Picture, Table, Text

_WIDTH, _MAX_HEIGHT = 6.7, 8.0  # Inches.


def to_html(blocks: list[Block], title: str, footer: str) -> str:
    source = files("faintpraise.report").joinpath("page.html").read_text("utf-8")
    return jinja2.Template(source, autoescape=True).render(blocks=blocks, title=title, footer=footer)


def to_docx(blocks: list[Block], title: str, footer: str, target: Path) -> None:
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = title, "faintpraise"
    document.core_properties.comments = document.core_properties.last_modified_by = ""
    document.core_properties.created = document.core_properties.modified = datetime.now(UTC)
    for setting in document.settings.element.xpath('.//w:compatSetting[@w:name="compatibilityMode"]'):
        setting.set(qn("w:val"), "15")  # The template asks for Word 2010's layout.
    section, normal = document.sections[0], document.styles["Normal"]
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Inches(0.9)
    section.footer.paragraphs[0].text = footer
    normal.font.name, normal.font.size = "Arial", Pt(10)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(5), 1.05
    document.styles["Title"].font.size = Pt(20)
    for block in blocks:
        if isinstance(block, Heading):
            document.add_heading(
                _legal(block.text), block.level - 1
            ).paragraph_format.page_break_before = block.new_page
        elif isinstance(block, Text):
            _paragraph(document, block.lead, block.text)
        elif isinstance(block, Bullets):
            for item in block.items:
                document.add_paragraph(_legal(item), "List Bullet")
        elif isinstance(block, Table):
            _table(document, block)
        elif isinstance(block, Picture):
            _picture(document, block)
    document.save(str(target))


def _legal(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _paragraph(document: Any, lead: str, text: str) -> Any:
    paragraph = document.add_paragraph()
    if lead:
        paragraph.add_run(_legal(lead) + " ").bold = True
    paragraph.add_run(_legal(text))
    return paragraph


def _table(document: Any, block: Table) -> None:
    caption = document.add_paragraph(_legal(block.caption), "Caption").paragraph_format
    caption.keep_with_next, caption.space_before = True, Pt(8)
    table = document.add_table(0, len(block.header), "Light List Accent 1")
    table.autofit = False
    lines = [block.header, *block.rows]
    for column, width in zip(table.columns, _widths(lines), strict=True):
        column.width = Inches(width)
    numeric = [block.numeric(i) for i in range(len(block.header))]
    for number, line in enumerate(lines):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if number else "w:tblHeader"))
        for cell, text, right in zip(row.cells, line, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            run = paragraph.add_run(_legal(text))
            run.font.size, run.bold = Pt(8), number == 0
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.space_after = Pt(1)
            paragraph.paragraph_format.keep_with_next = number < len(lines) - 1 < 20
    document.add_paragraph().paragraph_format.space_after = Pt(0)


def _widths(lines: list[list[str]]) -> list[float]:
    """Inches for each column: room for its longest word, and the rest of the page to those with the longest cells."""
    columns = list(zip(*lines, strict=True))
    longest = [min(20, max(len(word) for cell in one for word in cell.split(" "))) for one in columns]
    least = [0.2 + 0.05 * size + 0.025 * min(size, 8) for size in longest]
    more = [max(0.01, 0.2 + 0.06 * min(50, max(map(len, one))) - low) for one, low in zip(columns, least, strict=True)]
    spare = _WIDTH - sum(least)
    shares = more if spare > 0 else least
    return [low + spare * share / sum(shares) for low, share in zip(least, shares, strict=True)]


def _picture(document: Any, block: Picture) -> None:
    shape = document.add_picture(io.BytesIO(block.png), Inches(_WIDTH))
    if shape.height > Inches(_MAX_HEIGHT):
        shape.width, shape.height = int(shape.width * Inches(_MAX_HEIGHT) / shape.height), Inches(_MAX_HEIGHT)
    shape._inline.docPr.set("descr", _legal(block.alt))
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    for run in _paragraph(document, f"{block.title}.", block.guide).runs:
        run.font.size = Pt(9)
