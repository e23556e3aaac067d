"""How often does each test report a difference, when the truth is known? Prints the tables of docs/method.md.

python benchmarks/error_rates.py [--reviews teaching_reviews.csv]
"""

import argparse
from collections.abc import Callable
from functools import partial

import pandas as pd

from designs import DESIGNS, Flags, rates
from faintpraise import mask
from text_designs import TRUTHS, RealText, neural_leak

PARTS = ["simulated", "text", "neural"]
SHOWN = ["paper", "forward", "reverse", "mismatch", "suggestive", "undetermined"]


def show(label: str, design: Callable[[int], Flags], runs: int) -> None:
    found = rates(design, runs)
    cells = [f"{found[name]:.1f}" if name in found else "" for name in SHOWN]
    print("|", " | ".join([label, str(runs), *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="runs per simulated design")
    parser.add_argument("--text-runs", type=int, default=100, help="runs per real-text design, with ngram")
    parser.add_argument("--reviews", help="a CSV of real comments, with the columns comment, rating and person_id")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args()

    print("| Truth | Runs |", " | ".join(f"{name} %" for name in SHOWN), "|\n" + "|---" * (len(SHOWN) + 2) + "|")
    for label, design in DESIGNS.items() if "simulated" in options.only else ():
        show(label, design, options.runs)
    if options.reviews:
        source = pd.read_csv(options.reviews).dropna(subset="comment")
        texts = mask(source["comment"], subjects=source["person_id"])
        real = RealText(pd.DataFrame({"text": texts, "rating": source["rating"], "subject": source["person_id"]}))
        for part, model, runs in (("text", "ngram", options.text_runs), ("neural", "fast", 1)):
            for truth, label in TRUTHS.items() if part in options.only else ():
                show(f"{label} ({model})", partial(real, truth, model), runs)
    else:
        print("\nThe real-text rows were skipped: give --reviews.")
    for penalty, gap in ((0.25, 0.0), (0.0, 0.3)) if "neural" in options.only else ():
        print(f"\nA leaking phrase, writing penalty {penalty}, performance gap {gap}:", neural_leak(0, penalty, gap))


if __name__ == "__main__":
    main()
