"""Can people tell the rating from the comment, and do they agree with each other?"""

import pandas as pd

from faintpraise.coding.rating_sheets import summarise
from faintpraise.dataset import Dataset
from faintpraise.findings.agreement import AgreementFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.results import Results


def test(data: Dataset, annotations: pd.DataFrame) -> Finding:
    """Measure the agreement between people who rated masked comments.

    Args:
        data: The rows.
        annotations: A column of ratings for each annotator, on the dataset's index.

    Returns:
        Krippendorff's alpha, and each annotator's accuracy.
    """
    rated = annotations[annotations.index.isin(data.table.index)]
    agreed = summarise(rated, data.table["rating"], data.settings.seed)
    return ANALYSIS.found(data, Results.model_validate({"agreement": agreed}))


ANALYSIS = Analysis(
    "agreement",
    order=75,
    title="Human agreement",
    key="agreement",
    finding=AgreementFinding,
    appendix=True,
)
