"""Write simulated letters out as PDF, Word and text files, in four kinds of stationery.

The tests and `letter_formats.py` read them back. Each function takes a row of `simulate.letters`.
"""

import subprocess
import tempfile
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt

DATE = "September 3, 2024"
NOTICE = (
    "Confidential. If you received this in error, you should delete it and must notify the sender."
)
FACULTY = ["Distinguished Faculty", "Orla Wexcombe, MD", "Award Chair", "Piers Eastaway, PhD"]


class Stationery(NamedTuple):
    """What is printed around a letter. "{page}" stands for the page's number."""

    first_footer: str
    header: str  # From the second page on.
    footer: str
    sidebar: list[str]
    font: str


def stationery(letter: Any, kind: int) -> Stationery:
    institution = letter.letterhead.splitlines()[0]
    contact = "12 Quarry Road, Northfold | Tel. 555-0100 | www.example.org"
    return [
        Stationery("{page}", "", "{page}", [], "Liberation Serif"),
        Stationery(contact, institution, contact, [], "Carlito"),
        Stationery(contact, f"Re: {letter.applicant_name}, page {{page}}", "", FACULTY, "Carlito"),
        Stationery(NOTICE, letter.applicant_name, "Page {page} of 2", [], "DejaVu Serif"),
    ][kind % 4]


def paragraphs(letter: Any) -> list[str]:
    """The whole letter. The letterhead and the signature have several lines."""
    about = f"RE: {letter.applicant_name}"
    body = letter.body.split("\n\n")
    return [letter.letterhead, DATE, about, letter.greeting, *body, letter.signature]


def pages(letter: Any, width: int, height: int) -> list[list[str]]:
    lines = []
    for paragraph in paragraphs(letter):
        for line in paragraph.splitlines():
            lines += textwrap.wrap(line, width) or [""]
        lines.append("")
    return [lines[start : start + height] for start in range(0, len(lines), height)]


def as_text(letter: Any, kind: int) -> str:
    """As it is typed or, in odd kinds, as it is copied from a PDF, with headers and footers."""
    if kind % 2 == 0:
        return "\n\n".join([*paragraphs(letter), NOTICE])
    around = stationery(letter, kind)
    lines = []
    for number, page in enumerate(pages(letter, 80, 40), 1):
        header = around.header if number > 1 else ""
        footer = around.footer if number > 1 else around.first_footer
        lines += [header.format(page=number), *page, footer.format(page=number)]
    return "\n".join(filter(None, lines) if kind % 4 == 3 else lines)


def write_text(letter: Any, kind: int, path: Path) -> None:
    encoding = ["utf-8", "cp1252", "utf-16", "utf-8-sig"][kind % 4]
    path.write_text(as_text(letter, kind), encoding, newline="\r\n")


def write_pdf(letter: Any, kind: int, path: Path) -> None:
    around = stationery(letter, kind)
    left = 170 if around.sidebar else 72
    drawn = []
    for number, page in enumerate(pages(letter, 80 if around.sidebar else 95, 42), 1):
        # Word draws the header and the footer before the body.
        header = around.header if number > 1 else ""
        footer = around.footer if number > 1 else around.first_footer
        texts = [(72, 750, 11, header.format(page=number)), (72, 40, 8, footer.format(page=number))]
        texts += [(left, 710 - 15 * place, 11, line) for place, line in enumerate(page)]
        if number == 1:
            texts += [(30, 600 - 30 * place, 11, line) for place, line in enumerate(around.sidebar)]
        drawn.append(texts)
    path.write_bytes(pdf_of(drawn))


def pdf_of(drawn: list[list[tuple[int, int, int, str]]]) -> bytes:
    """A PDF whose pages have each text at its (x, y) and in its size."""
    font = "/Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(drawn)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(drawn)} >>",
        f"<< {font} >>",
    ]
    for texts in drawn:
        stream = "".join(
            f"BT /F1 {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n"
            for x, y, size, text in texts
        )
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F1 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}endstream",
        ]

    content = "%PDF-1.4\n"
    index = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        index += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{one}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(content)}\n"
    return f"{content}{index}{trailer}%%EOF\n".encode()


def write_word(letter: Any, kind: int, path: Path) -> None:
    around = stationery(letter, kind)
    document = docx.Document()
    document.styles["Normal"].font.name = around.font
    document.styles["Normal"].font.size = Pt(12)
    section = document.sections[0]
    section.different_first_page_header_footer = True
    _with_page_number(section.first_page_footer, around.first_footer)
    _with_page_number(section.header, around.header)
    _with_page_number(section.footer, around.footer)

    letterhead, *rest = paragraphs(letter)
    if kind % 2:
        document.add_table(1, 2).cell(0, 1).text = letterhead
    else:
        document.add_paragraph(letterhead).alignment = WD_ALIGN_PARAGRAPH.CENTER
    written = [document.add_paragraph(text) for text in rest]
    if kind % 4 == 3:
        for paragraph in written[3:-1]:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    if around.sidebar:
        section.left_margin = Inches(2.3)
        written[3].add_run()._r.append(text_box(around.sidebar))
    document.save(str(path))


def text_box(lines: list[str]) -> Any:
    """A box in the left margin, to append to a run."""
    inside = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    place = "position:absolute;margin-left:-150pt;margin-top:0;width:135pt;height:160pt"
    return parse_xml(
        f'<w:pict {nsdecls("w")} xmlns:v="urn:schemas-microsoft-com:vml"><v:rect style="{place}">'
        f"<v:textbox><w:txbxContent>{inside}</w:txbxContent></v:textbox></v:rect></w:pict>"
    )


def _with_page_number(part: Any, text: str) -> None:
    before, has_number, after = text.partition("{page}")
    paragraph = part.paragraphs[0]
    paragraph.add_run(before)
    if has_number:
        field = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        paragraph._p.append(parse_xml(field))
    paragraph.add_run(after)


WRITERS = {"pdf": write_pdf, "docx": write_word, "txt": write_text}


def by_libreoffice(documents: list[Path], folder: Path) -> None:
    """Have LibreOffice make a PDF of each Word file."""
    with tempfile.TemporaryDirectory() as profile:
        command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        for start in range(0, len(documents), 100):
            files = documents[start : start + 100]
            words = [*command, "--convert-to", "pdf", "--outdir", folder, *files]
            subprocess.run(list(map(str, words)), check=True, capture_output=True)
