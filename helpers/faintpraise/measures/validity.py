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
        "value": 0.876,
        "low": 0.849,
        "high": 0.901,
        "length_alone": 0.803,
        "theme": "Cognitive Processing",
        "theme_alone": 0.638,
    },
    "criticism": {
        "definition": "Gives a negative opinion of the person or their work.",
        "data": _REVIEWS,
        "n": 567,
        "statistic": "AUC",
        "value": 0.913,
        "low": 0.889,
        "high": 0.937,
        "length_alone": 0.667,
        "theme": "Negative Emotion",
        "theme_alone": 0.690,
    },
    "personality": {
        "definition": "Judges the person's character or attitude, kindly or not.",
        "data": _REVIEWS,
        "n": 567,
        "statistic": "AUC",
        "value": 0.827,
        "low": 0.794,
        "high": 0.861,
        "length_alone": 0.600,
        "theme": "Communal",
        "theme_alone": 0.660,
    },
    "agency": {
        "definition": "Describes someone as deciding, striving and achieving, rather than as passive or helpless.",
        "data": "everyday sentences, not evaluations (BERTAgent's gold set)",
        "n": 144,
        "statistic": "r",
        "value": 0.745,
        "low": 0.665,
        "high": 0.814,
        "length_alone": 0.158,
        "theme": "Agentic (adjectives)",
        "theme_alone": 0.187,
        # Tone is VADER's score and the criticism score together. In evaluations, agency is closer to tone than here.
        "tone_alone": 0.664,
        "score_with_tone": 0.573,
        "beyond_tone": {"value": 0.596, "low": 0.490, "high": 0.692},
    },
}
