"""private/examples.html: masked comments behind each finding, and each writer's gaps. All of this is confidential."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.blocks import TEMPLATES, Table
from faintpraise.display.phrases import capital, number
from faintpraise.errors import InputError, RunError, rows_named
from faintpraise.gaps import catalogue, wording
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import SHARE, Results, Unit
from faintpraise.text.strings import words

# From a measure, some rows and a box or None, to each `row`, `sentence` and `score`.
Sentences = Callable[[str, pd.Index, str | None], pd.DataFrame]
_TYPICAL, _EXTREME = 3, 2
_WORTH_MARKING = 0.3
_BY_SENTENCE = (
    "The marked sentence is the one that counted most. Where none is marked, none counted for much."
)
_FEW = "too few to judge"
_GAPS = {
    "mismatch": Unit("Mismatch (+ is more negative)", 2),
    "length": Unit("Gap in words", 1),
    "suggestion": Unit("Gap in advice", 1, 100),
}


class Excerpt(NamedTuple):
    kind: str
    row: int
    about: str
    pieces: list[str]  # Plain and marked text in turn.


def page(
    data: Dataset, results: Results, sentences: Sentences, writers: pd.DataFrame | None = None
) -> str:
    """Every gap that differs, the findings first, and the mismatch whatever its answer."""
    sections = []
    for gap in sorted(
        catalogue.gaps_in(results), key=lambda gap: not (gap.is_answer or gap.passes)
    ):
        in_comments = gap.kind not in ("decisions", "writer_spread")  # No one comment shows these.
        if in_comments and gap.reportable and (gap.is_answer or gap.differs):
            text = (
                wording.statement(gap, results)
                if gap.differs
                else f"{capital(wording.sized(gap))}."
            )
            guide = (
                f"{gap.declared.meaning} {_BY_SENTENCE if gap.declared.name == 'measure' else ''}"
            )
            heading, tag = f"{capital(gap.name)}: {gap.comparison}", f"{wording.result(gap)}."
            sides = excerpts(data, gap, sentences)
            sections.append(
                {"heading": heading, "tag": tag, "text": text, "guide": guide, "sides": sides}
            )
    about = {
        "synthetic": results["synthetic"],
        "rated": data.has_rating,
        "english": data.english,
        "rows_named": rows_named,
    }
    tables = [] if writers is None else _writers(data, writers)
    return TEMPLATES.get_template("report/examples.html").render(
        about, sections=sections, writers=tables
    )


def excerpts(data: Dataset, gap: Gap, sentences: Sentences) -> dict[str, list[Excerpt]]:
    """Both groups' comments, chosen by the same rule. There are none where the dataset lacks what made the gap."""
    gap = gap.by_scores or gap  # Corrected values say nothing of a single comment.
    if not (behind := gap.behind(data)):
        return {}
    scope, values = behind
    rows = scope.data.table.assign(value=values).dropna(subset="value")
    rows = rows[rows["masked"] != ""]
    if "level" in gap.entry:  # The gap stands out at one place, or from one year on.
        levels, level = rows[f"by:{gap.entry['by']}"].dropna(), gap.entry["level"]
        rows = rows.loc[levels.index[levels >= level if gap.entry["onwards"] else levels == level]]
    rows = rows.sample(frac=1, random_state=data.settings.seed)  # Ties are broken at random.
    rating = rows["rating"].mode().min()
    sides = (gap.pair.group, gap.pair.reference)
    chosen = {
        level: _choose(data, gap, rows[rows[gap.pair.column] == level], rating) for level in sides
    }
    marks = _marks(data, gap, pd.concat(chosen.values())["masked"], sentences)
    return {
        level: [
            Excerpt(
                row["chosen as"],
                place,
                _about(data, gap, row),
                _split(row["masked"], marks.get(place, ())),
            )
            for place, row in own.iterrows()
        ]
        for level, own in chosen.items()
    }


def _choose(data: Dataset, gap: Gap, rows: pd.DataFrame, rating: float) -> pd.DataFrame:
    """Of something that a comment has or lacks, those that have it. Of a number, its quartiles and both ends."""
    if gap.declared.every_row:
        kinds = {"Typical": rows.head(_TYPICAL)}
    elif gap.declared.unit == SHARE:
        having = rows[rows["value"] > 0]
        rest = having.iloc[_TYPICAL:]
        marks = (
            gap.declared.marks(data, gap.outcome, rest["masked"])
            if gap.declared.marks
            else [()] * len(rest)
        )
        density = pd.Series([len(list(own)) for own in marks], rest.index, float) / rest["length"]
        kinds = {
            "Typical": having.head(_TYPICAL),
            "Densest": rest.loc[density.nlargest(_EXTREME).index],
        }
    else:
        alike = rows[rows["rating"] == rating]
        usual = alike if "rating" in gap.declared.held and len(alike) >= 2 * _TYPICAL else rows
        in_order = usual["value"].sort_values(kind="stable").index
        quartiles = (
            in_order[[len(usual) * part // 4 for part in (1, 2, 3)]] if len(usual) else in_order
        )
        more, less = (f"Extreme ({way})" for way in gap.declared.ways)
        kinds = {
            "Typical": usual.loc[quartiles],
            more: rows.nlargest(_EXTREME, "value"),
            less: rows.nsmallest(_EXTREME, "value"),
        }
    chosen = pd.concat([some.assign(**{"chosen as": kind}) for kind, some in kinds.items()])
    return chosen[~chosen.index.duplicated()]


def _about(data: Dataset, gap: Gap, row: pd.Series) -> str:
    said = (
        [f"rated {data.labels.get(row['rating'], format(row['rating'], '.3g'))}"]
        if data.has_rating
        else []
    )
    if gap.outcome in ("mismatch", "assessor_interaction"):
        said = [f"rated {row['rating']:.3g}, reads like {number(row['prediction'], 1)}"]
    elif gap.declared.unit != SHARE and gap.outcome != "rating":
        said.append(f"{gap.name}: {gap.unit.value(row['value'])} {gap.unit.name}")
    if gap.outcome == "assessor_interaction":
        said.append(f"writer {row['assessor_group']}")
    return ", ".join(said)


def _marks(
    data: Dataset, gap: Gap, comments: pd.Series, sentences: Sentences
) -> dict[int, Iterable[str]]:
    if gap.declared.marks:
        return dict(
            zip(comments.index, gap.declared.marks(data, gap.outcome, comments), strict=True)
        )
    if gap.declared.name != "measure":
        return {}
    try:
        scored = sentences(gap.outcome, comments.index, gap.box)
    except (
        InputError,
        RunError,
    ):  # The encoder is not on this machine. The comments are shown unmarked.
        return {}
    best = (
        scored[scored["score"] >= _WORTH_MARKING]
        .sort_values("score", ascending=False)
        .drop_duplicates("row")
    )
    return {row: [sentence] for row, sentence in zip(best["row"], best["sentence"], strict=True)}


def _split(text: str, marks: Iterable[str]) -> list[str]:
    """Marks are matched word by word, whatever punctuation lies between."""
    longest_first = filter(None, map(words, sorted(marks, key=len, reverse=True)))
    patterns = [r"[\W_]+".join(map(re.escape, mark)) for mark in longest_first]
    return (
        re.split(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_])", text, flags=re.IGNORECASE)
        if patterns
        else [text]
    )


def _writers(data: Dataset, writers: pd.DataFrame) -> list[Table]:
    """A table for each comparison, with those who stand out first, and then the busiest."""
    tables = []
    for (column, group), compared in writers.groupby(["column", "group"], sort=False):
        names, rows = list(compared["outcome"].unique()), []
        in_order = compared.sort_values(["stands_out", "comments"], ascending=False)
        for writer, own in in_order.groupby("assessor", sort=False):
            habits = own["comments"].max(), own["mean_words"].max(), 100 * own["mean_advice"].max()
            gaps = {row.outcome: _writers_gap(row) for row in own.itertuples()}
            rows.append(
                [
                    str(writer),
                    *(number(mean, 0) for mean in habits),
                    *(gaps.get(name, _FEW) for name in names),
                ]
            )
        header = [
            "Writer",
            "Comments",
            "Mean words",
            "Advice (out of 100)",
            *(_GAPS[name].name for name in names),
        ]
        tables.append(
            Table(
                f"{group} minus {data.references[column]} ({column}), with 95% intervals",
                header,
                rows,
            )
        )
    return tables


def _writers_gap(row: Any) -> str:
    gap = _FEW if pd.isna(row.gap) else _GAPS[row.outcome].estimate(row.gap, row.low, row.high)
    return f"{gap}: STANDS OUT" if row.stands_out else gap
