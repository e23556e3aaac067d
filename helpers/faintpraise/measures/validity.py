"""What each built-in measure means, and how well it agrees with labels on real text.

benchmarks/measures.py writes the figures, and a test checks that they still hold. `checks` has an entry per kind of
text (`data`) and source of `labels`, "people" or "model". The first, by people where any is, is repeated at the top.
`low` and `high` bound a 95% interval, and `length_alone` is the same statistic for the number of words.
"""

import json
from pathlib import Path
from typing import Any

FIGURES = Path(__file__).with_name("validity.json")
_DEFINITIONS = {
    "suggestion": "Advises the person on what to do, change or learn.",
    "criticism": "Says that something the person did or is was wrong, missing or weak, however gently.",
    "personality": "Judges the person's character or attitude, kindly or not.",
    "agency": "Describes someone as deciding, striving and achieving, rather than as passive or helpless.",
    "independence": "Says that the person worked alone or with little help, led, or is ready to.",
    "needed_help": "Says that the person needed or got prompting, guidance or close supervision.",
}
VALIDITY: dict[str, dict[str, Any]] = {
    name: {"definition": _DEFINITIONS[name], **figures}
    for name, figures in json.loads(FIGURES.read_text("utf-8")).items()
}
