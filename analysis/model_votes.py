"""Language models' votes, from their own tables. Only reports and exports read them."""

from dataclasses import replace

from django.db.models import Q

from analysis.criteria import CriterionVotes
from analysis.stats.votes import ATTENTIVE, PLACE, SAME_ADDRESS, Setup, Votes
from analysis.stored_votes import EVERY_ANSWER, columns, decoded, from_columns, without_phrases
from judging.exclusions import ExcludedPhrases
from judging.models import ModelJudge, Study


def with_models(
    study: Study, criteria: list[CriterionVotes], part: Q = EVERY_ANSWER, cleansed: bool = True
) -> list[CriterionVotes]:
    """Adds each model that has votes. A phrase that is excluded for people is excluded for the models too."""
    setups = [for_a_model(each.votes.setup) for each in criteria]
    found = {judge.name: votes_of_model(judge, setups, part) for judge in study.model_judges.all()}
    if found and cleansed:
        excluded = ExcludedPhrases(study)
        found = {name: [without_phrases(votes, excluded)[0] for votes in own] for name, own in found.items()}
    return [
        replace(each, models={name: own[at] for name, own in found.items() if len(own[at])})
        for at, each in enumerate(criteria)
    ]


def for_a_model(people: Setup) -> Setup:
    """Without the rules that are about people, such as a panel or a fixed size."""
    plain = Setup(people.design, people.low, people.high, people.sources, people.labels, people.longest)
    return replace(plain, language=people.language, subjects=people.subjects, pooled=people.pooled)


def submission_id(answer: int) -> str:
    """People's submissions have plain numbers, so the two never clash."""
    return f"m{answer}"


def votes_of_model(judge: ModelJudge, setups: list[Setup], part: Q) -> list[Votes]:
    """By criterion. Each page is a submission, so a set that was asked in both orders has two votes."""
    ids, items, attentive, scores, marked, places, shown, values = columns(
        judge.answers.filter(part, failure="").order_by("item__position", "page"),
        ["id", "item", "attentive"],
        ["scores", "indispensable", "places", "shown", "values"],
    )
    details = {
        "id": list(map(submission_id, ids)),
        "judge": [judge.name] * len(ids),
        "indispensable": list(decoded(marked)),
        SAME_ADDRESS: [""] * len(ids),
        ATTENTIVE: attentive,
    }
    criteria = from_columns(setups, details, items, scores, [shown, values])
    if setups[0].unit == "phrase" or "[]" in places:  # a votes file need not say where the sets stood
        return criteria
    pages = zip(decoded(shown), decoded(places), strict=True)
    by_source = [place for page in pages for _, place in sorted(zip(*page, strict=True))]
    return [replace(votes, scores=votes.scores.assign(**{PLACE: by_source})) for votes in criteria]
