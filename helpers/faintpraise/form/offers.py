"""The answers that each question's menu offers, from the table's own columns and values."""

from collections.abc import Mapping

import pandas as pd

from faintpraise.form.questions import Offer
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.limits import MAX_BY_LEVELS
from faintpraise.reading.source import recodable
from faintpraise.settings import CHOICES, MODELS, OPTIONS, Settings

_SIGNS = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most"}
_GENRES = [
    Offer("Supervisors on trainees", "clinical"),
    Offer("Students on teachers", "teaching"),
    Offer("Reviews of people at work", "workplace"),
    Offer("Letters of recommendation", "letters"),
    Offer("Something else", "other"),
]
_ONE_ROW_EACH = [Offer("No, or I do not know", "no"), Offer("Yes, nobody appears twice", "yes")]


def offers(columns: Mapping[str, pd.Series], settings: Settings) -> dict[str, list[Offer]]:
    """`columns` holds each column's distinct values. An option that has no offers is typed."""

    def levels(name: str) -> list[str]:
        values = columns.get(name, [])
        return sorted(values) if len(values) <= MAX_BY_LEVELS else []

    def plain(*values: str) -> list[Offer]:
        return [Offer(value, value) for value in dict.fromkeys(values)]

    def typed(label: str, start: str = "") -> Offer:
        return Offer(f"{label}…", start, unfinished=True)

    dates = [name for name, values in columns.items() if looks_like_dates(values.head(200))]
    years = [Offer(f"{name}, by year", f"{name}:year") for name in dates]
    days = [typed(f"{name}, before and from a day (2024-07-01)", f"{name}:") for name in dates]
    ratings = [level for name in settings.rating for level in levels(name)]
    headings = [
        Offer(f"For {name} alone:", f"{name}:")
        for name in settings.rating
        if len(settings.rating) > 1
    ]
    cut_offs = [
        typed("mean rating is at least", "rating>="),
        *(typed(f"{name} is", f"{name}=") for name in columns),
    ]
    of_columns = [name for name, option in OPTIONS.items() if option.metadata["metavar"] == "COL"]
    return {
        **{option: plain(*columns) for option in of_columns},
        **{option: plain(*values.split()) for option, values in CHOICES.items()},
        "adjust": [*plain(*columns), *years],
        "by": [*plain(*columns), *years, *days],
        "decision": [*plain(*columns), *cut_offs],
        "main_rating": plain(*settings.rating, "mean"),
        "levels": [*plain(*ratings), *headings, typed("another label")],
        "missing": [*plain(*ratings), typed("another code")],
        "reference": [
            Offer(f"{name}: {level}", f"{name}={level}")
            for name in settings.group
            for level in levels(name)
        ]
        + [typed("a merged group")],
        "recode": [
            typed(f"{name}: {level} becomes", f"{name}:{level}=")
            for name in dict.fromkeys(recodable(settings))
            for level in levels(name)
        ],
        "where": [
            typed(f"{name} {word}", name + sign)
            for name in columns
            for sign, word in _SIGNS.items()
        ],
        "intersections": plain("yes", "no"),
        "genre": _GENRES,
        "one_per_person": _ONE_ROW_EACH,
        "model": [*plain(*MODELS), typed("another model")],
    }
