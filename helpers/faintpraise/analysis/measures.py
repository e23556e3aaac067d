"""Who gets advice, who is criticised, who is judged on personality, and who is said to work alone or to need help?"""

from dataclasses import replace

from faintpraise.analysis import measure_checks
from faintpraise.analysis.correction import add_corrections, corrected_scores
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import below, listing, number
from faintpraise.errors import command_line
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding, Grave
from faintpraise.gaps.outcome import SCORE, Outcome, Results
from faintpraise.measures import VALIDITY
from faintpraise.measures.boxes import column
from faintpraise.plumbing.hub import FAST

_AUTONOMY = "Check whether both groups get the same chances to work alone."
_WORDING: dict[str, Results] = {
    "suggestion": {
        "label": "advice",
        "claim": "give {way} advice",
        "advice": "Ask writers for one specific next step in every comment.",
    },
    "criticism": {
        "claim": "contain {way} criticism",
        "advice": "Check that everyone is held to one standard.",
    },
    "personality": {
        "label": "remarks on personality",
        "claim": "say {way} about personality",
        "advice": "Ask writers for what was done, and not for traits.",
    },
    "independence": {"claim": "say {way} about working independently", "advice": _AUTONOMY},
    "needed_help": {
        "label": "needing help",
        "claim": "say {way} about needing help",
        "advice": _AUTONOMY,
    },
    "agency": {
        "claim": "show {way} agency",
        "on_first_page": False,
        "main": False,
    },  # It confuses tone with autonomy.
}
_CAPTIONS = {
    "people": "How far each measure can be trusted: its agreement with people's labels on other data. An AUC of 0.5 is "
    "chance. Precision is the share of comments scoring over 50 that have the label, and recall the share of those "
    "with the label that score over 50.",
    "model": "The same against a language model's labels. That is weaker evidence, since a model of the same kind "
    "wrote the measures' examples.",
}
MEASURE = Outcome(
    "measure",
    lambda data: data.measures,
    SCORE,
    claim="show {way} of “{name}”",
    ways=("more", "less"),
    key="measure",
    at_performance=True,
    at_length=True,
    gloss=lambda results, name: ", as software scores them",
    corrected=corrected_scores,
    doubt=measure_checks.doubt,
    named={
        name: own | {"meaning": VALIDITY.get(name, {}).get("definition", "")}
        for name, own in _WORDING.items()
    },
)


def test(data: Dataset) -> Finding:
    """The gap in each of `data.measures`, then in each box by itself. A dataset without any reads "not tested"."""
    validity = {name: None if name in data.taught else VALIDITY.get(name) for name in data.measures}
    about = {"validity": validity, "not_tested": None if validity else why_not(data)}
    entries = [entry | {"corrected": None} for entry in estimate(data, ANALYSIS.outcomes)]
    add_corrections(entries, data, MEASURE)
    return ANALYSIS.found(data, {"measures": about, "audit": {"measures": entries}})


def box_columns(data: Dataset) -> list[str]:
    """The columns of `data.rows` that hold a measure's scores for one box."""
    names = [
        column(box.removeprefix("box:"), measure) for box in data.boxes for measure in data.measures
    ]
    return [name for name in names if name in data.rows]


def why_not(data: Dataset) -> str:
    if not data.english:
        return "they are made for English"
    if data.settings.model == "ngram":
        return "they need the default model's encoder, which ngram does without"
    return "these comments have not been read by the default model's encoder"


def skipped(results: Results) -> str | None:
    if not results["measures"]["not_tested"]:
        return None
    return (
        "their language model was not used"
        if results["sample"].get("english", True)
        else "the text is not English"
    )


def meanings(results: Results) -> Table:
    rows = [
        [
            _label(name),
            known["definition"] if known else "Taught by this study's own examples. Not validated.",
        ]
        for name, known in results["measures"]["validity"].items()
    ]
    return Table("What each measure scores.", ["Measure", "The comment"], rows)


def trust(results: Results) -> list[Table]:
    """A table for people's labels and one for a model's, with a row per measure and kind of text."""
    tables = []
    for labels, caption in _CAPTIONS.items():
        rows = []
        for name, check in _checks(results, labels):
            interval = f"{number(check['low'])} to {number(check['high'])}"
            agreement = f"{check['statistic']} {number(check['value'])} ({interval})"
            figures = [number(check.get(key)) for key in ("length_alone", "precision", "recall")]
            rows.append([_label(name), f"{check['n']:,} {check['data']}", agreement, *figures])
        header = ["Measure", "Checked on", "Agreement", "Length alone", "Precision", "Recall"]
        tables.append(Table(caption, header, rows))
    return tables


def _checks(results: Results, labels: str) -> list[tuple[str, Results]]:
    """A run of release 0.2 has one check per measure, against people's labels."""
    validated = {name: known for name, known in results["measures"]["validity"].items() if known}
    checks = [
        (name, check) for name, known in validated.items() for check in known.get("checks", [known])
    ]
    return [(name, check) for name, check in checks if check.get("labels", "people") == labels]


def _label(name: str) -> str:
    return MEASURE.called(name).label.format(name=name)


def _unchecked(results: Results) -> list[str]:
    """The measures whose scores differ, and that were not checked against people's codes."""
    audit = results["audit"]
    entries = [
        *audit["measures"],
        *(entry for entry in audit.get("writers", ()) if entry["kind"] == "measure"),
    ]
    differing = {
        entry.get("measure") or entry["outcome"] for entry in entries if below(entry["p_holm"])
    } - {"agency"}
    checked = {
        entry["measure"]
        for entry in audit["measures"]
        if entry.get("corrected") or "not_corrected" in entry
    }
    return sorted(differing - checked)


def how_to_check(results: Results) -> str:
    if not (names := _unchecked(results)):
        return ""
    command = command_line(
        ["faintpraise", "sheets", "--config", "private/study.toml", "--measures", *names]
    )
    return f"To check the scores, have people code a sample. In the run's folder: {command}"


def cautions(results: Results) -> list[str]:
    validity, differing = results["measures"]["validity"], _unchecked(results)
    said = [
        Grave(
            f"The measure “{name}” was taught by this study's own examples, and is not validated."
        )
        for name in differing
        if validity[name] is None
    ]
    if any(validity[name] for name in differing):
        return [
            *said,
            "Scores out of 100 come from a model that was checked only on other data, and can misread.",
        ]
    return list(said)


def methods(results: Results) -> str:
    if not (validity := results["measures"]["validity"]):
        return ""
    whose = "model-written" if all(validity.values()) else "model-written and our own"
    boxes = (
        " Each box was also scored by itself."
        if any(entry["text"] for entry in results["audit"]["measures"])
        else ""
    )
    return (
        f"Comments were scored from 0 to 100 on {listing(list(map(_label, validity)), 20)} by classifiers built on "
        f"{FAST} and trained on {whose} example sentences. Gaps were adjusted likewise.{boxes}{_validation(results)}"
    )


def _validation(results: Results) -> str:
    sentences = []
    for labels, whose in (("people", "people's labels"), ("model", "a language model's labels")):
        by_text: dict[str, list[str]] = {}
        for name, check in _checks(results, labels):
            figures = f"{check['statistic']} {number(check['value'])}"
            if check.get("precision") is not None:
                figures += (
                    f", precision {number(check['precision'])}, recall {number(check['recall'])}"
                )
            by_text.setdefault(check["data"], []).append(f"{_label(name)}, {figures}")
        for text, agreed in by_text.items():
            sentences.append(f" On {text}, agreement with {whose} was: {'; '.join(agreed)}.")
    return "".join(sentences)


ANALYSIS = Analysis(
    name="measures",
    order=35,
    title="Advice, criticism and other measures",
    key="audit.measures",
    outcomes=[MEASURE, replace(MEASURE, over="box")],
    skipped=skipped,
    sentences=[how_to_check],
    tables=[meanings, trust],
    cautions=[cautions],
    methods=[methods],
)
