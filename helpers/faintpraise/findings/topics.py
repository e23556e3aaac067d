"""What each topic is called, how far its scores can be trusted, and the picture of them all."""

from faintpraise.gaps.finding import Finding
from faintpraise.topics.names import PERSONALITY_BLAME, topic_and_tone

# For each tone: the label, and the claim.
_WORDS = {
    None: ("topic “{topic}”", "say {way} about “{topic}”"),
    "praise": ("praise for “{topic}”", "give {way} praise for “{topic}”"),
    "blame": ("blame for “{topic}”", "find {way} fault with “{topic}”"),
}


def worded(name: str) -> dict[str, str]:
    """Word a topic, or one of its tones.

    Args:
        name: Such as "warmth" or "warmth: praise".

    Returns:
        The `label`, `claim` and `advice` of its outcome.
    """
    if name == PERSONALITY_BLAME:
        return {
            "label": "criticism of personality",
            "claim": "contain {way} criticism of personality",
            "advice": "Ask writers to name what was done wrong, and not a trait.",
        }
    topic, tone = topic_and_tone(name)
    # These are filled in once more, and a user's name may hold braces.
    escaped = topic.replace("{", "{{").replace("}", "}}")
    label, claim = (words.replace("{topic}", escaped) for words in _WORDS[tone])
    advice = f"Read the examples, and ask whether “{topic}” is weighed alike for everyone."
    return {"label": label, "claim": claim, "advice": advice}


class TopicsFinding(Finding):
    """What the comments talk about, and in what tone."""

    chart_name = "topic_gaps"

    def skipped(self) -> str:
        """They need an encoder."""
        return "their language model was not used" if self.results.topics.not_tested else ""
