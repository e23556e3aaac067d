"""From settings to the masked table that every later step works on."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import hashing
from faintpraise.atomic import replacing
from faintpraise.errors import InputError
from faintpraise.reading.sample import Sample, load_sample, sample_from_frame
from faintpraise.settings import Settings
from faintpraise.texts import words

_OWN_COLUMNS = {"rating", "subject", "assessor", "assessor_group", "prediction", "residual", "comment", "masked"}
_OWN_COLUMNS |= {"length", "empty_comment", "names", "reason"}


def read(settings: Settings) -> Sample:
    """The user's sample, or the synthetic one."""
    if not settings.demo:
        return load_sample(settings)
    from faintpraise import simulate

    try:
        return sample_from_frame(simulate.study(), settings)
    except InputError as error:
        raise InputError(f"No file was given, so this is the demo. {error}") from None


def masked_comments(sample: Sample, settings: Settings, cache: Path | None = None) -> pd.Series:
    """Every selected comment, masked. Rows that are excluded still help to find names."""
    rows = sample.rows[(sample.rows["comment"] != "") & (sample.rows["reason"] != "not_selected")]
    subjects = _as_names(rows["subject"]) if settings.subject else ""
    arguments: dict[str, Any] = {
        "texts": list(rows["comment"]),
        "subjects": list(rows["subject"]),
        "names": list(rows["names"] + " " + subjects),
        "roster": sorted({*sample.roster_names, *sample.rows["names"], *_as_names(sample.rows["assessor"])}),
        "keep": settings.keep,
        "hide": settings.mask,
        "every_entity": settings.entities == "all",
    }
    code = hashing.code_version("masking/*", "themes/words.txt", "wordlists.py", "texts.py", "scoring/tagging.py")
    saved = cache / f"masked-{hashing.key(arguments, code)}.parquet" if cache else None
    if saved and saved.exists():
        return pd.read_parquet(saved)["masked"].set_axis(rows.index)
    from faintpraise.masking import mask

    masked = pd.DataFrame({"masked": mask(**arguments)}, index=rows.index)
    if saved:
        with replacing(saved) as path:
            masked.to_parquet(path)
    return masked["masked"]


def analysis_table(sample: Sample, masked: pd.Series, settings: Settings) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rated rows, those with empty comments included, and each group column's reference level."""
    from faintpraise.stats.contrasts import by_size, with_intersections

    rows = sample.rows[sample.rows["reason"].isin(["", "empty_comment"])]
    names = {column: f"{column} (group)" if column in _OWN_COLUMNS else column for column in sample.references}
    table = rows.drop(columns=["names", "reason", *rows.filter(regex="^box:")]).rename(
        columns={f"group:{old}": new for old, new in names.items()}
    )
    table["masked"] = masked.reindex(rows.index).fillna("")
    table["length"], table["empty_comment"] = rows["comment"].str.count(" ") + 1, (rows["comment"] == "").astype(int)
    used = table[table["empty_comment"] == 0]
    references = {new: sample.references[old] or by_size(used[new])[0] for old, new in names.items()}
    if settings.intersections:
        references = with_intersections(used, references)[1]
        table = with_intersections(table, {name: references[name] for name in names.values()})[0]
    return table.rename_axis("row"), references


def _as_names(ids: pd.Series) -> pd.Series:
    """Ids are often names. A word that many of them share, like the "Student" of "Student 12", is not one."""
    distinct = ids.unique()
    shared = Counter(word for one in distinct for word in set(words(one)))
    generic = {word for word, count in shared.items() if count > max(2, len(distinct) / 5)}
    return ids.map({one: " ".join(word for word in words(one) if word not in generic) for one in distinct})
