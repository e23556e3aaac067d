"""Blind sheets on which people code measures in a sample of the comments, and reading them back.

Every comment has the same chance of being drawn, so a sheet says nothing of a score, and outlives
any model. An item such as "c1-0-300-3757d34213d1" gives the seed, the sample's size, and a ticket:
a hash of its comment. The lowest tickets are drawn, so the sample can be drawn again from the table
and checked. `passages` describes the sheets on which doubt is coded in letters.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from faintpraise.coding import passages, votes
from faintpraise.coding.blind import CODING_ITEM, check_items, hand_out, handed_in, how_masked
from faintpraise.coding.votes import SETTLED
from faintpraise.errors import InputError, rows_named
from faintpraise.measures import VALIDITY, read_examples
from faintpraise.measures.doubt import DOUBT
from faintpraise.plumbing import hashing
from faintpraise.reading.sample import Sample
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import NOT_RATED, canonical, refuse
from faintpraise.settings import Settings
from faintpraise.simulate import coders
from faintpraise.topics import sets
from faintpraise.topics.names import topic_and_tone

SIZE = 300
_SEED_AND_SIZE = rf"^{CODING_ITEM}(\d{{1,10}})-(\d{{1,7}})-"


def definitions(settings: Settings, names: Sequence[str] = ()) -> dict[str, str]:
    """Word what the coders are to look for.

    Args:
        settings: The study's options. A measure of --examples is defined by its first examples.
        names: The measures or topics wanted. With none, all that can be coded.

    Returns:
        The definition of each measure.

    Raises:
        InputError: If a name is that of no measure.
    """
    known = {name: about["definition"] for name, about in VALIDITY.items()}
    if settings.examples:
        for name, own in read_examples(settings.examples, settings.encoding).groupby("measure"):
            lines = ["Says something like the examples marked 1."]
            for example in own.groupby("present").head(4).itertuples():
                lines.append(f"    {example.present}: {example.sentence}")
            known.setdefault(name, "\n".join(lines))
    known |= sets.definitions(settings)

    for name in names:
        if name not in known:
            toneless = [other for other in known if not topic_and_tone(other)[1]]
            raise InputError(
                f"There is no measure '{name}'. There are {', '.join(toneless)}; --examples and "
                f"--topics add others. A topic can have a tone, as in '{toneless[-1]}: blame'."
            )
    return {name: known[name] for name in names or known}


def in_passages(sample: Sample, measures: Sequence[str]) -> bool:
    """Whether coders can be spared most of the text.

    Args:
        sample: The study's rows.
        measures: The names of those that are to be coded.

    Returns:
        True for doubt alone, in letters that the default model can score.
    """
    settings = sample.settings
    can_be_scored = sample.english and settings.model != "ngram"
    return settings.genre == "letters" and list(measures) == [DOUBT] and can_be_scored


def write(
    sample: Sample,
    masked: pd.Series,
    out: Path,
    people: int,
    measures: dict[str, str],
    size: int,
    doubts: Callable[[pd.Index], pd.DataFrame] | None = None,
) -> int:
    """Write the same sheet for each coder, and a codebook.

    Args:
        sample: The study's rows. The seed in its settings draws the comments.
        masked: The masked comment of each row that is used.
        out: The folder to write to.
        people: How many coders there are.
        measures: What `definitions` gives. Each gets a blank column.
        size: How many comments to draw.
        doubts: From some rows to their scored sentences, for a sheet of `passages`.

    Returns:
        How many comments or passages the sheet has. A small study has fewer than `size` comments.
    """
    items = draw(sample, sample.settings.seed, size)
    if doubts:
        sheet = passages.sheet(items, doubts(items.index), size)
    else:
        sheet = items.to_frame().assign(comment=masked)
    sheet[list(measures)] = ""

    meanings = "\n\n".join(f"{name}: {definition}" for name, definition in measures.items())
    if doubts:
        meanings += f"\n\n{passages.INSTRUCTIONS}"
    codebook = (
        "Open your own annotator file. In each column, type 1 (or yes) if any part of the comment "
        f"fits, and 0 (or no)\nif none does. Judge what is written. {how_masked(sample)}\n\n"
        f"{meanings}\n\n"
        'Work alone, from the top. A blank means that you skipped it, never "no". Leave the item '
        "and comment columns as they are,\nand save as CSV or xlsx.\n"
    )
    return hand_out(out, sheet, people, sample.settings, {"codebook.txt": codebook})


def draw(sample: Sample, seed: int, size: int) -> pd.Series:
    """Draw comments at random from those that the study uses.

    Args:
        sample: The study's rows.
        seed: The same seed and comments give the same items in every release.
        size: How many to draw.

    Returns:
        The items in the order of drawing, indexed by the table's row.
    """
    items = _in_order_of_drawing(sample, seed, size)
    return items[items.index.isin(sample.used.index)].head(size)


def read(sample: Sample) -> pd.DataFrame:
    """Read the coding sheets that --annotations lists. The demo's coders are simulated.

    Args:
        sample: The study's rows. Notes on what was coded, skipped or not read are added to it.

    Returns:
        A table of codes, as `votes` describes it. It is empty without such sheets.

    Raises:
        InputError: If a sheet is not of this table, is given twice, or has no codes or unclear
            ones.
    """
    settings = sample.settings
    if settings.demo and not settings.annotations and settings.model != "ngram":
        items = draw(sample, settings.seed, coders.CODED)
        return coders.advice_codes(sample.used["comment"][items.index]).join(items, on="row")

    sheets = handed_in(settings, for_coding=True)
    if not sheets:
        return votes.NO_CODING
    if len({path.with_suffix("") for path in sheets}) < len(sheets):
        raise InputError("--annotations lists one sheet in two formats. Give each coder's once.")

    measures = list(definitions(settings))
    parts = []
    for number, (path, sheet) in enumerate(sheets.items(), 1):
        with naming(path):
            coder = SETTLED if sheet.has("disputed") else number
            parts += _read_sheet(sheet, coder, sample, measures)
            for name in sheet.besides(["item", "comment", "note", "disputed", *measures]):
                sample.notes.append(
                    f"{path.name}: the column '{name}' is no measure of this study, and was not "
                    "read."
                )
    coding = pd.concat(parts).reset_index(names="row")
    if (coding["coder"] == SETTLED).all():
        raise InputError(
            "Give the coders' own sheets to --annotations too, beside the settled disagreements."
        )
    if "passage" in coding and coding.loc[coding["measure"] == DOUBT, "passage"].hasnans:
        raise InputError(
            "Doubt is coded on passages in one sheet and on whole letters in another. Give "
            "--annotations the sheets of one kind."
        )

    groups = [f"group:{name}" for name in sample.references]
    for name, code in votes.by_measure(coding).items():
        sample.notes.append(
            f"For {name}, {code.count():,} comments are coded and {code.isna().sum():,} skipped."
        )
        if votes.skips_are_uneven(code, sample.used, groups):
            sample.notes.append(votes.UNEVEN)
    return coding


def protect(disagreements: Path) -> None:
    """Keep a run from writing its list of disagreements over codes that someone typed into it.

    Args:
        disagreements: Where the run will write the list.

    Raises:
        InputError: If a list is there with anything after its item, comment and dispute.
    """
    if disagreements.exists():
        codes = read_table(disagreements, ["item"]).cells.iloc[:, 3:]
        if codes.any(axis=None):
            raise InputError(
                f"'{disagreements}' holds codes. Move it beside the sheets, and add it to "
                "--annotations."
            )


def _read_sheet(
    sheet: Table, coder: int, sample: Sample, measures: list[str]
) -> list[pd.DataFrame]:
    """For each measure that has codes, a row for every drawn comment, whether coded or not."""
    items, numbers = passages.parts_of(sheet.codes("item"))
    drawn, rows = _sample_of(sheet, sample, items, numbers["passage"])
    is_passage = numbers["passage"].notna()

    parts = []
    for name in filter(sheet.has, measures):
        typed = sheet.codes(name).str.casefold().str.lstrip("'")
        yes = typed.str.fullmatch(r"1([.,]0+)?|y|yes|true")
        coded = yes | typed.str.fullmatch(r"0([.,]0+)?|n|no|false")
        skipped = typed.map(canonical).isin(NOT_RATED - {"none"})
        refuse(~(coded | skipped), f"'{name}' is not 1, 0, yes or no", "Mend or clear it.")
        if not coded.any():
            continue

        # Someone who marks only the comments that fit would seem to have skipped the others.
        if yes.equals(coded) and coder != SETTLED:
            refuse(~coded, f"'{name}' is never 0, and is blank", "Type 0 for no.")
        code = yes.astype(float).where(coded)
        if is_passage[coded].any():
            refuse(coded & ~is_passage, "The item has lost its end", "Copy it from a fresh sheet.")
            refuse(coded & (name != DOUBT), f"'{name}' cannot be coded on a passage", "Clear it.")
            own = numbers.assign(item=sheet.codes("item"), text=sheet.codes("comment"), code=code)
            part = _with_passages(drawn, own.set_axis(rows)[is_passage.to_numpy()])
        else:
            part = drawn.to_frame().assign(code=code.set_axis(rows)[~is_passage.to_numpy()])
        parts.append(part.assign(measure=name, coder=coder))

    if not parts:
        raise InputError(
            "It holds no codes. Give the sheet that was filled in, and --examples for your own "
            "measures."
        )
    return parts


def _with_passages(drawn: pd.Series, coded: pd.DataFrame) -> pd.DataFrame:
    """The passages of the drawn letters. One whose rows were all deleted keeps a blank row."""
    absent = drawn[~drawn.index.isin(coded.index)].to_frame()
    absent[passages.NUMBERS] = 0.0
    return pd.concat([coded[coded.index.isin(drawn.index)], absent])


def _sample_of(
    sheet: Table, sample: Sample, items: pd.Series, passage: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """The items drawn from the rows that the study uses, and the table's row for each sheet row."""
    seed, size = items.str.extract(_SEED_AND_SIZE).fillna(0).astype(int).mode().iloc[0]
    order = _in_order_of_drawing(sample, seed, size)
    drawn = draw(sample, seed, size)

    rows = items.map(pd.Series(order.index, order))
    used = rows.isin(sample.used.index)
    foreign = rows.isna() | (used & ~items.isin(drawn))
    if foreign.any():
        raise InputError(
            f"The item in {rows_named(items.index[foreign])} is not in the sample that this table "
            "gives. Leave items as they were, and give the table, the --text columns and the rows "
            "that the sheets were made from."
        )
    remedy = "Copy it back from a fresh sheet, and sort only whole rows."
    check_items(sheet, rows, sample, remedy, passage)

    # If the study has been narrowed since, what is left of a random sample is one too.
    if not used.all():
        last = order[order.isin(items)].index[-1]
        drawn = drawn[drawn.isin(order.loc[:last])]
    return drawn, rows


def _in_order_of_drawing(sample: Sample, seed: int, size: int) -> pd.Series:
    """An item for every row of the table."""
    # Only letters count, so that a comment may be tidied differently later.
    letters = sample.rows["comment"].str.replace(r"[\W\d]+", "", regex=True).str.casefold()
    repeats = letters.groupby(letters).cumcount().astype(str)
    # Without a secret, a ticket could confirm a guess at a masked name.
    secret = hashing.key(sorted(set(letters.str[:30]))[-8:])

    tickets = (f"{secret} {seed} " + repeats + " " + letters).map(hashing.key).sort_values()
    return f"{CODING_ITEM}{seed}-{size}-" + tickets.str[-12:].rename("item")
