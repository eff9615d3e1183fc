"""A closed study from votes that were collected elsewhere. What a study cannot store as it is, is refused."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils import translation

from analysis.criteria import CriterionVotes
from analysis.stats.votes import Setup
from analysis.votes_file.meaning import Scale
from analysis.votes_file.options import Meaning
from analysis.votes_file.reading import read_criteria
from analysis.votes_file.sources import FileSource, find_sources
from analysis.votes_file.submissions import Submission, submissions_of
from extraction.common.progress import Progress, silent
from extraction.common.wording import count, listing
from extraction.errors import Note, UserError
from extraction.importing import imported_run
from extraction.models import Corpus, Run
from extraction.storing import store_runs
from judging.designs import design_of
from judging.designs.alphabet import alphabetical
from judging.designs.scales import needs_order
from judging.models import Answer, Item, Judge, ModelAnswer, ModelJudge, Study
from judging.setup import creation
from judging.setup.options import Options
from judging.setup.pooling import duplicate_key, leading
from judging.setup.validation import check_options, require

CARRIED = ("analysis", "closed_because", "excluded", "longest", "pooled", "scale_assumed")  # see Study.imported
MAX_NAME = 100

Lists = dict[str, list[list[str]]]  # by document, each source's phrases


def import_votes(
    slug: str, corpus: Corpus, path: Path, meaning: Meaning, owner: User | None = None, progress: Progress = silent
) -> tuple[Study, list[Note]]:
    creation.check_slug_free(slug)
    criteria = read_criteria(path, dict(corpus.subjects.values_list("uri", "label")), **asdict(meaning))
    setup, submissions = criteria[0].votes.setup, submissions_of(criteria)
    documents = documents_in(corpus, submissions)
    names = list(dict.fromkeys([*setup.sources, *(name for each in submissions for name in each.lists)]))
    sources, merged = find_sources(corpus, names, submissions)
    top = str(setup.longest) if setup.longest > 1 else "all"  # of sets, only an export says how long they were
    options = replace(options_of(criteria, meaning), merge_inflections=merged, top=top)
    check_options(options, names, imported=True)
    lists = lists_of(sources, list(documents), options, corpus)
    if options.design_description.unit == "phrase":
        options = replace(options, top=str(max(1, *(len(offer) for page in lists.values() for offer in page))))
    fields = {name: getattr(setup, name) for name in ("simulated", "reopened", "retired")}
    fields |= {"imported": {name: getattr(setup, name) for name in CARRIED}, "owner": owner}
    settings = creation.stored_settings(options, corpus)
    with (
        creation.reserved_slug(slug),
        creation.hidden_study(corpus, slug=slug, settings=settings, size=0, **fields) as study,
        runs_for(study, sources, lists, documents) as runs,
    ):
        items = [item_of(study, at, documents[key], page) for at, (key, page) in enumerate(lists.items())]
        creation.write(study, runs, list(lists.values()), [items], [], silent)
        store(study, submissions, dict(zip(lists, study.items.order_by("position"), strict=True)), names, progress)
        study.change(state=Study.State.CLOSED, closed_because=Study.Reason.HAND)
    return study, notes_on(study, sources, setup)


def summary(study: Study) -> str:
    figures = [(study.answers.count(), "submission"), (study.judges.count(), "judge"), (study.size, "document")]
    said = "{} by {} on {}".format(*(count(*each) for each in figures))
    return f"Imported {said} as the closed study {study}, with the design {study.options.design}."


def documents_in(corpus: Corpus, submissions: list[Submission]) -> dict[str, int]:
    """The primary key of each document that has a submission."""
    known, wanted = dict(corpus.documents.values_list("key", "pk")), dict.fromkeys(s.document for s in submissions)
    if unknown := [key for key in wanted if key not in known]:
        raise UserError(
            f"The corpus {corpus} lacks {len(unknown):,} of the file's {count(len(wanted), 'document')}, such as "
            f"{listing(repr(key[:60]) for key in unknown[:3])}. Its own ids look like {next(iter(known), '')!r}. "
            "Add those documents to the corpus, or correct their ids in the file."
        )
    return {key: known[key] for key in wanted}


def options_of(criteria: list[CriterionVotes], meaning: Meaning) -> Options:
    setups = [each.votes.setup for each in criteria]
    first, scales = setups[0], [scale_of(each, meaning) for each in criteria]
    require(
        all(each.design == first.design for each in setups),
        "The criteria of the file seem to have different designs. State the design that they share.",
    )
    options = Options(first.design, panel=first.panel, fixed_size=first.fixed_size, margin=first.margin)
    options = replace(options, add_phrases=first.only_added)
    if options.design_description.rated:
        options = replace(options, scale=scales[0], scale_order="worst-first" if needs_order(scales[0]) else "")
    with translation.override("en"):
        question = translation.gettext(design_of(Options(first.design)).question)
    for each, scale in zip(criteria, scales, strict=True) if criteria[0].name else []:
        require(not set(each.name) & set(":：[]"), f"Take the colon or bracket out of the criterion {each.name!r}.")
        options.criterion.append(f"{each.name}{'' if scale == scales[0] else f' [{scale}]'}: {question}")
    return options


def scale_of(criterion: CriterionVotes, meaning: Meaning) -> str:
    votes, setup = criterion.votes, criterion.votes.setup
    if setup.scale_assumed and setup.unit == "phrase":  # grades are places on the scale
        values = votes.phrases["value"]
        raise UserError(
            f"The file's ratings run from {values.min():g} to {values.max():g}, but it does not say what the scale "
            "was. Give the scale from worst to best, such as 1-5.",
            command="Use --scale.",
        )
    require(setup.low >= 0, "A study's scale cannot go below 0. Add the same number to every rating in the file.")
    return meaning.scale if meaning.scale and Scale.parse(meaning.scale).labels else f"{setup.low:g}-{setup.high:g}"


def lists_of(sources: list[FileSource], documents: list[str], options: Options, corpus: Corpus) -> Lists:
    """A file of votes on whole sets has no phrases, so there the corpus says what the sets held."""
    key, found = cache(duplicate_key(options, corpus)), {}
    for document in documents:
        if options.design_description.unit == "phrase":
            voted = {key(phrase) for each in sources for phrase in each.ranks.get(document, {})}
            found[document] = [each.ranked(document, voted, key) for each in sources]
        else:
            stored = [each.stored.get(document, []) for each in sources]
            top = int(options.top) if options.top.isdecimal() else None
            found[document] = [list(leading(phrases, top, key).values()) for phrases in stored]
    return found


@contextmanager
def runs_for(study: Study, sources: list[FileSource], lists: Lists, documents: dict[str, int]) -> Iterator[list[Run]]:
    """Adds the sources that the corpus lacks, which are gone again if the block fails."""
    new = {
        each.name: {key: lists[key][at] for key in each.ranks} for at, each in enumerate(sources) if each.run is None
    }
    rows = ((pk, [found.get(key) for found in new.values()]) for key, pk in documents.items())
    wanted = [imported_run(name, found, name) for name, found in new.items()]
    made = {run.name: run for run in store_runs(study.corpus, wanted, rows)} if new else {}
    added = Run.objects.filter(pk__in=[run.pk for run in made.values()])
    if study.options.design_description.unit == "set":  # without phrases, they are of use to this study alone
        added.update(deleted=True)
    try:
        runs = [each.run or made[each.name] for each in sources]
        yield [run if run.name == each.name else run.with_version() for run, each in zip(runs, sources, strict=True)]
    except BaseException:
        added.update(deleted=True)
        raise


def item_of(study: Study, position: int, document: int, lists: list[list[str]]) -> Item:
    phrases = sorted({phrase for offer in lists for phrase in offer}, key=lambda each: (alphabetical(each), each))
    index = {phrase: at for at, phrase in enumerate(phrases)}
    offers = [[index[phrase] for phrase in offer] for offer in lists]
    return Item(study=study, position=position, document_id=document, phrases=phrases, lists=offers)


def store(
    study: Study, submissions: list[Submission], items: dict[str, Item], names: list[str], progress: Progress
) -> None:
    by_judge = defaultdict(list)
    for each in submissions:
        for name in filter(None, (each.judge, each.same_address_as)):
            if len(name) > MAX_NAME or not name.isprintable():
                raise each.fault(f"has a judge whose name is not up to {MAX_NAME} visible characters.")
        by_judge[each.by_model, each.judge].append(each)
    judges: dict[tuple[bool, str], Any] = {}
    for (by_model, name), own in by_judge.items():
        work = {"step": len(own), "done": len(own), "origin": own[0].same_address_as, "simulated": study.simulated}
        person = Judge(study=study, code=name, **work)
        judges[by_model, name] = ModelJudge(study=study, name=name, model=name) if by_model else person
    Judge.objects.bulk_create([each for each in judges.values() if isinstance(each, Judge)], creation.BATCH)
    ModelJudge.objects.bulk_create(each for each in judges.values() if isinstance(each, ModelJudge))

    before = Counter[Any]()  # how many submissions each judge has made, in all and on each document
    for start in range(0, len(submissions), creation.BATCH):
        answers, replies = [], []
        for each in submissions[start : start + creation.BATCH]:
            voter, item = (each.by_model, each.judge), items[each.document]
            step, repeat = before[voter], before[voter, each.document]
            before.update([voter, (voter, each.document)])
            fields = {"study": study, "judge": judges[voter], "item": item, "seconds": 0}
            fields |= record(each, item, names, study.options)
            if each.by_model:
                places = [ranks[""] for ranks in each.lists.values() if ranks.get("")]
                replies.append(ModelAnswer(page=repeat, places=places, **fields))
            else:
                answers.append(Answer(step=step, repeat=repeat, **fields))
        Answer.objects.bulk_create(answers)
        ModelAnswer.objects.bulk_create(replies)
        progress(start + len(answers) + len(replies), len(submissions))


def record(each: Submission, item: Item, names: list[str], options: Options) -> dict[str, Any]:
    """The fields of its answer, in which a vote on a phrase counts for every source drawn that offered it."""
    by_phrase, scores = options.design_description.unit == "phrase", []
    for name, phrases in each.lists.items():
        position = names.index(name)
        offered = [item.phrases[at] for at in item.lists[position]] if by_phrase else [name]
        units = [unit for unit in offered if unit in each.values]
        if by_phrase and (lacking := [unit for unit in units if unit not in phrases]):
            raise each.fault(f"has a vote on {lacking[0]!r}, but not for {name}, which offered it too. Add that row.")
        totals = [sum(each.values[unit][at] for unit in units) for at in range(len(options.by_criterion))]
        scores.append([position, len(units), *totals])
    return {
        "shown": [(item.phrases if by_phrase else names).index(unit) for unit in each.values],
        "values": [value for values in each.values.values() for value in values],
        "scores": scores,
        "attentive": each.attentive,
        "indispensable": each.indispensable,
    }


def notes_on(study: Study, sources: list[FileSource], setup: Setup) -> list[Note]:
    notes = [Note(setup.excluded)] if setup.excluded else []
    if models := [each.name for each in study.model_judges.all()]:
        notes.append(Note(f"The votes of {listing(models)} are kept apart, as those of language models."))
    if study.simulated:
        notes.append(Note("These votes are simulated.", warning=True))
    made = [each for each in sources if each.run is None] if setup.unit == "phrase" else []
    if made:
        notes.append(Note(f"Added {listing(each.name for each in made)} to {study.corpus}, with the file's phrases."))
    unsure = [
        each.name
        for each in made
        if any(sorted(ranks.values()) != list(range(1, len(ranks) + 1)) for ranks in each.ranks.values())
    ]
    if unsure:
        text = f"The file's ranks for {listing(unsure)} are missing, tied or have gaps, so the phrases were numbered "
        notes.append(Note(f"{text}from 1 in the file's order. Scores at a cut-off depend on that.", warning=True))
    return notes
