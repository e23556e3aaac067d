"""Where release 0.1's notebooks look for these."""

from typing import Any

from faintpraise.analysis import mismatch, residuals
from faintpraise.analysis import outcomes as _outcomes


def verdicts(study: Any) -> dict:
    return mismatch.test(study.edited).to_dict()


def outcomes(study: Any) -> dict:
    return _outcomes.test(study.edited).to_dict()


def paper_tests(study: Any) -> dict:
    return residuals.test(study.edited).to_dict()
