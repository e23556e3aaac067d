"""Topics of any texts, outside a study."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.languages import ENGLISH
from faintpraise.masking import mask
from faintpraise.measures.encoding import read_sentences
from faintpraise.measures.examples import Source
from faintpraise.measures.sentences import split
from faintpraise.scoring.meaning import encoder_for, meanings
from faintpraise.text.strings import as_texts
from faintpraise.topics import matching, sets
from faintpraise.topics.names import TONES


def topic_scores(
    texts: Iterable[Any],
    topics: Source | None = None,
    tone: str | None = None,
    language: str = "en",
) -> pd.DataFrame:
    """Score how clearly each text speaks of each topic. No other text enters a score.

    Args:
        texts: The comments, raw or masked. A Series keeps its index.
        topics: A genre such as "clinical", or a path or a DataFrame with the columns topic and
            phrase. By default, the topics of the genre "other".
        tone: "praise" or "blame", to count only the sentences that have that tone.
        language: That of the texts: "en", "es" or "de". Only English has tones. Any other is
            masked first, so that grammatical gender cannot move a score.

    Returns:
        A row for each text, and a score from 0 to 1 for each topic. A text without words scores 0.

    Raises:
        InputError: `texts` is one string, or the topics, the tone or the language cannot be used.
    """
    if tone not in (None, *TONES):
        raise InputError('`tone` must be "praise", "blame" or None.')
    english = language == ENGLISH
    if tone and not english:
        raise InputError("Praise and blame can be told only in English. Leave `tone` out.")
    phrases = sets.chosen(topics)

    read = as_texts(texts) if english else mask(texts, language=language)
    comments = [split(text, english=english) for text in read]
    sentences = list(dict.fromkeys(chain(*comments)))
    encoder = encoder_for(language)
    scores = matching.sentence_scores(sentences, meanings(sentences, encoder), phrases, encoder)
    if tone:
        scores = scores.mul(read_sentences(comments).tones()[tone], axis=0)

    scores = matching.comment_scores(scores, comments)
    return scores.set_axis(texts.index) if isinstance(texts, pd.Series) else scores
