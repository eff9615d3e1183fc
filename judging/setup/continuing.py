"""What a study's next round takes over from the rounds before it."""

from collections import Counter

from django.db.models import Count

from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.models import Corpus
from judging.dispatch.rounds import shows_all_sources, version_keys
from judging.exclusions import counted
from judging.models import Invitation, Study
from judging.setup.comparing import differences


def check_continuable(earlier: Study, corpus: Corpus) -> None:
    if corpus.pk != earlier.corpus_id:
        raise UserError(
            f"The next round of {earlier} must use the same corpus, {earlier.corpus}. Add the new documents to it.",
            command="Use `keyjury import_corpus --append`.",
        )


def join_rounds(study: Study, earlier: Study) -> None:
    """In the transaction that publishes the new round."""
    series = earlier.judges_secret
    Study.objects.filter(pk=earlier.pk).update(series=series)
    earlier.series = series
    # A top-up builds on every round so far, whichever of them was named.
    before = max(each.round for each in earlier.rounds()) if study.options.top_up else earlier.round
    study.change(series=series, round=before + 1)
    if study.options.recruiter == "invitation":
        invited, same = earlier.invitations.order_by("id"), study.options.assign_by == earlier.options.assign_by
        Invitation.objects.bulk_create(
            Invitation(study=study, name=each.name, token=each.token, covers=each.covers if same else None)
            for each in invited
        )


def earlier_submissions(study: Study, rounds: list[Study]) -> Counter[int]:
    """For each document, the submissions of other rounds that count towards this one's quota."""
    found: Counter[int] = Counter()
    own = set(version_keys(study))
    for other in rounds if study.options.per_document else []:
        if study.options.top_up or other.options.top_up:
            continue
        theirs, shows_all = set(version_keys(other)), shows_all_sources(other)
        if (own == theirs or (own < theirs and shows_all)) and not (differences(other, study) or other.simulated):
            found.update(dict(counted(other).values_list("item__document").annotate(Count("pk"))))
    return found


def pooling_notes(study: Study, other: Study) -> list[Note]:
    reasons = [] if study.options.top_up or other.options.top_up else differences(other, study)
    return [Note(f"This round cannot be pooled with {other}, because {reasons[0]}.", warning=True)] if reasons else []


def round_notes(study: Study, earlier: Study) -> list[Note]:
    options, before, notes = study.options, earlier.options, []
    known = {key for each in (earlier.rounds() if options.top_up else [earlier]) for key in version_keys(each)}
    added = [run for run in study.runs() if run.version_key not in known]
    if new := [f"{run.name.partition('@')[0]} (version {run.version})" for run in added]:
        notes.append(Note(f"New in this round: {', '.join(new)}."))
    if found := pooling_notes(study, earlier):
        notes += found
    elif (
        not (new or options.top_up or before.top_up)
        and not study.items.exclude(document__in=earlier.items.values("document")).exists()
    ):
        notes.append(Note("This round has no new document or source. Judges get only what they have not judged yet."))
    if started := study.items.filter(judged__gt=0).count():
        full = study.items.filter(judged__gte=options.per_document).count()
        text = f"Earlier submissions count towards the quota of {count(started, 'document')}, and fill it for {full:,}."
        notes.append(Note(text, warning=full == study.size))
    if any(getattr(options, name) == getattr(before, name) != "" for name in ("completion_code", "return_url")):
        text = f"This round has the completion code or return URL of {earlier}. If you pay by round, give it its own."
        notes.append(Note(text, warning=True))
    if earlier.state == Study.State.OPEN:
        text = f"{earlier} is still open, and its judges can go on with it until you close it."
        notes.append(Note(text, command=f"Use `keyjury study {earlier} close`."))
    return notes
