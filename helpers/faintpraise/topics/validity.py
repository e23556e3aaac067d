"""How well topics and tones agree with labels on real text.

benchmarks/topics.py writes the figures. They are laid out as a measure's `checks` are, under
"topic", "praise", "blame" and "personality: blame".
"""

import json
from pathlib import Path
from typing import Any

FIGURES = Path(__file__).with_name("validity.json")
CHECKS: dict[str, list[dict[str, Any]]] = json.loads(FIGURES.read_bytes())
