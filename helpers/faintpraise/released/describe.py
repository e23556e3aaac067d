"""Where release 0.1's notebooks look for these."""

from typing import Any

from faintpraise.analysis import leakage as _leakage
from faintpraise.analysis import sample as _sample


def sample(study: Any) -> dict:
    return _sample.describe(study.edited).to_dict()


def leakage(study: Any) -> dict:
    return _leakage.test(study.edited).to_dict()
