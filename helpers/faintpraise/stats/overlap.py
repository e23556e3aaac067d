"""Many words can differ for one reason: they belong to one phrase, or to one stock sentence. Count that once."""

from collections.abc import Mapping, Sequence

import numpy as np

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


def meaning(term: str) -> set[str]:
    """The term's words, less those that say nothing by themselves."""
    return set(term.split()) - _FUNCTION_WORDS


def phrases(
    terms: Sequence[str], holds: Mapping[str, np.ndarray], in_group: np.ndarray
) -> list[list[str]]:
    """Gather terms that lean the same way, given the clearest first. Each set begins with its most telling term.

    `holds` says which comments hold each term. A term joins an earlier one if they share a word, or if most of its
    gap goes when the comments with the earlier one are set aside.
    """
    sets: list[list[str]] = []
    for term in sorted(terms, key=lambda term: not meaning(term)):
        home = next((some for some in sets if _follows(term, some[0], holds, in_group)), None)
        if home is None:
            sets.append([term])
        else:
            home.append(term)
    return [sorted(some, key=lambda term: -_telling(term, some[0], holds)) for some in sets]


def _follows(term: str, leader: str, holds: Mapping[str, np.ndarray], in_group: np.ndarray) -> bool:
    if meaning(term) & meaning(leader):
        return True
    rest = ~holds[leader]
    if in_group[rest].all() or not in_group[rest].any():
        return _shared(holds[term], holds[leader]) >= _MOSTLY
    whole, left = _gap(holds[term], in_group), _gap(holds[term][rest], in_group[rest])
    return bool(whole) and left / whole <= 1 - _MOSTLY


def _gap(has: np.ndarray, in_group: np.ndarray) -> float:
    return float(has[in_group].mean() - has[~in_group].mean())


def _shared(first: np.ndarray, second: np.ndarray) -> float:
    return float((first & second).sum() / max((first | second).sum(), 1))


def _telling(term: str, leader: str, holds: Mapping[str, np.ndarray]) -> float:
    """Among terms that mark nearly the leader's comments, "patient's parent" says more than "a patient's"."""
    if _shared(holds[term], holds[leader]) < 0.8:
        return -1
    return len(meaning(term)) - 0.1 * len(term.split())
