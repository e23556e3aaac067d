"""How often are decisions and writers judged rightly, when the truth is known? Prints the tables of docs/actions.md.

python benchmarks/actions.py [--runs 300] [--only decisions writers]
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from faintpraise import Dataset, simulate
from faintpraise.analysis import decisions, writer_spread

Flags = dict[str, float]
_PEOPLE, _LINE, _WRITERS, _HARSH = 600, 0.5, 40, 3


def decided(seed: int, follows: str, worse: float = 0, needs: float = 0, most: int = 8) -> Dataset:
    """People with 2 to 8 ratings, or one. Group 1 performs `worse`, and `needs` more to get the decision."""
    random = np.random.default_rng(seed)
    group, counts = random.integers(2, size=_PEOPLE), random.integers(min(2, most), most + 1, _PEOPLE)
    performance, subject = random.normal(0, 0.6, _PEOPLE) - worse * group, np.repeat(np.arange(_PEOPLE), counts)
    rating = np.clip(np.round(3 + performance[subject] + random.normal(0, 0.7, len(subject))), 1, 5)
    mean = np.bincount(subject, rating) / counts
    merit = mean - 3 if follows == "mean" else performance + random.normal(0, 0.2, _PEOPLE)
    honours = (merit >= _LINE + needs * group).astype(int)
    table = pd.DataFrame({"subject": subject, "group": group[subject], "rating": rating, "honours": honours[subject]})
    return Dataset.from_frame(table, group="group", reference="0", subject="subject", decision="honours")


def judge_decision(draw: Callable[[int], Dataset], seed: int) -> Flags:
    (entry,) = decisions.test(draw(seed)).to_dict()["audit"]["decisions"]
    return {
        "tested": entry["p"] is not None,
        "at the same rating": entry["standing"] != "none_shown",
        "finding": entry["standing"] in ("finding", "at_rating"),
    }


def written(seed: int, each: int, lower: float = 0, by: float = 0, harsh: int = _HARSH) -> Dataset:
    """The first `harsh` writers make group 1 read worse `by` so many standard deviations, at the same rating."""
    random, rows = np.random.default_rng(seed), _WRITERS * each
    table = simulate.scores(seed, rows=rows, subjects=rows // 4, assessors=_WRITERS, performance_gap=-lower)
    # Each writer keeps a style and a length of their own.
    table["assessor"] = writer = random.permutation(rows) % _WRITERS
    spread = table["prediction"].sub(table.groupby("rating")["prediction"].transform("mean")).std()
    table["prediction"] += spread * (random.normal(0, 0.4, _WRITERS)[writer] - by * table["group"] * (writer < harsh))
    table["length"] = np.ceil(table["length"] * random.lognormal(0, 0.45, _WRITERS)[writer])
    table["measure:suggestion"] = (random.random(rows) < random.beta(2, 3, _WRITERS)[writer]) * 1.0
    return Dataset.from_frame(table, group="group", reference="0", subject="subject", assessor="assessor", seed=seed)


def judge_writers(draw: partial[Dataset], seed: int) -> Flags:
    entries, writers = writer_spread.both(draw(seed))
    some_harsh = draw.keywords.get("by") and "harsh" not in draw.keywords
    guilty = (writers["assessor"] < _HARSH) & (writers["outcome"] == "mismatch") & bool(some_harsh)
    return {
        "tested": entries[0]["p"] is not None,
        "writers differ": any(entry["p_holm"] < 0.05 for entry in entries),
        "innocent marked": writers["stands_out"][~guilty].any(),
        "harsh found": writers["stands_out"][guilty].mean(),
    }


def decision_designs() -> dict[str, Callable[[int], Flags]]:
    draws = {}
    for follows in ("mean", "performance"):
        draws |= {f"Fair, on the {follows}; {gap} worse": (follows, gap, 0.0, 8) for gap in (0.0, 0.3, 0.6)}
        draws |= {f"Needs 0.2 more, on the {follows}; {gap} worse": (follows, gap, 0.2, 8) for gap in (0.0, 0.3)}
    draws["Fair, on the performance; 0.3 worse; one rating each"] = ("performance", 0.3, 0.0, 1)
    names = ("follows", "worse", "needs", "most")
    return {
        label: partial(judge_decision, partial(decided, **dict(zip(names, how, strict=True))))  # type: ignore[arg-type]
        for label, how in draws.items()
    }


def writer_designs() -> dict[str, Callable[[int], Flags]]:
    draws = {}
    for each in (10, 100):
        draw = partial(written, each=each)
        draws[f"Random groups, {each} comments each"] = draw
        draws[f"One group rated lower, {each}"] = partial(draw, lower=0.4)
        draws[f"All equally harsh, {each}"] = partial(draw, by=0.5, harsh=_WRITERS)
    draws |= {f"Three harsh by {by} SD, 100": partial(written, each=100, by=by) for by in (0.5, 0.8, 1.0)}
    return {label: partial(judge_writers, draw) for label, draw in draws.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--only", nargs="+", choices=["decisions", "writers"], default=["decisions", "writers"])
    options = parser.parse_args()
    for part in options.only:
        for label, design in (decision_designs() if part == "decisions" else writer_designs()).items():
            rates = 100 * pd.DataFrame(map(design, range(options.runs))).astype(float).mean().dropna()
            print(f"| {label} |", " | ".join(f"{name} {rate:.1f}" for name, rate in rates.items()), "|", flush=True)


if __name__ == "__main__":
    main()
