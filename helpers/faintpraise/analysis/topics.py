"""What is said about each group: knowledge or manner, in praise or in blame?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise.analysis import measure_checks
from faintpraise.analysis.correction import add_corrections, corrected_scores
from faintpraise.dataset import Dataset, once
from faintpraise.findings.outcomes import LANGUAGE_LACKING
from faintpraise.findings.topics import TopicsFinding, worded
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import SCORE, SENTENCES_IN_100, Doubt, Outcome
from faintpraise.languages import OTHER
from faintpraise.measures import VALIDITY
from faintpraise.results import Results
from faintpraise.results.estimates import Audit
from faintpraise.results.study import Topics, Validity
from faintpraise.scoring.meaning import encoder_for
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats import Matrix
from faintpraise.stats.design import Design
from faintpraise.stats.outcomes import linear_gaps
from faintpraise.stats.presence import people_with, rate_gaps
from faintpraise.topics import sets
from faintpraise.topics.matching import CLEAR
from faintpraise.topics.names import topic_and_tone
from faintpraise.topics.validity import CHECKS

_CRITICISM = Validity.model_validate(VALIDITY["criticism"])


class _Named(Outcome):
    def called(self, name: str) -> Outcome:
        """Users name their own topics, so each one's words are made when they are asked for."""
        return replace(self, **worded(name))


def test(data: Dataset) -> Finding:
    """Compare how much each group's comments say about each topic, and in what tone.

    Args:
        data: Rows that `pipeline.measure` has scored. Without topics, it reads "not tested".

    Returns:
        The gaps, corrected by people's codes where a sample was coded, and the picture of them.
    """
    estimates = []
    for outcome in ANALYSIS.outcomes:
        own = estimate(data, [outcome])
        for one in own:
            # Too few people speak of it in this comparison, so its rate is an echo of others.
            if one.rate and one.p is None:
                one.rate = None
        # Codes of whole comments check the scores behind a rate, but cannot correct it.
        if not any(one.rate for one in own):
            add_corrections(own, data, outcome)
        for one in [*own, *(one.rate for one in own if one.rate)]:
            one.kind = outcome.name
            one.topic, one.tone = topic_and_tone(one.outcome)
        estimates += own
    return ANALYSIS.found(data, Results(topics=_about(data), audit=Audit(topics=estimates)))


def _about(data: Dataset) -> Topics:
    names = list(_columns(data, with_tone=False))
    if not names:
        return Topics(not_tested=_why_not(data))
    is_own = bool(data.settings.topics)
    meanings = {name: None if is_own else sets.meaning(name) for name in names}
    checks: dict = CHECKS if data.english else {}
    return Topics(own=is_own, encoder=encoder_for(data.language), meanings=meanings, checks=checks)


def _why_not(data: Dataset) -> str:
    if data.language == OTHER:
        return LANGUAGE_LACKING
    if data.settings.model == "ngram":
        return "they need an encoder, which ngram does without"
    return "these comments have not been read by the topics' encoder"


def _columns(data: Dataset, with_tone: bool) -> pd.DataFrame:
    topics = data.topics
    return topics[[name for name in topics if bool(topic_and_tone(name)[1]) == with_tone]]


@once
def _spoken_of(data: Dataset, with_tone: bool) -> pd.DataFrame:
    """A topic that under five people's comments clearly have is NaN, and so is never tested.

    Its scores would be about those few, or else faint echoes of other topics.
    """
    scores = _columns(data, with_tone)
    people = (scores >= CLEAR).groupby(data.table["subject"]).any().sum()
    return scores.loc[:, people >= MIN_PEOPLE].reindex(columns=scores.columns)


def _rates(data: Dataset, with_tone: bool) -> pd.DataFrame:
    """The same topics as sentences in 100."""
    scores = _spoken_of(data, with_tone)
    return data.topic_rates.filter(list(scores)).where(scores.notna())


def _gaps_and_means(design: Design, scores: Matrix) -> pd.DataFrame:
    """The same five people are needed within each comparison."""
    gaps = linear_gaps(design, scores)
    if design.testable:
        gaps["mean_group"], gaps["mean_reference"] = (scores[side].mean(0) for side in design.sides)
        too_few = people_with((scores >= CLEAR).astype(int), design.subject) < MIN_PEOPLE
        gaps.loc[too_few] = np.nan
    return gaps


def _doubt(results: Results, name: str) -> Doubt | None:
    """A tone is a measure. A topic by itself is doubted only where it is known to misread."""
    topic, tone = topic_and_tone(name)
    genres = sets.GENRES if results.topics.own else sets.reads_well(topic)
    if tone:
        checks = results.topics.checks.get(tone, [])
        if tone == "blame":  # It is the measure `criticism`, which has checks of its own.
            checks = [*checks, *_CRITICISM.checks]
        genres = [genre for genre in measure_checks.genres_of(checks) if genre in genres]
    return measure_checks.doubt(results, name, checked_on=genres)


_AS_A_RATE = {
    "unit": SENTENCES_IN_100,
    "gloss": lambda results, name: ", as software reads their sentences",
    "corrected": None,
    "fit": rate_gaps,
}
TOPIC = _Named(
    "topic",
    lambda data: _spoken_of(data, False),
    SCORE,
    ways=("more", "less"),
    held=("rating", "rating_curve", "length"),
    cases=lambda data: data.topics >= CLEAR,
    at_any_length=True,
    at_performance=True,
    main=False,
    gloss=lambda results, name: ", as software scores them",
    corrected=corrected_scores,
    doubt=_doubt,
    fit=_gaps_and_means,
    in_long_text=_AS_A_RATE | {"values": lambda data: _rates(data, False)},
)
TONE = replace(
    TOPIC,
    name="tone",
    values=lambda data: _spoken_of(data, True),
    in_long_text=_AS_A_RATE | {"values": lambda data: _rates(data, True)},
)
ANALYSIS = Analysis(
    "topics",
    order=36,
    title="Topics",
    key="audit.topics",
    outcomes=[TOPIC, TONE],
    finding=TopicsFinding,
)
