"""Whether a column that has no role holds people or free text. Its values must then stay out of the report."""

import re

import pandas as pd

from faintpraise.reading.values import header_key

_PEOPLE = (
    "assessor|evaluator|rater|reviewer|supervisor|attending|preceptor|manager|author|writer|referee|mentor|teacher"
    "|instructor|professor|subject|student|resident|trainee|learner|employee|person|evaluatee|candidate|applicant"
)
_OF_A_PERSON = re.compile(rf"(?:{_PEOPLE}|first|last|full|sur|given|family|user)?(?:name|id|initials|email)")
_OF_A_PLACE = re.compile(
    "site|hospital|clinic(?!ian)|campus|school|college|institution|location|city|state|county|country|region"
    "|department|program|special[it]|rotation|course|month"
)
_ID = r"(?!.*(?<!\d)(?:19|20)\d\d(?!\d))[^\W\d]{0,12}[-_ ]?\d{3,}\w*"  # Such as A0012, but no year.
_PERSONAL = re.compile(r"^(?:dr|mr|mrs|ms|mx|miss|prof|professor)\b\.? \w|\w@\w|, (?:md|do|phd|rn)$", re.IGNORECASE)
_PERSONAL_HEADER = re.compile(r"\b(?:\w*(?:name|email)s?|ids?|uid|uuid|mrn|ssn|phone|initials|ip|index|unnamed)\b")
_ID_OR_EMAIL = r"[^\W\d]{0,12}[-_ ]?\d{3,}\w*|\S+@\S+"
_FULL_NAME = r"(?:[A-Z][\w'’-]*\.?,? ){1,3}[A-Z][\w'’-]+"


def is_a_person(value: str) -> bool:
    """One value with a title, a degree or an email address."""
    return bool(_PERSONAL.search(value))


def titled_as_people(column: str) -> bool:
    return bool(re.search(_PEOPLE, header_key(column)) and not _OF_A_PLACE.search(header_key(column)))


def are_people(levels: pd.Series, column: str) -> bool:
    """People who have no role in the study are not known by name, so go by the title and by the look of the levels."""
    from faintpraise.masking.lexicon import common_names, fold, tag

    def is_name(level: str) -> bool:
        """It holds a common name, and no other word that is an ordinary one, such as "Hospital"."""
        words = [fold(word) for word in re.findall(r"[^\W\d_]+", level)]
        others = [word for word in words if word not in common_names()]
        if len(words) == 1:
            return not (others or tag(words[0]))
        return len(others) < len(words) and not any(len(one) > 1 and (tag(one) or one == "st") for one in others)

    title = header_key(column)
    if _OF_A_PERSON.fullmatch(title) or (len(levels) > 4 and re.fullmatch(_PEOPLE, title)):
        return True
    if _OF_A_PLACE.search(title) or len(levels) < 2:
        return False
    return bool(levels.map(is_name).mean() > 0.5 or (len(levels) > 10 and levels.str.fullmatch(_ID).mean() > 0.8))


def is_personal(name: str, cells: pd.Series, subjects: pd.Series) -> bool:
    """Whether a column holds ids, people's names or free text."""
    title = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).lower()
    values = pd.Series(cells[cells != ""].unique(), dtype=object)
    is_place = re.search(r"site|hospital|department|rotation|course|programme|program|specialty|school", title)
    if values.empty or (_PERSONAL_HEADER.search(title) and not (is_place and len(values) <= 30)):
        return True
    whole_numbers = values.str.fullmatch(r"\d+").all()
    if whole_numbers and len(values) > max(20, 0.9 * min(subjects.nunique(), (cells != "").sum())):
        return len(values) > 0.9 * (cells != "").sum() or cells.groupby(subjects).nunique().max() == 1
    if values.str.count(" ").median() >= 5:
        return True
    if not whole_numbers and len(values) > 10 and values.str.fullmatch(_ID_OR_EMAIL).mean() > 0.8:
        return True
    return not is_place and values.str.fullmatch(_FULL_NAME).mean() > 0.8 and _are_names(values)


def _are_names(values: pd.Series) -> bool:
    from faintpraise.masking.lexicon import common_names, fold

    known = common_names() | {"dr", "prof", "mr", "ms", "mrs"}
    return values.map(lambda value: not known.isdisjoint(re.findall(r"\w+", fold(value)))).mean() > 0.5
