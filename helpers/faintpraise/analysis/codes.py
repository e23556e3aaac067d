"""Do the user's own codes differ between groups? Do coders agree, and with the measures?"""

from dataclasses import replace

import pandas as pd

from faintpraise.coding import votes
from faintpraise.dataset import Dataset
from faintpraise.findings.codes import CodesFinding
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import POINTS, SCORE, Outcome
from faintpraise.reading.values import header_key
from faintpraise.results.estimates import Audit, CodeCheck
from faintpraise.results.record import Row
from faintpraise.small_cells import enough, none_small
from faintpraise.stats.agreement import alpha
from faintpraise.stats.scores import agreement

_UNCHECKED: Row = {
    **dict.fromkeys(["value", "low", "high", "length_alone", "precision", "recall"]),
    "statistic": "AUC",
    "errors": [],
}


def test(data: Dataset) -> Finding:
    """Compare the groups on each code, and check each measure that people have coded.

    Args:
        data: Rows with columns of codes, coding sheets, both or neither.

    Returns:
        A gap for each code, on its own scale and on the comments that were coded.
    """
    checks = []
    measures = {header_key(name): name for name in data.scores}
    for name, code in data.codes.items():
        measure = measures.get(header_key(name))
        agreed = _against_the_score(data, code.dropna(), measure) if measure else None
        if measure and agreed:
            checks.append(CodeCheck(code=name, measure=measure, coded=code.count(), **agreed))

    for name, code in votes.by_measure(data.coding).items():
        code = code[code.index.isin(data.table.index)]
        if enough(data.table.loc[code.dropna().index]):
            agreed = _UNCHECKED | _between_coders(data, name, code)
            whole = votes.read_whole(data.coding, name)
            if whole is None:
                agreed |= _on_sheets(data, name, code)
            else:
                whole = whole[whole.index.isin(data.table.index)]
                agreed |= _on_sheets(data, name, whole) | {"read_whole": len(whole)}
            checks.append(CodeCheck(code=name, measure=name, coded=code.count(), **agreed))
    return ANALYSIS.found(data, Audit(codes=estimate(data, [CODE]), code_agreement=checks))


def _against_the_score(data: Dataset, code: pd.Series, measure: str) -> Row:
    """How well the score agrees with the code. It is empty where too few people have a value."""
    rows = data.table.loc[code.index]
    values = code.nunique()
    may_be_told = none_small(rows, [code]) if values == 2 else values > 2 and enough(rows)
    if not may_be_told:
        return {}
    return agreement(code, data.scores[measure][code.index], rows, data.settings.seed)


def _between_coders(data: Dataset, name: str, code: pd.Series) -> Row:
    """No count is given by group."""
    coders = votes.by_coder(data.coding, name)
    coders = coders[coders.index.isin(code.index, level="row")]
    twice = data.table.loc[coders.index.get_level_values("row")[coders.count(axis=1) > 1]]
    return {
        "coders": coders.shape[1],
        "alpha": alpha(coders, "nominal") if enough(twice) else None,
        "coded_twice": len(twice),
        "skipped": code.isna().sum(),
        "uneven_skips": votes.skips_are_uneven(code, data.table, data.groups),
    }


def _on_sheets(data: Dataset, name: str, code: pd.Series) -> Row:
    """How the score did on the comments whose coders have a majority."""
    code = code[code.isin([0, 1])]
    agreed = _against_the_score(data, code, name) if name in data.scores else {}
    if not agreed:
        return {}
    score = data.scores[name][code.index]
    flagged = score >= 0.5
    if enough(data.table.loc[code.index][flagged]):
        agreed |= {"precision": code[flagged].mean(), "recall": flagged[code == 1].mean()}

    # Errors differ by group if comments that people coded alike get different scores.
    error = Outcome("error", lambda _: score, SCORE, held=("code:",))
    errors = estimate(replace(data, rows=data.rows.assign(**{"code:": code})), [error])
    return agreed | {"errors": [one for one in errors if one.p is not None]}


def _every_code(data: Dataset) -> pd.DataFrame:
    """A coded measure that has no scores to correct, as under ngram, is one more code."""
    unscored = {}
    for name, code in votes.by_measure(data.coding).items():
        if name not in data.scores and name not in data.codes:
            whole = votes.read_whole(data.coding, name)
            unscored[name] = code if whole is None else whole
    return data.codes.assign(**unscored)


CODE = Outcome(
    "code",
    _every_code,
    POINTS,
    label="code “{name}”",
    claim="score {way} on “{name}”",
    ways=("higher", "lower"),
    at_performance=True,
)
ANALYSIS = Analysis(
    "codes",
    order=37,
    title="This study's own codes",
    key="audit.codes",
    outcomes=[CODE],
    finding=CodesFinding,
)
