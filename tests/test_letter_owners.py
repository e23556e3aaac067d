"""A file is matched to its applicant by its name, or to nobody, and never to somebody else."""

from pathlib import PurePath

import pytest
from numpy.random import default_rng

from faintpraise import simulate
from faintpraise.reading.letters.body import Letter
from faintpraise.reading.letters.owners import owners

NAMES = [
    "Arkwell, Alma", "Brandvik, Anton", "Müller, Zoë", "O'Neil, Brisa", "Zellweg, Alma",
    "Hill, Grace", "Drummel, Edith", "García López, María",
]  # fmt: skip
BY_NAME = {name: name for name in NAMES}
BY_ID = {f"R{1001 + number}": name for number, name in enumerate(NAMES)}
BY_NUMBER = {str(1 + number): name for number, name in enumerate(NAMES)}


def owner(people, path, body="", signature="", beside=()):
    letters = {PurePath(name): Letter() for name in beside}
    letters[PurePath(path)] = Letter(body, signature=signature)
    return owners(letters, people).sure.get(PurePath(path))


@pytest.mark.parametrize(
    ("path", "person"),
    [
        ("R1001.pdf", "R1001"),
        ("LOR_r1002_Zellweg_2024-03-12 (1).pdf", "R1002"),
        ("2024/R-1003/letter 2.docx", "R1003"),
        ("R1001_Anton_Brandvik.pdf", "R1001"),
        ("Arkwell, Alma.pdf", "R1001"),
        ("R10011.pdf", None),
        ("R9999_Anton_Brandvik.pdf", None),
        ("R1001_R1002.pdf", None),
        ("letter.pdf", None),
    ],
)
def test_by_id(path, person):
    assert owner(BY_ID, path) == person


@pytest.mark.parametrize(
    ("path", "person"),
    [
        ("Alma Arkwell.pdf", "Arkwell, Alma"),
        ("arkwell_alma_letter2.pdf", "Arkwell, Alma"),
        ("ArkwellAlmaLOR.pdf", "Arkwell, Alma"),
        ("Zoe-Mueller/Dr Wexcombe.docx", "Müller, Zoë"),
        ("Zoe\u0308 Mu\u0308ller.pdf", "Müller, Zoë"),
        ("ONeil Brisa 2.pdf", "O'Neil, Brisa"),
        ("Maria Garcia Lopez.pdf", "García López, María"),
        ("Letter from Anton Brandvik for Grace Hill.pdf", "Hill, Grace"),
        ("Letter from Anton Brandvik.pdf", None),
        ("Grace Hill - Anton Brandvik.pdf", None),
        ("Arkwell_Alma_Zellweg.pdf", None),
        ("Arkwell.pdf", None),
    ],
)
def test_by_name(path, person):
    assert owner(BY_NAME, path) == person


@pytest.mark.parametrize(
    ("path", "body", "signature", "person"),
    [
        ("Grace Hill - Anton Brandvik", "I taught Grace Hill.", "", "Hill, Grace"),
        ("Grace Hill - Anton Brandvik", "I taught her.", "Anton Brandvik", "Hill, Grace"),
        ("Arkwell_Alma_Zellweg", "I taught Alma.", "Thea Zellweg", "Arkwell, Alma"),
        ("Arkwell_LOR", "I taught Alma J. Arkwell.", "", "Arkwell, Alma"),
        # The applicant is not on the roster, and the writer has a namesake there.
        ("Nell Birchall - Anton Brandvik", "I taught Nell Birchall.", "", None),
        ("Nell Birchall - Anton Brandvik", "I taught her.", "", None),
        ("Birchall_Alma_Zellweg", "I taught Alma Birchall.", "Thea Zellweg", None),
        ("Nell Arkwell", "I taught Nell Arkwell, and her sister Alma Arkwell.", "", None),
        ("Drummel", "I taught Alma Arkwell.", "Edith Drummel", None),
        # A letter that is misfiled, and the applicant's own.
        ("Alma Arkwell", "I taught Anton Brandvik.", "", None),
        ("Alma Arkwell", "I wish to apply.", "Alma Arkwell", None),
        ("Alma Arkwell", "Ms. Arkwell worked with Anton Brandvik.", "", "Arkwell, Alma"),
    ],
)
def test_the_letter_settles_a_doubt_or_overrules_the_name(path, body, signature, person):
    assert owner(BY_NAME, f"{path}.pdf", body, signature) == person


def test_namesakes_match_nobody():
    assert owner(BY_ID | {"R2001": "Alma Arkwell"}, "Alma Arkwell.pdf", "Alma Arkwell is.") is None


def test_a_short_id_counts_only_where_the_other_files_have_theirs():
    others = [f"{number:03}_letter_{count}.pdf" for number in range(1, 8) for count in (1, 2)]
    assert owner(BY_NUMBER, "008_letter_2.pdf", beside=others) == "8"
    assert owner(BY_NUMBER, "999_letter_2.pdf", beside=others) is None
    assert owner(BY_NUMBER, "letter_2.pdf", beside=others) is None

    counted = [f"{name}_{count}.pdf" for name in ("Lund", "Okafor") for count in (1, 2, 3)]
    assert owner(BY_NUMBER, "Birchall_2.pdf", beside=counted) is None


@pytest.mark.parametrize("key", ["applicant_id", "applicant_name"])
def test_no_simulated_file_goes_to_the_wrong_person(key):
    """A third of the applicants are not on the roster, and every writer's namesake is."""
    table = simulate.letters(5, applicants=120, each=2, writers=40, words=150)
    listed = table.drop_duplicates("applicant_id")[:80]
    people = dict(zip(listed[key], listed["applicant_name"], strict=True))
    for number, name in enumerate(table["writer_name"].unique()):
        people[name if key == "applicant_name" else f"A9{number:03}"] = name

    random = default_rng(0)
    letters, truth = {}, {}
    for row in table.itertuples():
        first, last = row.applicant_name.split()
        writer = row.writer_name
        forms = [
            f"{last}_{first}_{writer.split()[1]}_{row.Index}",
            f"{writer} - {first} {last} {row.Index}",
            f"{first} {last}/{writer}",
            f"{last} {row.Index}",
            f"{row.Index}/{writer}",
        ]
        path = PurePath(f"{random.choice(forms)}.pdf")
        letters[path] = Letter(row.body, signature=random.choice([writer, ""]))
        truth[path] = getattr(row, key)

    found = owners(letters, people).sure
    assert found.items() <= truth.items()
    assert len(found) > 0.7 * 160
