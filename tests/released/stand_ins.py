"""Stand-ins for pretrained models, so that the frozen designs' numbers are the same anywhere."""

import re
from dataclasses import replace

import pandas as pd

from faintpraise.masking import finders
from faintpraise.pipeline import Cache


def find_names(texts, *, every_entity=False):
    pattern = (
        r"(?<=Dr\. )[A-Z]\w+|\b(?:\d+|two|three|four)\b" if every_entity else r"(?<=Dr\. )[A-Z]\w+"
    )
    return ([found.span() for found in re.finditer(pattern, text)] for text in texts)


def without_models(patch, home):
    """Names are found by a pattern, and the measures' scores are those of `home`/scores.csv."""

    def measure(_cache, data):
        scores = pd.read_csv(home / "scores.csv", index_col="row").loc[data.commented.index]
        of_boxes = scores.filter(regex="^words:")
        measured = data.measured(
            scores.drop(columns=list(of_boxes)), ["doubt"] if data.settings.examples else []
        )
        return replace(measured, rows=measured.rows.assign(**of_boxes))

    def sentences(_cache, data, name, rows, box=None):
        scores = pd.read_csv(home / "scores.csv", index_col="row")[name]
        return pd.DataFrame(
            {"row": rows, "sentence": data.rows["masked"][rows], "score": scores[rows]}
        )

    patch.setattr(finders, "find", find_names)
    patch.setattr(finders, "available", lambda: "spaCy stand-in")
    patch.setattr(Cache, "measure", measure)
    patch.setattr(Cache, "sentences", sentences)
    patch.setattr(Cache, "every_sentence", lambda _cache, data: pd.DataFrame())
    patch.setattr(Cache, "score_topics", lambda _cache, data: data)
