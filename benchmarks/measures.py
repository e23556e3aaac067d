"""How well the built-in measures agree with labels on real text, once it is masked.

python benchmarks/measures.py FOLDER [--store]

The folder holds the files that docs/measures.md lists. --store rewrites the figures that reports
quote.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from faintpraise import mask, measure, tag
from faintpraise.measures import read
from faintpraise.measures.validity import FIGURES, VALIDITY
from faintpraise.scoring.meaning import meanings
from faintpraise.text.strings import words
from faintpraise.topics import matching, sets

# Each file's kind of text, and whose labels it holds.
FILES = {
    "resident_feedback.csv": (
        "supervisors' comments on medical residents (Spadafore and colleagues)",
        "people",
    ),
    "labelled_reviews.csv": ("students' reviews of teachers (EduRABSA)", "people"),
    "agency_sentences.csv": (
        "everyday sentences, not evaluations (BERTAgent's gold set)",
        "people",
    ),
    "resident_labels.csv": (
        "supervisors' comments on medical residents (Spadafore and colleagues)",
        "model",
    ),
}
_AGENTIC = ["Agentic (adjectives)", "Agentic (Orientation)"]
NEAREST_THEMES = {  # The best of them is reported.
    "suggestion": ["Cognitive Processing", "Achieve"],
    "criticism": ["Negative Emotion"],
    "personality": ["Communal"],
    "agency": _AGENTIC,
    "independence": _AGENTIC,
    "needed_help": ["Communal", *_AGENTIC],
}


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    present = labels == 1
    return float((rankdata(scores)[present].mean() - (present.sum() + 1) / 2) / (~present).sum())


def correlation(labels: np.ndarray, scores: np.ndarray, *held_equal: np.ndarray) -> float:
    """Pearson's r, partial where anything is held equal."""
    pair = np.column_stack([labels, scores])
    others = np.column_stack([np.ones(len(labels)), *held_equal])
    return float(np.corrcoef((pair - others @ np.linalg.lstsq(others, pair)[0]).T)[0, 1])


def with_interval(statistic: Callable[..., float], *columns: np.ndarray) -> dict[str, float]:
    """A statistic with its 95% percentile interval, from resampling rows."""
    draws = np.random.default_rng(0).integers(len(columns[0]), size=(1000, len(columns[0])))
    low, high = np.percentile(
        [statistic(*(column[rows] for column in columns)) for rows in draws], [2.5, 97.5]
    )
    return {"value": statistic(*columns), "low": low, "high": high}


def scored(folder: Path) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """Each file's labels and masked comments, and their scores."""
    *by_people, by_model = FILES
    found = {}
    for file in by_people:
        table = pd.read_csv(folder / file)
        table["comment"] = mask(table["comment"])
        found[file] = table, measure(table["comment"])

    # The model's labels are for some rows of the first file.
    labels = pd.read_csv(folder / by_model, index_col="position")
    table, scores = found[by_people[0]]
    return found | {by_model: (labels.join(table["comment"]), scores.loc[labels.index])}


def check(name: str, table: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    """One measure against one file's labels. A score above 0.5 counts as present."""
    labels = table[name].to_numpy()
    score = scores[name].to_numpy()
    statistic: Callable[..., float] = correlation if name == "agency" else auc
    found: dict[str, Any] = {"n": len(labels), "statistic": "r" if name == "agency" else "AUC"}
    found |= with_interval(statistic, labels, score)
    found["length_alone"] = statistic(labels, table["comment"].map(words).str.len().to_numpy())
    if name == "agency":
        return found | dict.fromkeys(["share", "average_precision", "precision", "recall"])
    return found | {
        "share": labels.mean(),
        "average_precision": average_precision_score(labels, score),
        "precision": labels[score > 0.5].mean(),
        "recall": (score > 0.5)[labels == 1].mean(),
    }


def agreement(files: dict[str, tuple[pd.DataFrame, pd.DataFrame]]) -> dict[str, dict[str, Any]]:
    """Each measure's `checks`. The first is repeated at the top, beside the nearest theme."""
    found: dict[str, dict[str, Any]] = {}
    for name, nearest in NEAREST_THEMES.items():
        labelled = [file for file in FILES if name in files[file][0]]
        checks = [
            {"data": FILES[file][0], "labels": FILES[file][1]} | check(name, *files[file])
            for file in labelled
        ]
        table = files[labelled[0]][0]
        statistic: Callable[..., float] = correlation if name == "agency" else auc
        tagged = tag(table["comment"])[nearest]
        themes = {
            theme: statistic(table[name].to_numpy(), column.to_numpy())
            for theme, column in tagged.items()
        }
        best = max(themes, key=themes.__getitem__)
        found[name] = checks[0] | {"theme": best, "theme_alone": themes[best], "checks": checks}
    found["agency"] |= against_tone(*files["agency_sentences.csv"])
    found["doubt"] = {"checks": []}  # No real letters are labelled.
    return found


def against_tone(table: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    """Tone is VADER's compound score and the criticism score."""
    vader = SentimentIntensityAnalyzer()
    tone = [np.array([vader.polarity_scores(text)["compound"] for text in table["comment"]])]
    tone.append(scores["criticism"].to_numpy())
    labels = table["agency"].to_numpy()
    agency = scores["agency"].to_numpy()
    terms = np.c_[np.ones(len(table)), *tone]
    return {
        "beyond_tone": with_interval(correlation, labels, agency, *tone),
        "tone_alone": correlation(labels, terms @ np.linalg.lstsq(terms, labels)[0]),
        "score_with_tone": correlation(agency, terms @ np.linalg.lstsq(terms, agency)[0]),
    }


def praise_against_no_criticism(folder: Path) -> pd.DataFrame:
    """The AUC for people's marks of praise on each topic, by two ways to tell a sentence's tone."""
    table = pd.read_csv(folder / "labelled_topics.csv")
    reading = read(mask(table["comment"]))
    phrases = sets.chosen(Path(__file__).with_name("topic_phrases.csv"))
    topics = matching.sentence_scores(reading.wording, meanings(reading.wording), phrases)
    tones = reading.tones()

    found = {}
    for way, tone in {"praise": tones["praise"], "not criticism": 1 - tones["blame"]}.items():
        scores = matching.comment_scores(topics.mul(tone, axis=0), reading.comments)
        found[way] = {
            topic: auc(table[f"{topic}_praise"].to_numpy(), score.to_numpy())
            for topic, score in scores.items()
        }
    return pd.DataFrame(found)


def rounded(figures: Any) -> Any:
    return json.loads(json.dumps(figures), parse_float=lambda number: round(float(number), 3))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--store", action="store_true")
    options = parser.parse_args()
    found = rounded(agreement(scored(options.folder)))
    if options.store:
        stored = {
            name: {"definition": VALIDITY[name]["definition"]} | found[name] for name in found
        }
        FIGURES.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")
    checks = pd.DataFrame(
        [{"measure": name} | one for name, own in found.items() for one in own["checks"]]
    )
    print(
        checks.assign(data=checks["data"].str[:20])
        .sort_values("labels", ascending=False)
        .to_string(index=False)
    )
    print({key: found["agency"][key] for key in ("tone_alone", "score_with_tone", "beyond_tone")})
    praise = praise_against_no_criticism(options.folder)
    print(praise.round(3), praise.mean().round(3).to_dict(), sep="\n")


if __name__ == "__main__":
    main()
