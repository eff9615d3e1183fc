"""What a judge has done in the other rounds of a study. A study with one round makes no query here."""

from django.db.models import Exists, OuterRef, QuerySet

from judging.designs.assignment import Assignment
from judging.models import Item, Judge, Study
from judging.setup.comparing import differences

BATCH = 20  # items that are read beyond those wanted, in case some are repeats


def other_rounds(study: Study) -> list[Study]:
    return list(study.rounds().exclude(pk=study.pk)) if study.series else []


def records(study: Study, judge: Judge) -> QuerySet[Judge]:
    """The same person in each round that they have started and not withdrawn from."""
    found = Judge.objects.filter(study__in=study.rounds(), code=judge.code, withdrawn=False)
    return found.select_related("study").order_by("study")


def has_withdrawn(study: Study, judge: Judge) -> bool:
    """From any round."""
    return Judge.objects.filter(study__in=study.rounds(), code=judge.code, withdrawn=True).exists()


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


def new_items(study: Study, judge: Judge, items: QuerySet[Item], limit: int) -> list[Item]:
    """The first of these items whose page the judge has not answered in another round.

    A new version of a source makes a new page even where its phrases are the old ones. Otherwise it would be judged
    only on the documents where it has changed. A top-up's page is never the page of another round.
    """
    items = items.defer("phrases", "decoys")
    others = records(study, judge).exclude(study=study) if study.series and not study.options.top_up else []
    alike = [record for record in others if not (record.study.options.top_up or differences(record.study, study))]
    if not alike:
        return list(items[:limit])
    own, partly = version_keys(study), []
    live = {key for position, key in enumerate(own) if position not in study.retired}
    for record in alike:
        theirs = version_keys(record.study)
        if shows_all_sources(record.study) and live <= set(theirs):  # then the document alone decides
            same_document = Item.objects.filter(document=OuterRef(OuterRef("document")))
            items = items.exclude(Exists(record.answers.filter(item__in=same_document)))
        else:
            partly.append((record, theirs))

    found: list[Item] = []
    start = 0
    while len(found) < limit and (batch := list(items[start : start + limit + BATCH])):
        start += len(batch)
        for record, theirs in partly:
            shown = sources_shown(record, theirs, batch)
            batch = [item for item in batch if not drawn(study, judge, own, item) <= shown.get(item.document_id, set())]
        found += batch
        if not partly:
            break
    return found[:limit]


def shows_all_sources(study: Study) -> bool:
    per_page = 2 if study.options.design_description.paired else study.options.sources_per_page
    return not study.retired and (not per_page or per_page >= study.sources.count())


def drawn(study: Study, judge: Judge, versions: list[str], item: Item) -> set[str]:
    """The versions of the sources that the judge's page for this item would show."""
    page = Assignment(study, judge.code, 0, item, study.retired, study.secret)
    return {versions[position] for position in page.sources}


def sources_shown(record: Judge, versions: list[str], items: list[Item]) -> dict[int, set[str]]:
    """By document, the versions of the sources that the judge saw with these items' documents in another round."""
    same_documents = Item.objects.filter(document__in=[item.document_id for item in items])
    answers = record.answers.filter(item__in=same_documents).values_list("item__document", "scores")
    return {document: {versions[position] for position, *_ in scores} for document, scores in answers}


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
