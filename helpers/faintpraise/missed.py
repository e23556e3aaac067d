"""What did we miss? Cluster the sentences that no topic covers, so that the user can name more.

Nothing here looks at a group or a rating, and nothing here enters a report: clusters change with
the seed, so they suggest topics and are never findings.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.analysis.words import not_the_writers
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Table, Text, show
from faintpraise.display.phrases import listing, percent, quoted
from faintpraise.errors import InputError
from faintpraise.gaps.terms import is_ordinary
from faintpraise.measures.boxes import sentences_in
from faintpraise.measures.examples import Source
from faintpraise.pipeline.cache import Cache
from faintpraise.pipeline.inputs import newest
from faintpraise.plumbing import kernel
from faintpraise.scoring.meaning import encoder_for
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats.overlap import meaning
from faintpraise.text.strings import words
from faintpraise.topics import matching, sets
from faintpraise.topics.matching import CLEAR

# Shorter sentences, such as "great job", are about nothing.
_FEWEST_WORDS = 4
_SENTENCES_PER_CLUSTER = 20  # At least, on average.
_MOST_TO_FIT = 20_000
_WORDS_SHOWN = 7
_NOT_IN_BATCH = Text("Clusters are listed only in an interactive session, never in a batch run.")


@dataclass(frozen=True, repr=False)
class Clusters:
    """The sentences that no topic covers, gathered by meaning. Its `sentences` are confidential.

    Attributes:
        data: The study's rows.
        cache: The run's, which holds the sentences' meanings.
        sentences: Each `sentence` of each comment, with its `row` and `subject`, and whether it is
            `covered`. One that is in a `cluster` has its number, and how `typical` of it it is.
    """

    data: Dataset
    cache: Cache
    sentences: pd.DataFrame

    def __repr__(self) -> str:
        clusters = self.sentences["cluster"].nunique()
        if not clusters:
            return "Too few sentences are left uncovered to make a cluster."
        covered = percent(self.sentences["covered"].mean())
        return f"The topics cover {covered} of the sentences. The rest make {clusters} clusters."

    def show(self, count: int = 0) -> None:
        """Display each cluster's size and words, beginning with the tightest.

        Args:
            count: How many of its sentences to quote too, from the most typical to the middling.
        """
        if not _may_be_listed(self.data):
            show(_NOT_IN_BATCH)
            return
        rows = []
        telling = _telling_words(self.sentences, self.data)
        for number, own in self.sentences.groupby("cluster"):
            share = own["row"].nunique() / len(self.data.table)
            row = [str(number), percent(share), ", ".join(telling.get(number, []))]
            if count:
                row.append(" ".join(f"“{sentence}”" for sentence in _spread(own, count)))
            rows.append(row)
        header = ["Cluster", "Comments", "Words", *(["Sentences"] if count else [])]
        if rows:
            show(Table(_caption("What no topic covers", self.data), header, rows))

    def try_topic(self, topics: Source, count: int = 0) -> None:
        """Display what new topics would find, beside the study's own. No group is compared.

        Args:
            topics: A path or a DataFrame, with the columns topic and phrase.
            count: How many of each topic's highest sentences to quote, and of those that only just
                count.

        Raises:
            InputError: The topics cannot be used.
        """
        new = sets.read(topics)
        if not _may_be_listed(self.data):
            show(_NOT_IN_BATCH)
            return
        together = newest([sets.as_given(self.data.settings), new], "topic")
        wording = self.sentences["sentence"]
        scores = _scores(self.cache, self.data, list(wording.unique()), together)
        for name in new["topic"].unique():
            scored = self.sentences.assign(score=wording.map(scores[name]))
            show(self._reach(name, scored))
            if count:
                show(self._best_and_worst(name, scored, count))

    def _reach(self, name: str, scored: pd.DataFrame) -> Text:
        """How many comments have a topic, and which clusters it takes in."""
        clear = scored["score"] >= CLEAR
        if scored["subject"][clear].nunique() < MIN_PEOPLE:
            return Text(
                f"{quoted(name)} is found for fewer than five people, so it would not be tested. "
                "Write phrases that are closer to what the comments say."
            )
        share = percent(scored["row"][clear].nunique() / len(self.data.table))
        known = percent(scored["covered"][clear].mean())
        taken = clear.groupby(scored["cluster"]).mean().nlargest(3)
        parts = [f"{percent(part)} of cluster {at}" for at, part in taken[taken >= 0.05].items()]
        return Text(
            f"{quoted(name)} is in {share} of comments. The study's topics cover {known} of its "
            f"sentences already. It takes in {listing(parts) or 'little of any cluster'}."
        )

    def _best_and_worst(self, name: str, scored: pd.DataFrame, count: int) -> Block:
        distinct = scored.drop_duplicates("sentence")
        highest = distinct.nlargest(count, "score")
        others = distinct[distinct["score"] >= CLEAR].drop(highest.index, errors="ignore")
        kinds = {"Highest": highest, "Only just": others.nsmallest(count, "score")}
        rows = [
            [kind, f"{one.score:.2f}", one.sentence]
            for kind, some in kinds.items()
            for one in some.itertuples()
        ]
        caption = _caption(f"Sentences by their score for {quoted(name)}", self.data)
        return Table(caption, ["", "Score", "Sentence"], rows)


def clusters(study: Any, count: int = 16, seed: int = 0) -> Clusters:
    """Gather the sentences that none of a study's topics covers, by k-means on their meanings.

    Args:
        study: A Study or an opened run.
        count: How many clusters to make. A small study gets fewer, and one that is about fewer
            than five people is dropped.
        seed: Another one gives other clusters.

    Returns:
        The clusters, numbered from the tightest.

    Raises:
        InputError: `count` is under 1.
    """
    if count < 1:
        raise InputError("`count` must be 1 or more.")
    data = study.data
    table = data.table
    comments = sentences_in(table[data.boxes], english=data.english)
    wording = pd.Series(comments, table.index, object).explode().dropna()
    sentences = wording.to_frame("sentence").join(table["subject"]).reset_index(names="row")

    # A sentence that is pasted into many comments counts once, or it would be a cluster by itself.
    distinct = list(wording.unique())
    scores = _scores(study.cache, data, distinct, sets.of_study(data.settings))
    covered = scores.max(axis=1) >= CLEAR
    left = [one for one in covered.index[~covered] if len(words(one)) >= _FEWEST_WORDS]

    placed = pd.DataFrame(columns=["cluster", "typical"], dtype=float)
    count = min(count, len(left) // _SENTENCES_PER_CLUSTER)
    if count:
        meanings = study.cache.meanings(left, encoder_for(data.language))
        placed = _by_k_means(meanings, count, seed).set_axis(left)
    sentences = sentences.join(placed, on="sentence")
    sentences["covered"] = sentences["sentence"].map(covered)
    return Clusters(data, study.cache, sentences.assign(cluster=_numbered(sentences)))


def _scores(
    cache: Cache, data: Dataset, sentences: list[str], topics: pd.DataFrame
) -> pd.DataFrame:
    """The topics alone, without their tones."""
    encoder = encoder_for(data.language)
    return matching.sentence_scores(sentences, cache.meanings(sentences, encoder), topics, encoder)


def _by_k_means(meanings: np.ndarray, count: int, seed: int) -> pd.DataFrame:
    """Each sentence's `cluster`, and its cosine with the centre as `typical`."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    # What they all share, such as being about a trainee, is taken out first.
    vectors = meanings.astype(np.float32)
    vectors = normalize(vectors - vectors.mean(axis=0), copy=False)
    some = np.random.default_rng(seed).permutation(len(vectors))[:_MOST_TO_FIT]
    model = KMeans(count, n_init=3, random_state=seed).fit(vectors[some])

    cluster = model.predict(vectors)
    to_each_centre = vectors @ normalize(model.cluster_centers_).T
    return pd.DataFrame(
        {"cluster": cluster, "typical": to_each_centre[range(len(vectors)), cluster]}
    )


def _numbered(sentences: pd.DataFrame) -> pd.Series:
    """The clusters that are about five people, as 1, 2, ... from the tightest."""
    people = sentences.groupby("cluster")["subject"].nunique()
    tightness = sentences.drop_duplicates("sentence").groupby("cluster")["typical"].mean()
    numbers = tightness[people >= MIN_PEOPLE].rank(method="first", ascending=False)
    return sentences["cluster"].map(numbers).astype("Int64")


def _telling_words(sentences: pd.DataFrame, data: Dataset) -> dict[int, list[str]]:
    """For each cluster, the words that are common in it and commoner there than in the others.

    Each was written about five people, and is an ordinary word and so no name.
    """
    clustered = sentences.dropna(subset="cluster").drop_duplicates(["sentence", "subject"])
    uses = clustered.assign(word=[sorted(set(words(one))) for one in clustered["sentence"]])
    uses = uses.explode("word")

    by_word = uses.groupby(["cluster", "word"])
    share = by_word.size().div(clustered.groupby("cluster").size(), level="cluster")
    overall = uses["word"].value_counts() / len(clustered)
    weight = share * np.log(share.div(overall, level="word"))
    weight = weight[(weight > 0) & (by_word["subject"].nunique() >= MIN_PEOPLE)]

    unsaid = not_the_writers(data)
    telling: dict[int, list[str]] = {}
    for number, word in weight.sort_values(ascending=False, kind="stable").index:
        own = telling.setdefault(number, [])
        says_much = word.isalpha() and meaning(word) and word not in unsaid
        if len(own) < _WORDS_SHOWN and says_much and is_ordinary(word, data.language):
            own.append(word)
    return telling


def _spread(own: pd.DataFrame, count: int) -> list[str]:
    """From the more typical half of a cluster. The very nearest would all say the same."""
    ranked = own.drop_duplicates("sentence").sort_values("typical", ascending=False)["sentence"]
    places = np.unique(np.arange(count) * len(ranked) // (2 * count))
    return list(ranked.iloc[places])


def _may_be_listed(data: Dataset) -> bool:
    return data.settings.demo or kernel.interactive()


def _caption(caption: str, data: Dataset) -> str:
    return f"{caption} ({'simulated' if data.settings.demo else 'confidential'})"
