"""The pages that a model gets. Together they hold everything that any person can be shown.

They are the same for every model and in every run, and after the study has been through an archive.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import combinations
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from extraction.errors import UserError
from extraction.llm.messages import Request
from judging.designs.assignment import Assignment, Unit
from judging.model_judging.prompt import Prompt
from judging.models import Answer, Item, Study

BATCH = 50  # documents in memory at a time


class Page(NamedTuple):
    number: int  # among the item's pages
    assignment: Assignment
    units: list[Unit]


@dataclass
class Task:
    """One request. It stands for several pages where sources offer the same phrases, so nothing is asked twice."""

    item: Item
    request: Request
    pages: list[Page] = field(default_factory=list)

    @property
    def key(self) -> tuple[int, int]:
        """Of its first stored answer: the item and the page."""
        return self.item.pk, self.pages[0].number

    @property
    def id(self) -> str:
        """Opaque. It changes with the wording, so an answer can never be taken for that of another question."""
        text = f"{self.item.position} {self.request.system} {self.request.user}"
        return "t" + blake2b(text.encode(), key=self.pages[0].assignment.key.encode(), digest_size=8).hexdigest()


class Pages:
    def __init__(self, study: Study) -> None:
        study.refuse_if_top_up("be judged by a language model")
        if study.lacks_texts():
            raise UserError(f"{study} came from an archive without texts, so a model would have nothing to read.")
        self.study, self.prompt = study, Prompt(study.options)
        self.key = f"{study.created.timestamp():.6f}"  # unlike the study's secret, this survives in an archive

    def item_keys(self, limit: int = 0) -> list[int]:
        """Documents that people have judged come first, because the model can be compared only on those."""
        items = self.study.items.annotate(voted=Exists(Answer.objects.filter(item=OuterRef("pk"))))
        return list(items.order_by("-voted", "position").values_list("pk", flat=True)[: limit or None])

    def tasks(self, item_keys: Sequence[int]) -> Iterator[Task]:
        for start in range(0, len(item_keys), BATCH):
            keys = item_keys[start : start + BATCH]
            items = Item.objects.select_related("document").in_bulk(keys)
            if len(items) < len(keys):
                raise gone(self.study)
            for key in keys:
                yield from self.tasks_of(items[key])

    def tasks_of(self, item: Item) -> list[Task]:
        found: dict[str, Task] = {}
        for page in self.pages_of(item):
            request = self.prompt.request(item.document, page.units)
            found.setdefault(request.user, Task(item, request)).pages.append(page)
        return list(found.values())

    def pages_of(self, item: Item) -> list[Page]:
        pages: list[Page] = []
        for draw in self.draws(item):
            others = [position for position in range(len(item.lists)) if position not in draw]
            assignment = Assignment(self.study, "model", 0, item, others, self.key)
            for units in self.orders(self.prompt.questionnaire.units(assignment)):
                pages.append(Page(len(pages), assignment, units))
        return pages

    def draws(self, item: Item) -> list[Sequence[int]]:
        """The sources of each page: every pair that differs, or as many at a time as people see."""
        sources, size = list(range(len(item.lists))), self.study.options.sources_per_page
        if self.prompt.description.paired:
            return [pair for pair in combinations(sources, 2) if set(item.lists[pair[0]]) != set(item.lists[pair[1]])]
        if not size:
            return [sources]
        sources.sort(key=Assignment(self.study, "model", 0, item, [], self.key).token)
        return [(sources * 2)[start : start + size] for start in range(0, len(sources), size)]

    def orders(self, units: list[Unit]) -> list[list[Unit]]:
        """Sets and sides are asked in both orders, so that a liking for one place cancels out."""
        if all(unit.decoy for unit in units):
            return []
        if self.prompt.description.paired:
            return [units, [units[place ^ 1] for place in range(len(units))]]
        return [units, units[::-1]] if self.prompt.description.unit == "set" and len(units) > 1 else [units]


def gone(study: Study) -> UserError:
    return UserError(f"{study} was deleted or changed while the model's votes were being collected.")
