"""What each built-in measure means, and how well it agrees with people's labels.

The figures are those that benchmarks/measures.py prints, and a test checks that it still does. `low` and `high` bound a
95% interval. `length_alone` and `theme_alone` are the same statistic for the number of words and for the nearest theme.
"""

from typing import Any

_REVIEWS = "students' reviews of teachers (EduRABSA)"

VALIDITY: dict[str, dict[str, Any]] = {
    "suggestion": {
        "definition": "Advises the person on what to do, change or learn.",
        "data": "supervisors' comments on medical residents (Spadafore and colleagues)",
        "n": 1241,
        "statistic": "AUC",
        "value": 0.878,
        "low": 0.851,
        "high": 0.903,
        "length_alone": 0.803,
        "theme": "Cognitive Processing",
        "theme_alone": 0.638,
    },
    "criticism": {
        "definition": "Gives a negative opinion of the person or their work.",
        "data": _REVIEWS,
        "n": 567,
        "statistic": "AUC",
        "value": 0.915,
        "low": 0.890,
        "high": 0.938,
        "length_alone": 0.667,
        "theme": "Negative Emotion",
        "theme_alone": 0.690,
    },
    "personality": {
        "definition": "Judges the person's character or attitude, kindly or not.",
        "data": _REVIEWS,
        "n": 567,
        "statistic": "AUC",
        "value": 0.821,
        "low": 0.787,
        "high": 0.855,
        "length_alone": 0.600,
        "theme": "Communal",
        "theme_alone": 0.660,
    },
    "agency": {
        "definition": "Describes someone as deciding, striving and achieving, rather than as passive or helpless.",
        "data": "everyday sentences, not evaluations (BERTAgent's gold set)",
        "n": 144,
        "statistic": "r",
        "value": 0.736,
        "low": 0.655,
        "high": 0.805,
        "length_alone": 0.158,
        "theme": "Agentic (adjectives)",
        "theme_alone": 0.187,
        # Tone is VADER's score and the criticism score together. In evaluations, agency is closer to tone than here.
        "tone_alone": 0.665,
        "score_with_tone": 0.572,
        "beyond_tone": {"value": 0.581, "low": 0.473, "high": 0.680},
    },
}
