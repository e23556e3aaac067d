"""List masked comments, on request and only in an interactive session."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from faintpraise import themes
from faintpraise.analysis.themes import dictionary_of, presence
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.errors import InputError, did_you_mean
from faintpraise.masking.gender import neutralise
from faintpraise.plumbing import kernel

_NONE = Text("No comments were asked for.")
_NOT_IN_BATCH = Text("Comments are listed only in an interactive session, never in a batch run.")


class Listing(Table):
    """Words between ⟦ and ⟧ are highlighted."""

    def html(self) -> str:
        return super().html().replace("⟦", "<mark>").replace("⟧", "</mark>")


def largest_residuals(study: Any, count: int = 10) -> Block:
    """The comments that read least like their ratings. `study` may be a Dataset."""
    if not count:
        return _NONE
    data = _dataset(study)
    rows = data.predicted.dropna(subset="residual").sort_values(
        "residual", key=abs, ascending=False
    )
    return listing(data, rows.head(count), "The largest residuals", "prediction")


def comments_with(
    content: Any, *, theme: str = "", word: str | Sequence[str] = "", count: int = 10
) -> Block:
    """A random few of the comments that hold a theme, a word or phrase, or both.

    `word` may end in *, and may be several, in a list or with commas, of which a comment needs one.
    """
    if not (count and (theme or word)):
        return _NONE
    if not isinstance(word, str):
        word = ", ".join(word)
    data, searched = _dataset(content), themes.Dictionary([word], "")
    rows, caption, marks = data.table, "", []
    if theme:
        present = presence(data)
        theme = next((name for name in present if name.casefold() == theme.casefold()), theme)
        if theme not in present:
            raise InputError(f"There is no theme '{theme}'.{did_you_mean(theme, present)}")
        rows = rows[present[theme] == 1]
        marks.append((dictionary_of(data), theme))
    if word:
        masked = neutralise(
            word, nouns=data.settings.entities != "all", keep=frozenset(data.settings.keep)
        ).lower()
        if masked != word.lower():
            caption = f'. Masking turned "{word}" into "{masked}"'
        for entry in filter(str.strip, masked.split(",")):
            if not searched.add(entry, [word]):
                raise InputError(
                    'Give `word` as words or phrases, with commas between: "confiden*, hard worker".'
                )
        rows = rows.loc[[any(searched.matches(text)) for text in rows["masked"]]]
        marks.append((searched, word))
    chosen = rows.sample(min(count, len(rows)), random_state=data.settings.seed)
    chosen = chosen.assign(masked=[_marked(text, marks) for text in chosen["masked"]])
    return listing(data, chosen, f"From {len(rows):,} matching comments{caption}")


def sentences(study: Any, measure: str, examples: Any = None, count: int = 5) -> Block:
    """The sentences that score highest and lowest on a measure, and those that it is least sure of.

    `study` may be an opened run. `examples` is a path or a DataFrame, and by default the run's own.
    """
    if not count:
        return _NONE
    if not kernel.interactive():
        return _NOT_IN_BATCH
    data, run = study.data, getattr(study, "run", study)
    scored = run.reading(data.commented[data.boxes]).sentences(
        measure, run.examples(data, examples)
    )
    scored = scored.drop_duplicates("sentence").set_index("sentence")
    scores, rows = scored["score"], scored["position"].map(dict(enumerate(data.commented.index)))
    kinds = {"Highest": scores, "Most doubtful": -(scores - 0.5).abs(), "Lowest": -scores}
    listed = [
        (kind, sentence)
        for kind, order in kinds.items()
        for sentence in order.nlargest(count).index
    ]
    cells = [
        [kind, str(rows[sentence]), f"{scores[sentence]:.2f}", sentence]
        for kind, sentence in listed
    ]
    return Table(
        f"Sentences by their score for {measure} (confidential)",
        ["", "Row", "Score", "Sentence"],
        cells,
    )


def listing(data: Dataset, rows: pd.DataFrame, caption: str, *numbers: str) -> Block:
    """Any rows of the dataset, with their masked comments."""
    if not kernel.interactive():
        return _NOT_IN_BATCH
    rating = ["rating"] if data.has_rating else []
    cells = rows[[*data.groups, *rating, *numbers, "masked"]].round(2).reset_index().map(str)
    header = ["Row", *data.groups, *map(str.capitalize, rating), *numbers, "Masked comment"]
    return Listing(f"{caption} (confidential)", header, cells.to_numpy().tolist())


def _dataset(source: Any) -> Dataset:
    return source if isinstance(source, Dataset) else source.data


def _marked(text: str, marks: list[tuple[themes.Dictionary, str]]) -> str:
    matched = {
        words
        for dictionary, wanted in marks
        for theme, words in dictionary.matches(text)
        if theme == wanted
    }
    patterns = [
        r"\W+".join(map(re.escape, words.split()))
        for words in sorted(matched, key=len, reverse=True)
    ]
    return re.sub(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", r"⟦\g<0>⟧", text) if patterns else text
