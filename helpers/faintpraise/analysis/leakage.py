"""Can the group still be read from the text once it is masked?"""

import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import has_rating, listing, number, versus
from faintpraise.gaps.finding import Analysis, Finding, Grave, Minor, Results
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.presence import common_terms, term_gaps

LEAK_AUC, _SHOWN_WORDS = 0.7, 15


def test(data: Dataset) -> Finding:
    """For each comparison, a probe's AUC before and after masking, and the words that still reveal the group."""

    def wanted(word: str) -> bool:
        """Only English words can be told from names."""
        return data.english and may_be_shown(word)

    present, terms = common_terms(data.table, "masked", data.columns, phrases=False, wanted=wanted)
    words = term_gaps(data.table, present, terms, data.pairs, data.columns, held=())
    entries = []
    for pair, before, after in zip(
        data.pairs, aucs(data, "before"), aucs(data, "after"), strict=True
    ):
        own = words[(words["column"] == pair.column) & (words["group"] == pair.group)]
        revealing = {
            "words": list(own["word"][own["q"] < 0.05][:_SHOWN_WORDS]),
            "words_tested": len(own),
        }
        entries.append(pair.labels() | {"auc_before": before, "auc_after": after} | revealing)
    return ANALYSIS.found(data, {"leakage": entries})


@once
def aucs(data: Dataset, when: str) -> list[float | None]:
    """The probe's AUC for each comparison, "before" or "after" masking. Unmasked comments are never stored."""
    text = "comment" if when == "before" else "masked"
    if "leakage" in data.known:
        return [entry[f"auc_{when}"] for entry in data.known["leakage"]]
    if text not in data.table:
        return [None] * len(data.pairs)
    from faintpraise.stats.leakage import probe

    return probe(data.table, text, data.pairs, data.columns, data.settings.seed)


def summary(results: Results) -> str:
    known = [entry["auc_after"] for entry in results["leakage"] if entry["auc_after"] is not None]
    if not known:
        return "The probe could not be tested."
    return f"After masking, a probe tells the group from the words with an AUC of at most {number(max(known))}."


def by_comparison(results: Results) -> Table:
    rows = []
    for entry in results["leakage"]:
        tested = entry.get("words_tested", entry["auc_after"] is not None)
        words = listing(entry["words"], 8) or ("None found" if tested else "Not tested")
        rows.append(
            [versus(entry, results), number(entry["auc_before"]), number(entry["auc_after"]), words]
        )
    caption = (
        "Can a probe tell the group from the text? An AUC of 0.5 is chance, and 1 is certainty."
    )
    return Table(
        caption,
        ["Comparison", "AUC before masking", "AUC after", "Words that still reveal the group"],
        rows,
    )


def chart(results: Results) -> Chart:
    dots = [
        Dot(f"{versus(entry, results)}, {when} masking", entry[f"auc_{when}"])
        for entry in results["leakage"]
        for when in ("before", "after")
        if entry[f"auc_{when}"] is not None
    ]
    panel = Panel(dots or [Dot("Not tested", None)], "The probe's AUC", line=0.5)
    figure = dot_plot(
        "leakage", "", [panel], pd.DataFrame(results["leakage"]), results["synthetic"]
    )
    return figure.captioned(
        "What masking hid", "The line marks chance.", f"Dot plot. {summary(results)}"
    )


def cautions(results: Results) -> list[str]:
    said: list[str] = []
    leaky = [entry for entry in results["leakage"] if (entry["auc_after"] or 0) >= LEAK_AUC]
    if leaks := listing([versus(entry, results) for entry in leaky], 3):
        so = (
            "The range is widened for it"
            if has_rating(results)
            else "A gap in words may be a fault of the masking"
        )
        if not _had_english_rules(results):
            so = (
                "Its gendered words were left as written, so a theme must list every form of a word"
            )
        said.append(Grave(f"The masked text still gives the group away, for {leaks}. {so}."))
    if not results["masking"]["names_given"]:
        said.append(Minor("No list of names was given, so the masking will have missed some."))
    return said


def _had_english_rules(results: Results) -> bool:
    return bool(results["masking"].get("english_rules", True))


def methods(results: Results) -> str:
    if not _had_english_rules(results):
        return (
            "The comments were not in English, so only listed names and contact details were masked. Gendered words "
            "and labels of groups were left as written."
        )
    masked = (
        "Names, institutions, labels of race, nationality, religion, sexuality, age or disability,"
    )
    neutral = "pronouns, titles and gendered nouns"
    if results["masking"]["entities"] == "all":
        masked, neutral = "All named entities", "pronouns"
    finder = results["masking"]["finder"]
    return f"{masked} (found by rules and {finder}) and contact details were masked, and {neutral} were made neutral."


ANALYSIS = Analysis(
    name="leakage",
    order=60,
    title="The masking",
    key="leakage",
    appendix=True,
    sentences=[summary],
    tables=[by_comparison],
    lab_charts=[chart],
    cautions=[cautions],
    methods=[methods],
)
