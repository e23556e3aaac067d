"""Simulated studies with a known truth.

`scores` gives numbers alone, `study` a table of clinical comments, and `letters` one of letters of
recommendation. The order of the random draws is part of the result: the demo's stored scores hold
only while a seed gives the same table.
"""

from faintpraise.simulate.applications import letters
from faintpraise.simulate.comments import study
from faintpraise.simulate.process import scores

__all__ = ["letters", "scores", "study"]
