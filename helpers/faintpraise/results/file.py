"""results.json, as any release wrote it. docs/reference.md gives its format.

Keys are added to it, and never removed or given another meaning.
"""

from pathlib import Path
from typing import Any

from faintpraise.plumbing.atomic import plain, write_json
from faintpraise.results import Results

Json = dict[str, Any]

FORMAT = 1
# In these lists of the audit, the file names an outcome under another key than "outcome".
_NAMED_BY = {
    "themes": "theme",
    "words": "word",
    "leaning_words": "word",
    "measures": "measure",
    "codes": "code",
    "ratings": "rating",
    "decisions": "decision",
}


def from_json(document: Json | Results) -> Results:
    """Read results.json, or a part of it.

    Args:
        document: As `json.load` or a finding's `to_dict` gives it. It is not changed.
            Results that are records already are returned as they are.

    Returns:
        Its records, with whatever an earlier release did not store filled in.
    """
    if isinstance(document, Results):
        return document
    copy = plain(document)
    _upgrade(copy)
    for kind, key in _NAMED_BY.items():
        _rename(copy, kind, key, "outcome")
    return Results(**copy)


def to_json(results: Results) -> Json:
    """Give results the form of results.json.

    Args:
        results: All of them, or one analysis's part.

    Returns:
        Nothing but JSON's own types, with None for what is undefined.
    """
    document = results.row()
    for kind, key in _NAMED_BY.items():
        _rename(document, kind, "outcome", key)
    return document


def write(results: Results, path: Path) -> None:
    """Store results, all or nothing.

    Args:
        results: Those of a whole run, or of one step.
        path: The file.
    """
    write_json(path, {"format": FORMAT} | to_json(results))


def merged(earlier: Json, later: Json) -> Json:
    """Join the files of two steps, as they were stored.

    Args:
        earlier: Neither is changed.
        later: Where both hold a value, this one's is kept.

    Returns:
        All that they hold.
    """
    whole = dict(earlier)
    for key, value in later.items():
        if isinstance(value, dict) and isinstance(whole.get(key), dict):
            value = merged(whole[key], value)
        whole[key] = value
    return whole


def _rename(document: Json, kind: str, old: str, new: str) -> None:
    """The keys keep their order, which is that of a table's columns."""
    entries = document.get("audit", {}).get(kind, [])
    entries[:] = [
        {new if key == old else key: value for key, value in entry.items()} for entry in entries
    ]


def _upgrade(document: Json) -> None:
    """Work out what earlier releases did not store, where a record's default would not do."""
    audit = document.get("audit", {})
    for comparison in audit.get("comparisons", ()):
        if "answer" not in comparison:
            comparison["answer"] = _envelope_as_answer(comparison)
    for leak in document.get("leakage", ()):
        leak.setdefault("words_tested", int(leak["auc_after"] is not None))
    for validity in document.get("measures", {}).get("validity", {}).values():
        if validity:
            validity.setdefault("checks", [dict(validity)])
    if document.get("sample", {}).get("english") is False:
        document["sample"].setdefault("language", "other")
    if "run" in document and "sample" in document:
        document["sample"].setdefault("selected_by", document["run"]["selected_by"])
        document["sample"].setdefault("other_columns_stored", False)


def _envelope_as_answer(comparison: Json) -> Json:
    """The first release had the cautious bound alone."""
    answer = {key: comparison[key] for key in ("verdict", "p", "p_holm")}
    if answer["verdict"] == "suggestive":
        answer["verdict"] = "none_shown"
    if comparison["envelope"]:
        answer["low"], answer["high"] = comparison["envelope"]
        answer["gap"] = (comparison["forward"]["gap"] + comparison["reverse"]["gap"]) / 2
    return answer
