"""Simulated studies with a known truth. `scores` gives numbers alone, and `study` a table of clinical comments."""

from faintpraise.simulate.comments import study
from faintpraise.simulate.process import scores

__all__ = ["scores", "study"]
