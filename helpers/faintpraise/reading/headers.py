"""Headers of two rows, in which a question stands once above several columns.

    Gender     Please rate the student                Comments
    Response   Punctuality               Overall      Open-Ended Response

These columns are named "Gender", "Please rate the student - Punctuality", "Please rate the student - Overall"
and "Comments".
"""

from collections import Counter
from itertools import zip_longest

from faintpraise.reading.values import header_key

JOINT = " - "
# What SurveyMonkey writes under a question that has one answer.
KINDS_OF_ANSWER = {"Response", "Open-Ended Response"}


def is_surveymonkey(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows are its header. A form of matrices alone has no kinds of answer, but has the tool's ids."""
    beneath = dict(zip_longest(map(header_key, upper), lower, fillvalue=""))
    if beneath.get("respondentid") == beneath.get("collectorid") == "":
        return True
    return (
        "Open-Ended Response" in lower
        and "Open-Ended Response" not in upper
        and sum(map(bool, upper)) > 1
    )


def column_names(upper: list[str], lower: list[str]) -> tuple[list[str], list[str]]:
    """A name of its own for each column, and the questions that name no single column."""
    names: list[str] = []
    shared = []
    for question, parts in _questions(upper, lower):
        own = [_joined(question, part) for part in parts]
        # An "Other (please specify)" may follow a plain question, which keeps its name.
        if question and (len(parts) == 1 or parts[0] in {"", question, *KINDS_OF_ANSWER}):
            own[0] = question
        elif question:
            shared.append(question)
        names += own

    # A form can ask for "Comments" after every section.
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    for name in repeated:
        places = [place for place, other in enumerate(names) if other == name]
        for number, place in enumerate(places, 1):
            names[place] = f"{name}{JOINT}{number}"
    return names, [*shared, *repeated]


def _questions(upper: list[str], lower: list[str]) -> list[tuple[str, list[str]]]:
    """Each question, and what stands under it. Its later columns are blank above, or repeat it as merged cells do."""
    questions: list[tuple[str, list[str]]] = []
    for question, part in zip_longest(upper, lower, fillvalue=""):
        is_part = part and part not in KINDS_OF_ANSWER
        if questions and is_part and question in ("", questions[-1][0]):
            questions[-1][1].append(part)
        else:
            questions.append((question, [part]))
    return questions


def _joined(question: str, part: str) -> str:
    return JOINT.join(filter(None, [question, part]))
