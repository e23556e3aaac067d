"""Do the user's own codes differ between groups, and do they agree with the measure of the same name?"""

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.score_gaps import chart_of, in_words, table_of
from faintpraise.analysis.themes import flat
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import number
from faintpraise.privacy import enough, none_small
from faintpraise.reading.values import header_key
from faintpraise.stats.scores import agreement, score_gaps


def test(data: Dataset) -> Finding:
    """Each code keeps its own scale, and is tested on the comments that were coded."""
    gaps, agreed = score_gaps(data.table, data.codes, "code", data.pairs, data.columns), []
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


def methods(results: Results) -> str:
    return "Our own codes were tested alike, on the comments that were coded." if results["audit"]["codes"] else ""


ANALYSIS = Analysis(
    name="codes",
    order=37,
    title="This study's own codes",
    key="audit.codes",
    question="Do this study's own codes differ?",
    sentences=[lambda results: in_words(results["audit"]["codes"], "code", results), agreements],
    tables=[lambda results: table_of(results["audit"]["codes"], "code", results, "Codes, each on its own scale")],
    charts=[lambda results: chart_of(results["audit"]["codes"], "code", results)],
    methods=[methods],
    tidy=lambda results: flat(results["audit"]["codes"]),
)
