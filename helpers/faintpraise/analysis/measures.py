"""Who gets advice, who is criticised, who is judged on personality, who is said to need help?"""

from dataclasses import replace

from faintpraise.analysis import measure_checks
from faintpraise.analysis.correction import add_corrections, corrected_scores
from faintpraise.dataset import Dataset
from faintpraise.findings.measures import WORDING, MeasuresFinding
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import SCORE, Outcome
from faintpraise.measures import VALIDITY
from faintpraise.results import Results
from faintpraise.results.estimates import Audit
from faintpraise.results.study import Measures

MEASURE = Outcome(
    "measure",
    lambda data: data.measures,
    SCORE,
    claim="show {way} of “{name}”",
    ways=("more", "less"),
    at_performance=True,
    at_length=True,
    gloss=lambda results, name: ", as software scores them",
    corrected=corrected_scores,
    doubt=measure_checks.doubt,
    named={
        name: wording | {"meaning": VALIDITY.get(name, {}).get("definition", "")}
        for name, wording in WORDING.items()
    },
)


def test(data: Dataset) -> Finding:
    """Compare the groups' scores on each measure, and then in each box by itself.

    Args:
        data: Rows that `run.measure` has scored. Without scores, the finding reads "not tested".

    Returns:
        The gaps, corrected by people's codes where a sample was coded, and each measure's validity.
    """
    built_in = measure_checks.BUILT_IN.validity
    validity = {name: None if name in data.taught else built_in.get(name) for name in data.measures}
    about = Measures(validity=validity, not_tested=None if validity else _why_not(data))
    estimates = estimate(data, ANALYSIS.outcomes)
    add_corrections(estimates, data, MEASURE)
    return ANALYSIS.found(data, Results(measures=about, audit=Audit(measures=estimates)))


def _why_not(data: Dataset) -> str:
    if not data.english:
        return "they are made for English"
    if data.settings.model == "ngram":
        return "they need the default model's encoder, which ngram does without"
    return "these comments have not been read by the default model's encoder"


ANALYSIS = Analysis(
    "measures",
    order=35,
    title="Advice, criticism and other measures",
    key="audit.measures",
    outcomes=[MEASURE, replace(MEASURE, over="box")],
    finding=MeasuresFinding,
)
