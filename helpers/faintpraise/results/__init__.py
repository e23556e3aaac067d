"""What the analyses find, as typed records that hold numbers and no rows.

`Results` is the whole of it. Each analysis returns a part, and `a | b` joins two parts.

record      what every record shares
estimates   the flat tables of the audit: gaps, their sizes and their challenges
study       everything else: the sample, the model, the paper's tests and the run
file        results.json: the only module that reads, upgrades or writes it
"""

from faintpraise.results.estimates import Audit
from faintpraise.results.record import Record
from faintpraise.results.study import (
    Agreement,
    Leak,
    Masking,
    Measures,
    Model,
    Paper,
    Provenance,
    RowCounts,
    Sample,
    Themes,
    Topics,
)


class Results(Record):
    """All that is known of a study so far. docs/reference.md describes each part.

    A part whose analysis has not been run is empty, and `has` tells it from one that found nothing.
    """

    synthetic: bool = False
    data: RowCounts = RowCounts()
    sample: Sample = Sample()
    masking: Masking = Masking()
    leakage: list[Leak] = []
    agreement: Agreement | None = None
    model: Model | None = None
    audit: Audit = Audit()
    paper: Paper = Paper()
    dictionary: Themes = Themes()
    measures: Measures = Measures()
    topics: Topics = Topics()
    run: Provenance = Provenance()

    def has(self, key: str) -> bool:
        """Whether an analysis has filled in a part.

        Args:
            key: Where the part lies, such as "audit.themes".

        Returns:
            True even if the part is None or an empty list.
        """
        record = self
        for name in key.split("."):
            if name not in record.model_fields_set:
                return False
            record = getattr(record, name)
        return True
