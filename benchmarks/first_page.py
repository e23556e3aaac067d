"""How often does a report's first page find something when the groups are dealt out at random?

    python benchmarks/first_page.py [RUN] [--runs 300] [--without-ids]

RUN is a finished run's folder. Its comments, ratings, predictions and measures are kept, and no
model is refitted. Without it, the study is 300 people of the simulated demo's form, with two
attributes and their combinations, two boxes, --by and the writer's group. With --without-ids, the
groups are dealt among the people, whose ids are then taken away.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd

import faintpraise
from faintpraise.analysis import catalogue
from faintpraise.dataset import Dataset
from faintpraise.gaps.finding import about, joined
from faintpraise.gaps.gap import FOUND, LEAD, UNCONFIRMED, Gap
from faintpraise.study import Study

_PEOPLE = 300
# What no shuffle changes, and is worked out once.
_OF_THE_TEXT = ("_hits", "_common_terms", "presence", "_presence")


def form() -> Dataset:
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict("os.environ", FAINTPRAISE_NOTEBOOK_RUN=scratch),
    ):
        data = Study(step="5c", changes={"by": ["site"]}).data
    person = data.rows["subject"].factorize()[0]
    rows = data.rows.assign(track=np.where(person % 3, "A", "B"), subject=person)[person < _PEOPLE]
    rows["assessor"] = rows["assessor"].factorize()[0] // 3
    rows["assessor_group"] = rows.groupby("assessor")["assessor_group"].transform("first")
    return replace(data, rows=rows, coding=None).change(group=[*data.groups, "track"])


def dealt(data: Dataset, seed: int) -> Dataset:
    """Each attribute shuffled among the people, and the writer's group among the writers."""
    random = np.random.default_rng(seed)
    rows = data.rows.copy()
    owners = dict.fromkeys(data.groups, "subject")
    if data.settings.assessor_group and data.settings.assessor:
        owners["assessor_group"] = "assessor"
    for column, owner in owners.items():
        levels = rows.groupby(owner)[column].first()
        rows[column] = rows[owner].map(
            pd.Series(random.permutation(levels.to_numpy()), levels.index)
        )
    shuffled = replace(data, rows=rows).grouped(
        {column: data.references[column] for column in data.groups}
    )
    # Random groups cannot be read from the text, so no error is widened for that.
    shuffled = replace(shuffled, known={"leakage": [{"auc_after": 0.5}] * len(shuffled.pairs)})
    if shuffled.table.index.equals(data.table.index):
        shuffled.memo.update(
            {key: value for key, value in data.memo.items() if key[0] in _OF_THE_TEXT}
        )
    return shuffled


def without_ids(data: Dataset) -> Dataset:
    """Each row as a person of its own."""
    rows = data.rows.assign(subject=data.rows.index)
    settings = replace(data.settings, subject=())
    anonymous = replace(data, rows=rows, settings=settings)
    anonymous.memo.update(data.memo)
    return anonymous


def page(data: Dataset) -> list[Gap]:
    """Without the challenges, which can only take findings away."""
    return catalogue.judge(about(data) | joined(catalogue.test_all(data))).gaps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?")
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--without-ids", action="store_true")
    parser.add_argument("--genre", help="in place of the run's")
    options = parser.parse_args()
    data = faintpraise.open_run(options.run).data if options.run else form()
    data = replace(
        data, settings=replace(data.settings, genre=options.genre or data.settings.genre)
    )
    page(data)
    pages = []
    for seed in range(options.first_seed, options.first_seed + options.runs):
        study = dealt(data, seed)
        pages.append(page(without_ids(study) if options.without_ids else study))
    for state in (FOUND, UNCONFIRMED, LEAD):
        asked = [
            {gap.question for gap in gaps if gap.state == state and gap.declared.on_first_page}
            for gaps in pages
        ]
        with_any = sum(map(bool, asked))
        print(f"{state}: {with_any} of {options.runs} pages ({with_any / options.runs:.1%})")
        counts = Counter(question for questions in asked for question in questions)
        print("  ", dict(counts.most_common()))


if __name__ == "__main__":
    main()
