"""What the first release's notebooks compute. They pass the study where today's pass a dataset."""

from typing import Any

from faintpraise.analysis import leakage as _leakage
from faintpraise.analysis import mismatch, residuals, theme_shares, themes, words
from faintpraise.analysis import outcomes as _outcomes
from faintpraise.analysis import sample as _sample


def sample(study: Any) -> dict:
    return _sample.describe(study.edited).to_dict()


def leakage(study: Any) -> dict:
    return _leakage.test(study.edited).to_dict()


def verdicts(study: Any) -> dict:
    return mismatch.test(study.edited).to_dict()


def outcomes(study: Any) -> dict:
    return _outcomes.test(study.edited).to_dict()


def paper_tests(study: Any) -> dict:
    return residuals.test(study.edited).to_dict()


class Content:
    def __init__(self, study: Any) -> None:
        self.study, self.edited = study, study.edited
        self.table, self.present = self.edited.table, themes.presence(self.edited)

    def source(self) -> dict:
        return {"dictionary": themes.test(self.edited).to_dict()["dictionary"]}

    def adjusted(self) -> dict:
        return {"audit": themes.test(self.edited).to_dict()["audit"]}

    def words(self) -> dict:
        return words.test(self.edited).to_dict()

    def paper_table(self) -> dict:
        return theme_shares.test(self.edited).to_dict()
