"""Who is in the sample, and how well masking hid their group."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from faintpraise.masking import finders
from faintpraise.reading import summary
from faintpraise.stats.contrasts import by_size
from faintpraise.stats.paper import enough
from faintpraise.stats.presence import word_gaps

if TYPE_CHECKING:
    from faintpraise.study import Study

_SHOWN_WORDS = 15


def sample(study: "Study") -> dict[str, Any]:
    table, settings = study.table, study.settings
    levels = [
        {"column": column, "level": level} | _level(table[table[column] == level], study)
        for column in study.references
        for level in dict.fromkeys([study.references[column], *by_size(table[column])])
    ]
    return {
        "data": summary.describe(study.sample, hide_counts=True),
        "sample": {
            "levels": levels,
            "references": study.references,
            "subjects": table["subject"].nunique() if settings.subject else None,
            "assessors": table["assessor"].nunique() if settings.assessor else None,
            "scale": summary.scale_in_words(table["rating"], study.sample.labels),
            "labels": [[point, label] for point, label in study.sample.labels.items()],
            "covariates": settings.adjust,
            "notes": study.sample.notes,
        },
        "masking": {"finder": finders.available(), "names_given": bool(settings.names), "entities": settings.entities},
    }


def _level(rows: pd.DataFrame, study: "Study") -> dict[str, Any]:
    found = {
        "comments": len(rows),
        "subjects": rows["subject"].nunique(),
        "assessors": rows["assessor"].nunique() if study.settings.assessor else None,
        "mean_rating": rows["rating"].mean(),
        "mean_words": rows["length"].mean(),
        "masked_share": rows["masked"].str.count(r"\bx\b").sum() / rows["length"].sum(),
    }
    return found if enough(rows, ["subject"]) else dict.fromkeys(found)


def leakage(study: "Study") -> dict[str, Any]:
    """For each comparison, the probe's AUC before and after masking, and the words that still reveal the group."""
    from faintpraise.stats.leakage import probe

    before, after = (
        probe(study.table, text, study.pairs, study.columns, study.settings.seed) for text in ("comment", "masked")
    )
    words = word_gaps(study.table, "masked", study.pairs, study.columns, same_rating=False).query("q < 0.05")
    found = []
    for pair, raw, masked in zip(study.pairs, before, after, strict=True):
        own = words[(words["column"] == pair.column) & (words["group"] == pair.group)]
        found.append(
            pair.labels() | {"auc_before": raw, "auc_after": masked, "words": list(own["word"][:_SHOWN_WORDS])}
        )
    return {"leakage": found}
