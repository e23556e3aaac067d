"""Many words can differ for one reason: they belong to one phrase, or to one stock sentence.

This counts such words once, by the last rule of step 9 in docs/method.md.
"""

from collections.abc import Mapping, Sequence

from faintpraise.stats import Mask

_FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any each
    it its it's i i'm i've me my we us our you you're your there there's who whom whose which what
    of to in on at by for with from as into onto about over through during up out off than
    before after within between among upon toward towards across around
    and or but so if then when where while because also
    is are was were be been being am has have had having do does did will would
    """.split()  # noqa: SIM905
)
_MOSTLY = 0.5
# Two terms that share this much of their comments mark nearly the same ones.
_NEARLY_ALL = 0.8


def meaning(term: str) -> set[str]:
    """Find what a term says.

    Args:
        term: A word, or a phrase.

    Returns:
        Its words, less those that say nothing by themselves.
    """
    return set(term.split()) - _FUNCTION_WORDS


def phrases(terms: Sequence[str], holds: Mapping[str, Mask], in_group: Mask) -> list[list[str]]:
    """Gather terms that differ for one reason.

    A term joins an earlier one if they share a word, or if most of its gap goes when the comments
    with the earlier one are set aside.

    Args:
        terms: Terms that lean the same way, the clearest first.
        holds: For each term, which comments hold it.
        in_group: Which comments are about the group.

    Returns:
        The sets of terms. Each begins with its most telling one.
    """

    def follows(term: str, leader: str) -> bool:
        if meaning(term) & meaning(leader):
            return True
        rest = ~holds[leader]
        if in_group[rest].all() or not in_group[rest].any():
            return _shared(holds[term], holds[leader]) >= _MOSTLY
        whole = _gap(holds[term], in_group)
        left = _gap(holds[term][rest], in_group[rest])
        return whole != 0 and left / whole <= 1 - _MOSTLY

    # Each leader's terms, and how telling each of them is.
    sets: dict[str, dict[str, float]] = {}
    for term in sorted(terms, key=lambda term: not meaning(term)):
        leader = next((leader for leader in sets if follows(term, leader)), term)
        # Among terms that mark nearly the leader's comments, "patient's parent" says more than
        # "a patient's".
        telling = -1.0
        if _shared(holds[term], holds[leader]) >= _NEARLY_ALL:
            telling = len(meaning(term)) - 0.1 * len(term.split())
        sets.setdefault(leader, {})[term] = telling
    return [sorted(scores, key=scores.__getitem__, reverse=True) for scores in sets.values()]


def _gap(has: Mask, in_group: Mask) -> float:
    return has[in_group].mean() - has[~in_group].mean()


def _shared(first: Mask, second: Mask) -> float:
    """Of the comments with either term, the share with both."""
    return (first & second).sum() / max((first | second).sum(), 1)
