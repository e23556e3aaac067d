import pytest

from faintpraise import tag


@pytest.mark.parametrize(
    ("theme", "meant", "not_meant"),
    [
        ("Teaching", "Trained the juniors.", "The trainee gave discharge instructions."),
        ("Teaching", "A good course, of course.", "Of course it went well."),
        ("Research", "A careful investigator.", "Ordered the right laboratory investigations."),
        ("Research", "Cited the evidence.", "No evidence of a bleed."),
        ("Social-communal", "Updated the family. Doctors agreed.", "Phoned the family doctor."),
        ("Communal", "One kind teacher.", "It was kind of long."),
        (
            "Negative Emotion",
            "The talk was a failure.",
            "An unstable patient with heart failure and a rash.",
        ),
        ("Positive Emotion", "Pretty good.", "There is pretty much no extra credit."),
        ("Achieve", "Led the team.", "This led to two potential causes."),
        ("Grindstone", "A diligent worker.", "A busy night."),
    ],
)
def test_a_word_in_another_sense_is_no_hit(theme, meant, not_meant):
    assert list(tag([meant, not_meant])[theme]) == [1, 0]


def test_a_users_dictionary_is_matched_as_written(save):
    assert tag(["Of course."], save({"theme": ["Mine"], "word": ["course"]}))["Mine"].all()
