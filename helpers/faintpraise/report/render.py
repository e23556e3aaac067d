"""Blocks as a self-contained web page. `word` makes an editable document of the same."""

from importlib.resources import files
from typing import Any

import jinja2

from faintpraise.display.blocks import Block, Contents
from faintpraise.report.word import to_docx

__all__ = ["filled", "to_docx", "to_html"]


def to_html(blocks: list[Block], title: str, footer: str) -> str:
    """Whatever comes before the contents is the first page."""
    end = next((place for place, block in enumerate(blocks) if isinstance(block, Contents)), len(blocks))
    fold = next((place for place, block in enumerate(blocks) if getattr(block, "folds", False)), len(blocks))
    parts = {"first": blocks[:end], "rest": blocks[end:fold], "folded": blocks[fold:]}
    return filled("page.html", **parts, title=title, footer=footer)


def filled(template: str, **values: Any) -> str:
    source = files("faintpraise.report").joinpath(template).read_text("utf-8")
    return jinja2.Template(source, autoescape=True).render(**values)
