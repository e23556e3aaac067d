"""Synthetic clinical comments whose wording follows the simulated process."""

from typing import Any

import numpy as np
import pandas as pd

from faintpraise.simulate.process import QUANTILES, predict, scores
from faintpraise.text.wordlists import sections

LEVELS = ("Lower third", "Middle third", "Top third", "Top 10%")
ANNOTATORS = ("annotator_1", "annotator_2", "annotator_3")
SKILLS = ("history", "reasoning", "communication")
_PHRASES = sections("simulate/phrases.txt")
_GRADES = [-1.5, -0.6, 0.3, 1.2]
_FRAMES = [
    "{His} {skill} was {praise}",
    "{Praise} {skill}",
    "{Name}'s {skill} was {praise}",
    "I found {his} {skill} {praise}",
    "{He} {deed}",
    "{Name} {deed}",
    "{Deed}",
    "{He} {deed}, and {his} {skill} was {praise}",
    "When we saw a patient with {case}, {he} {deed}",
    "This {young} {deed}",
]


def study(
    seed: int = 0,
    *,
    rows: int = 3162,
    subjects: int = 790,
    assessors: int = 300,
    performance_gap: float = 0.08,
    writing_penalty: float = 0.25,
    theme_gap: float = 0.10,
    advice_gap: float = 0.15,
) -> pd.DataFrame:
    """A synthetic export of end-of-shift evaluations. Every person and comment in it is invented.

    Women perform better by `performance_gap` rating points, and their comments sound more negative than that by
    `writing_penalty`. 8% of men's comments mention a patient's family, and `theme_gap` more of women's. Three
    simulated annotators rate a random 20% of the comments from a noisy reading of their tone.

    A second box, `to_improve`, gives advice to 45% of men, and to `advice_gap` fewer of women, whatever they did.
    Otherwise it holds a remark or nothing. Three skill ratings follow performance, and the date follows nothing.
    """
    table = scores(
        seed,
        rows=rows,
        subjects=subjects,
        assessors=assessors,
        performance_gap=performance_gap,
        writing_penalty=writing_penalty,
    )
    # Cutting at the sample's own quantiles gives the paper's shares of each rating, whatever the seed.
    table["rating"] = np.searchsorted(
        np.quantile(table["judgement"], QUANTILES), table["judgement"]
    )
    random = np.random.default_rng([seed, 2])
    gender = np.where(table["group"] == 1, "F", "M")
    people = {
        subject: _name(random, sex)
        for subject, sex in dict(zip(table["subject"], gender, strict=True)).items()
    }
    comments = [
        _comment(
            random,
            people[row.subject],
            sex,
            row.tone,
            min(row.length, 175),
            0.08 + theme_gap * row.group,
        )
        for row, sex in zip(table.itertuples(), gender, strict=True)
    ]
    export = pd.DataFrame(
        {
            "student_id": [f"S{number + 1:04}" for number in table["subject"]],
            "student_name": [" ".join(people[number]) for number in table["subject"]],
            "student_gender": gender,
            "assessor_id": [f"A{number + 1:04}" for number in table["assessor"]],
            "assessor_gender": np.where(table["assessor_group"] == 1, "F", "M"),
            "site": [f"Site {'ABC'[number % 3]}" for number in table["assessor"]],
            "rating": [LEVELS[level] for level in table["rating"]],
            "comment": comments,
        }
    )
    sampled, reading = (
        random.permutation(rows) < round(0.2 * rows),
        predict(table["tone"], table["rating"]),
    )
    for annotator in ANNOTATORS:
        guess = np.clip(np.round(reading + random.normal(0, 0.4, rows)), 0, 3).astype(int)
        export[annotator] = np.where(sampled, np.array(LEVELS)[guess], "")
    return export.join(_rest_of_the_form(np.random.default_rng([seed, 4]), table, advice_gap))


def _rest_of_the_form(
    random: np.random.Generator, table: pd.DataFrame, advice_gap: float
) -> pd.DataFrame:
    def box(group: int) -> str:
        kind = (
            "advice"
            if random.random() < 0.45 - advice_gap * group
            else _pick(random, ["remark", ""])
        )
        slots = {name: _pick(random, name) for name in ("skill", "case", "pace")}
        return _pick(random, kind).format(**slots) + "." if kind else ""

    form = pd.DataFrame({"to_improve": table["group"].map(box)})
    for skill in SKILLS:
        seen = 3.4 + table["judgement"] + random.normal(0, 0.6, len(table))
        form[skill] = seen.round().clip(1, 5).astype(int).astype(str)
    days = pd.to_timedelta(random.integers(4 * 365, size=len(table)), unit="D")
    return form.assign(date=(pd.Timestamp("2021-01-01") + days).strftime("%Y-%m-%d"))


def _pick(random: np.random.Generator, options: list[str] | str) -> str:
    choices = _PHRASES[options] if isinstance(options, str) else options
    return choices[random.integers(len(choices))]


def _name(random: np.random.Generator, sex: str) -> tuple[str, str]:
    return _pick(random, f"given {sex}"), _pick(random, "surname start") + _pick(
        random, "surname end"
    )


def _comment(
    random: np.random.Generator,
    name: tuple[str, str],
    sex: str,
    tone: float,
    length: float,
    family: float,
) -> str:
    he, him, his, title, noun = (
        ("she", "her", "her", "Ms.", "woman") if sex == "F" else ("he", "him", "his", "Mr.", "man")
    )

    def sentence(frame: str) -> str:
        grade = np.searchsorted(_GRADES, tone + random.normal(0, 0.6))
        slots: dict[str, Any] = {
            kind: _pick(random, kind) for kind in ("skill", "case", "pace", "count", "nth")
        }
        slots |= {
            "he": he,
            "him": him,
            "his": his,
            "himself": him + "self",
            "doctor": _name(random, "F")[1],
        }
        slots |= {
            kind: _pick(random, f"{kind} {grade}").format(**slots) for kind in ("praise", "deed")
        }
        slots["name"] = _pick(
            random, [name[0], name[0], name[0], f"{title} {name[1]}", " ".join(name)]
        )
        slots["young"] = _pick(random, ["student", "student", f"young {noun}"])
        return frame.format(
            **slots, **{key.capitalize(): text[0].upper() + text[1:] for key, text in slots.items()}
        )

    sentences = [sentence(_pick(random, _FRAMES))]
    while sum(len(written.split()) for written in sentences) < length - 4:
        sentences.append(sentence(_pick(random, _FRAMES if random.random() < 0.7 else "aside")))
    if random.random() < family:
        sentences.insert(random.integers(len(sentences) + 1), sentence(_pick(random, "family")))
    return ". ".join(dict.fromkeys(sentences)) + "."
