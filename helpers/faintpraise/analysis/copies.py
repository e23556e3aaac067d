"""Does one group get more comments that were pasted in?"""

import re

import pandas as pd

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import adjusted_shares, below, estimate, p_value, percent, versus
from faintpraise.plumbing.texts import words
from faintpraise.privacy import MIN_PEOPLE
from faintpraise.stats.outcomes import outcome_gap, outcome_table

_WHOLE, _PASSAGE = 8, 20  # The fewest words in a whole comment, and in a passage, that would not recur by chance.
_MEANINGS = {"copied": "repeat another comment's text", "boilerplate": "are boilerplate, used for five people or more"}


def test(data: Dataset) -> Finding:
    present, entries = presence(data), []
    for pair in data.pairs:
        for name in present:
            table = data.table.assign(**{name: present[name]})
            entries.append(outcome_gap(table, pair, data.columns, name, same_rating=False))
    found = outcome_table(entries).drop(columns="assessor_group").to_dict("records")
    for one in found:
        for side in ("group", "reference"):
            own = present[one["outcome"]][data.table[one["column"]] == one[side]]
            one[f"share_{side}"] = None if pd.isna(one["p"]) else own.mean()
    return ANALYSIS.found(data, {"audit": {"copies": found}})


def presence(data: Dataset) -> pd.DataFrame:
    """Whether each masked comment shares its text with another (`copied`), and among five people (`boilerplate`)."""
    passages = data.table["masked"].map(pieces).explode().dropna().to_frame("piece").join(data.table["subject"])
    uses = passages.groupby("piece")["subject"]
    found = {"copied": uses.transform("size") > 1, "boilerplate": uses.transform("nunique") >= MIN_PEOPLE}
    return pd.DataFrame(found).groupby(level=0).any().reindex(data.table.index, fill_value=False).astype(int)


def pieces(comment: str) -> set[str]:
    """The whole comment, and the passage that begins with each of its sentences."""
    tokens: list[str] = []
    starts = []
    for sentence in re.split(r"[.!?]\s", comment):
        starts.append(len(tokens))
        tokens += words(sentence)
    found = {" ".join(tokens[at : at + _PASSAGE]) for at in starts if at + _PASSAGE <= len(tokens)}
    return found | {" ".join(tokens)} if len(tokens) >= _WHOLE else found


def _seen(results: Results) -> list[Results]:
    return [one for one in results["audit"]["copies"] if one["share_group"] or one["share_reference"]]


def summary(results: Results) -> list[str]:
    differing = [one for one in _seen(results) if below(one["p_holm"])]
    if not differing:
        return ["No difference is shown in copied or boilerplate comments."] if _seen(results) else []
    said = {}  # Boilerplate is a kind of copy, so it stands for both.
    for one in differing:
        if "explained_by" not in one:
            said[versus(one, results)] = (
                f"{percent(one['share_group'])} of comments about {one['group']} {_MEANINGS[one['outcome']]}, against "
                f"{percent(one['share_reference'])} about {one['reference']}."
            )
    advice = "Pasted text says nothing about the person, and can hide or cause other gaps."
    return [" ".join([*list(said.values())[:3], advice])] if said else []


def by_group(results: Results) -> Table:
    rows = [
        [
            f"{one['outcome'].capitalize()}: {versus(one, results)}",
            *adjusted_shares(one, results),
            estimate(one, 1, 100),
            p_value(one["p_holm"]),
        ]
        for one in _seen(results)
    ]
    caption = (
        f"Copied: the whole comment ({_WHOLE} words or more) or a passage of {_PASSAGE} words occurs in another. "
        "Boilerplate: it occurs for five people or more. Rows that were excluded as duplicates are not counted."
    )
    header = ["Comments", "Group, adjusted", "Reference, adjusted", "Gap (percentage points)", "p (Holm)"]
    return Table(caption, header, rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (seen := _seen(results)):
        return []
    numbers = pd.DataFrame(seen)
    figure = Chart("copies", 1.0 + 0.3 * len(seen), numbers, results["synthetic"])
    axes = figure.subplots()
    dots(axes, numbers, results, numbers["p_holm"] < 0.05, 100)
    label_rows(axes, [f"{one['outcome']}: {versus(one, results)}" for one in seen], 2)
    axes.set_xlabel("Group minus reference (percentage points of comments)")
    guide = "Lines are 95% intervals. A filled point still differs after Holm's correction."
    return [figure.captioned("Copied and boilerplate comments", guide, f"Dot plot of {len(seen)} gaps.")]


def methods(results: Results) -> str:
    return "Comments that shared their text with another were counted and compared likewise." if _seen(results) else ""


ANALYSIS = Analysis(
    name="copies",
    order=55,
    title="Copied and boilerplate comments",
    key="audit.copies",
    question="Does one group get more pasted comments?",
    sentences=[summary],
    tables=[by_group],
    charts=[chart],
    methods=[methods],
)
