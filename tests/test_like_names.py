"""Plant people with like names, write them as files do, and see that no two are ever merged."""

import random
from collections import defaultdict
from typing import NamedTuple

import pandas as pd
import pytest
from anyascii import anyascii

from faintpraise import pipeline
from faintpraise.reading.matching import match
from faintpraise.settings import Settings

SYLLABLES = ["bran", "cor", "dun", "fel", "gar", "hol", "kes", "lom", "nor", "pel", "ros", "ter"]
ENDINGS = ["vik", "well", "marsh", "strow", "dell", "trin", "vard", "by", "wold", "ton"]
GIVEN = ["Alma", "Boris", "Celia", "Dario", "Elise", "Farah", "Greta", "Hugo", "Inès", "Jörg"]


class Person(NamedTuple):
    given: str
    surname: str
    middle: str = ""
    generation: str = ""


def like_names(given, surname):
    """Each list is different people, whom a careless match would take for one."""
    one = Person(given, surname)
    return [
        [one, one],
        [Person("Alma", surname), Person("Anton", surname)],
        [Person("Maria", surname), Person("Mario", surname), Person("Mari", surname, "A")],
        [Person("Daniela", surname), Person("Daniel", surname, "A")],
        [one._replace(generation="Jr."), one._replace(generation="Sr.")],
        [one, one._replace(generation="III")],
        [one._replace(middle="A"), one._replace(middle="B"), one],
        [one._replace(middle="Adair"), one._replace(middle="Avery")],
        [one, Person(surname, given)],
        [one, Person(given, f"{surname}-Ashby"), Person(given, f"{surname}-Quillon")],
        [Person("Jean", surname), Person("Jean-Marie", surname), Person("Marie", surname)],
        [Person("Thúy", surname), Person("Thùy", surname)],
        [one, Person(given, f"{surname}s")],
    ]


def cohort(rng):
    """Thirty people with surnames of their own, and then the planted ones."""
    surnames = rng.sample([(a + b).title() for a in SYLLABLES for b in ENDINGS], 40)
    people = [Person(rng.choice(GIVEN), name, rng.choice(["", "", "J"])) for name in surnames[:30]]
    for surname in surnames[30:]:
        people += rng.choice(like_names(rng.choice(GIVEN), surname))
    return people


def shortened(person, rng):
    """The person as a file that knows less would have them."""
    return rng.choice(
        [
            *[person] * 4,
            person._replace(middle=person.middle[:1]),
            person._replace(middle="", generation=""),
            person._replace(surname=person.surname.partition("-")[0]),
            person._replace(given=anyascii(person.given)),
            person._replace(given=person.given[0], middle=""),
        ]
    )


ORDERS = [
    "{given} {middle} {surname} {generation}",
    "{surname}, {given} {middle} {generation}",
    "{surname} {given} {middle} {generation}",
    "{given} {middle}, {surname} {generation}",
]


def written(person, order, rng):
    name = " ".join(order.format(**person._asdict()).split()).replace(" ,", ",")
    name = rng.choice(["{}", "Dr. {}", "{}, MD", "Prof. {}; MD2026"]).format(name)
    return rng.choice([name, name, name.upper(), name.lower()])


def files(seed):
    """Who each of the export's spellings and the roster's names really is, by their numbers."""
    rng = random.Random(seed)
    people = cohort(rng)
    in_export, on_roster = rng.choice(ORDERS), rng.choice(ORDERS)
    typed, listed = defaultdict(set), []
    for number, person in enumerate(people):
        known = shortened(person, rng)
        for _ in range(2):
            typed[written(known, in_export, rng)].add(number)
        listed.append(written(person, on_roster, rng))
    return people, typed, listed


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in (0, 50, 100)], ids=str)
def test_nobody_is_matched_to_another_person(seeds):
    ordinary = matched = planted = 0
    for seed in seeds:
        _, typed, listed = files(seed)
        matches = match(typed, listed)
        sure, contested = matches.sure, matches.contested()
        for cell, person in sure.items():
            is_right = {listed.index(person)} == typed[cell] and listed.count(person) == 1
            # A name that the roster has letter for letter is joined as an id is, but is listed.
            assert is_right or cell in contested, (seed, cell, person)
        plain = [cell for cell in typed if max(typed[cell]) < 30]
        ordinary += len(plain)
        matched += len(sure.keys() & plain)
        planted += len(sure.keys() - plain)
    # Matching nobody would merge nobody too.
    assert matched > 0.95 * ordinary
    assert planted > 5 * len(seeds)


def test_somebody_whom_the_roster_lacks_is_not_merged_with_their_like():
    for seed in range(100):
        rng = random.Random(seed)
        people = list(dict.fromkeys(cohort(rng)))
        in_export, on_roster = rng.choice(ORDERS), rng.choice(ORDERS)
        typed = {written(person, in_export, rng): person for person in people}
        kept = people[:30] + [person for person in people[30:] if rng.random() < 0.5]
        listed = [written(shortened(person, rng), on_roster, rng) for person in kept]

        merged = defaultdict(set)
        for cell, person in match(typed, listed).sure.items():
            merged[person].add(typed[cell])
        assert max(map(len, merged.values())) == 1, seed


@pytest.mark.parametrize("seed", range(8))
def test_every_row_that_is_read_has_its_own_persons_group(seed, save):
    people, typed, listed = files(seed)
    rows = [(cell, number) for cell in typed for number in typed[cell]]
    export = pd.DataFrame(rows, columns=["Resident", "Truth"])
    export["Comments"] = [
        f"Took a careful history on day {day} of the year." for day in export.index
    ]
    roster = {"Full name": listed, "Gender": ["FM"[number % 2] for number in range(len(people))]}

    options = {"text": "Comments", "group": "Gender", "subject": "Resident"}
    paths = {"data": save(export.drop(columns="Truth")), "roster": save(roster, "roster.csv")}
    used = pipeline.read(Settings().changed(options | paths)).used
    truth = export["Truth"].set_axis(export.index + 2)[used.index]
    assert list(used["group:Gender"]) == ["FM"[number % 2] for number in truth]
    assert truth.groupby(used["subject"]).nunique().max() == 1
    assert used["subject"].groupby(truth).nunique().max() == 1
    assert truth.nunique() >= 29
