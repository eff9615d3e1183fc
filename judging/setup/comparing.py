"""Whether two studies ask the same, so that a vote means the same in both."""

from collections.abc import Collection
from dataclasses import replace

from django.utils import translation

from extraction.common.wording import listing
from judging.criteria import criterion_names
from judging.designs import design_of
from judging.designs.scales import points
from judging.models import FormerWording, Study
from judging.setup.options import Options

Correction = tuple[tuple[str, str], tuple[str, str]]  # a name and its question, as they are and as they were


def differences(one: Study, other: Study) -> list[str]:
    """A clause for each difference that changes what a vote means. A corrected question is still the same one."""
    first, second = one.options, other.options
    if first.design != second.design:
        return [f"the design is {first.design} in one and {second.design} in the other"]
    ours, theirs = scales(first), scales(second)
    names = matching_names(one, other)
    if sorted(names.values()) != sorted(theirs):
        named, other_named = (listing(asked) if any(asked) else "none" for asked in (ours, theirs))
        return [f"the criteria are {named} in one and {other_named} in the other"]
    found, other_questions = [], questions(second)
    for name, question in questions(first).items():
        other_name = names.get(name, "")
        whose, other_question = f" for {name}" if name else "", other_questions[other_name]
        if question != other_question and other_question not in versions_of(name, question, one, other):
            found.append(
                f"the question{whose} is “{question}” in one and “{other_question}” in the other "
                "(if that is only a typing mistake, correct the wording of the round that has it)"
            )
        if ours.get(name) != theirs.get(other_name):
            found.append(f"the scale{whose} is not the same")
    if first.top != second.top:
        found.append(f"the number of phrases per source is {first.top} in one and {second.top} in the other")
    return found


def graded_rounds(study: Study, criterion: int = 0, among: Collection[Study] | None = None) -> dict[Study, int]:
    """The rounds whose votes make the study's grades, oldest first, with the criterion's position in each.

    Simulated rounds count only while people have voted in none of the others, except that a simulated top-up has its
    own votes, so that it can be tried out. `among` are the rounds that a reader may see.
    """
    seen = [each for each in study.rounds() if among is None or each == study or each in among]
    alike = {each: at for each in seen if (at := same_criterion(study, criterion, each)) is not None}
    people = any(each.answers.exists() for each in alike if not each.simulated)
    trial = study if study.options.top_up else None
    return {each: at for each, at in alike.items() if each == trial or not (people and each.simulated)}


def same_criterion(one: Study, at: int, other: Study) -> int | None:
    """Where the other study asks this criterion's question on the same scale, if it does."""
    name, first, second = criterion_names(one)[at], one.options, other.options
    other_name, theirs = matching_names(one, other)[name], criterion_names(other)
    if first.design != second.design or other_name not in theirs or scales(first)[name] != scales(second)[other_name]:
        return None
    for ours, their in {"": "", name: other_name}.items():
        if questions(second)[their] not in versions_of(ours, questions(first)[ours], one, other):
            return None
    return theirs.index(other_name)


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


def matching_names(one: Study, other: Study) -> dict[str, str]:
    """What the other study calls each criterion of one. The two names differ where one of them was corrected."""
    theirs, found = criterion_names(other), {}
    for name in criterion_names(one):
        known = {name} if name in theirs else names_of(name, corrections(one, other))
        found[name] = next((each for each in theirs if each in known), name)
    return found


def corrections(one: Study, other: Study) -> list[Correction]:
    """In any round of the two studies."""
    found: list[Correction] = []
    for each in FormerWording.objects.filter(study__in=one.rounds() | other.rounds()).select_related("study"):
        now = each.study.options
        found += zip(questions(now).items(), questions(replace(now, **each.options)).items(), strict=False)
    return found


def names_of(name: str, made: list[Correction]) -> set[str]:
    return connected(name, [{new, old} for (new, _), (old, _) in made])


def versions_of(name: str, question: str, one: Study, other: Study) -> set[str]:
    """Every wording that corrections connect with this question."""
    made = corrections(one, other)
    names = names_of(name, made)
    return connected(question, [{new, old} for (whose, new), (_, old) in made if whose in names])


def connected(text: str, pairs: list[set[str]]) -> set[str]:
    found = {text}
    while joined := [pair for pair in pairs if pair & found and not pair <= found]:
        found = found.union(*joined)
    return found
