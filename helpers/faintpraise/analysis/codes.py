"""Do the user's own codes differ between groups? Do their coders agree with each other, and with the measures?"""

from dataclasses import replace

import pandas as pd

from faintpraise.analysis.measures import MEASURE
from faintpraise.coding import votes
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below, count, listing, number, p_is, percent
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding, Grave
from faintpraise.gaps.outcome import POINTS, SCORE, Outcome, Results
from faintpraise.reading.values import header_key
from faintpraise.small_cells import enough, none_small
from faintpraise.stats.agreement import alpha
from faintpraise.stats.scores import agreement

LOW_ALPHA = 0.667  # Krippendorff's least for tentative conclusions.
_UNCHECKED = dict.fromkeys(["value", "low", "high", "length_alone", "precision", "recall"]) | {
    "statistic": "AUC"
}


def _values(data: Dataset) -> pd.DataFrame:
    """A coded measure that has no scores to correct, as under ngram, is one more code."""
    unscored = {
        name: code
        for name, code in votes.by_measure(data.coding).items()
        if name not in data.measures
    }
    return data.codes.assign(
        **{name: code for name, code in unscored.items() if name not in data.codes}
    )


CODE = Outcome(
    "code",
    _values,
    POINTS,
    label="code “{name}”",
    claim="score {way} on “{name}”",
    ways=("higher", "lower"),
    key="code",
    at_performance=True,
    by_level=False,
)


def test(data: Dataset) -> Finding:
    """Each code keeps its own scale, and is tested on the comments that were coded."""
    measures, agreed = {header_key(name): name for name in data.measures}, []
    for name, code in data.codes.items():
        if (measure := measures.get(header_key(name))) and (
            checked := _against_score(data, code.dropna(), measure)
        ):
            agreed.append({"code": name, "measure": measure, "coded": code.count()} | checked)
    for name, code in votes.by_measure(data.coding).items():
        if enough(data.table[data.table.index.isin(code.dropna().index)]):
            agreed.append(_of_sheets(data, name, code[code.index.isin(data.table.index)]))
    return ANALYSIS.found(
        data, {"audit": {"codes": estimate(data, [CODE]), "code_agreement": agreed}}
    )


def _against_score(data: Dataset, code: pd.Series, measure: str) -> Results:
    rows = data.table.loc[code.index]
    if not (
        none_small(rows, [code]) if code.nunique() == 2 else code.nunique() > 2 and enough(rows)
    ):
        return {}
    return agreement(code, data.measures[measure][code.index], rows, data.settings.seed)


def _of_sheets(data: Dataset, name: str, code: pd.Series) -> Results:
    """No count is given by group. The model is checked on the comments that have a majority."""
    coders = votes.by_coder(data.coding, name).reindex(code.index)
    entry = {
        "code": name,
        "measure": name,
        "coded": code.count(),
        "coders": coders.shape[1],
        "errors": [],
    } | _UNCHECKED
    twice = data.table.loc[code.index][coders.count(axis=1) > 1]
    entry |= {
        "alpha": alpha(coders, "nominal") if enough(twice) else None,
        "coded_twice": len(twice),
    }
    entry |= {
        "skipped": code.isna().sum(),
        "uneven_skips": votes.skips_are_uneven(code, data.table, data.groups),
    }
    code = code[code.isin([0, 1])]
    if name not in data.measures or not (checked := _against_score(data, code, name)):
        return entry
    score = data.measures[name][code.index]
    if enough(data.table.loc[code.index][flagged := score >= 0.5]):
        checked |= {"precision": code[flagged].mean(), "recall": flagged[code == 1].mean()}
    # Errors differ by group if comments that people coded alike get different scores.
    error = Outcome("error", lambda data: score, SCORE, held=("code:",))
    errors = estimate(replace(data, rows=data.rows.assign(**{"code:": code})), [error])
    return entry | checked | {"errors": [entry for entry in errors if pd.notna(entry["p"])]}


def _label(entry: Results) -> str:
    return MEASURE.called(entry["measure"]).label.format(name=entry["measure"])


def _from_sheets(results: Results) -> list[Results]:
    return [
        entry for entry in results.get("audit", {}).get("code_agreement", ()) if "coders" in entry
    ]


def _who(entry: Results, results: Results) -> str:
    who = count(entry["coders"], "simulated coder" if results["synthetic"] else "coder")
    agreed = f"Krippendorff's alpha {number(entry['alpha'])}, on {entry['coded_twice']:,} coded more than once"
    agreed = "agreement could not be measured" if entry["alpha"] is None else agreed
    skipped = f", and {entry['skipped']:,} more were skipped" if entry["skipped"] else ""
    return (
        f"For {_label(entry)}, {entry['coded']:,} comments were coded by {who} ({agreed}){skipped}."
    )


def _model(entry: Results) -> str:
    said = (
        f"the score agreed with the codes at {entry['statistic']} {number(entry['value'])} (95% interval "
        f"{number(entry['low'])} to {number(entry['high'])}); length alone gave {number(entry['length_alone'])}."
    )
    if entry.get("recall") is not None:
        said += f" Cut at 50, its precision was {percent(entry['precision'])} and recall {percent(entry['recall'])}."
    differing = [error for error in entry.get("errors", ()) if below(error["p_holm"])]
    for error in differing:
        size = f"{SCORE.amount(error['gap'])} points {'higher' if error['gap'] > 0 else 'lower'}"
        said += f" Its errors differed by group: at the same code, comments about {error['group']} scored {size} "
        said += f"than those about {error['reference']} ({p_is(error['p_holm'])})."
    return said + (
        " Its errors were not shown to differ by group."
        if entry.get("errors") and not differing
        else ""
    )


def coded(results: Results) -> list[str]:
    """For each measure on the sheets: what was coded and by whom, and how its score did."""
    return [
        _who(entry, results) + ("" if entry["value"] is None else f" On these, {_model(entry)}")
        for entry in _from_sheets(results)
    ]


def agreements(results: Results) -> list[str]:
    columns = [entry for entry in results["audit"]["code_agreement"] if "coders" not in entry]
    return [
        f"On the {entry['coded']:,} comments with the code {entry['code']}, {_model(entry)}"
        for entry in columns
    ]


def cautions(results: Results) -> list[str]:
    entries = _from_sheets(results)
    said = [votes.UNEVEN] if any(entry["uneven_skips"] for entry in entries) else []
    if unsure := [
        _label(entry)
        for entry in entries
        if entry["alpha"] is not None and entry["alpha"] < LOW_ALPHA
    ]:
        said.append(f"Coders often disagreed on {listing(unsure)}: see private/disagreements.csv.")
    declined = [entry for entry in results["audit"].get("measures", ()) if "not_corrected" in entry]
    for why in dict.fromkeys(entry["not_corrected"] for entry in declined):
        which = [
            f"{_label(entry)} for {entry['group']}"
            for entry in declined
            if entry["not_corrected"] == why
        ]
        said.append(
            f"The gap in {listing(which, 3)} is not corrected, since {why}. Have more coded."
        )
    return list(map(Grave, said))


def methods(results: Results) -> str:
    if not (entries := _from_sheets(results)):
        return ""
    said = (
        "A simple random sample of masked comments was coded without sight of group, rating or score. "
        f"{' '.join(_who(entry, results) for entry in entries)} A disagreement that was not settled afterwards took "
        "the majority's code, and a tie counted half."
    )
    if any(entry.get("corrected") for entry in results["audit"].get("measures", ())):
        said += (
            " Scores were recalibrated on these codes in five folds and corrected by their weighted errors "
            "(Angelopoulos et al. 2023), which gives gaps in the share of comments. Gaps within boxes or places, and "
            "between writers, remain those of the scores."
        )
    return said


ANALYSIS = Analysis(
    name="codes",
    order=37,
    title="This study's own codes",
    key="audit.codes",
    outcomes=[CODE],
    sentences=[coded, agreements],
    cautions=[cautions],
    methods=[methods, "Our own codes were tested alike, on the comments that were coded."],
)
