"""The demo comes with its scores, so that it opens at once with the same numbers everywhere."""

from dataclasses import replace

import pandas as pd

from faintpraise.plumbing.atomic import read_json
from faintpraise.plumbing.hashing import PACKAGE
from faintpraise.runs.steps import resolved
from faintpraise.runs.stored import Run, training
from faintpraise.settings import Settings

STORED_SCORES = PACKAGE / "simulate" / "demo_scores.json"


def lend_scores(run: Run) -> None:
    """Give the demo its stored predictions, measures and topics.

    Args:
        run: It is left alone unless it is the demo, with its usual options and no model yet.
    """
    if run.cache.scores or run.settings != replace(resolved(Settings()), out=run.settings.out):
        return
    stored = read_json(STORED_SCORES)
    of_comments = pd.DataFrame(stored["measures"], run.data.commented.index, dtype=float)
    of_boxes = pd.DataFrame(stored["box_measures"], run.data.commented.index, dtype=float)
    topics = pd.DataFrame(stored["topics"], run.data.commented.index, dtype=float)
    measured = run.data.measured(of_comments, boxes=of_boxes).with_topics(topics)
    run.data = measured.scored(stored["predictions"])
    run.cache.scores = training(stored)
