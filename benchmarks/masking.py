"""Measure masking on real comments: `python benchmarks/masking.py FOLDER [--finder bert]`.

FOLDER holds teaching_reviews.csv and resident_feedback.csv. Only totals are printed.
"""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from faintpraise import mask
from faintpraise.masking import finders, tidy
from faintpraise.masking.gender import neutralise
from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.leakage import probe


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def mentions(texts: Iterable[str], names: Iterable[str]) -> int:
    """How often the texts hold a word of their own row's name."""
    return sum(
        word in _tokens(name)
        for text, name in zip(texts, names, strict=True)
        for word in _tokens(text)
    )


def share_removed(texts: Iterable[str], masked: Iterable[str]) -> float:
    """The share of words that masking removes, beyond the gendered ones that it replaces."""
    before = [word for text in texts for word in _tokens(neutralise(tidy(text)))]
    kept = sum(word != "x" for text in masked for word in _tokens(text))
    return (len(before) - before.count("x") - kept) / len(before)


def gender_auc(reviews: pd.DataFrame, texts: Iterable[str], seed: int = 0) -> float:
    """How well the words of these texts tell the reviews about women from those about men."""
    table = reviews.assign(text=list(texts))
    (auc,) = probe(
        table, "text", [Contrast("gender", "F", "M")], Columns(subject="person_id"), seed
    )
    assert auc is not None
    return auc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--finder", choices=["installed", "bert"], default="installed")
    options = parser.parse_args()
    if options.finder == "bert":
        finders.SPACY_MODEL = "not_installed"
    print("Finder:", finders.available())

    reviews = pd.read_csv(options.folder / "teaching_reviews.csv")
    comments = reviews["comment"]
    total = mentions(comments, reviews["name"])
    auc = gender_auc(reviews, comments)
    print(f"Teaching reviews, unmasked: {total} name mentions, AUC {auc:.4f}")

    for label, names in (("without names", None), ("with names", reviews["name"])):
        masked = mask(comments, subjects=reviews["person_id"], names=names)
        aucs = ", ".join(f"{gender_auc(reviews, masked, seed):.4f}" for seed in range(4))
        hidden = total - mentions(masked, reviews["name"])
        print(
            f"Teaching reviews, {label}: {hidden} mentions masked, "
            f"{share_removed(comments, masked):.2%} of words removed, AUC {aucs} (seeds 0 to 3)"
        )

    feedback = pd.read_csv(options.folder / "resident_feedback.csv")["comment"]
    print(f"Resident feedback: {share_removed(feedback, mask(feedback)):.2%} of words removed")


if __name__ == "__main__":
    main()
