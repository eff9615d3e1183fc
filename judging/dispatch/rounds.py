"""What a judge has done in the other rounds of a study. A study with one round makes no query here."""

from django.db.models import QuerySet

from judging.designs.assignment import Assignment
from judging.models import Judge, Study
from judging.setup.comparing import differences


def other_rounds(study: Study) -> list[Study]:
    return list(study.rounds().exclude(pk=study.pk)) if study.series else []


def records(study: Study, judge: Judge) -> QuerySet[Judge]:
    """The same person in each round that they have started and not withdrawn from."""
    found = Judge.objects.filter(study__in=study.rounds(), code=judge.code, withdrawn=False)
    return found.select_related("study").order_by("study")


def recall(study: Study, newcomer: Judge) -> bool:
    """Carry over the consent, answers and practice that have not changed. True if they began another round."""
    options, earlier = study.options, list(records(study, newcomer)) if study.series else []
    for record in earlier:
        before = record.study.options
        if record.consent == options.consent:
            newcomer.consent = record.consent
        asked = [question for question, choices in options.questions if (question, choices) in before.questions]
        newcomer.about |= {question: record.about[question] for question in asked if question in record.about}
        if (before.practice, before.design) == (options.practice, options.design):
            newcomer.practised = max(newcomer.practised, record.practised)
    return bool(earlier)


def version_keys(study: Study) -> list[str]:
    return list(study.sources.values_list("run__version_key", flat=True))


def repeated_positions(study: Study, judge: Judge) -> set[int]:
    """The items whose page the judge has answered in another round.

    A new version of a source makes a new page even where its phrases are the old ones. Otherwise it would be judged
    only on the documents where it has changed.
    """
    alike = [other for other in other_rounds(study) if not differences(other, study)]
    own, found = version_keys(study) if alike else [], set()
    for other in alike:
        theirs, answers = version_keys(other), other.answers.filter(judge__study=other, judge__code=judge.code)
        shown = {
            document: {theirs[position] for position, *_ in scores}
            for document, scores in answers.values_list("item__document", "scores")
        }
        for item in study.items.filter(document__in=answers.values("item__document")).defer("phrases"):
            drawn = Assignment(study, judge.code, 0, item, study.retired, study.secret).sources
            if {own[position] for position in drawn} <= shown.get(item.document_id, set()):
                found.add(item.position)
    return found


def next_round(study: Study, judge: Judge) -> Study | None:
    """The open round to which this one's link leads on. Prolific and SONA send and pay judges round by round."""
    recruiter = study.options.recruiter
    if recruiter not in ("", "invitation"):
        return None
    for other in other_rounds(study):
        follows = other.round > study.round and other.options.recruiter == recruiter
        invited = not recruiter or other.invitations.filter(name=judge.recruiter_id).exists()
        if follows and invited and other.state == Study.State.OPEN:
            return other
    return None
