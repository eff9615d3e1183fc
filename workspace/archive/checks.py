"""An archive comes from elsewhere. What the pages and reports take for granted is checked before it is stored."""

import re
from dataclasses import replace
from typing import Any

from extraction.errors import UserError
from extraction.storing import check_source_name
from judging.designs import design_of
from judging.designs.base import Design
from judging.setup.options import Options
from judging.setup.validation import check_options, require
from workspace.archive.schema import (
    AnswerRow,
    FinalGradeRow,
    ItemRow,
    JudgeRow,
    ModelAnswerRow,
    Round,
    RunRow,
    SourceRow,
)


class Checks:
    """Takes the rows in the archive's order, once their references are known to exist."""

    def __init__(self, manifest: Round, options: Options, runs: list[str]) -> None:
        """All the rounds of an archive share the list of `runs`, which is filled with their names."""
        self.manifest, self.options, self.runs = manifest, options, runs
        self.sources: list[str] = []
        self.items: list[tuple[int, list[list[int]]]] = []
        self.documents: set[int] = set()
        count, retired = manifest.rows["sources.jsonl"], manifest.study.retired
        # SONA's address is withheld, as it holds the token that grants credit.
        complete = replace(options, return_url=options.return_url or "https://example.org/XXXX")
        self.imported = bool(manifest.study.imported)  # a votes file may lack votes, and the places of sets
        check_options(complete, [str(position) for position in range(min(count, 1000))], self.imported)
        self.designs = [design_of(each) for each in options.by_criterion]
        has = manifest.rows.__contains__
        require(has("models.jsonl") == has("model-answers.jsonl"), "a file about language models is missing.")
        require(manifest.rows["items.jsonl"], "the study has no documents.")
        live = set(range(count)) - set(retired)
        least = 2 if options.design_description.paired else 1
        require(len(live) + len(retired) == count and len(live) >= least, "the retired sources do not fit the study.")

    def check(self, row: Any) -> None:
        match row:
            case AnswerRow():
                self._answer(row)
            case ModelAnswerRow(failure=""):
                self._answer(row)
                sets = len(row.shown) if self.options.design_description.unit == "set" else 0
                placed = len(row.places) == sets or (self.imported and not row.places)
                require(placed and sets in (0, len(row.scores)), "there is not one place for each set.")
            case ItemRow():
                self._item(row)
            case FinalGradeRow():
                asked = self.designs[row.criterion : row.criterion + 1]
                require(any(each.low <= row.value <= each.high for each in asked), "the grade is outside the scale.")
            case JudgeRow():
                require(self.manifest.study.simulated or not row.simulated, "a real study has a simulated judge.")
            case RunRow():
                self.runs.append(check_source_name(row.name))
            case SourceRow():
                require(row.position < self.manifest.rows["sources.jsonl"], "the position is out of range.")
                name = row.name or self.runs[row.run]
                check_source_name(re.sub(r"(?<=.)@v\d+$", "", name))
                require(name not in self.sources, "the source appears twice.")
                self.sources.append(name)

    def _item(self, item: ItemRow) -> None:
        require(item.position < self.manifest.rows["items.jsonl"], "the position is out of range.")
        require(item.document not in self.documents, "the document appears twice.")
        require(len(item.lists) == len(self.sources), "there is not one list for each source.")
        for offer in item.lists:
            require(len(set(offer)) == len(offer), "a list repeats a phrase.")
            require(max(offer, default=-1) < len(item.phrases), "a list names a phrase that is not there.")
        self.documents.add(item.document)
        self.items.append((len(item.phrases), item.lists))

    def _answer(self, answer: AnswerRow | ModelAnswerRow) -> None:
        asked = len(self.designs)
        require(all(len(row) == 2 + asked for row in answer.scores), "there is not one score for each criterion.")
        for number, design in enumerate(self.designs):
            scores = [(row[0], row[1], row[2 + number]) for row in answer.scores]
            self._votes(answer, design, answer.values[number::asked], scores)

    def _votes(
        self, answer: AnswerRow | ModelAnswerRow, design: Design, given: list[int], scores: list[tuple[int, int, int]]
    ) -> None:
        """Those of one criterion."""
        pool, lists = self.items[answer.item]
        by_phrase = design.description.unit == "phrase"
        votes = dict(zip(answer.shown, given, strict=False))
        drawn = {position for position, _, _ in scores}
        require(len(votes) == len(answer.shown) == len(given), "there is not one vote for each thing shown.")
        require(max(votes, default=-1) < (pool if by_phrase else len(lists)), "a vote is for something never offered.")
        require(all(design.low <= value <= design.high for value in given), "a vote is outside the scale.")
        known = len(drawn & set(range(len(lists)))) == len(scores)
        require(known and (drawn or self.imported), "the sources drawn are wrong.")
        if design.description.paired:
            require(len(drawn) == 2 and sum(given) <= 1, "a preference is not for one of two sets.")
        for position, count, total in scores:
            values = [votes.get(member) for member in (lists[position] if by_phrase else [position])]
            values = [value for value in values if value is not None] if self.imported else values
            if None in values or (count, total) != (len(values), sum(values)):  # type: ignore[arg-type]
                raise UserError("the scores are not the sums of the votes.")
