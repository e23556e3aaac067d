"""Measure a language's file on real comments. Only totals are printed.

    python benchmarks/languages.py masking es spanish_reviews.csv
    python benchmarks/languages.py direction es spanish_reviews.csv
    python benchmarks/languages.py model es spanish_reviews.csv [--runs 400]

The table needs the columns person_id (such as P12), name, gender (F or M), rating and comment.
The rules were developed on the people with an even number, so those with an odd one are held out.
"""

import argparse
import re
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from designs import Flags, rates, verdicts
from faintpraise import InputError, direction, languages, mask, pipeline
from faintpraise.masking import tidy
from faintpraise.masking.comment import keys_of
from faintpraise.reading.sample import Sample
from faintpraise.settings import Settings
from masking import gender_auc
from prediction_designs import study

CASES = Path(__file__).parents[1] / "tests" / "cases"
_PAIR = r"\[(.*?)\|(.*?)\]"
# These are in names, but are no mention of anyone.
_PARTICLES = {"de", "del", "la", "van", "von"}


def pairs(language: str) -> tuple[list[str], list[str]]:
    """The sentences of gender_pairs_LANGUAGE.txt about a woman, and the same about a man."""
    lines = (CASES / f"gender_pairs_{language}.txt").read_text("utf-8").splitlines()
    both = [sides(line) for line in lines if not line.startswith("#")]
    return [woman for woman, _ in both], [man for _, man in both]


def sides(line: str) -> tuple[str, str]:
    """The two sentences of a line such as "Es [justa|justo]"."""
    return re.sub(_PAIR, r"\1", line), re.sub(_PAIR, r"\2", line)


def counted(reviews: pd.DataFrame, unnamed: list[str]) -> Counter[str]:
    """The mentions of each row's own name and its other words, and how many of each were hidden."""
    counts: Counter[str] = Counter()
    for comment, name, text in zip(reviews["comment"], reviews["name"], unnamed, strict=True):
        own = set(keys_of(name)) - _PARTICLES
        typed = Counter(keys_of(tidy(comment, english=False)))
        hidden = typed - Counter(keys_of(text))
        for word, times in typed.items():
            kind = "mentions" if word in own else "words"
            counts[kind] += times
            counts[f"hidden {kind}"] += hidden[word]
    return counts


def show_masking(reviews: pd.DataFrame, language: str) -> None:
    women, men = (mask(side, language=language) for side in pairs(language))
    print(f"{sum(map(str.__eq__, women, men))} of {len(women)} pairs become the same text.\n")

    print("| People | Rows | AUC, raw | AUC, masked | Names hidden | Other words lost | Titles |")
    print("|---" * 7 + "|")
    masking = partial(mask, reviews["comment"], reviews["person_id"], language=language)
    reviews = reviews.assign(unnamed=masking(keep_grammar=True), masked=masking())
    titled = set(keys_of(" ".join(languages.load(language).titles)))
    is_odd = reviews["person_id"].str.extract(r"(\d+)")[0].astype(int) % 2 == 1
    for label, rows in {"All": reviews, "Even": reviews[~is_odd], "Odd": reviews[is_odd]}.items():
        counts = counted(rows, list(rows["unnamed"]))
        aucs = [gender_auc(rows, rows["masked"], seed) for seed in range(10)]
        titles = sum(key in titled for text in rows["unnamed"] for key in keys_of(text))
        print(
            f"| {label} | {len(rows):,} | {gender_auc(rows, rows['comment']):.2f} "
            f"| {np.mean(aucs):.2f} ({min(aucs):.2f} to {max(aucs):.2f}) "
            f"| {counts['hidden mentions']:,} of {counts['mentions']:,} "
            f"| {counts['hidden words'] / counts['words']:.1%} | {titles / counts['words']:.1%} |"
        )


def show_direction(reviews: pd.DataFrame, language: str) -> None:
    """How many of 100 samples stop, with their true ratings and with those turned round."""
    print("| Rows | True ratings stop | Reversed ones stop |\n|---|---|---|")
    reversed_ratings = reviews["rating"].min() + reviews["rating"].max() - reviews["rating"]
    for size in (50, 200):
        cells = []
        for table in (reviews, reviews.assign(rating=reversed_ratings)):
            samples = (table.sample(size, random_state=seed) for seed in range(100))
            cells.append(sum(stops(sample, language) for sample in samples))
        print(f"| {size} | {cells[0]} | {cells[1]} |")


def stops(table: pd.DataFrame, language: str) -> bool:
    settings = Settings(rating=("rating",))
    sample = Sample(table.assign(reason=""), "", language=language, settings=settings)
    try:
        direction.require_higher_is_better(sample, with_encoder=False)
    except InputError:
        return True
    return False


def show_model(path: Path, language: str, runs: int) -> None:
    """Each model's r, and the audit's error rates on the default model's predictions."""
    columns = {"text": "comment", "rating": "rating", "group": "gender", "subject": "person_id"}
    for model in ("ngram", "fast"):
        options = columns | {"data": path, "language": language, "model": model}
        data = pipeline.dataset(Settings().changed(options))
        table = data.commented.assign(prediction=pipeline.score(data).predictions)
        print(f"{model}: r = {table['rating'].corr(table['prediction']):.3f}", flush=True)
    show_error_rates(table[["subject", "rating", "prediction"]].reset_index(drop=True), runs)


def show_error_rates(table: pd.DataFrame, runs: int) -> None:
    print("\n| Truth | Runs | Paper % | Mismatch % |\n|---|---|---|---|")
    truths = {
        "Random groups": partial(_dealt, table),
        "One group rated higher, and written about fairly": partial(_rated_higher, table),
        "A fifth of one group's comments swapped for lower ones": partial(_dealt, table, share=0.2),
    }
    for label, design in truths.items():
        found = rates(design, runs)
        print(f"| {label} | {runs} | {found['paper']:.1f} | {found['mismatch']:.1f} |", flush=True)


def _dealt(table: pd.DataFrame, seed: int, share: float = 0.0) -> Flags:
    """Groups are dealt among the people. A share of one's predictions may then be swapped for
    those of comments that were rated at least a standard deviation lower."""
    random = np.random.default_rng(seed)
    people = table["subject"].unique()
    groups = dict(zip(people, random.permutation(len(people)) % 2, strict=True))
    rows = table.assign(group=table["subject"].map(groups))

    chosen = (rows["group"] == 1) & (random.random(len(rows)) < share)
    for row in rows.index[chosen]:
        lower = table[table["rating"] <= table["rating"][row] - table["rating"].std()]
        if len(lower):
            nearest = lower[lower["rating"] == lower["rating"].max()]
            rows.loc[row, "prediction"] = random.choice(nearest["prediction"])
    return verdicts(rows, assessor=None, reference=0)


def _rated_higher(table: pd.DataFrame, seed: int) -> Flags:
    """Better-rated people join the group more often, by their ratings in rows that are not used."""
    return verdicts(study(table, seed, pull=1.0), assessor=None, reference=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["masking", "direction", "model"])
    parser.add_argument("language")
    parser.add_argument("table", type=Path)
    parser.add_argument("--runs", type=int, default=400)
    options = parser.parse_args()

    if options.part == "model":
        show_model(options.table, options.language, options.runs)
    elif options.part == "direction":
        show_direction(pd.read_csv(options.table), options.language)
    else:
        show_masking(pd.read_csv(options.table), options.language)


if __name__ == "__main__":
    main()
