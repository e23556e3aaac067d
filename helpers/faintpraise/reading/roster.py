"""The roster: a second table, about the people who were evaluated, that is joined on their ids."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import where
from faintpraise.reading.cells import id_key, ids_of, read_column
from faintpraise.reading.roles import named
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import by_value
from faintpraise.settings import Settings

# UTF-8, seen in a Windows or Mac code page.
_GARBLED = "ï»¿|Ôªø|[ÃÄÅ][\x80-\xbf‰–œ‡™‚]|â€|√[©®º§∂°≠≥±ß]"


def read_roster(settings: Settings) -> Table:
    """Read the file that --roster names.

    Args:
        settings: The options.

    Returns:
        The roster, indexed by the keys of its ids, or by "" where a row does not count. It is
        empty if the study has none.

    Raises:
        InputError: It cannot be read, or there is no --subject to join it on.
    """
    if settings.roster is None:
        return Table(pd.DataFrame(), [], "")
    if not settings.subject:
        raise InputError("--roster needs --subject, the column that both files share.")

    def cells_of(name: str) -> pd.Series:
        return read_column(roster, name, settings.missing, is_label=True).text

    with naming(settings.roster):
        wanted = named(settings, "subject", "group", "names", "adjust", "by")
        roster = read_table(Path(settings.roster), wanted, encoding=settings.encoding, mac=False)

        # A garbled name would not be masked.
        everything = "\n".join([*roster.names, *roster.cells.to_numpy().flat])
        if settings.encoding and re.search(_GARBLED, everything):
            raise InputError(
                "Its accents are garbled, because --encoding applies to it too. Save both files "
                "in one encoding."
            )

        # A roster may list a person once a year, say. Then --where chooses among their rows.
        keys = by_value(ids_of(roster, settings.subject), id_key)
        own = [option for option in settings.where if roster.has(where.parse(option).column)]
        if own:
            chosen = where.selected(own, cells_of, settings)
            keys = keys.mask(~chosen & keys.isin(keys[chosen]), "")
    return replace(roster, cells=roster.cells.set_axis(keys))
