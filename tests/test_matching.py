"""Names are matched as a person would match them, and two people are never merged."""

import pytest

from faintpraise.reading.matching import match

# People who fit in the usual order, so that the files have a habit.
CROWD = {
    f"{surname}, {given}": f"{given} {surname}"
    for given, surname in zip(
        ["Brisa", "Boris", "Celia", "Cyril", "Dagny", "Dario", "Elise", "Emil", "Farah", "Felix"],
        ["Corvane", "Dunmarsh", "Elstrow", "Fenwold", "Garrity"] * 2,
        strict=True,
    )
}


def among_others(typed, listed):
    """The sure matches of some names, in files that hold ordinary people too."""
    sure = match([*typed, *CROWD], [*listed, *CROWD.values()]).sure
    assert CROWD.items() <= sure.items()
    return {name: person for name, person in sure.items() if name not in CROWD}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dr. Arkwell, Alma", "Alma Arkwell"),
        ("Arkwell, Alma; MD2026", "Alma Arkwell"),
        ("Arkwell, Dr Alma", "ALMA  ARKWELL"),
        ("Alma Arkwell, M.D., Ph.D.", "Arkwell, Alma"),
        ("Alma Arkwell, D.O.", "Arkwell MD, Alma"),
        ("Alma Arkwell, MD, MS", "Ms. Alma Arkwell (PGY-2)"),
        ("Prof. Dr. med. Alma Arkwell", "alma_arkwell"),
        ("Dr. Nat Arkwell", "Arkwell, Nat"),
        ("Arkwell, Alma (R1001)", "Alma Arkwell"),
        ("Arkwell, Alma J.", "Alma Arkwell"),
        ("Arkwell, Alma J.", "Alma Jane Arkwell"),
        ("Arkwell, Alma", "Alma Jane Arkwell"),
        ("Arkwell, A.", "Alma Arkwell"),
        ("Arkwell, M.D.", "Mara Dee Arkwell"),
        ("Arkwell-Ashby, Alma", "Alma Arkwell"),
        ("Arkwell–Ashby, Alma", "Alma Arkwell Ashby"),
        ("García López, María", "Maria Garcia"),
        ("Smith, John, Jr.", "John Smith Jnr"),
        ("Smith III, John", "John Smith"),
        ("Müller, Jörg", "Joerg Mueller"),
        ("Müller, Jörg", "Jorg Muller"),
        ("Mu\u0308ller, Jo\u0308rg", "Jörg Müller"),
        ("Groß, Søren", "Soren Gross"),
        ("Wałęsa, Łucja", "Lucja Walesa"),
        ("YILDIZ, İPEK", "İpek Yıldız"),
        ("O’Brien, Sean", "Sean OBrien"),
        ("O'Brien, Sean", "Sean O Brien"),
        ("Berg, Jan van der", "Jan Vanderberg"),
        ("Wang, Xiao-Ming", "Xiaoming Wang"),
        ("Do, Anh", "Anh Do"),
        ("Rahman, Md Abdul", "Md Abdul Rahman"),
        ("Ковалёва, Анна", "АННА КОВАЛЕВА"),
        ("Παππάς, Νίκος", "ΝΙΚΟΣ ΠΑΠΠΑΣ"),
        ("शर्मा, प्रिया", "प्रिया शर्मा"),
        ("حداد، ليلى", "ليلى حداد"),
        ("王小明", "王 小明"),
    ],
)
def test_two_spellings_of_one_name_match(one, other):
    assert among_others([one], [other]) == {one: other}
    assert among_others([other], [one]) == {other: one}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Rossi, Maria", "Mario Rossi"),
        ("Arkwel, Alma", "Alma Arkwell"),
        ("Arkwell, Bill", "William Arkwell"),
        ("Dr. Arkwell", "Alma Arkwell"),
        ("Smith, John A.", "John B. Smith"),
        ("Smith, John, Jr.", "John Smith Sr."),
        ("Mr. Alex Smith", "Ms. Alex Smith"),
        ("Arkwell, Alma; MD2026", "Alma Arkwell, MD2029"),
        ("Kim, Lee", "Kim Lee"),
        ("Lee Kim", "Kim Lee"),
        ("Cruz, Daniel A.", "Daniela Cruz"),
        ("Abel, Ann", "Anna Bel"),
        ("Dupont, Jean-Marie", "Marie Dupont"),
        ("Roy, Anne-Marie", "Anne Roy"),
        ("García, José María", "María García"),
        ("García López, María", "María García Pérez"),
        ("Wang Xiao Ming", "Wang Ming"),
        ("Nguyễn, Thúy", "Thùy Nguyễn"),
        ("Mueller, Jan", "Jan Muller"),
        ("शर्मा, रमा", "राम शर्मा"),
        ("Иванов, Иван", "Ivan Ivanov"),
    ],
)
def test_a_doubtful_name_is_offered_and_not_matched(one, other):
    for typed, listed in [(one, other), (other, one)]:
        matches = match([typed, *CROWD], [listed, *CROWD.values()])
        assert matches.sure == CROWD
        assert matches.nearest[typed][0] == listed


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        (["Arkwell, Alma"], ["Alma Arkwell", "Alma Arkwell"]),
        (["Alma Arkwell"], ["Alma Arkwell", "Alma Arkwell"]),
        (["Dr. Alma Arkwell"], ["Alma Arkwell", "Arkwell, Alma"]),
        (["A. Arkwell"], ["Alma Arkwell", "Anton Arkwell"]),
        (["A. Arkwell", "Anton Arkwell"], ["Alma Arkwell"]),
        (["Smith, John"], ["John A. Smith", "John B. Smith"]),
        (["Smith, John"], ["John Smith", "John Smith Jr."]),
        (["Smith, John A.", "Smith, John B."], ["John Smith"]),
        (["Smith, John Jr.", "Smith, John Sr."], ["John Smith"]),
        (["Mr. Alex Smith", "Mrs. Alex Smith"], ["Smith, Alex"]),
        (["Arkwell, Alma; MD2026", "Arkwell, Alma; MD2029"], ["Alma Arkwell"]),
        (["Nguyễn, Thúy", "Nguyễn, Thùy"], ["Thuy Nguyen"]),
    ],
)
def test_a_name_that_two_people_could_have_is_not_matched(typed, listed):
    assert among_others(typed, listed) == {}


def test_like_names_that_both_files_tell_apart_are_matched():
    pairs = {
        "Kim, Lee": "Lee Kim",
        "Lee, Kim": "Kim Lee",
        "Smith, John": "John Smith",
        "Smith, John, Jr.": "John Smith Jr.",
        "Smith, John A.": "John A. Smith",
        "Müller, Jan": "Jan Müller",
        "Muller, Jan": "Jan Muller",
    }
    assert among_others(pairs, pairs.values()) == pairs


def test_several_spellings_are_one_person_but_a_longer_name_may_be_another():
    same = ["Dr. Arkwell, Alma", "Arkwell, Alma; MD2026", "alma arkwell", "Álma Arkwell"]
    sure = among_others([*same, "Alma Arkwell Jr.", "Alma Arkwell (2)"], ["Alma Arkwell"])
    assert sure == dict.fromkeys(same, "Alma Arkwell")


def test_a_file_may_put_every_surname_first_without_a_comma():
    turned = {typed.replace(",", ""): person for typed, person in CROWD.items()}
    turned |= {"Kim Lee": "Lee Kim", "Lee Kim": "Kim Lee", "Arkwell Alma J": "Alma Arkwell"}
    turned["Hugo Pellerby"] = "Hugo Pellerby"
    assert match(turned, turned.values()).sure == turned


def test_ids_match_exactly():
    typed = ["r1001 ", "007", "Student 1", "AB-CD", "A.B.", "0031aB9xQ", "a.b@example.org", ""]
    listed = ["R1001", "R1001", "7", "Student 2", "ABCD", "B.A.", "0031Ab9xQ", "ab@example.org"]
    matches = match(typed, listed)
    assert matches.sure == {"r1001 ": "R1001"}
    assert matches.nearest["007"] == ["7"]
    assert matches.nearest["Student 1"] == []
    assert "" not in matches.nearest
