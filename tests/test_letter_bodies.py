"""A letter gives its body alone, whatever its format, and an ordinary comment is never cut."""

import shutil
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

import letter_files
from faintpraise import mask, simulate
from faintpraise.masking.repairs import mended, with_lost_ligatures
from faintpraise.reading.letters import documents
from faintpraise.reading.letters.body import parts_of
from faintpraise.text.lines import one_line

CASES = Path(__file__).parent / "cases"
FIRST = "I worked with Alma for four weeks, and she wrote careful notes."
SECOND = "She could speak up more on rounds."
BODY = f"{FIRST} {SECOND}"
HEAD = "Lakeside Center for Research\n12 Harbor Road\nSeptember 3, 2024\nRE: Arkwell, Alma\n"
SIGNED = "Thea Zellweg, MD\nHead of the adult burns unit\n555-0100"


@pytest.fixture(scope="module")
def letters():
    return list(simulate.letters(3, applicants=4, each=2, writers=8, words=500).itertuples())


def body_in(path):
    document = documents.read(path)
    assert document.problem == ""
    return one_line(document.letter.body)


@pytest.mark.parametrize("ending", letter_files.WRITERS)
def test_each_format_gives_the_body_and_the_signature(letters, ending, tmp_path):
    for kind, letter in enumerate(letters):
        path = tmp_path / f"{kind}.{ending}"
        letter_files.WRITERS[ending](letter, kind, path)
        assert len(letter_files.pages(letter, 95, 42)) > 1
        assert body_in(path) == one_line(letter.body)
        assert documents.read(path).letter.signature == letter.writer_name


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffices_pdfs_give_the_body(letters, tmp_path):
    for kind, letter in enumerate(letters[:4]):
        letter_files.write_word(letter, kind, tmp_path / f"{kind}.docx")
    letter_files.by_libreoffice(sorted(tmp_path.iterdir()), tmp_path)
    for kind, letter in enumerate(letters[:4]):
        assert body_in(tmp_path / f"{kind}.pdf") == one_line(letter.body)


def test_a_stored_pdf_by_libreoffice_gives_its_body():
    """It is a simulated letter of two pages, with a sidebar, a footer and a running header."""
    twin = (CASES / "libreoffice_letter_twin.txt").read_text("utf-8")
    assert body_in(CASES / "libreoffice_letter.pdf") == one_line(twin)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}Dear Dr. Okafor, Dr. Lund, and colleagues:\n{BODY}\nSincerely,\n{SIGNED}",
        f"{HEAD}To the Selection Committee\n\nDear Colleagues,\n{BODY}\nBest,\n{SIGNED}",
        f"{HEAD}TO WHOM IT MAY CONCERN\n{BODY}\nThank you,\nYours sincerely\n{SIGNED}",
        f"{HEAD}Dear Committee, {BODY} Kind regards, {SIGNED}".replace("\n", " "),
        f"{HEAD}\n{BODY}\n\nRespectfully submitted,\n{SIGNED}",
        f"{HEAD}Dear Committee,\n{BODY}\n\n{SIGNED}\n\n{letter_files.NOTICE}",
        f"{HEAD}\n{BODY}\n\n{SIGNED}",
        f"The applicant has waived her right to see this.\nDear Sir,\n{BODY}\nWarmly,\nThea",
        f"Dear Sir,\n{BODY}\nSincerely,\nThea Zellweg\nSincerely,\nNell Birchall",
        f"Dear Sir,\n{FIRST}\nSincerely,\n{SIGNED}\nP.S. {SECOND}",
        f"{HEAD}Dear Sir,\n{FIRST}\nwww.a.org\nAlma Arkwell\nPage Two\n{SECOND}\nYours,\nThea",
        f"{HEAD}Dear Sir,\n{BODY}\nYours truly,\nThea".replace(" wrote", "\n\nPage 1 of 2\fwrote"),
        f"Estimado comité:\n{BODY}\nAtentamente,\n{SIGNED}",
        f"Sehr geehrte Damen und Herren,\n{BODY}\nMit freundlichen Grüßen\n{SIGNED}",
    ],
)
def test_what_surrounds_a_body_is_cut(text):
    letter = parts_of(text)
    assert one_line(letter.body) == BODY
    assert not letter.is_several


@pytest.mark.parametrize(
    "middle",
    [
        "Sincerely, I have not met a better student.",
        "Best of all, she listens.",
        "Thank you,\nas the patients kept telling her, is what she heard most.",
        "Dear to her heart is the free clinic, which she runs.",
        "Clinical Skills\nShe examines well.",
        "Her strengths:\n- Punctual\n- Kind\nShe has others.",
        "Her results are on page 2.",
        "This letter is confidential, and she has not seen it.",
        "Please call me on 555-0100, or write to\ntz@example.org.",
        "She spent a year at\nLakeside Center for Research.",
    ],
)
def test_no_word_of_a_body_is_lost(middle):
    letter = parts_of(f"{HEAD}Dear Sir,\n{FIRST}\n{middle}\n{SECOND}\nSincerely,\n{SIGNED}")
    assert letter.body.split() == f"{FIRST} {middle} {SECOND}".split()


def test_two_letters_in_one_file_are_not_taken_for_one():
    one = f"{HEAD}Dear Sir,\n{BODY}\n{BODY}\nSincerely,\n{SIGNED}\n"
    assert documents.from_text(one * 2).problem == "several_letters"


PIECES = ["Dear Sir,", "Sincerely,", "\f", "", "2", "P.S.", "Confidential.", "RE:", "-", "a-", BODY]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=12))
def test_any_text_can_be_taken_apart(lines):
    text = "\n".join(lines)
    assert len("".join(parts_of(text).body.split())) <= 3 * len(text)


def test_a_word_broken_at_a_lines_end_is_mended(tmp_path):
    lines = [
        "Dear Sir,",
        "She is a careful and, as every patient on the ward will say, a compas-",
        "sionate doctor. Her notes and her plans for the week are always detail-",
        "oriented, and the lab that she ran for two years while studying COVID-",
        "19 is the best that I have seen, or that I have heard about from Jes-",
        "sica Lund.",
    ]
    page = [(72, 700 - 15 * place, 11, line) for place, line in enumerate(lines)]
    (tmp_path / "a.pdf").write_bytes(letter_files.pdf_of([page]))
    body = body_in(tmp_path / "a.pdf")
    for whole in ("compassionate doctor", "detail-oriented,", "COVID-19 is", "Jessica Lund."):
        assert whole in body


def test_narrow_margins_lose_no_line_of_the_body(tmp_path):
    full = "She then spent a year with us, during which she ran the clinic for the"
    first = [(72, 60, 11, "Dear Sir,"), (72, 45, 11, FIRST), (72, 20, 11, full)]
    second = [(72, 770, 11, "University of Lakeside."), (72, 745, 11, SECOND)]
    (tmp_path / "a.pdf").write_bytes(letter_files.pdf_of([first, second]))
    assert body_in(tmp_path / "a.pdf") == f"{FIRST} {full} University of Lakeside. {SECOND}"


def test_word_is_read_as_it_shows_with_its_changes_accepted(tmp_path):
    def run(text, tag="t", style=""):
        return f'<w:r>{style}<w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    document = docx.Document()
    document.add_paragraph("Dear Sir,")
    changed = [
        run("She is "),
        f"<w:del>{run('adequate', 'delText')}</w:del><w:ins>{run('superb')}</w:ins>",
        f"<w:moveFrom>{run(' at times')}</w:moveFrom>",
        run(" (say more here)", style="<w:rPr><w:vanish/></w:rPr>"),
        f"<w:hyperlink>{run(' at night.')}</w:hyperlink>",
    ]
    document.paragraphs[0]._p.addnext(parse_xml(f"<w:p {nsdecls('w')}>{''.join(changed)}</w:p>"))
    table = document.add_table(1, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "This lies in a table."
    anchor = document.add_paragraph("asks early", "List Bullet")
    anchor.add_run()._r.append(letter_files.text_box(["This lies in a box."]))
    anchor.add_run()._r.append(letter_files.text_box(letter_files.FACULTY))
    document.add_paragraph("Sincerely,\nThea Zellweg")
    document.save(tmp_path / "a.docx")
    assert body_in(tmp_path / "a.docx") == (
        "She is superb at night. This lies in a table. asks early. This lies in a box."
    )


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("conﬁ dent, eﬃ cient and moƟvated", "confident, efficient and motivated"),
        ("confi dent at fi rst, and oŌen beƩer", "confident at first, and often better"),
        ("Jeﬀ rey oﬀ ered Soﬁ a his eﬀ ort", "Jeffrey offered Sofia his effort"),
        ("Raﬁ is in the staﬀ room, oﬀ set", "Rafi is in the staff room, off set"),
        ("SummaryShe is confidentHer team.It is", "Summary. She is confident. Her team. It is"),
    ],
)
def test_broken_and_joined_words_are_mended(broken, whole):
    assert mended(broken) == whole


def test_whole_words_are_left_alone():
    text = (
        "PowerPoint, UpToDate, iPad, mmHg and hyperNa; McDonald, DeShawn and JiaHe in Ōsaka; a "
        "StudentIn at mary.Smith@example.org; a cliff hanger, a sci-fi end, and the wifi is off."
    )
    assert mended(text) == text


def test_a_sign_that_stands_for_a_ligature_is_found_from_the_document():
    broken = "Mo3vated and a@en3ve in her 3rd year, on 3me, with a be@er le@er and applica3on."
    whole = (
        "Motivated and attentive in her 3rd year, on time, with a better letter and application."
    )
    assert with_lost_ligatures(broken) == whole
    assert with_lost_ligatures("Call (me) at 3pm, or ac3ve.") == "Call (me) at 3pm, or ac3ve."


def test_masking_mends_first_and_hides_an_emojis_gender_and_skin():
    women = mask(["So confidentHer work 👩🏽‍🏫 🙋‍♀️ 👍🏿 👵"])
    assert women == mask(["So confidentHis work 👨‍🏫 🙋🏻‍♂️ 👍 👴"])
    assert "her" not in women[0]
    assert "👍" in women[0]
