"""Whether two studies ask the same, so that a vote means the same in both."""

from dataclasses import replace

from django.utils import translation

from extraction.common.wording import listing
from judging.designs import design_of
from judging.designs.scales import points
from judging.models import FormerWording, Study
from judging.setup.options import Options


def differences(one: Study, other: Study) -> list[str]:
    """A clause for each difference that changes what a vote means. A corrected question is still the same one."""
    first, second = one.options, other.options
    if first.design != second.design:
        return [f"the design is {first.design} in one and {second.design} in the other"]
    ours, theirs = scales(first), scales(second)
    if ours.keys() != theirs.keys():
        named, other_named = (listing(asked) if any(asked) else "none" for asked in (ours, theirs))
        return [f"the criteria are {named} in one and {other_named} in the other"]
    found, other_questions = [], questions(second)
    for name, question in questions(first).items():
        whose, other_question = f" for {name}" if name else "", other_questions[name]
        if question != other_question and other_question not in versions_of(name, question, one, other):
            found.append(
                f"the question{whose} is “{question}” in one and “{other_question}” in the other "
                "(if that is only a typing mistake, correct the wording of the round that has it)"
            )
        if ours.get(name) != theirs.get(name):
            found.append(f"the scale{whose} is not the same")
    if first.top != second.top:
        found.append(f"the number of phrases per source is {first.top} in one and {second.top} in the other")
    return found


def scales(options: Options) -> dict[str, dict[int, str]]:
    """By criterion. A study without criteria has one, with an empty name."""
    names = [criterion.name for criterion in options.criteria] or [""]
    with translation.override("en"):
        return {
            name: points(each.scale, each.scale_order) for name, each in zip(names, options.by_criterion, strict=True)
        }


def questions(options: Options) -> dict[str, str]:
    """By criterion. The study's own question, which stands above any criteria, has an empty name."""
    found = {"": options.question} | {criterion.name: criterion.question for criterion in options.criteria}
    if not (options.question or options.criteria):
        with translation.override("en"):
            found[""] = str(design_of(options).question)
    return {name: " ".join(question.split()) for name, question in found.items()}


def versions_of(name: str, question: str, one: Study, other: Study) -> set[str | None]:
    """Every wording that corrections, in any round of the two studies, connect with this question."""
    formers = FormerWording.objects.filter(study__in=one.rounds() | other.rounds()).select_related("study")
    corrections = [
        {questions(options).get(name) for options in (each.study.options, replace(each.study.options, **each.options))}
        for each in formers
    ]
    found: set[str | None] = {question}
    while joined := [pair for pair in corrections if pair & found and not pair <= found]:
        found = found.union(*joined)
    return found
