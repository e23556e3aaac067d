"""Hide the names of hospitals and universities."""

import re

from faintpraise.masking.lexicon import fold
from faintpraise.masking.vocabulary import CLINICAL

_PROPER = r"(?!(?:The|They|In|At|A|An|Our|This|Great|Good|Best|Worst)\b)(?:St\.|[A-Z][\w'-]{1,30})"
_SORT = "Hospital|University|College|Clinic|Infirmary|Institute|Medical Cent(?:er|re)"
_INSTITUTION = (
    rf"\b(?:University|College|Institute) of {_PROPER}(?: {_PROPER}){{0,3}}"
    rf"|\b(?:{_PROPER} ){{1,4}}(?:{_SORT})\b"
)


def hide(text: str, kept: frozenset[str]) -> str:
    """Hide "Harrowgate General Hospital", but not a department such as "Cardiology Clinic".

    Args:
        text: A tidied comment.
        kept: Words that the user keeps. A name with one of them stays whole.

    Returns:
        The text with one "x" for each institution.
    """

    def replace(match: re.Match[str]) -> str:
        keys = fold(match[0]).split()
        is_department = keys[-1] == "clinic" and CLINICAL.issuperset(keys[:-1])
        return match[0] if is_department or kept.intersection(keys) else "x"

    # Most comments name none, and are spared the slower pattern.
    return re.sub(_INSTITUTION, replace, text) if re.search(_SORT, text) else text
