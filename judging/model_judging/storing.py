"""A model's record and its answers. They have tables of their own, which nothing about people reads."""

import shlex
from contextlib import AbstractContextManager
from typing import Any

from django.db import IntegrityError, transaction

from extraction.common.name_locks import reserved
from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.llm.asking import Result
from extraction.llm.failures import INVALID, described
from judging.designs.base import Invalid
from judging.model_judging.pages import Pages, Task, gone
from judging.models import ModelAnswer, ModelJudge, Study

RESULT = ["created", "seconds", "failure", "shown", "values", "scores", "places", "attentive", "indispensable"]
BATCH = 500


def exclusively(study: Study, name: str) -> AbstractContextManager[None]:
    return reserved(f"record of the model {name!r} in the study {study.slug!r}")


def judge_for(pages: Pages, name: str, model: str, settings: dict[str, Any]) -> ModelJudge:
    """The stored judge of this name, or a new one that is not saved yet. One name never mixes two ways of asking."""
    study, prompt = pages.study, pages.prompt.system
    judge = study.model_judges.filter(name=name).first()
    if judge is None:
        return ModelJudge(study=study, name=name, model=model, prompt=prompt, settings=settings)
    differences = {
        "from a server" if judge.settings else "from a file": bool(judge.settings) != bool(settings),
        f"from the model {judge.model}": judge.model != model,
        "that were given with an earlier wording": judge.prompt != prompt,
        "that were given at another temperature": judge.settings.get("temperature") != settings.get("temperature"),
    }
    for difference in filter(differences.get, differences):
        raise UserError(
            f"{study} already has votes of {name} {difference}. Store the new votes under another name, "
            "or delete the earlier ones.",
            command=f"Use --name, or `keyjury model_judge {study} --model NAME --delete`.",
        )
    judge.settings = settings
    return judge


def named(study: Study, name: str) -> ModelJudge:
    judge = study.model_judges.filter(name=name).first()
    if judge is None:
        known = ", ".join(study.model_judges.values_list("name", flat=True))
        raise UserError(f"{study} has no votes of a model named {name!r}; it has {known or 'none'}.")
    return judge


def stored_failures(judge: ModelJudge) -> dict[tuple[int, int], str]:
    """By item and page, for every page that was asked. It is empty text where the page has votes."""
    rows = judge.answers.values_list("item", "page", "failure") if judge.pk else []
    return {(item, page): failure for item, page, failure in rows}


def answers_to(pages: Pages, task: Task, result: Result) -> list[ModelAnswer]:
    prompt, found = pages.prompt, []
    for number, assignment, units in task.pages:
        fields: dict[str, Any] = {"failure": result.failure}
        try:
            if not result.failure:
                fields = prompt.questionnaire.record(assignment, units, prompt.read(units, result.reply))
                del fields["comment"]
                if prompt.description.unit == "set":
                    fields["places"] = [place for place, unit in enumerate(units, 1) for _ in unit.members]
        except Invalid:
            fields = {"failure": INVALID}
        seconds = round(result.seconds, 2)
        found.append(ModelAnswer(study=pages.study, item_id=task.item.pk, page=number, seconds=seconds, **fields))
    return found


def store(judge: ModelJudge, answers: list[ModelAnswer]) -> None:
    """In short batches, so that people's submissions never wait. An answer replaces an earlier failure."""
    for start in range(0, len(answers), BATCH):
        batch = answers[start : start + BATCH]
        for answer in batch:
            answer.judge = judge
        try:
            ModelAnswer.objects.bulk_create(
                batch, update_conflicts=True, unique_fields=["judge", "item", "page"], update_fields=RESULT
            )
        except IntegrityError:
            raise gone(judge.study) from None


def announce_change(study: Study) -> None:
    """So that dashboards are rendered again."""
    if Study.objects.filter(pk=study.pk).exists():
        study.change()


def summary(judge: ModelJudge, problem: str = "") -> tuple[str, list[Note]]:
    """What the model has in the study so far, in all its runs."""
    voted = judge.answers.filter(failure="")
    documents, failures = voted.values("item").distinct().count(), judge.failures()
    said = (
        f"{judge} has voted on {count(voted.count(), 'page')}, for {documents:,} of "
        f"{count(judge.study.size, 'document')}. Its votes are kept apart from people's."
    )
    notes = []
    if failures:
        text = f"{count(sum(failures.values()), 'page')} gave no votes: {described(failures)}. {problem}".strip()
        if judge.settings:
            notes.append(Note(text, warning=True, command="To ask them again, add --retry."))
        else:
            study, name = judge.study.slug, shlex.quote(judge.name)
            notes.append(
                Note(
                    text,
                    True,
                    command=f"Get the remaining tasks with `keyjury export_tasks {study} --remaining {name}`.",
                )
            )
    if failed := voted.filter(attentive=False).count():
        checks = count(voted.exclude(attentive=None).count(), "attention check")
        notes.append(Note(f"It failed {failed:,} of {checks}.", warning=True))
    return said, notes


def delete_votes(study: Study, name: str) -> None:
    with exclusively(study, name):
        judge = named(study, name)
        while batch := list(judge.answers.values_list("pk", flat=True)[:BATCH]):
            ModelAnswer.objects.filter(pk__in=batch).delete()
        with transaction.atomic():
            judge.delete()
            study.change()
