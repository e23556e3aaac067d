"""Name the columns under a header of two rows, where a question stands once above several.

    Gender     Please rate the student                Comments
    Response   Punctuality               Overall      Open-Ended Response

These columns are named "Gender", "Please rate the student - Punctuality",
"Please rate the student - Overall" and "Comments".
"""

from collections import Counter
from itertools import zip_longest

from faintpraise.reading.grids import Row

JOINT = " - "
# What SurveyMonkey writes under a question that has one answer.
KINDS_OF_ANSWER = {"Response", "Open-Ended Response"}


def column_names(upper: Row, lower: Row) -> tuple[Row, list[str]]:
    """Give each column a name of its own.

    Args:
        upper: The row of questions.
        lower: The row under it.

    Returns:
        The names, and the questions that name no single column.
    """
    names = []
    shared = []
    for question, parts in _questions(upper, lower):
        own = [JOINT.join(filter(None, [question, part])) for part in parts]
        # An "Other (please specify)" may follow a plain question, which keeps its name.
        is_plain = len(parts) == 1 or parts[0] in {"", question, *KINDS_OF_ANSWER}
        if question and is_plain:
            own[0] = question
        elif question:
            shared.append(question)
        names += own

    # A form can ask for "Comments" after every section. They become "Comments - 1" and so on.
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    for name in repeated:
        for number in range(names.count(name)):
            names[names.index(name)] = f"{name}{JOINT}{number + 1}"
    return names, shared + repeated


def _questions(upper: Row, lower: Row) -> list[tuple[str, Row]]:
    """Each question, and what stands under it.

    Its later columns are blank above, or repeat it as merged cells do.
    """
    questions: list[tuple[str, Row]] = []
    for question, part in zip_longest(upper, lower, fillvalue=""):
        is_part = part and part not in KINDS_OF_ANSWER
        if questions and is_part and question in ("", questions[-1][0]):
            questions[-1][1].append(part)
        else:
            questions.append((question, [part]))
    return questions
