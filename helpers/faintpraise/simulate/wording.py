"""Put simulated comments into words, from the fragments in phrases.txt."""

from bisect import bisect_left

from numpy.random import Generator

from faintpraise.text.wordlists import sections

PHRASES = sections("simulate/phrases.txt")
# The tones that part the five grades of praise and of deeds.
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

_SURNAME = ("start of a surname", "end of a surname")
_WORDS_BY_SEX = ("he", "him", "his", "title", "noun")


def invent_name(random: Generator, sex: str) -> tuple[str, str]:
    """Invent a person.

    Args:
        random: What makes every choice.
        sex: "F" or "M".

    Returns:
        A given name and a surname.
    """
    given, start, end = _fill(random, [f"given {sex}", *_SURNAME]).values()
    return given, start + end


def comment(
    random: Generator, name: tuple[str, str], sex: str, tone: float, length: float, family: float
) -> str:
    """Write about one shift.

    Args:
        random: What makes every choice.
        name: The student's given name and surname.
        sex: "F" or "M".
        tone: How positive to sound, in the units of `process`.
        length: About how many words to write.
        family: The chance of a sentence about a patient's family.

    Returns:
        The comment. No sentence is in it twice.
    """
    student = dict(zip(_WORDS_BY_SEX, PHRASES[f"words {sex}"], strict=True))
    student["first"], student["surname"] = name

    def sentence(frames: list[str]) -> str:
        frame = _pick(random, frames)
        grade = bisect_left(_GRADES, tone + random.normal(0, 0.6))
        # Every slot is drawn, whether or not the frame has it. The name is a doctor's.
        kinds = ["skill", "case", "pace", "count", "nth", "given F", *_SURNAME]
        kinds += [f"praise {grade}", f"deed {grade}", "name", "young"]
        slots = _fill(random, kinds, **student)
        openers = {key.capitalize(): text[0].upper() + text[1:] for key, text in slots.items()}
        return frame.format(**slots, **openers)

    sentences = [sentence(_FRAMES)]
    while len(" ".join(sentences).split()) < length - 4:
        sentences.append(sentence(_FRAMES if random.random() < 0.7 else PHRASES["aside"]))
    if random.random() < family:
        sentences.insert(random.integers(len(sentences) + 1), sentence(PHRASES["family"]))
    return ". ".join(dict.fromkeys(sentences)) + "."


def second_box(random: Generator, advice: float) -> str:
    """Say what to improve.

    Args:
        random: What makes every choice.
        advice: The chance of giving advice.

    Returns:
        The advice, or else a remark or nothing, which are equally likely.
    """
    kind = "advice" if random.random() < advice else _pick(random, ["remark", ""])
    slots = _fill(random, ["skill", "case", "pace"])
    return _pick(random, PHRASES[kind]).format(**slots) + "." if kind else ""


def _fill(random: Generator, kinds: list[str], **slots: str) -> dict[str, str]:
    """Add a phrase from each section to the slots, under the first word of the section's name."""
    for kind in kinds:
        slots[kind.split()[0]] = _pick(random, PHRASES[kind]).format_map(slots)
    return slots


def _pick(random: Generator, options: list[str]) -> str:
    return options[random.integers(len(options))]
