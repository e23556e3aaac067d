"""What each built-in measure means, and how well it agrees with labels on real text.

benchmarks/measures.py writes the figures, and a test checks that they still hold. `checks` has an
entry for each kind of text (`data`) and source of `labels`, "people" or "model". The first, by
people where any is, is repeated at the top. `low` and `high` bound a 95% interval, and
`length_alone` is the same statistic for the number of words. `doubt` has no checks. The benchmark
leaves each `definition` as it is.
"""

import json
from pathlib import Path
from typing import Any

FIGURES = Path(__file__).with_name("validity.json")
VALIDITY: dict[str, dict[str, Any]] = json.loads(FIGURES.read_bytes())
