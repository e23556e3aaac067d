"""What the first page is made of: questions, and the statements that answer them."""

from dataclasses import dataclass

from faintpraise.report.gaps import EXPLAINED, FOUND, NONE_SHOWN, UNTESTED, Gap

URGENCY = [FOUND, EXPLAINED, NONE_SHOWN, UNTESTED]


@dataclass(frozen=True)
class Statement:
    """`lead` is the gap whose estimate it gives, and `section` names the analysis that holds its evidence."""

    state: str
    text: str
    section: str
    advice: str = ""
    lead: Gap | None = None
    about: str = ""  # Its comparison.
    narrow: bool = False  # Every finding in it could be chance, among so many questions.


@dataclass(frozen=True)
class Question:
    text: str
    topic: str
    statements: list[Statement]

    @property
    def state(self) -> str:
        return min((one.state for one in self.statements), key=URGENCY.index)

    @property
    def narrow(self) -> bool:
        return self.state == FOUND and all(one.narrow for one in self.statements if one.state == FOUND)
