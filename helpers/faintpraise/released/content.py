"""Where release 0.1's notebooks look for these."""

from typing import Any

from faintpraise.analysis import theme_shares, themes, words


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
