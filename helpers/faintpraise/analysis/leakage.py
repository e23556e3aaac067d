"""Can the group still be read from the text once it is masked?"""

from faintpraise.dataset import Dataset, once
from faintpraise.findings.leakage import LeakageFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.terms import common_terms, of_pair, term_gaps
from faintpraise.results import Results
from faintpraise.results.record import Number
from faintpraise.results.study import Leak
from faintpraise.stats.answer import ALPHA
from faintpraise.stats.contrasts import Contrast

_MOST_WORDS = 15


def test(data: Dataset) -> Finding:
    """Try to tell each group from its reference by the words of the comments.

    Args:
        data: The masked rows.

    Returns:
        For each comparison, a probe's AUC before and after masking, and the words that still
        reveal the group.
    """
    words = term_gaps(data, *common_terms(data, phrases=False))
    leaks = []
    for pair in data.pairs:
        own = of_pair(words, pair)
        leak = Leak(
            **pair.labels(),
            auc_before=aucs(data, "before")[pair],
            auc_after=aucs(data, "after")[pair],
            words=list(own["outcome"][own["q"] < ALPHA])[:_MOST_WORDS],
            words_tested=len(own),
        )
        leaks.append(leak)
    return ANALYSIS.found(data, Results(leakage=leaks))


@once
def aucs(data: Dataset, when: str) -> dict[Contrast, Number]:
    """Run the probe, unless a stored run knows its result.

    Args:
        data: The rows.
        when: "before" or "after" masking. Unmasked comments are never stored.

    Returns:
        Its AUC for each comparison, or None.
    """
    text = "comment" if when == "before" else "masked"
    if "leakage" in data.known:
        found = [leak[f"auc_{when}"] for leak in data.known["leakage"]]
    elif text in data.table:
        from faintpraise.stats.leakage import probe

        found = probe(data.table, text, data.pairs, data.columns, data.settings.seed)
    else:
        return dict.fromkeys(data.pairs)
    return dict(zip(data.pairs, found, strict=True))


ANALYSIS = Analysis(
    "leakage", order=60, title="The masking", key="leakage", finding=LeakageFinding, appendix=True
)
