"""A top-up: a round that asks only about the phrases of new sources that have too few votes.

Its sources are the new ones and then all the earlier ones, and each list is cut down to the phrases on the page. So it
is served and stored like any study, but its own votes cannot compare sources. Only judged scores do that.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache

from extraction.common.wording import count, listing
from extraction.errors import Note, UserError
from extraction.learned import learned_by_source, to_leave_out
from extraction.models import Run, told_apart
from judging.added import added_phrases
from judging.exclusions import ExcludedPhrases, counted
from judging.models import Study
from judging.setup.comparing import differences, graded_rounds
from judging.setup.document_choice import DocumentChoice, offered_by, tops_of
from judging.setup.options import Options
from judging.setup.pooling import duplicate_key
from judging.setup.repeats import choose_repeats
from judging.sources import stored_runs

Counts = dict[int, Counter[str]]  # of votes, by document and phrase


@dataclass(frozen=True)
class Cost:
    """A full study is one of all the same sources, on all the judged documents, with as many judges for each."""

    documents: int
    per_document: int
    votes: int
    repeated_votes: int
    full_sources: int
    full_documents: int
    full_votes: int

    def __str__(self) -> str:
        return (
            f"The top-up needs {count(self.votes, 'vote')} on {count(self.documents, 'document')}, with "
            f"{count(self.per_document, 'judge')} for each. Repeats of earlier phrases are {self.repeated_votes:,} of "
            f"those votes. A full study of the {count(self.full_sources, 'source')} would need "
            f"{count(self.full_votes, 'vote')} on {count(self.full_documents, 'document')}."
        )


@dataclass(frozen=True)
class TopUp:
    options: Options  # with a quota, so that the round has an end
    runs: list[Run]
    choice: DocumentChoice
    cost: Cost


def plan_top_up(earlier: Study, new: list[Run], options: Options) -> TopUp:
    """Nothing is stored."""
    check_same_task(earlier, options)
    if earlier.lacks_texts():
        raise UserError(f"{earlier} came from an archive without texts, so judges would have nothing to read.")
    corpus, rounds = earlier.corpus, voted_rounds(earlier)
    key = cache(duplicate_key(options, corpus))
    votes, others = vote_counts(rounds, key)
    if not votes:
        raise UserError(f"{earlier} has no votes that count, so there is nothing to top up. Collect its votes first.")
    enough = options.per_document or earlier.options.panel or min(min(each.values()) for each in votes.values())
    runs = with_earlier(new, rounds)
    seen = learned_by_source(new, corpus.documents.all(), set(votes))
    learned = to_leave_out(seen, set(votes))
    tops = tops_of(corpus, runs, options, sorted(votes.keys() - learned))
    lists, rng = [offered_by(run, tops, key) for run in runs], random.Random(f"{options.seed} {len(rounds)}")

    pages, shown, repeated, pooled = {}, 0, 0, 0
    for document in rng.sample(list(tops), len(tops)):
        offers, known = [each.get(document, {}) for each in lists], votes[document]
        pooled += len(set().union(*offers))
        own = list(dict.fromkeys(name for offer in offers[: len(new)] for name in offer))
        if asked := [name for name in own if known[name] + others[document][name] < enough]:
            judged = known.keys() & set().union(*offers)  # a page shows only what one of its sources offers
            page = {*asked, *choose_repeats(asked, own, offers[len(new) :], judged, rng)}
            pages[document] = [{name: offer[name] for name in offer if name in page} for offer in offers]
            shown, repeated = shown + len(page), repeated + len(page) - len(asked)

    names = listing(run.name for run in runs[: len(new)])
    uncovered = sum(all(document not in each for each in lists[: len(new)]) for document in tops)
    if uncovered == len(tops):
        raise UserError(f"No document that was judged in {earlier} has phrases from {names}. Add those phrases first.")
    if not pages:
        raise UserError(
            f"Every phrase of {names} has at least {count(enough, 'vote')} already, so no top-up is needed.",
            command=f"For the scores, use `keyjury evaluate {corpus} --judged-by {earlier}`.",
        )
    notes = []
    if rounds[0].simulated:
        notes.append(Note("The earlier votes are simulated. They stop counting once a person votes.", warning=True))
    if uncovered:
        notes.append(Note(f"Left out {count(uncovered, 'judged document')} without a list from {names}."))
    if learned:
        notes.append(Note(f"Left out {count(len(learned), 'document')} used to train {listing(seen)}."))
    if options.attention_checks and len(pages) == 1:
        options = replace(options, attention_checks=False)
        notes.append(Note("This round has no attention checks, because they take phrases from a second document."))
    each = enough * len(options.by_criterion)
    cost = Cost(len(pages), enough, each * shown, each * repeated, len(runs), len(tops), each * pooled)
    return TopUp(replace(options, per_document=enough), runs, DocumentChoice(pages, len(pages), notes), cost)


def check_same_task(earlier: Study, options: Options) -> None:
    """The earlier votes stand in for new ones, so both must mean the same. The lists may be cut elsewhere."""
    settings = asdict(replace(options, top=earlier.options.top))
    reasons = differences(earlier, Study(settings=settings, series=earlier.judges_secret))
    if options.merge_inflections != earlier.options.merge_inflections:
        reasons.append("only one of them merges inflections")
    if reasons:
        raise UserError(f"A top-up must ask the same as {earlier}, but {reasons[0]}. Leave that change out.")


def voted_rounds(study: Study) -> list[Study]:
    """Those that have votes which count on all the criteria."""
    first, *others = (graded_rounds(study, at) for at in range(len(study.options.by_criterion)))
    voted = [each for each in first if all(each in rounds for rounds in others) and each.answers.exists()]
    return [each for each in voted if not each.simulated] or voted


def with_earlier(new: list[Run], rounds: list[Study]) -> list[Run]:
    """The new sources, and then each other version that a round has, with its present name and all its lists."""
    keys = dict.fromkeys(run.version_key for runs in (new, *map(stored_runs, rounds)) for run in runs)
    newest = {run.version_key: run for run in rounds[0].corpus.runs.filter(ready=True).order_by("id")}
    return told_apart([newest[key] for key in keys])


def vote_counts(rounds: list[Study], key: Callable[[str], str]) -> tuple[Counts, Counts]:
    """The votes that judges cast on shown phrases, and the others: added phrases and the zeros of excluded ticks.

    Both count in grades, but only a vote that was cast says how lenient a judge was, so only its phrase is repeated.
    """
    cast: Counts = defaultdict(Counter)
    others: Counts = defaultdict(Counter)
    for study in rounds:
        shown: dict[int, Counter[int]] = defaultdict(Counter)
        for item, indexes in counted(study).values_list("item", "shown").iterator():
            shown[item].update(indexes)
        excluded, ticks = ExcludedPhrases(study), study.options.design_description.ticked
        rows = study.items.values_list("pk", "document", "phrases", "lists", "document__key")
        for item, document, pool, lists, document_key in rows.iterator():
            out = list(excluded.in_pool(pool, lists, document_key))
            for index, votes in shown[item].items():
                if ticks or not out[index]:
                    (others if out[index] else cast)[document][key(pool[index])] += votes
        for each in added_phrases(study, key):
            others[each.document][each.key] += 1
    return cast, others
