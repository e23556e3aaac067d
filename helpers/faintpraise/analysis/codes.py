"""Do the user's own codes differ between groups, and do they agree with the measure of the same name?"""

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import number
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import POINTS, Outcome, Results
from faintpraise.privacy import enough, none_small
from faintpraise.reading.values import header_key
from faintpraise.stats.scores import agreement

CODE = Outcome(
    "code",
    lambda data: data.codes,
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
    gaps, agreed = estimate(data, [CODE]), []
    measures = {header_key(name): name for name in data.measures}
    for name, code in data.codes.items():
        code = code.dropna()
        rows = data.table.loc[code.index]
        varied = none_small(rows, [code]) if code.nunique() == 2 else code.nunique() > 2 and enough(rows)
        if varied and (measure := measures.get(header_key(name))):
            ways = (data.measures[measure][code.index], rows["length"])
            found, by_length = (agreement(code, one, rows["subject"], data.settings.seed) for one in ways)
            about = {"code": name, "measure": measure, "coded": len(code)}
            agreed.append(about | found | {"length_alone": by_length["value"]})
    return ANALYSIS.found(data, {"audit": {"codes": gaps, "code_agreement": agreed}})


def agreements(results: Results) -> list[str]:
    return [
        f"On the {one['coded']:,} coded comments, the measure {one['measure']} agrees with the code of that name at "
        f"{one['statistic']} {number(one['value'])} (95% interval {number(one['low'])} to {number(one['high'])}); "
        f"length alone gives {number(one['length_alone'])}."
        for one in results["audit"]["code_agreement"]
    ]


ANALYSIS = Analysis(
    name="codes",
    order=37,
    title="This study's own codes",
    key="audit.codes",
    outcomes=[CODE],
    sentences=[agreements],
    methods=["Our own codes were tested alike, on the comments that were coded."],
)
