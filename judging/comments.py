"""Judges' comments. Each is part of a submission, so a withdrawal deletes it. They are in no report."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from judging.models import Answer, Study

COLUMNS = ("submission", "judge", "document", "created", "excluded", "comment")
MAX_SEARCH_WORDS = 20


def comments_of(study: Study, search: str = "") -> QuerySet[Answer]:
    """The submissions whose comment holds every word of the search, newest first, each with `excluded`."""
    answers = study.answers.exclude(comment="")
    for word in search.replace("\0", " ").split()[:MAX_SEARCH_WORDS]:
        answers = answers.filter(comment__iregex=re.escape(word))  # on SQLite, icontains ignores case only in ASCII
    in_force = study.exclusions.in_force()
    excluded = Exists(in_force.filter(answer=OuterRef("pk"))) | Exists(in_force.filter(judge=OuterRef("judge")))
    needed = ("study", "created", "comment", "judge__code", "item__position", "item__document__key")
    return answers.select_related("judge", "item__document").only(*needed).annotate(excluded=excluded).order_by("-id")


def as_rows(answers: Iterable[Any]) -> Iterator[tuple]:
    """For a spreadsheet, with its header."""
    yield COLUMNS
    for each in answers:
        created = each.created.isoformat(timespec="seconds")
        yield each.pk, each.judge.code, each.item.document.key, created, int(each.excluded), each.comment
