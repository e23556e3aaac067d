"""The user's own table as it was understood, with the part that each column plays."""

from contextlib import suppress
from typing import Any

from faintpraise.errors import InputError
from faintpraise.form.look import Look
from faintpraise.reading.sample import Sample
from faintpraise.reading.table import Table
from faintpraise.settings import OPTIONS, Settings, as_texts

_SHOWN_PARTS = (
    "subject",
    "group",
    "assessor",
    "assessor_group",
    "rating",
    "text",
    "adjust",
    "code",
)
_LONGEST = 90  # Characters of a cell.


def first_rows(look: Look, settings: Settings, sample: Sample | None = None) -> dict[str, Any]:
    """Lay out the top of the table.

    Args:
        look: What the files show.
        settings: The answers so far.
        sample: The rows, if they could be read. They add the groups that come from a roster.

    Returns:
        What `table` in parts.html shows. The columns that play a part come first.
    """
    top = look.top
    parts: dict[int, list[str]] = {}
    from_the_roster = []
    for option in _SHOWN_PARTS:
        label = OPTIONS[option].label
        for name in as_texts(getattr(settings, option)):
            places = _places(top, name)
            for place in places:
                parts.setdefault(place, []).append(label)
            if sample and option == "group" and not places:
                levels = sample.rows[f"group:{name}"].reindex(top.cells.index).fillna("")
                from_the_roster.append((name, f"{label}, from the roster", list(levels)))

    columns = [
        (top.names[place], " or ".join(parts.get(place, ())), list(top.labelled(top.cells[place])))
        for place in dict.fromkeys([*parts, *top.cells])
    ]
    people = sum(OPTIONS["subject"].label in labels for labels in parts.values())
    columns[people:people] = from_the_roster

    return {
        "headings": [(name, part) for name, part, _ in columns],
        "rows": list(zip(*(map(_short, cells) for *_, cells in columns), strict=True)),
        "count": look.rows,
        "answers": top.answers,
    }


def _places(top: Table, name: str) -> list[int]:
    """The columns that an option's value stands for. If it is not clear, the stop says so."""
    with suppress(InputError):
        return [top.codes(one).name for one in top.made_of(name) or [name]]
    return []


def _short(cell: str) -> str:
    return cell if len(cell) <= _LONGEST else cell[: _LONGEST - 1] + "…"
