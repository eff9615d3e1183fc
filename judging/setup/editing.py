"""Changing a study. A draft is built again. Once judges may have come, only the wording can be corrected."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from extraction.common.name_locks import reserved
from extraction.common.progress import Progress, silent
from extraction.common.wording import count, listing
from extraction.errors import Note, UserError
from judging.dispatch.fields import share_out
from judging.dispatch.rounds import other_rounds
from judging.lifecycle import delete_study
from judging.models import Duty, Study
from judging.setup import creation
from judging.setup.continuing import pooling_notes
from judging.setup.options import Options
from judging.setup.top_up import check_same_task
from judging.setup.validation import check_criteria, check_fields, check_options, require_option
from judging.sources import names_in_corpus, stored_runs

WORDING = ("title", "question", "instructions", "criterion")
# These decide which documents a study has, and how their phrases are pooled.
ABOUT_ITEMS = {
    *("design", "top", "keep_spelling", "merge_inflections", "attention_checks"),
    *(each.name for each in fields(Options) if each.metadata["group"] == "Documents"),
}


@dataclass(frozen=True)
class Wording:
    options: Options
    since: datetime
    submissions: int  # that arrived while it was in force

    @property
    def texts(self) -> list[tuple[str, str]]:
        """Each text that is not the default, with its label."""
        options = self.options
        texts = [("Title", options.title), ("Question", options.question), ("Instructions", options.instructions)]
        return [(label, text) for label, text in texts if text] + [("Criterion", text) for text in options.criterion]


def is_editable(study: Study) -> bool:
    """Whether every option can still change."""
    return study.state == Study.State.DRAFT and not (study.judges.exists() or study.model_judges.exists())


def changed(study: Study, given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value != getattr(study.options, name)}


def has_other_sources(study: Study, sources: list[str] | None) -> bool:
    return sources is not None and sorted(sources) != sorted(names_in_corpus(study))


def needs_building(study: Study, given: Mapping[str, Any], sources: list[str] | None) -> bool:
    """Whether more than the wording changes. That is refused unless the study is a draft."""
    beyond = [each.metadata["label"] for each in fields(Options) if each.name in changed(study, given).keys() - WORDING]
    if has_other_sources(study, sources):
        beyond.append("Sources")
    if beyond and not is_editable(study):
        raise cannot_change(study, listing(f"“{label}”" for label in beyond))
    return bool(beyond) or ("criterion" in changed(study, given) and is_editable(study))


def cannot_change(study: Study, what: str) -> UserError:
    return UserError(
        f"{what} cannot be changed, because {study} has been opened or has votes. Only its title, questions and "
        "instructions can be corrected. For any other change, start a next round.",
        command=f"Use `keyjury create_study NEW --continues {study}`.",
    )


def edit_study(
    study: Study, given: Mapping[str, Any], sources: list[str] | None = None, progress: Progress = silent
) -> creation.Created:
    """`given` holds options by name. An edited draft may be another row than before, so use the study returned."""
    building = needs_building(study, given, sources)
    made = rebuild(study, given, sources, progress) if building else correct(study, given)
    for other in other_rounds(made.study):
        made.notes += pooling_notes(made.study, other)
    return made


def summary(made: creation.Created) -> str:
    if not made.changed:
        return f"{made.study} had these settings already, so nothing was changed."
    return f"{made.study} is saved, with {count(made.study.size, 'document')}."


def correct(study: Study, given: Mapping[str, Any]) -> creation.Created:
    with study.locked():
        before = Study.named(study.slug)
        changes = changed(before, {name: given[name] for name in WORDING if name in given})
        options = replace(before.options, **changes)
        check_fields(options)
        check_criteria(options)
        if "criterion" in changes:
            options = replace(options, criterion=corrected_criteria(before, options))
        if options == before.options:
            return creation.Created(study, study.size, [], changed=False)
        if not is_editable(before):
            study.former_wordings.create(options={name: getattr(before.options, name) for name in WORDING})
        study.change(settings=creation.stored_settings(options, study.corpus))
    study.options = options
    notes = [] if is_editable(before) else [Note("The earlier wording stays on record, in the datasheet.")]
    return creation.Created(study, study.size, notes)


def corrected_criteria(study: Study, given: Options) -> list[str]:
    """Votes know a criterion by its place. So with all of them given a name can change; fewer are found by name."""
    criteria, written = study.options.criteria, list(study.options.criterion)
    if not 0 < len(given.criteria) <= len(criteria):
        raise cannot_change(study, "The number of criteria")
    worded = [each.options for each in wordings(study)] or [study.options]
    places = {each.name.casefold(): place for options in worded for place, each in enumerate(options.criteria)}
    for number, (criterion, text) in enumerate(zip(given.criteria, given.criterion, strict=True)):
        place = places.get(criterion.name.casefold())
        if len(given.criteria) == len(criteria):
            if place not in (None, number):
                raise cannot_change(study, "The order of the criteria")
            place = number
        elif place is None:
            raise UserError(
                f"{study} has no criterion {criterion.name!r}. To correct a name, give all the criteria in their order."
            )
        if criterion.scale != criteria[place].scale:
            raise cannot_change(study, "The scales of the criteria")
        written[place] = text
    return written


def rebuild(draft: Study, given: Mapping[str, Any], sources: list[str] | None, progress: Progress) -> creation.Created:
    """A hidden study is built, and then takes the draft's place in one step."""
    options = replace(draft.options, **given)
    keeps_items = ABOUT_ITEMS.isdisjoint(changed(draft, given)) and not has_other_sources(draft, sources)
    if (draft.options.top_up or options.top_up) and not keeps_items:
        raise UserError("A top-up's sources and phrases are chosen when it is created. Create a new one instead.")
    if options.top_up:
        check_same_task(draft, options)
        require_option(options.per_document, "A top-up needs {per_document}, so that it has an end.")
    sources = names_in_corpus(draft) if sources is None else sources
    check_options(options, sources)
    runs = creation.chosen_runs(draft.corpus, sources, stored_runs(draft))
    if draft.exclusions.in_force().exists():
        raise UserError(f"{draft} has exclusions, which may not fit the changed study. Lift them first.")
    name, old_name = f"+{draft.slug}"[:50] + f"+{draft.pk}", f"-{draft.pk}"
    with reserved(creation.lock_name(name)):
        for leftover in Study.objects.filter(slug=name):
            delete_study(leftover)
        settings = creation.stored_settings(creation.settled(options, draft.corpus), draft.corpus)
        with creation.hidden_study(draft.corpus, slug=name, settings=settings, size=0) as study:
            if keeps_items:
                made = creation.fill_from(study, draft, other_rounds(draft), progress)
            else:
                made = creation.fill(study, runs, other_rounds(draft), progress)
            with draft.locked():
                current = Study.objects.filter(pk=draft.pk).first()
                if current is None or not is_editable(current) or current.settings != draft.settings:
                    raise UserError(
                        f"{draft} was opened, changed or deleted meanwhile, so your changes were not saved."
                    )
                Study.objects.filter(pk=draft.pk).update(slug=old_name, state=Study.State.BUILDING, public_token=None)
                kept = ("slug", "owner", "created", "secret", "series", "round", "public_token", "different_people")
                study.change(state=Study.State.DRAFT, **{field: getattr(current, field) for field in kept})
                study.shared_with.set(current.shared_with.all())
                Duty.objects.filter(invitation__study=current).delete()
                if study.options.assign_by != current.options.assign_by:
                    current.invitations.update(covers=None)
                current.invitations.update(study=study)
                share_out(study)
                current.interruptions.update(study=study)
    delete_study(draft)
    return made


def wordings(study: Study) -> list[Wording]:
    """Every wording since the study was made, oldest first. Empty if it was never corrected."""
    found, since, answers = [], study.created, study.answers.all()
    for former in study.former_wordings.order_by("id"):
        submissions = answers.filter(created__lt=former.until).count()
        found.append(Wording(replace(study.options, **former.options), since, submissions))
        since, answers = former.until, study.answers.filter(created__gte=former.until)
    return [*found, Wording(study.options, since, answers.count())] if found else []
