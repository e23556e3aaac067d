"""Apply the statistics to a study. Each function returns its part of results.json, with small cells suppressed."""

from typing import Any

import pandas as pd


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.to_dict("records")
