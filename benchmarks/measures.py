"""How well the built-in measures agree with people's labels, on masked text.

python benchmarks/measures.py FOLDER

The folder holds resident_feedback.csv, labelled_reviews.csv and agency_sentences.csv (docs/measures.md).
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from faintpraise import mask, measures, tag
from faintpraise.plumbing.texts import words

# Each measure's file, its target, and the themes nearest to it in meaning. The best of those themes is reported.
SETS = {
    "suggestion": ("resident_feedback.csv", 0.87, ["Cognitive Processing", "Achieve"]),
    "criticism": ("labelled_reviews.csv", 0.90, ["Negative Emotion"]),
    "personality": ("labelled_reviews.csv", 0.80, ["Communal"]),
    "agency": ("agency_sentences.csv", 0.72, ["Agentic (adjectives)", "Agentic (Orientation)"]),
}
LETTER_WORDS, LETTERS = 800, 10


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    present = labels == 1
    return float((rankdata(scores)[present].mean() - (present.sum() + 1) / 2) / (~present).sum())


def correlation(labels: np.ndarray, scores: np.ndarray, *held_equal: np.ndarray) -> float:
    """Pearson's r, partial where anything is held equal."""
    pair, others = np.column_stack([labels, scores]), np.column_stack([np.ones(len(labels)), *held_equal])
    return float(np.corrcoef((pair - others @ np.linalg.lstsq(others, pair)[0]).T)[0, 1])


def with_interval(statistic: Callable[..., float], *columns: np.ndarray) -> dict[str, float]:
    """A statistic with its 95% percentile interval, from resampling rows."""
    draws = np.random.default_rng(0).integers(len(columns[0]), size=(2000, len(columns[0])))
    low, high = np.percentile([statistic(*(column[rows] for column in columns)) for rows in draws], [2.5, 97.5])
    return {"value": statistic(*columns), "low": low, "high": high}


def labelled(folder: Path) -> dict[str, pd.DataFrame]:
    """Each file once, with its comments masked."""
    tables = {file: pd.read_csv(folder / file) for file, _, _ in SETS.values()}
    return {file: table.assign(comment=mask(table["comment"])) for file, table in tables.items()}


def agreement(tables: dict[str, pd.DataFrame], cache: Path | None = None) -> dict[str, dict[str, Any]]:
    """Each measure against its labels, beside length alone and the nearest theme."""
    scores = {file: measures.read(table["comment"], cache).scores() for file, table in tables.items()}
    found: dict[str, dict[str, Any]] = {}
    for name, (file, _, nearest) in SETS.items():
        texts, labels = tables[file]["comment"], tables[file][name].to_numpy()
        statistic: Callable[..., float] = correlation if name == "agency" else auc
        themes = {theme: statistic(labels, column.to_numpy()) for theme, column in tag(texts)[nearest].items()}
        found[name] = {
            "statistic": "r" if name == "agency" else "AUC",
            **with_interval(statistic, labels, scores[file][name].to_numpy()),
            "n": len(labels),
            "length_alone": statistic(labels, texts.map(words).str.len().to_numpy()),
            "theme": max(themes, key=themes.__getitem__),
            "theme_alone": max(themes.values()),
        }
    file = SETS["agency"][0]
    found["agency"] |= against_tone(tables[file], scores[file])
    return found


def against_tone(table: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    """Tone is VADER's compound score and the criticism score."""
    vader = SentimentIntensityAnalyzer()
    tone = [np.array([vader.polarity_scores(text)["compound"] for text in table["comment"]])]
    tone.append(scores["criticism"].to_numpy())
    labels, agency, terms = table["agency"].to_numpy(), scores["agency"].to_numpy(), np.c_[np.ones(len(table)), *tone]
    return {
        "beyond_tone": with_interval(correlation, labels, agency, *tone),
        "tone_alone": correlation(labels, terms @ np.linalg.lstsq(terms, labels)[0]),
        "score_with_tone": correlation(agency, terms @ np.linalg.lstsq(terms, agency)[0]),
    }


def by_length(texts: pd.Series, name: str, cache: Path | None = None) -> list[float]:
    """Mean scores of letters joined from these comments: as comments of five of their sentences, and whole."""
    random, letters = np.random.default_rng(0), []
    for _ in range(LETTERS):
        drawn = texts.sample(frac=1, random_state=random).str.rstrip(". ") + "."
        letters.append(" ".join(drawn[drawn.map(words).str.len().cumsum() <= LETTER_WORDS]))
    whole = measures.read(letters, cache)
    sentences = random.permutation(whole.wording)
    fives = [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences) - 4, 5)]
    return [reading.scores()[name].mean() for reading in (measures.read(fives, cache), whole)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep the sentences and their vectors here")
    options = parser.parse_args()
    tables = labelled(options.folder)
    found = agreement(tables, options.cache)

    print("| Measure | Rows | Agreement (95% interval) | Target | Length alone | Nearest theme |\n" + "|---" * 6 + "|")
    for name, one in found.items():
        target, interval = SETS[name][1], f"{one['low']:.3f} to {one['high']:.3f}"
        print(
            f"| `{name}` | {one['n']:,} | {one['statistic']} {one['value']:.3f} ({interval}) "
            f"| {target:.2f}, {'met' if one['value'] >= target else 'MISSED'} | {one['length_alone']:.3f} "
            f"| {one['theme_alone']:.3f}, {one['theme']} |"
        )
    agency, partial = found["agency"], found["agency"]["beyond_tone"]
    print(
        f"\nTone (VADER and the criticism score) has r {agency['tone_alone']:.3f} with people's agency ratings, and "
        f"{agency['score_with_tone']:.3f} with the agency score.\nWith tone held equal, the score has r "
        f"{partial['value']:.3f} ({partial['low']:.3f} to {partial['high']:.3f}) with the ratings."
    )
    print(f"\n| Joined from comments labelled 0 | Five sentences | {LETTER_WORDS} words |\n" + "|---" * 3 + "|")
    for name in ("suggestion", "criticism", "personality"):
        table = tables[SETS[name][0]]
        short, long = by_length(table["comment"][table[name] == 0], name, options.cache)
        print(f"| `{name}` | {short:.2f} | {long:.2f} |")


if __name__ == "__main__":
    main()
