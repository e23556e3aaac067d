"""List masked comments, on request and only in an interactive session."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from faintpraise import kernel
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.errors import InputError, did_you_mean
from faintpraise.texts import words

if TYPE_CHECKING:
    from faintpraise.analysis.content import Content
    from faintpraise.study import Study


def largest_residuals(study: "Study", count: int = 10) -> Block:
    """The comments that read least like their ratings."""
    rows = study.scored.dropna(subset="residual").sort_values("residual", key=abs, ascending=False)
    return _listing(study, rows, count, "The largest residuals", "prediction")


def comments_with(content: "Content", *, theme: str = "", word: str = "", count: int = 10) -> Block:
    """A random few of the comments that hold a theme, a word or phrase, or both."""
    rows = content.table
    if theme:
        if theme not in content.present:
            raise InputError(f"There is no theme '{theme}'.{did_you_mean(theme, content.present)}")
        rows = rows[content.present[theme] == 1]
    if word:
        phrase = f" {' '.join(words(word))} "
        rows = rows.loc[[phrase in f" {' '.join(words(text))} " for text in rows["masked"]]]
    shuffled = rows.sample(frac=1, random_state=content.study.settings.seed)
    return _listing(content.study, shuffled, count if theme or word else 0, f"From {len(rows):,} matching comments")


def before_and_after(study: "Study", count: int = 4) -> Block:
    """Examples of masking. Real comments are never shown this way."""
    if not study.settings.demo:
        return Text("Examples are shown for the demo only. Your masked comments go to private/predictions.csv.")
    short = study.table[study.table["length"].between(10, 22) & study.table["masked"].str.contains(r"\bx\b.*they")]
    return Table(
        "Synthetic examples", ["Before", "After"], short[["comment", "masked"]].head(count).to_numpy().tolist()
    )


def _listing(study: "Study", rows: pd.DataFrame, count: int, caption: str, *numbers: str) -> Block:
    if not count:
        return Text("No comments were asked for.")
    if not kernel.interactive():
        return Text("Comments are listed only in an interactive session, never in a batch run.")
    cells: list[list[Any]] = [
        [
            str(number),
            *(str(row[name]) for name in study.groups),
            *(f"{row[name]:.3g}" for name in ("rating", *numbers)),
            row["masked"],
        ]
        for number, row in rows.head(count).iterrows()
    ]
    return Table(f"{caption} (confidential)", ["Row", *study.groups, "Rating", *numbers, "Masked comment"], cells)
