"""How often does a report's first page find something when the groups are dealt out at random?

    python benchmarks/first_page.py RUN [--runs 200]

RUN is a finished run's folder. Its comments, ratings, predictions and measures are kept, and no model is refitted.
"""

import argparse
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from faintpraise.report.gaps import FOUND
from faintpraise.report.questions import questions
from faintpraise.report.statements import Question

import faintpraise
from faintpraise.analysis import claims, sample
from faintpraise.dataset import Dataset
from faintpraise.gaps.finding import merged


def dealt(data: Dataset, seed: int) -> Dataset:
    """The first attribute shuffled among the people. The probe keeps the real groups' AUC, which only widens errors."""
    column = data.groups[0]
    levels = data.rows.groupby("subject")[column].first()
    shuffled = pd.Series(np.random.default_rng(seed).permutation(levels.to_numpy()), levels.index)
    return replace(data, rows=data.rows.assign(**{column: data.rows["subject"].map(shuffled)}))


def found(data: Dataset) -> list[Question]:
    results = merged(sample.describe(data).results, claims.first_page(data))
    return [question for question in questions(results) if question.state == FOUND]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    data = faintpraise.open_run(options.run).data
    pages = [found(dealt(data, seed)) for seed in range(options.runs)]
    print(f"Any finding: {100 * np.mean([bool(page) for page in pages]):.1f}% of {options.runs} pages")
    firm = [any(not question.narrow for question in page) for page in pages]
    print(f"One that is not marked as narrow: {100 * np.mean(firm):.1f}%")
    for topic, times in Counter(question.topic for page in pages for question in page).most_common():
        print(f"  {topic}: {100 * times / options.runs:.1f}%")


if __name__ == "__main__":
    main()
