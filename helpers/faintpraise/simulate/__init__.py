"""Simulated studies with a known truth.

`scores` gives numbers alone, and `study` a table of clinical comments. The order of the random
draws is part of the result: the demo's stored scores hold only while a seed gives the same table.
"""

from faintpraise.simulate.comments import study
from faintpraise.simulate.process import scores

__all__ = ["scores", "study"]
