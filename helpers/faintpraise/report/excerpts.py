"""Choose the masked comments that show a gap, by one rule for both groups, and mark them."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import number
from faintpraise.errors import InputError, RunError
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import SCORE, SHARE
from faintpraise.gaps.scopes import behind
from faintpraise.text.strings import words
from faintpraise.topics.matching import CLEAR

# From a measure, some rows and a box or None, to each `row`, `sentence` and `score`.
Sentences = Callable[[str, pd.Index, str | None], pd.DataFrame]
BY_SENTENCE = ("measure", "doubt_share", "topic", "tone")
_TYPICAL = 3
_EXTREME = 2
_WORTH_MARKING = 0.3
# In long text, the words that are shown on either side of a mark.
_CONTEXT = 12
_NEVER = "(?!)"


class Excerpt(NamedTuple):
    """One comment.

    Attributes:
        kind: Why it was chosen, such as "Typical".
        row: Its row in the user's file.
        about: Its rating, and its value of the outcome.
        pieces: Its plain and its marked text, in turn.
        as_written: Where masking has bent its grammar, the comment with only its names masked.
    """

    kind: str
    row: int
    about: str
    pieces: list[str]
    as_written: str = ""


def excerpts(data: Dataset, gap: Gap, sentences: Sentences) -> dict[str, list[Excerpt]]:
    """Choose both groups' comments for a gap.

    Args:
        data: The rows that the gap came from.
        gap: One that was tested.
        sentences: Scores each sentence on a measure, so that the telling one can be marked.

    Returns:
        A few comments for each group, or nothing if the dataset lacks what made the gap.
    """
    # Corrected values say nothing of a single comment.
    gap = gap.by_scores or gap
    found = behind(gap, data)
    if not found:
        return {}
    scope, values = found
    rows = scope.data.table.assign(value=values).dropna(subset="value")
    if gap.level:
        levels = rows[f"by:{gap.by}"].dropna()
        standing_out = levels >= gap.level if gap.onwards else levels == gap.level
        rows = rows.loc[levels.index[standing_out]]
    # Ties are broken at random.
    rows = rows[rows["masked"] != ""].sample(frac=1, random_state=data.settings.seed)

    commonest = rows["rating"].mode().min()
    sides: dict[str, list[Excerpt]] = {gap.group: [], gap.reference: []}
    chosen = pd.concat(
        some.assign(chosen_as=kind)
        for level in sides
        for kind, some in _choose(data, gap, rows[rows[gap.column] == level], commonest).items()
    )
    chosen = chosen[~chosen.index.duplicated()]

    marks = _marks(data, gap, chosen["masked"], sentences)
    for at, row in chosen.iterrows():
        pieces = marking(marks.get(at, ())).split(row["masked"])
        if data.long:
            pieces = _shortened(pieces)
        as_written = row.get("as_written", "")
        excerpt = Excerpt(row["chosen_as"], at, _about(data, gap, row), pieces, as_written)
        sides[row[gap.column]].append(excerpt)
    return sides


def _shortened(pieces: list[str]) -> list[str]:
    """A long text with marks is cut down to them, and the words around them."""
    shortened = list(pieces)
    last = len(pieces) - 1
    for place in range(0, last + 1, 2) if last else ():
        unmarked = pieces[place].split(" ")
        after_a_mark = unmarked[:_CONTEXT] if place else []
        before_a_mark = unmarked[-_CONTEXT:] if place < last else []
        if len(unmarked) > len(after_a_mark) + len(before_a_mark) + 1:
            shortened[place] = " ".join([*after_a_mark, "…", *before_a_mark])
    return shortened


def _choose(data: Dataset, gap: Gap, rows: pd.DataFrame, rating: float) -> dict[str, pd.DataFrame]:
    """Of what a comment has or lacks, some that have it. Of a number, quartiles and both ends."""
    outcome = gap.declared
    if outcome.every_row:
        return {"Typical": rows.head(_TYPICAL)}

    if outcome.unit == SHARE:
        having = rows[rows["value"] > 0]
        if not outcome.marks:
            return {"Typical": having.head(_TYPICAL + _EXTREME)}
        rest = having.iloc[_TYPICAL:]
        counts = [len(list(own)) for own in outcome.marks(data, gap.outcome, rest["masked"])]
        density = counts / rest["length"]
        densest = rest.loc[density.nlargest(_EXTREME).index]
        return {"Typical": having.head(_TYPICAL), "Densest": densest}

    if outcome.name in ("topic", "tone") and outcome.unit == SCORE:
        having = rows[rows["value"] >= CLEAR]
        return {"Typical": having.head(_TYPICAL), "Clearest": having.nlargest(_EXTREME, "value")}

    alike = rows[rows["rating"] == rating]
    usual = alike if "rating" in outcome.held and len(alike) >= 2 * _TYPICAL else rows
    quartiles = [len(usual) * part // 4 for part in (1, 2, 3) if len(usual)]
    more, less = outcome.ways
    return {
        "Typical": usual.sort_values("value", kind="stable").iloc[quartiles],
        f"Extreme ({more})": rows.nlargest(_EXTREME, "value"),
        f"Extreme ({less})": rows.nsmallest(_EXTREME, "value"),
    }


def _about(data: Dataset, gap: Gap, row: pd.Series) -> str:
    rating = f"{row['rating']:.3g}"
    if gap.outcome == "mismatch" or gap.assessor_group:
        writer = f", writer {row['assessor_group']}" if gap.assessor_group else ""
        return f"rated {rating}, reads like {number(row['prediction'], 1)}{writer}"
    said = []
    if data.has_rating:
        said.append(f"rated {data.labels.get(row['rating'], rating)}")
    if gap.declared.unit != SHARE and gap.outcome != "rating":
        said.append(f"{gap.name}: {gap.unit.value(row['value'])} {gap.unit.name}")
    return ", ".join(said)


def _marks(
    data: Dataset, gap: Gap, comments: pd.Series, sentences: Sentences
) -> Mapping[int, Iterable[str]]:
    """By row, the words or the sentence to mark."""
    if gap.declared.marks:
        marks = gap.declared.marks(data, gap.outcome, comments)
        return dict(zip(comments.index, marks, strict=True))
    if gap.declared.name not in BY_SENTENCE:
        return {}
    try:
        scored = sentences(gap.outcome, comments.index, gap.box)
    except (InputError, RunError):
        # The encoder is not on this machine, so the comments are shown unmarked.
        return {}
    telling = scored[scored["score"] >= _WORTH_MARKING]
    best = telling.sort_values("score", ascending=False).drop_duplicates("row")
    return {one.row: [one.sentence] for one in best.itertuples()}


def marking(phrases: Iterable[str]) -> re.Pattern[str]:
    """Make the pattern that finds some phrases in a comment.

    Args:
        phrases: They are matched word by word, whatever punctuation lies between.

    Returns:
        A pattern whose one group is the longest phrase at each place. Of none, it finds nothing.
    """
    longest_first = filter(None, map(words, sorted(phrases, key=len, reverse=True)))
    pattern = "|".join(r"[\W_]+".join(map(re.escape, phrase)) for phrase in longest_first)
    return re.compile(rf"(?<![^\W_])({pattern or _NEVER})(?![^\W_])", re.IGNORECASE)
