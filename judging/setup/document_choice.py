"""Which documents a new study takes, and what each source offers for them."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q

from extraction.common.wording import count, listing
from extraction.corpora.ids import Ids
from extraction.corpora.records import some
from extraction.errors import Note, UserError
from extraction.learned import learned_by_source, to_leave_out
from extraction.models import AUTHOR, Corpus, Run
from judging.designs import design_of
from judging.exclusions import counted
from judging.models import Study
from judging.setup.options import Options
from judging.setup.pooling import duplicate_key, leading


@dataclass
class DocumentChoice:
    offers: dict[int, list[dict[str, str]]]  # by document, in shuffled order: each source's phrases, by key
    qualified: int
    notes: list[Note]


def separate_ids(corpus: Corpus, entries: list[str]) -> list[str]:
    """An entry may list several ids, as in `1, 2, 3`. An id of the corpus stays whole, whatever marks it holds."""
    ids = Ids(list(corpus.documents.values_list("key", flat=True)) if entries else [])
    found = entries
    for separator in (r'[,;\t"]', r"\s"):
        parts = ([entry] if ids.knows(entry) else re.split(separator, entry) for entry in found)
        found = [part.strip() for each in parts for part in each if part.strip()]
    return list(dict.fromkeys(found or entries))  # marks alone must not come to mean every document


def not_yet_judged(documents: list[int], other_rounds: list[Study]) -> list[int]:
    """An excluded submission does not count."""
    if not other_rounds:
        raise UserError(
            "Only a next round can be limited to the documents that are not yet judged.", command="Use --continues."
        )
    judged = {pk for other in other_rounds for pk in counted(other).values_list("item__document", flat=True).distinct()}
    if judged.issuperset(documents):
        raise UserError("All of these documents have been judged. Choose other documents, or add some to the corpus.")
    return [pk for pk in documents if pk not in judged]


def narrowed(corpus: Corpus, options: Options) -> list[int]:
    documents = corpus.in_split(options.split).exclude(Q(title="") & Q(text="")).order_by("id")
    ids = Ids(list(corpus.documents.values_list("key", flat=True)) if options.documents else [])
    wanted = {ids.find(written) for written in options.documents}
    if None in wanted:
        unknown = [written for written in options.documents if ids.find(written) is None]
        raise UserError(
            f"{corpus} has no document {some(unknown)}. Write each id as the corpus does.",
            command="`keyjury keyphrases` prints the ids.",
        )
    return [pk for pk, key in documents.values_list("pk", "key") if not wanted or key in wanted]


def tops_of(corpus: Corpus, runs: list[Run], options: Options, documents: list[int]) -> dict[int, int | None]:
    """How many phrases each source gives for each document. Those with too few author keyphrases are left out."""
    key = duplicate_key(options, corpus)
    tops: dict[int, int | None] = dict.fromkeys(documents, int(options.top) if options.top.isdecimal() else None)
    if options.min_author_keyphrases or options.top == AUTHOR:
        least = max(options.min_author_keyphrases, 1)
        author = next((run for run in runs if run.name == AUTHOR), None) or corpus.source(AUTHOR)
        authors = author.lists.values_list("document", "phrases").iterator()
        given = {document: len(leading(phrases, None, key)) for document, phrases in authors if document in tops}
        tops = {
            document: given[document] if options.top == AUTHOR else top
            for document, top in tops.items()
            if given.get(document, 0) >= least
        }
        if not tops:
            raise UserError(f"No document has {count(least, 'author keyphrase')} or more. Ask for fewer.")
    return tops


def offered_by(run: Run, tops: dict[int, int | None], key: Callable[[str], str]) -> dict[int, dict[str, str]]:
    """A source's phrases by key, for each of these documents that it covers."""
    lists = run.lists.values_list("document", "phrases").iterator()
    return {document: leading(phrases, tops[document], key) for document, phrases in lists if document in tops}


def select(corpus: Corpus, runs: list[Run], options: Options, other_rounds: list[Study]) -> DocumentChoice:
    key, documents = duplicate_key(options, corpus), narrowed(corpus, options)
    if options.unjudged:
        documents = not_yet_judged(documents, other_rounds)
    tops = tops_of(corpus, runs, options, documents)
    offers: dict[int, list[dict[str, str]]] = {document: [] for document in tops}
    for run in runs:
        for document, offer in offered_by(run, tops, key).items():
            offers[document].append(offer)
    covered = [document for document, offer in offers.items() if len(offer) == len(runs)]
    seen = learned_by_source(runs, corpus.in_split(options.split), set(covered))
    learned = to_leave_out(seen, set(covered))
    design = design_of(options)
    unseen = [document for document in covered if document not in learned]
    qualified = [document for document in unseen if design.worth_asking([set(each) for each in offers[document]])]
    if not qualified:
        raise UserError(
            f"No document of {corpus} qualifies. "
            "Choose less strict options, or check that the sources have phrases for it."
        )
    if options.sample > len(qualified):
        raise UserError(f"A sample of {options.sample:,} is more than the {len(qualified):,} documents that qualify.")

    notes = []
    if uncovered := len(offers) - len(covered):
        notes.append(Note(f"Left out {count(uncovered, 'document')} for which not every source has a list."))
    if learned:
        notes.append(Note(f"Left out {count(len(learned), 'document')} used to train {listing(seen)}."))
    if pointless := len(unseen) - len(qualified):
        notes.append(Note(f"Left out {count(pointless, 'document')} whose phrases give judges nothing to choose from."))
    chosen = random.Random(options.seed).sample(qualified, options.sample or len(qualified))
    return DocumentChoice({document: offers[document] for document in chosen}, len(qualified), notes)
