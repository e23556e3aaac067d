"""A topic in one tone is an outcome of its own, with a name such as "warmth: praise"."""

TONES = ("praise", "blame")
# Criticism of personality has no phrases. The measure `personality` finds its sentences.
PERSONALITY_BLAME = "personality: blame"


def in_tone(topic: str, tone: str) -> str:
    """Name a topic's praise or its blame.

    Args:
        topic: Such as "warmth".
        tone: One of `TONES`.

    Returns:
        Such as "warmth: praise".
    """
    return f"{topic}: {tone}"


def topic_and_tone(name: str) -> tuple[str, str | None]:
    """Take an outcome's name apart.

    Args:
        name: Such as "warmth" or "warmth: praise".

    Returns:
        The topic, and its tone or None.
    """
    topic, _, tone = name.rpartition(": ")
    return (topic, tone) if topic and tone in TONES else (name, None)
