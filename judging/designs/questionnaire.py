"""All that a page asks about one document: the design's question, once for each criterion, and perhaps a comment."""

from itertools import chain
from typing import Any, NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext

from judging.designs import design_of
from judging.designs.assignment import Assignment, Unit
from judging.designs.base import Design, Invalid, Reply
from judging.designs.missing import added, can_add, distinct
from judging.setup.options import Options

MAX_COMMENT_LENGTH = 2000


class Part(NamedTuple):
    """One criterion's part of the form."""

    name: str  # empty in a study without criteria
    question: str
    definition: str
    design: Design
    prefix: str  # of its fields' names; the first part has none

    def fields_in(self, form: QueryDict) -> QueryDict:
        """Its own fields, under the names that its design reads."""
        if not self.prefix:
            return form
        own = QueryDict(mutable=True)
        for name, values in form.lists():
            if name.startswith(self.prefix):
                own.setlist(name.removeprefix(self.prefix), values)
        return own


class Questionnaire:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.designs = [design_of(each) for each in options.by_criterion]
        wordings = [(each.name, each.question, each.definition) for each in options.criteria] or [("", "", "")]
        self.parts = [
            Part(*wording, design, f"c{number}-" if number > 1 else "")
            for number, (wording, design) in enumerate(zip(wordings, self.designs, strict=True), 1)
        ]

    def units(self, assignment: Assignment) -> list[Unit]:
        return self.designs[0].units(assignment)

    def read(self, units: list[Unit], form: QueryDict, assignment: Assignment) -> list[Reply]:
        """One reply for each criterion. The first holds the added phrases. Raises Invalid."""
        replies, problems = [], {}
        for part in self.parts:
            try:
                replies.append(part.design.read(units, part.fields_in(form)))
            except Invalid as error:
                if not part.name:
                    raise
                problems[part.name] = str(error)
        if problems:
            raise Invalid(gettext("Your answer is not saved yet. Please check these questions:"), problems)
        if can_add(assignment):
            replies[0].indispensable = distinct([*(replies[0].indispensable or []), *added(form, units, assignment)])
        return replies

    def read_comment(self, form: QueryDict) -> str:
        """Raises Invalid."""
        if not self.options.comments:
            return ""
        comment = "\n".join(form.get("comment", "").replace("\0", " ").strip().splitlines())
        if len(comment) > MAX_COMMENT_LENGTH:
            message = gettext("Your comment has %(length)s characters. Please shorten it to %(limit)s.")
            raise Invalid(message % {"length": len(comment), "limit": MAX_COMMENT_LENGTH})
        return comment

    def record(
        self, assignment: Assignment, units: list[Unit], replies: list[Reply], comment: str = ""
    ) -> dict[str, Any]:
        """The fields of the Answer, which holds the criteria's votes side by side."""
        records = [design.record(assignment, units, reply) for design, reply in zip(self.designs, replies, strict=True)]
        merged: dict[str, Any] = records[0] | {"comment": comment}
        merged["values"] = list(chain.from_iterable(zip(*(record["values"] for record in records), strict=True)))
        for record in records[1:]:
            for row, (_, _, total) in zip(merged["scores"], record["scores"], strict=True):
                row.append(total)
            # A decoy can deserve a good vote on some criteria, such as variety, so one rejection passes the check.
            merged["attentive"] = merged["attentive"] or record["attentive"]
        return merged
