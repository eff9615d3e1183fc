"""A page as a live page and the terminal show it. Saved reports keep every table and chart as it is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from analysis.report.renderings.cells import readable
from analysis.report.structure import Table
from extraction.common.wording import listing


def first_look(tables: Iterable[Table]) -> list[Table]:
    """Without the tables that have nothing to show, and with each compact table once for all criteria.

    Criteria whose headlines say different things stay apart.
    """
    groups = defaultdict(list)
    for table in tables:
        if not (table.missing or table.repeats):
            said = (table.headline, table.meaning) if table.headline else ()
            groups[table.name if table.compact else table.key, said].append(table)
    return [together(group) if group[0].compact else group[0] for group in groups.values()]


def together(tables: list[Table]) -> Table:
    first = replace(tables[0], chart=None)
    if len(tables) == 1:
        return first
    sentences = (sentence for table in tables for sentence in re.split(r"(?<=\.) (?=[A-Z])", table.note))
    title, note = first.title.removesuffix(f" ({first.criterion})"), " ".join(dict.fromkeys(sentences)).strip()
    if first.headline:
        return replace(first, title=f"{title} ({listing(table.criterion for table in tables)})", note=note)
    view = pd.concat({table.criterion: readable(table) for table in tables}, names=["Criterion"]).reset_index(0)
    return replace(first, title=title, note=note, view=view, grouped=True, criterion="", number=0)


def not_shown(tables: Iterable[Table]) -> dict[str, list[Table]]:
    """The tables that have no figures, by the reason."""
    found = defaultdict(list)
    for table in tables:
        if table.missing:
            found[table.missing].append(table)
    return dict(found)
