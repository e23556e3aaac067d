"""With several ratings, is a group rated differently on any one of them?"""

from dataclasses import replace

from faintpraise.analysis.outcomes import RATING
from faintpraise.gaps.finding import Analysis
from faintpraise.gaps.outcome import POINTS

EACH_RATING = replace(
    RATING,
    values=lambda data: data.table[data.ratings].rename(
        columns=lambda name: name.removeprefix("rating:")
    ),
    unit=POINTS,  # Each on its own scale.
    label="rating of “{name}”",
    claim="is rated {way} on “{name}”",
    over="rating",
    key="rating",
)
ANALYSIS = Analysis(
    name="rating_gaps",  # "ratings" is the chart of the sample's ratings.
    order=31,
    title="Single ratings",
    key="audit.ratings",
    outcomes=[EACH_RATING],
    methods=["Each rating was also compared by itself, adjusted likewise."],
)
test = ANALYSIS.test
