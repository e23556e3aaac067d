"""What rating sheets and coding sheets share: how they are handed out, and how they come back.

A sheet has an `item` that stands for a row of the study's table, that row's masked `comment`, and
blank columns to fill in. It says nothing of who the comment is about.
"""

from functools import partial
from pathlib import Path

import pandas as pd

from faintpraise import languages
from faintpraise.errors import InputError, rows_named
from faintpraise.masking import tidy
from faintpraise.masking.gender import NEUTRAL_WORDS
from faintpraise.masking.inflection import neutral
from faintpraise.plumbing.atomic import write_csv, write_text
from faintpraise.reading.sample import Sample
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import refuse
from faintpraise.settings import Settings
from faintpraise.text.strings import words

CODING_ITEM = "c1-"  # How an item of a coding sheet begins. A rating sheet's does not.
_CONFIDENTIAL = (
    "The comments are still confidential: masking can miss a name, and a story can identify "
    "someone.\n"
)


def how_masked(sample: Sample) -> str:
    """Tell the annotators what masking has done.

    Args:
        sample: The study's rows.

    Returns:
        A few sentences for the instructions. Where masking bends the grammar, they say how, in
        that language too.
    """
    if sample.language == languages.ENGLISH:
        return 'Names are shown as "x", and pronouns as "they".'
    if sample.language == languages.OTHER:
        return (
            'Known names are shown as "x". faintpraise lacks this language, so other names and all '
            "gendered words remain."
        )
    rules = languages.load(sample.language)
    return f'Names and titles are shown as "x". {rules.legend_in_english}\n\n{rules.legend}\n\n'


def hand_out(
    out: Path, sheet: pd.DataFrame, annotators: int, settings: Settings, beside: dict
) -> int:
    """Write a copy of a sheet for each annotator, in a folder that git and other users cannot see.

    Args:
        out: The folder, which is made if need be.
        sheet: The items, their comments and the blank columns.
        annotators: How many copies to write.
        settings: The study's options. In the demo, every file says that it is synthetic.
        beside: The other files by name, each a table or the text of instructions.

    Returns:
        How many comments the sheet has.
    """
    write_text(out / ".gitignore", "*\n")
    out.chmod(0o700)

    copies = {f"annotator_{number + 1}.csv": sheet for number in range(annotators)}
    banner = "These comments are synthetic.\n\n" if settings.demo else ""
    for name, content in (copies | beside).items():
        if isinstance(content, str):
            write_text(out / name, f"{banner}{content}\n{_CONFIDENTIAL}")
        else:
            write_csv(out / name, content.assign(note="synthetic") if settings.demo else content)
    return len(sheet)


def handed_in(settings: Settings, *, for_coding: bool) -> dict[Path, Table]:
    """Open the filled-in sheets of one kind.

    Args:
        settings: The study's options. --annotations lists the sheets of both kinds.
        for_coding: Whether coding sheets are wanted, or rating sheets.

    Returns:
        Each such sheet by its path, in the order given.

    Raises:
        InputError: If a file is listed twice, or cannot be read.
    """
    if len(set(settings.annotations)) < len(settings.annotations):
        raise InputError("--annotations lists one file twice. Give each annotator's sheet once.")

    sheets = {}
    for path in map(Path, settings.annotations):
        with naming(path):
            table = read_table(path, ["item", "comment"])
            is_coded = table.has("item") and table.codes("item").str.startswith(CODING_ITEM).any()
        if is_coded == for_coding:
            sheets[path] = table
    return sheets


def check_items(
    table: Table, rows: pd.Series, sample: Sample, remedy: str, passage: pd.Series | None = None
) -> None:
    """Stop unless each item of a sheet comes once, beside its own comment.

    Args:
        table: The filled-in sheet.
        rows: The row of the study's table that each item stands for.
        sample: The study's rows.
        remedy: What to tell the user if a comment does not match.
        passage: Which passage of its comment each item is, where it is not the whole.

    Raises:
        InputError: If a comment is not that of its item, or an item is repeated.
    """
    sources = sample.rows["comment"].reindex(rows, fill_value="")
    if sample.language in languages.WITH_A_FILE:
        # A sheet holds the bent forms or, if an earlier release wrote it, those that were typed.
        bent = sources.map(partial(neutral, language=languages.load(sample.language)))
        sources = (sources + " " + bent).str.strip()
    foreign = list(map(_differs, table.codes("comment"), sources))
    if any(foreign):
        raise InputError(
            f"The comment in {rows_named(rows.index[foreign])} does not match the table. {remedy}"
        )
    repeated = rows.to_frame().assign(passage=passage).duplicated()
    refuse(repeated, "An item is repeated", "Keep one.")


def _differs(masked: str, source: str) -> bool:
    """Loose, so that sheets survive a mended typo, or a release that masks differently."""
    shown = _words(masked) - NEUTRAL_WORDS - {"mx"}
    typed = _words(f"{tidy(source)} {tidy(source, english=False)}")
    return not source or len(shown & typed) < 0.6 * len(shown)


def _words(text: str) -> set[str]:
    return {word.removesuffix("'s") for word in words(text)}
