"""A report is a list of tables. Every rendering, the dashboard among them, is made from these objects."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from extraction.errors import UserError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

FORMATS = ["text", "json", "csv", "latex", "html"]
EPSILON = 0.2  # the usual margin of the alt-test, where the people are experts


class PValue(float):
    """A p-value in a column of other figures, which must not be rounded to zero."""


@dataclass(frozen=True)
class Marked:
    """A cell of a view that stands out: the best figure is set in bold, and a mark such as † follows the figure."""

    value: object
    best: bool = False
    mark: str = ""  # the table's note must say what it means


@dataclass(frozen=True)
class Range:
    """A cell of a view with two figures: an interval, or with whole numbers a range of ranks."""

    low: float
    high: float


@dataclass(frozen=True)
class Heading:
    """The name of a view's column that is users' text, such as a source's label. It never decides the format."""

    text: str


def headed(texts: Iterable[str]) -> list[Heading]:
    return [Heading(text) for text in texts]


@dataclass(frozen=True)
class Chart:
    draw: Callable[
        ["Axes"], object
    ]  # in the colours of analysis.report.charts, which follow the reader's colour scheme
    description: str  # for those who cannot see it
    height: float = 3.0  # inches


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    title: str
    meaning: str  # one plain sentence
    frame: "pd.DataFrame | None" = None  # tidy and unrounded, with sources by name; None leaves it out of the data
    missing: str = ""  # why there are no figures; people read this in place of the frame and the chart
    chart: Chart | None = None
    headline: str = ""  # the finding, set large above everything else
    note: str = ""  # a caveat, set below
    view: "pd.DataFrame | None" = None  # what people read in place of the frame, such as a matrix
    headings: dict[str, str] = field(default_factory=dict)  # where a column's name will not do
    blanks: dict[str, str] = field(default_factory=dict)  # what people read for a null in a column, in place of a dash
    digits: int = 3
    prose: str = ""  # a paragraph in place of figures
    private: bool = False  # kept off the public page, as it may hold what researchers typed about judges
    page: str = ""  # the title of the page that it is on, from analysis.report.pages
    compact: bool = False  # whether a first look shows it without its chart, and all criteria in one table
    repeats: bool = False  # whether other tables have all of its figures, so that live pages leave it out
    breaks: Collection[int] = ()  # a line is drawn above these rows, counted from 0
    grouped: bool = False  # whether the first column names groups of rows, which a page shows as subheadings
    whole: bool = False  # whether people get all rows even in an overview, since a part would mislead
    listing: bool = False  # whether it has rows for each document, of which the terminal shows only a few unasked
    matched: bool = False  # whether it depends on the gold source or the match rule
    criterion: str = ""  # the one that it is about. Each criterion has a table of the same name.
    number: int = 0  # that criterion's place, from 1

    @property
    def key(self) -> str:
        """Tells it from the same table of another criterion, in addresses, ids and labels."""
        return f"{self.name}-{self.number}" if self.number else self.name

    def about(self, criterion: str, number: int) -> "Table":
        """As one criterion's table, whose title says so even when it is pasted alone."""
        return replace(self, title=f"{self.title} ({criterion})", criterion=criterion, number=number)


@dataclass(frozen=True)
class Report:
    title: str
    signature: str
    tables: list[Table]
    notes: list[str] = field(default_factory=list)  # what no reader may miss, such as exclusions
    labels: dict[str, str] = field(default_factory=dict)  # how people read the sources' names
    simulated: bool = False
    counts: dict[str, int] = field(default_factory=dict)  # submissions, judges and documents
    command: str = ""  # advice that only the command line prints

    def parts(self) -> list[tuple[str, list[Table]]]:
        """The tables under their pages' titles. Those of the opening page need none."""
        pages = [(page, list(tables)) for page, tables in groupby(self.tables, attrgetter("page"))]
        return [(page if at else "", tables) for at, (page, tables) in enumerate(pages)]

    def only(self, name: str) -> "Report":
        """The report of one table. A name gives it for every criterion, and a key for one."""
        if tables := [table for table in self.tables if name in (table.name, table.key)]:
            return replace(self, tables=tables)
        known = dict.fromkeys(table.name for table in self.tables)
        raise UserError(f"There is no table {name!r}. Choose from {', '.join(known)}.")
