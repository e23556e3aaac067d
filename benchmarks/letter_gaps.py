"""What does the first page say of 300 simulated letters, with something planted and with nothing?

    python benchmarks/letter_gaps.py [--runs 200] [--planted-runs 20] [--keep DIR] [--without TEXT]

The letters are masked once, and scored by the default model in a few versions: short or long, with
or without a doubt, and with some or twice as many standout words. Each page deals the groups out
among the applicants, and takes the version of each letter that its design calls for. There is no
rating, an exam score is held equal, and the interview is the decision. --keep stores the slow work.
"""

import argparse
import re
import tempfile
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from faintpraise import Dataset, pipeline, simulate
from faintpraise.analysis import themes, words
from faintpraise.gaps.gap import FOUND, LEAD, UNCONFIRMED, Gap
from faintpraise.measures.sentences import split
from faintpraise.pipeline.cache import Cache
from faintpraise.reading.sample import sample_from_frame
from faintpraise.settings import Settings
from faintpraise.text.wordlists import tables
from first_page import page

_STANDOUT = "|".join(tables("simulate/letters.toml")["adjectives"]["standout"])
_ROLES = {
    "data": "simulated.csv",
    "text": "body",
    "group": "gender",
    "reference": "M",
    "subject": "applicant_id",
    "assessor": "writer_id",
    "names": "applicant_name",
    "adjust": "exam_score",
    "decision": "interview=yes",
    "genre": "letters",
}


class Design(NamedTuple):
    """The share of each group with a doubt, and what else women's letters have."""

    doubt: tuple[float, float] = (0.2, 0.2)
    longer: bool = False
    standouts: bool = False


NOTHING = {"Nothing planted": Design(), "Women's letters are longer": Design(longer=True)}
PLANTED = {"doubt": Design(doubt=(0.4, 0.06)), "Standout": Design(standouts=True)}


def every_version(cache: Cache, without: str | None) -> Dataset:
    """A scored row for each letter and version, with the version in three columns."""
    table = simulate.letters(words=500, doubt=(0, 0), standout=(1.6, 1.6))
    table["body"] += " " + simulate.letters(words=100, doubt=(1, 1))["doubt_raiser"]
    table = table.filter(regex="^applicant|^writer_id|^gender|^exam|^interview|^body")
    sample = sample_from_frame(table.astype(str), Settings().changed(_ROLES))
    data = pipeline.mask(sample, cache)
    letters = data.rows["masked"].map(split)
    if without:
        letters = letters.map(lambda letter: [one for one in letter if without not in one])

    versions = []
    for long, doubting, standouts in product((False, True), repeat=3):
        masked = [
            _version(sentences, row, long=long, doubting=doubting, standouts=standouts)
            for row, sentences in letters.items()
        ]
        rows = data.rows.assign(masked=masked, long=long, doubting=doubting, standouts=standouts)
        versions.append(rows.assign(length=rows["masked"].str.count(" ") + 1, letter=rows.index))
    pool = pd.concat(versions, ignore_index=True).query("not (long and standouts)")
    return pipeline.measure(replace(data, rows=pool.reset_index(drop=True)), cache)


def _version(letter: list[str], seed: int, *, long: bool, doubting: bool, standouts: bool) -> str:
    """A short letter keeps its opening and its close, and seven tenths of the rest."""
    random = np.random.default_rng(seed)
    *sentences, doubt = letter
    kept = random.random(len(sentences)) < (1 if long else 0.7)
    kept[[0, 1, -2, -1]] = True
    text = " ".join([*np.array(sentences)[kept], *[doubt] * doubting])
    if standouts:
        return text
    # Every other one is made plain, but a letter keeps at least one.
    found = list(re.finditer(_STANDOUT, text))
    first = random.integers(2) if len(found) > 1 else 1
    for word in reversed(found[first::2]):
        text = f"{text[: word.start()]}impressive{text[word.end() :]}"
    return text


def dealt(pool: Dataset, design: Design, seed: int) -> Dataset:
    """One study of 300 letters."""
    random = np.random.default_rng(seed)
    letters = pool.rows.drop_duplicates("letter").set_index("letter")
    gender_of = letters.groupby("subject")["gender"].first()
    order = random.permutation(len(gender_of))
    gender = letters["subject"].map(gender_of.iloc[order].set_axis(gender_of.index))
    woman = gender == "F"
    chance = pd.Series(random.random(len(woman)), woman.index).groupby(woman).rank(pct=True)
    wanted = {
        "letter": letters.index,
        "long": woman & design.longer,
        "doubting": chance <= np.where(woman, *design.doubt),
        "standouts": woman & design.standouts,
    }
    versions = pd.MultiIndex.from_frame(pool.rows[list(wanted)])
    chosen = versions.get_indexer(pd.MultiIndex.from_arrays(list(wanted.values())))
    # As unused columns, the versions would explain every gap.
    rows = pool.rows.iloc[chosen].drop(columns=list(wanted)).assign(gender=gender.to_numpy())
    data = replace(pool, rows=rows).grouped({"gender": "M"})
    _lend_what_is_of_the_text(pool, data)
    return data


def _lend_what_is_of_the_text(pool: Dataset, data: Dataset) -> None:
    """Themes and words are counted once for all pages."""
    rows = data.table.index
    hits = themes._hits(pool)
    hits = hits.assign(position=rows.get_indexer(hits["position"])).query("position >= 0")
    present, terms = words._common_terms(pool)
    common = np.ravel(present[rows].sum(0)) >= 10
    lent = {
        themes._hits: hits,
        themes.rates: themes.rates(pool).loc[rows],
        words._common_terms: (present[rows][:, common], terms[common]),
    }
    for function, result in lent.items():
        data.memo[function.__name__, function.__module__, ()] = result


def _report_nothing(name: str, pages: list[list[Gap]], but: str) -> None:
    print(f"{name}, {len(pages)} pages")
    if but:
        shown = sum(gap.name == but and gap.state == FOUND for gaps in pages for gap in gaps)
        print(f"  the true gap in {but} is found on {shown}, and is not counted below")
    for state in (FOUND, UNCONFIRMED, LEAD):
        told = [
            {gap.name for gap in gaps if gap.state == state and gap.reportable} - {but}
            for gaps in pages
        ]
        counts = Counter(name for names in told for name in names)
        print(f"  {state}: {sum(map(bool, told))}", dict(counts.most_common(12)), flush=True)


def _report_planted(outcome: str, pages: list[list[Gap]]) -> None:
    gaps = [gap for gaps in pages for gap in gaps if gap.outcome == outcome and not gap.by]
    women, men = gaps[0].unit.scale * np.mean([gap.means for gap in gaps if gap.means], axis=0)
    size = gaps[0].unit.scale * np.mean([gap.gap for gap in gaps])
    states = dict(Counter(gap.state for gap in gaps))
    print(f"{outcome}: {women:.2f} against {men:.2f}, a gap of {size:.2f}; {states}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--planted-runs", type=int, default=20)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--without", help="leave out the sentences that hold these words")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pool = every_version(Cache(options.keep or Path(scratch), nullcontext), options.without)
    print("Mean words:", pool.rows.groupby("long")["length"].mean().round().tolist())

    for outcome, design in PLANTED.items() if options.planted_runs else ():
        studies = [dealt(pool, design, seed) for seed in range(options.planted_runs)]
        pages = [pipeline.judge(data, pipeline.analyse(data)).gaps for data in studies]
        _report_planted(outcome, pages)
    for name, design in NOTHING.items() if options.runs else ():
        pages = [page(dealt(pool, design, seed)) for seed in range(options.runs)]
        _report_nothing(name, pages, "length" if design.longer else "")


if __name__ == "__main__":
    main()
