"""Judge a study's gaps together: one error rate for the whole first page, and each gap's doubt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faintpraise.gaps import doubts
from faintpraise.gaps.gap import PAGE_LEVEL, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.stats.answer import ALPHA
from faintpraise.stats.contrasts import adjust


def judged(gaps: Sequence[Gap], results: Results) -> list[Gap]:
    """The gaps, each with its `p_page` and its `doubt`."""
    on_page = [gap for gap in gaps if gap.reportable]
    p_page = _across_questions({gap: gap.p_own or 0.0 for gap in on_page}, results)
    for gap in on_page:
        if gap.is_answer:
            p_page[gap] = gap.p_question or 0.0
    return with_doubts([replace(gap, p_page=p_page.get(gap)) for gap in gaps], results)


def with_doubts(gaps: Sequence[Gap], results: Results) -> list[Gap]:
    """The gaps, each with the unchecked assumption that it rests on, if any."""
    survivors = _surviving_the_allowance([gap for gap in gaps if gap.reportable], results)
    return [
        replace(gap, doubt=doubts.doubt_of(gap, results, survives_allowance=gap in survivors))
        for gap in gaps
    ]


def _across_questions(p_own: Mapping[Gap, float], results: Results) -> dict[Gap, float]:
    """Holm's correction across the questions, each of which enters with its smallest p.

    The mismatch keeps its own test, and is left out.
    """
    p_own = {gap: p for gap, p in p_own.items() if not gap.is_answer}
    smallest: dict[str, float] = {}
    if _words_tested(results):  # Only the words that differ are stored, and there may be none.
        smallest["words"] = 1.0
    for gap, p in p_own.items():
        smallest[gap.question] = min(p, smallest.get(gap.question, 1.0))

    ranked = sorted(smallest, key=lambda question: smallest[question])
    corrected = adjust([smallest[question] for question in ranked], "holm")
    p_page = {}
    for gap, p in p_own.items():
        place = ranked.index(gap.question)
        questions_left = len(ranked) - place
        p_page[gap] = min(1.0, max(corrected[place], questions_left * p))
    return p_page


def _surviving_the_allowance(gaps: Sequence[Gap], results: Results) -> set[Gap]:
    """The gaps that would still pass if people recurred. Within a question, Bonferroni corrects them."""
    if not doubts.people_may_recur(results):
        return set(gaps)
    tests = Counter(gap.question for gap in gaps)
    comparisons = len({gap.pair for gap in gaps if not gap.of_writers})
    tests["words"] = _words_tested(results) * comparisons

    p_own = {gap: min(1.0, tests[gap.question] * doubts.with_allowance(gap)) for gap in gaps}
    mismatches = {gap for gap in gaps if gap.is_answer and p_own[gap] < ALPHA}
    others = {gap for gap, p in _across_questions(p_own, results).items() if p < PAGE_LEVEL}
    return mismatches | others


def _words_tested(results: Results) -> int:
    return results.get("audit", {}).get("words_tested", 0)
