"""What a run's settings and rows need at load, if an earlier release stored them."""

import pandas as pd

from faintpraise.coding.votes import NO_CODING
from faintpraise.results import Results
from faintpraise.settings import Settings


def upgraded(settings: Settings, tables: dict[str, pd.DataFrame], results: Results) -> Settings:
    """Bring a published run to today's form. One that has that form already is left alone.

    Args:
        settings: Those that its folder holds.
        tables: What its steps stored, by name. They are changed in place.
        results: Its results, which `results.file` has upgraded already.

    Returns:
        The settings, with the groups and covariates that the report used.
    """
    used = {"group": list(results.data.groups), "adjust": results.sample.covariates}

    # The first release stored no column without a role, and had no coding sheets.
    if "rows" in tables:
        rows = tables["rows"]
        for name in used["adjust"]:
            if name not in rows:
                rows[name] = rows[f"adjust:{name}"]
    if "annotations" in tables:
        tables.setdefault("coding", NO_CODING)

    # The next two stored the measures' scores under their bare names.
    if "measures" in tables:
        tables["measures"] = tables["measures"].add_prefix("measure:")
    return settings.changed(used)
