"""What kind of study a votes file comes from: as the user says, else as the file says, else as its votes show."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from analysis.stats.votes import Setup
from analysis.votes_file.columns import Cells
from analysis.votes_file.meaning import Scale, ask_about_values, refuse_values, understood, values_in
from analysis.votes_file.options import Meaning
from extraction.errors import UserError
from extraction.text.languages.codes import language_code
from extraction.text.normal import normalise
from judging.designs.catalogue import DESIGNS


def interpreted(
    file: Cells, rows: pd.DataFrame, sources: list[str], meaning: Meaning, people: Setup | None
) -> tuple[Setup, pd.DataFrame]:
    """The setup, and the rows with their values: higher is better, and NaN is a missing vote."""
    carried = stated(file, "setup", carried_setup)
    if carried and carried.top_up:
        raise UserError(
            f"{file.table.name} comes from a top-up, whose pages held only parts of the sources' lists, so its votes "
            "alone cannot compare sources. Use an archive of all the rounds instead."
        )
    known = carried or people
    design = meaning.design or stated(file, "design", design_named) or (known.design if known else "")
    scale = stated_scale(file, meaning, carried)
    rows = rows.assign(value=values_in(file, meaning, scale))
    cast = rows.dropna(subset="value")
    if not (scale or known or meaning.yes or (design and not DESIGNS[design].rated)):
        ask_about_values(file, cast, bool(design))
    design = design or design_of_votes(rows, cast["value"].isin([0, 1]).all() and not (scale and scale.labels))
    # Without a scale, 0 to 10 or wider, which only makes the verdict more careful.
    bounds = [0, 10, *cast["value"].unique(), *([people.low, people.high] if people else [])]
    ends = (scale or Scale(min(bounds), max(bounds))) if DESIGNS[design].rated else Scale(0, 1)
    low, high = sorted(map(float, (ends.worst, ends.best)))
    check(file, cast, design, low, high)
    if ends.worst > ends.best:
        rows = rows.assign(value=low + high - rows["value"])
    setup = carried or Setup(design, low, high, people.sources if people else [], people.labels if people else [], 1)
    more = [source for source in sources if source not in setup.sources]
    has_uri = file.parsed("uri", str.strip) != ""
    return replace(
        setup,
        design=design,
        low=low,
        high=high,
        scale_assumed=DESIGNS[design].rated and not scale and (known is None or known.scale_assumed),
        sources=setup.sources + more,
        labels=setup.labels + more,
        language=language_code(meaning.language or (known or setup).language),
        subjects=frozenset(map(normalise, rows["phrase"][has_uri].unique())),
        longest=max([setup.longest, *rows.groupby(["submission", "source"], observed=True).size().nlargest(1)]),
        simulated=setup.simulated or any(understood(cell) == 1 for cell in file.frame["simulated"].unique()),
    ), rows


def stated(file: Cells, name: str, parse: Callable[[str], Any], command: str = "") -> Any:
    """What a column says about the whole study, or None if it is empty."""
    texts = file.parsed(name, str.strip)
    filled = texts[texts != ""]
    if filled.empty:
        return None
    file.refuse(filled != filled.iloc[0], f"the {name} differs from that above. Give each study a file of its own.")
    try:
        return parse(filled.iloc[0])
    except ValueError as error:
        raise file.error(filled.index[0], f"{error}.", command) from error


def stated_scale(file: Cells, meaning: Meaning, carried: Setup | None) -> Scale | None:
    if meaning.scale:
        try:
            return Scale.parse(meaning.scale)
        except ValueError as error:
            raise UserError(f"For {file.table.name}, {error}.") from error
    if carried and not carried.scale_assumed:  # a spreadsheet may have turned the column scale into a date
        return Scale(carried.low, carried.high)
    return stated(file, "scale", Scale.parse, command="Give it with --scale.")


def design_named(cell: str) -> str:
    if cell.lower() not in DESIGNS:
        raise ValueError(f"there is no design {cell[:40]!r}. Choose from {', '.join(DESIGNS)}")
    return cell.lower()


def carried_setup(cell: str) -> Setup:
    try:
        setup = TypeAdapter(Setup).validate_json(cell)
        if len({*setup.sources}) == len(setup.sources) == len(setup.labels) and setup.low < setup.high:
            design_named(setup.design)
            return setup
    except ValidationError:
        pass
    raise ValueError("the column setup was changed. Export the votes again, or delete that column")


def design_of_votes(rows: pd.DataFrame, binary: bool) -> str:
    if rows.empty or rows["phrase"].iloc[0]:
        kind = "phrase", "tick" if binary else "rating"
    else:
        kind = "set", "choice" if binary and (rows.groupby("submission").size() == 2).all() else "rating"
    return next(name for name, design in DESIGNS.items() if (design.unit, design.vote) == kind)


def check(file: Cells, rows: pd.DataFrame, design: str, low: float, high: float) -> None:
    if DESIGNS[design].unit == "set":
        file.refuse(rows["phrase"] != "", f"votes on whole sets have no phrase, but this has one (design: {design}).")
    else:
        file.refuse(rows["phrase"] == "", f"the phrase is empty, but these are votes on phrases (design: {design}).")
    if DESIGNS[design].rated:
        refuse_values(file, ~rows["value"].between(low, high), f"the value must be from {low:g} to {high:g}.")
    else:
        refuse_values(file, ~rows["value"].isin([0, 1]), f"the value must be 0 or 1 (design: {design}).")
