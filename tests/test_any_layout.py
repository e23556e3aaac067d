"""One study, in whatever layout, is read back as the same study with no column named."""

import numpy as np
import pandas as pd
import pytest

from faintpraise.guessing.suggest import suggest
from faintpraise.reading.sample import load_sample
from faintpraise.settings import Settings
from layouts import BOXES, OVERALL, any_layout, study, written


def words(text):
    return " ".join(sorted(text.replace(",", "").replace("Dr.", "").replace("Dr ", "").split()))


def essence(person, writer, gender, rating, comment):
    """Each evaluation, whatever the order of the rows, of the boxes and of a name's parts."""
    columns = [person.map(words), writer.map(words), gender, rating, comment.map(words)]
    return sorted(zip(*columns, strict=True))


@pytest.mark.parametrize("seed", range(40))
def test_every_layout_reads_as_the_same_study(seed, save):
    random = np.random.default_rng(seed)
    table = study(seed, skipped=random.choice([0, 0.25]))
    layout = any_layout(random)
    export, roster = written(table, layout, random)
    files = {"data": save(export), "roster": None if roster is None else save(roster, "roster.csv")}

    settings = suggest(Settings().changed(files)).settings
    rows = load_sample(settings).rows

    (group,) = settings.group
    assert (rows["reason"] == "").all()
    assert essence(
        rows["subject"], rows["assessor"], rows[f"group:{group}"], rows["rating"], rows["comment"]
    ) == essence(
        table["first"] + " " + table["last"],
        table["writer_first"] + " " + table["writer_last"],
        table["gender"],
        pd.to_numeric(table[OVERALL]) - layout.in_labels,  # Labels are numbered from 0.
        table[BOXES[0]] + " " + table[BOXES[1]],
    )
