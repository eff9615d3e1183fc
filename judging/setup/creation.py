"""Making a study: its items are written in short batches under a hidden row, then published by one update."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from math import ceil
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from extraction.common.name_locks import check_free, is_reserved, reserved
from extraction.common.progress import Progress, silent
from extraction.errors import Note, UserError
from extraction.models import Corpus, Document, Run, told_apart
from extraction.pipeline import apparent_language
from extraction.storing import as_json, corpus_locked, insert
from extraction.text.languages.codes import CAPITALISES_NOUNS, ENGLISH
from judging.designs.scales import with_order
from judging.dispatch import fields
from judging.lifecycle import delete_study
from judging.models import Item, Source, Study
from judging.setup.continuing import check_continuable, earlier_submissions, join_rounds, round_notes
from judging.setup.document_choice import DocumentChoice, select, separate_ids
from judging.setup.notes import Offers, fairness_notes, option_notes, page_notes
from judging.setup.options import PAGE_LANGUAGES, SECRET_OPTIONS, Options
from judging.setup.pooling import decoys, pool
from judging.setup.spelling import Spelling
from judging.setup.top_up import TopUp, plan_top_up
from judging.setup.validation import check_options, check_size, check_slug
from judging.sources import stored_runs

BATCH = 400
ITEM_COLUMNS = ["study_id", "position", "document_id", "judged", "load", "phrases", "lists", "decoys", "tally"]


@dataclass
class Created:
    study: Study
    qualified: int
    notes: list[Note]
    changed: bool = True  # false for an edit that asked for what the study had already


def create_study(
    slug: str,
    corpus: Corpus,
    sources: list[str],
    options: Options,
    owner: User | None = None,
    draft: bool = False,
    progress: Progress = silent,
    like: Study | None = None,
    continues: Study | None = None,
) -> Created:
    """The sources of a study given as `like` or `continues` can be named even if the corpus no longer has them."""
    check_options(options, sources)
    if continues:
        check_continuable(continues, corpus)
    elif options.top_up:
        raise UserError("A top-up adds to the votes of an earlier study. Name that study.", command="Use --continues.")
    runs = chosen_runs(corpus, sources, stored_runs(continues or like))
    top_up = plan_top_up(continues, runs, options) if continues and options.top_up else None
    settings = stored_settings(settled(top_up.options if top_up else options, corpus), corpus)
    with reserved_slug(slug), hidden_study(corpus, slug=slug, settings=settings, size=0, owner=owner) as study:
        if top_up:
            made = fill_with(study, top_up.runs, top_up.choice, [], progress)
            made.notes.insert(0, Note(str(top_up.cost)))
        else:
            made = fill(study, runs, list(continues.rounds()) if continues else [], progress)
        made.notes += round_notes(study, continues) if continues else []
        with transaction.atomic():
            if continues:
                join_rounds(study, continues)
                fields.share_out(study)
            study.change(state=Study.State.DRAFT if draft else Study.State.OPEN)
    return made


def preview_top_up(earlier: Study, sources: list[str], options: Options) -> TopUp:
    """What `create_study` would make, or the refusal that it would give."""
    check_options(options, sources)
    return plan_top_up(earlier, chosen_runs(earlier.corpus, sources, stored_runs(earlier)), options)


def settled(options: Options, corpus: Corpus) -> Options:
    """With the order of the labels stated, one id in each entry, and the fields' column as the corpus spells it."""
    if options.assign_by:
        column = fields.column_named(corpus, options.assign_by)
        options = replace(options, assign_by=column, per_document=options.per_document or 1)
    return replace(with_order(options), documents=separate_ids(corpus, options.documents))


def chosen_runs(corpus: Corpus, sources: list[str], kept: list[Run]) -> list[Run]:
    kept = [run for run in kept if run.corpus_id == corpus.pk]
    runs = [corpus.source(name, kept) for name in sources]
    if len({(run.name, run.version) for run in runs}) < len(runs):
        raise UserError("A version of a source is named twice. Name each once.")
    return told_apart(runs)


def copy_study(study: Study, slug: str, owner: User | None = None, progress: Progress = silent) -> Created:
    """A draft with the same items and options. It has its own judges to pay, so the secret options stay behind."""
    study.refuse_if_top_up("be copied")
    study.refuse_if_imported("be copied")
    settings = {name: value for name, value in study.settings.items() if name not in {*SECRET_OPTIONS, "unjudged"}}
    with reserved_slug(slug), hidden_study(study.corpus, slug=slug, settings=settings, size=0, owner=owner) as copy:
        made = fill_from(copy, study, [], progress)
        copy.change(state=Study.State.DRAFT)
    return made


def check_slug_free(slug: str) -> None:
    _check_unused(slug)
    check_free(lock_name(slug))


def is_slug_taken(slug: str) -> bool:
    return Study.objects.ready().filter(slug=slug).exists() or is_reserved(lock_name(slug))


def is_being_built(study: Study) -> bool:
    return study.state == Study.State.BUILDING and is_reserved(lock_name(study.slug))


@contextmanager
def reserved_slug(slug: str) -> Iterator[None]:
    """Refuse a name that is taken or being built, and clear what an interrupted attempt left under it."""
    check_slug(slug)
    with reserved(lock_name(slug)):
        _check_unused(slug)
        for leftover in Study.objects.filter(slug=slug):
            delete_study(leftover)
        yield


@contextmanager
def hidden_study(corpus: Corpus, **fields: Any) -> Iterator[Study]:
    """A study that is gone again if the block fails. Its name must be reserved."""
    with corpus_locked(corpus):
        study = Study.objects.create(corpus=corpus, corpus_digest=corpus.digest, **fields)
    try:
        yield study
    except BaseException:
        delete_study(study)
        raise


def lock_name(slug: str) -> str:
    return f"study {slug!r}"


def _check_unused(slug: str) -> None:
    check_slug(slug)
    if Study.objects.ready().filter(slug=slug).exists():
        raise UserError(f"A study named {slug!r} exists already. Choose another name.")


def stored_settings(options: Options, corpus: Corpus) -> dict[str, Any]:
    """Only what differs from the defaults. The judges' pages are in English unless a language is stored."""
    language = options.language or (corpus.language if corpus.language in PAGE_LANGUAGES else "")
    options = replace(options, language="" if language == corpus.language == ENGLISH else language)
    defaults = asdict(Options())
    return {name: value for name, value in asdict(options).items() if value != defaults[name]}


def fill(study: Study, runs: list[Run], other_rounds: list[Study], progress: Progress) -> Created:
    """Choose a hidden study's documents, and pool their phrases."""
    made = fill_with(study, runs, select(study.corpus, runs, study.options, other_rounds), other_rounds, progress)
    made.notes += version_notes(study.corpus, runs)
    return made


def fill_with(
    study: Study, runs: list[Run], selection: DocumentChoice, other_rounds: list[Study], progress: Progress
) -> Created:
    if Run.objects.filter(pk__in=[run.pk for run in runs], ready=True).count() < len(runs):
        raise UserError("One of the sources has just been deleted. Choose the sources again.")
    notes = write(study, runs, list(selection.offers.values()), item_batches(study, selection), other_rounds, progress)
    return Created(study, selection.qualified, selection.notes + notes)


def fill_from(study: Study, original: Study, other_rounds: list[Study], progress: Progress) -> Created:
    """Give a hidden study the items of another. Nothing is read from the corpus, which may have changed since."""
    runs, items = original.runs(), original.items.order_by("position")
    rows = list(items.values("position", "document_id", "phrases", "lists", "decoys"))
    if len(rows) < original.size:
        raise UserError(f"{original} has just been changed or deleted. Please try again.")
    batches = ([Item(study=study, **row) for row in rows[at : at + BATCH]] for at in range(0, len(rows), BATCH))
    notes = write(study, runs, [row["lists"] for row in rows], batches, other_rounds, progress)
    study.change(corpus_digest=original.corpus_digest)
    return Created(study, study.size, notes)


def write(
    study: Study,
    runs: list[Run],
    offers: Offers,
    batches: Iterable[list[Item]],
    other_rounds: list[Study],
    progress: Progress,
) -> list[Note]:
    """Store a hidden study's sources and items."""
    options = study.options
    lengths = [[len(offer) for offer in page] for page in offers]
    if not study.imported:
        check_size(options, len(offers))
    unfair = [] if options.top_up else fairness_notes(runs, lengths)
    notes = page_notes(offers, options) + unfair + option_notes(options)
    Source.objects.bulk_create(
        Source(
            study=study,
            position=position,
            run=run,
            name=run.name,
            label=run.label,
            available=sum(offered),
            longest=max(offered),
        )
        for position, (run, offered) in enumerate(zip(runs, zip(*lengths, strict=True), strict=True))
    )
    done, earlier = 0, earlier_submissions(study, other_rounds)
    for items in batches:
        insert(Item, ITEM_COLUMNS, (item_row(item, earlier[item.document_id]) for item in items))
        done += len(items)
        progress(done, len(offers))
    fields.check_number(study)
    Item.update_statistics()
    study.change(size=len(offers))
    return notes


def item_row(item: Item, judged: int) -> list[Any]:
    """For `insert`. `bulk_create` would hold SQLite's write lock, which judges need, while it prepares the rows."""
    as_text = map(as_json, [item.phrases, item.lists, item.decoys, item.tally])
    return [item.study_id, item.position, item.document_id, judged, judged, *as_text]


def version_notes(corpus: Corpus, runs: list[Run]) -> list[Note]:
    newest, chosen = corpus.sources(), {run.version_key for run in runs}
    return [
        Note(f"The study has version {run.version} of {run.name}. The newest is version {newest[run.name].version}.")
        for run in runs
        if run.name in newest and newest[run.name].version_key not in chosen
    ]


def item_batches(study: Study, selection: DocumentChoice) -> Iterator[list[Item]]:
    options, rng = study.options, random.Random(study.options.seed)
    placed = list(enumerate(selection.offers))
    count, corpus = ceil(len(placed) / BATCH), study.corpus
    language = corpus.language
    # A corpus from before languages were stored counts as English, and its judges must be kept blind all the same.
    if language == ENGLISH and (seems := apparent_language(corpus)) in CAPITALISES_NOUNS:
        language = seems
    labels = {key: subject.label for key, subject in corpus.subjects_by_label.items()}
    for start in range(count):
        batch = placed[start::count]  # of even size, so that each has other documents to take decoys from
        documents = Document.objects.only("title", "text").in_bulk([pk for _, pk in batch])
        spelling = Spelling(options.keep_spelling, language, labels, [documents[pk].text for _, pk in batch])
        pools = {pk: pool(selection.offers[pk], documents[pk].text, spelling) for _, pk in batch}
        if options.attention_checks:
            donors = list(pools.values())
            for pk, own in pools.items():
                text = f"{documents[pk].title} {documents[pk].text}"
                own.decoys = decoys(own, text, donors, spelling, rng)
        yield [Item(study=study, position=position, document_id=pk, **vars(pools[pk])) for position, pk in batch]
