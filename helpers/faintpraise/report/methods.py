"""The report's Methods, limits, references and record of the run. None names a file or a path."""

import re
from collections.abc import Iterator
from textwrap import wrap

from faintpraise.display import phrases
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import count, listing
from faintpraise.findings.judged import Judged
from faintpraise.findings.sample import selection
from faintpraise.gaps.doubts import ALLOWANCE
from faintpraise.gaps.judge import PAGE_LEVEL
from faintpraise.results import Results

_LIMITS = [
    "A mismatch is not proof of bias, and its absence is not proof of fairness. A rating is a "
    "judgement too, and the method cannot tell harsh words from a generous rating.",
    "Bias that lowers ratings and comments alike leaves no mismatch.",
    "A real gap in a skill that ratings reflect and comments never mention appears as a mismatch.",
]
_UNRATED_LIMITS = [
    "A difference is not proof of bias: groups that differ in what they have done are described "
    "differently by fair writers too. A measure of achievement, given with --adjust, narrows that "
    "doubt but does not remove it.",
    "No difference is not proof of fairness: a stronger group may be described as merely equal, "
    "and a gap within an interval may have been missed.",
]
REFERENCES = [
    "Liu E, Tessler MH, Dubosh N, Hiller KM, Levy R (2022). Assessing group-level gender bias in "
    "professional evaluations: the case of medical student end-of-shift feedback. GeBNLP. "
    "arXiv:2206.00234.",
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6:65-70.",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate. Journal of the Royal "
    "Statistical Society B 57:289-300.",
    "Devlin J, Chang M-W, Lee K, Toutanova K (2019). BERT: pre-training of deep bidirectional "
    "transformers for language understanding. NAACL.",
    "Hutto CJ, Gilbert E (2014). VADER: a parsimonious rule-based model for sentiment analysis of "
    "social media text. ICWSM.",
    "Angelopoulos AN, Bates S, Fannjiang C, Jordan MI, Zrnic T (2023). Prediction-powered "
    "inference. Science 382:669-674.",
    "Krippendorff K (2011). Computing Krippendorff's alpha-reliability. University of "
    "Pennsylvania.",
]


def paragraph(judged: Judged) -> str:
    """Write the Methods.

    Args:
        judged: A study that has its record of the run.

    Returns:
        One paragraph, which describes only what was done.
    """
    return phrases.paragraph(_sentences(judged))


def _sentences(judged: Judged) -> Iterator[str]:
    results = judged.results
    sample = results.sample
    rows = "synthetic rows" if results.synthetic else "rows"
    ids = {"subject": sample.subjects, "assessor": sample.assessors}
    people = listing([count(many, who) for who, many in ids.items() if many])
    if people:
        rows += f", involving {people},"
    yield (
        f"We analysed {results.data.rows_used:,} of {results.data.rows_read:,} {rows} with "
        f"faintpraise {results.run.versions['faintpraise']}, which extends the method of Liu et "
        "al. (2022)."
    )
    if selection(sample):
        yield f"We used only rows where {selection(sample)}."

    # What prepared the data comes before what answered the questions.
    findings = judged.findings.values()
    for finding in sorted(findings, key=lambda one: one.analysis.key.startswith("audit.")):
        yield from finding.methods()

    if any(finding.tested for finding in findings):
        yield (
            "Except where stated, p-values were corrected by Holm's (1979) method within each "
            "family of tests. Each family's smallest was then corrected across the families in the "
            f"same way, and any gap but the mismatch was called a finding only below {PAGE_LEVEL}, "
            "which keeps the chance of any false one near 5%. A gap under 1% of its scale, 5% of "
            "the mean length or, for other numbers, 0.05 standard deviations did not count."
        )
        if sample.people_may_recur:
            yield (
                "People could recur without ids, so a finding also had to pass with its variance "
                f"multiplied by {ALLOWANCE}; the intervals and p-values given do not include that "
                "allowance."
            )
    yield f"The seed was {results.run.seed}."


def limits(results: Results) -> Iterator[str]:
    """Say what the method cannot do.

    Args:
        results: The study's.

    Yields:
        The limits that bear on what was done.
    """
    yield from _LIMITS if results.sample.has_rating else _UNRATED_LIMITS
    if any(one.answer.basis != "people" for one in results.audit.comparisons):
        yield (
            "Without repeated evaluations, a penalty up to about half of any gap in ratings goes "
            "unseen."
        )
    if any(theme.p is not None for theme in results.audit.themes):
        yield (
            'Themes count words. They miss negation and irony: "not confident" counts as '
            '"confident".'
        )
    yield (
        "Anything that differs between the groups and was not adjusted for, such as rank or site, "
        "can produce a gap."
    )


def references(text: str) -> list[str]:
    """List the sources of a text.

    Args:
        text: The Methods.

    Returns:
        The works whose first author it cites with a year.
    """
    return [
        work
        for work in REFERENCES
        if re.search(rf"\b{work.split()[0]}\b[^.()]*(?:al\. )?\(?\d{{4}}", text)
    ]


def record(results: Results) -> Table:
    """Lay out what would repeat the run.

    Args:
        results: The study's.

    Returns:
        The software, the model and the inputs' checksums.
    """
    software = ", ".join(f"{name} {version}" for name, version in results.run.versions.items())
    rows = [["Software", software]]
    model = results.model
    if model:
        revision = f" at revision {model.revision}" if model.revision else ""
        rows.append(["Model", f"{model.encoder or model.name}{revision}"])
    for name, digest in results.run.sha256.items():
        rows.append([f"SHA-256 of the {name}", " ".join(wrap(digest or "", 16))])
    return Table("Versions and checksums", ["Item", "Value"], rows)
