"""The paper's Table 2: plain shares of each theme, by the subject's group and the assessor's."""

from faintpraise.analysis.themes import presence
from faintpraise.dataset import Dataset
from faintpraise.findings.theme_shares import ThemeSharesFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.scopes import Scope
from faintpraise.results import Results
from faintpraise.results.record import Compared
from faintpraise.results.study import Paper, ThemeShare
from faintpraise.small_cells import none_small
from faintpraise.stats import paper
from faintpraise.stats.contrasts import Contrast, contrasts


def test(data: Dataset, beside: Finding | None = None) -> Finding:
    """Test the first comparison's themes as Liu et al. (2022) did.

    Args:
        data: The rows.
        beside: The finding of `themes.test`, to say whether the two agree.

    Returns:
        Each theme's shares and Fisher's test, with nothing held equal.
    """
    pair = data.pairs[0]
    themes = _tests(Scope(data, pair))
    own = Paper(**pair.labels(), themes=themes, assessor_themes=None, assessor_groups=None)
    writers = _groups_of_writers(data)
    if writers:
        own.assessor_themes = _tests(Scope(data, writers, people=data.columns.people))
        own.assessor_groups = Compared(group=writers.group, reference=writers.reference)
    return ANALYSIS.found(data, Results(paper=own), beside.own if beside else None)


def _groups_of_writers(data: Dataset) -> Contrast | None:
    """The two largest, if they may be shown. If they are the subjects' two, in the same order."""
    table = data.table
    if not data.settings.assessor_group or table["assessor_group"].nunique() < 2:
        return None
    if not none_small(table, [paper.main_two(table)], data.columns.people):
        return None
    writers = contrasts(table, {"assessor_group": None})[0]
    subjects = data.pairs[0]
    if {writers.group, writers.reference} == {subjects.group, subjects.reference}:
        return Contrast("assessor_group", subjects.group, subjects.reference)
    return writers


def _tests(scope: Scope) -> list[ThemeShare]:
    """A theme that only a few people have gets no figures."""
    table = scope.data.table
    present = presence(scope.data)
    shown = present.loc[:, ~scope.too_rare(present[scope.pair.select(table)])]
    tests = paper.theme_tests(table, shown, scope.pair, scope.people)
    return [
        ThemeShare(theme=theme, **row) for theme, row in tests.reindex(present.columns).iterrows()
    ]


ANALYSIS = Analysis(
    "theme_shares",
    order=90,
    title="The paper's test of themes",
    key="paper.themes",
    finding=ThemeSharesFinding,
    appendix=True,
)
