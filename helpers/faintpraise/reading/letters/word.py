"""A Word file's text, as it reads with every tracked change accepted.

Headers, footers, footnotes and comments lie in other parts of the file, and are not read.
"""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn

from faintpraise.reading.letters import layout
from faintpraise.reading.letters.files import MAX_LETTER_BYTES, Unreadable

_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = """
    .//w:del[w:r] | .//w:moveFrom[w:r] | .//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]
    | .//w:sdt[w:sdtPr/w:showingPlcHdr] | .//*[local-name()='Fallback']
"""
_IS_ITEM = "./w:pPr[w:numPr/w:numId/@w:val != '0' or starts-with(w:pStyle/@w:val, 'ListB')]"


def text_of(content: bytes) -> str:
    """Read a .docx, with its tables and text boxes.

    Args:
        content: The whole file.

    Returns:
        Its paragraphs, with a blank line between them.

    Raises:
        Unreadable: It is another program's file, unpacks to too much, or holds only pictures.
    """
    parts = ZipFile(BytesIO(content)).infolist()
    if not any(part.filename.startswith("word/") for part in parts):
        raise Unreadable("unsupported_letter")
    if sum(part.file_size for part in parts) > 2 * MAX_LETTER_BYTES:
        raise Unreadable("oversized_letter")

    body = docx.Document(BytesIO(content)).element.body
    # A fallback is a second copy of a text box, for older programs.
    for element in body.xpath(_UNSEEN):
        element.getparent().remove(element)
    # A box without a sentence is a letterhead or a sidebar, wherever it happens to be anchored.
    for box in body.xpath(".//w:txbxContent"):
        lines = list(map(_own_text, box.iter(qn("w:p"))))
        if not any(layout.is_prose(line) or layout.is_sign_off(line) for line in lines):
            box.getparent().remove(box)

    text = "\n\n".join(filter(None, map(_own_text, body.iter(qn("w:p")))))
    if not any(map(layout.is_prose, text.splitlines())) and body.xpath(".//pic:pic"):
        raise Unreadable("scanned_letter")
    return text


def _own_text(paragraph: Any) -> str:
    """A text box lies inside a paragraph, and has paragraphs of its own."""
    pieces = []
    for run in paragraph.iter(qn("w:r")):
        if next(run.iterancestors(qn("w:p"))) is paragraph:
            for part in run:
                pieces.append(part.text if part.tag == qn("w:t") else _SIGNS.get(part.tag))
    text = "".join(filter(None, pieces)).strip()
    return f"• {text}" if text and paragraph.xpath(_IS_ITEM) else text
