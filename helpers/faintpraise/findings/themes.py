"""Where the themes came from, and the words behind them."""

from collections.abc import Iterator

from faintpraise.dataset import LONG_TEXT
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.phrases import count, listing, quoted
from faintpraise.findings.outcomes import NOT_ENGLISH
from faintpraise.gaps.finding import Finding, Prose
from faintpraise.results import Results


def such_as(results: Results, theme: str) -> str:
    """Explain a theme's name by its two commonest words.

    Args:
        results: Those that hold the theme.
        theme: Its name.

    Returns:
        Words to follow a claim, or nothing where none may be shown.
    """
    words = [quoted(hit["word"]) for hit in results.dictionary.words if hit["theme"] == theme]
    return f", such as {listing(words[:2])}" if words else ""


class ThemesFinding(Finding):
    """The audit's test of themes."""

    chart_name = "theme_gaps"

    def skipped(self) -> str:
        """The built-in themes are English."""
        return "" if self.results.dictionary.themes else NOT_ENGLISH

    @property
    def _as_rates(self) -> bool:
        return any(theme.rate for theme in self.audit.themes)

    def remarks(self) -> Prose:
        """How long text is measured."""
        if self._as_rates:
            yield (
                "Comments this long hold most themes somewhere, so each theme is measured by its "
                "words in every 100."
            )

    def tables(self) -> Iterator[Block]:
        """The themes' origin, and each one's commonest words."""
        about = self.results.dictionary
        if about.themes:
            yield Text(f"Themes come from {about.origin}. {about.note or ''}")
        rows = []
        for theme in about.themes:
            hits = [hit for hit in about.words if hit["theme"] == theme]
            words = ", ".join(f"{hit['word']} ({hit['comments']:,})" for hit in hits[:4])
            if words:
                rows.append([theme, words])
        if rows:
            caption = "The commonest words behind each theme, with the comments that hold them"
            yield Table(caption, ["Theme", "Words"], rows)

    def methods(self) -> Prose:
        """How themes were tested, and words with them."""
        # A theme that never varies was tested too, though it is no gap.
        tested = [theme for theme in self.audit.themes if (theme.rate or theme).p is not None]
        if not tested:
            return
        about = self.results.dictionary
        held = "rating and length" if self.sample.has_rating else "length"
        yield f"The {count(len(about.themes), 'theme')} came from {about.origin}."
        if self._as_rates:
            yield (
                f"Since the median comment had {LONG_TEXT} words or more, they were tested as "
                f"words in 100, in linear models adjusted likewise and for {held}. The gap in a "
                "rate also had to show without length held equal, and to reach 5% of its mean."
            )
        else:
            yield f"They were tested in linear probability models adjusted likewise and for {held}."
        if any(theme.at_performance for theme in tested):
            yield (
                "A gap in a theme, word, measure or code also had to hold at the same "
                "performance, with the subject's other ratings as the instrument for the rating."
            )
        yield (
            "Where under five subjects on one side had a theme or word, it also had to pass "
            "Fisher's test."
        )
