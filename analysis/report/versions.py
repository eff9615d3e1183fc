"""The names of sources and models in a report of several studies, where one name must never stand for two versions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from analysis.report.subject import Subject
from analysis.stats.votes import Votes
from extraction.models import Run
from judging.models import ModelJudge, Study


def told_apart(subjects: Sequence[Subject], one_name: bool = False) -> list[Subject]:
    """With `one_name`, a version that was renamed between the studies takes the name that it has in the last."""
    studies = {at: subject.study for at, subject in enumerate(subjects) if subject.study}
    runs = {at: study.runs() for at, study in studies.items()}
    if one_name:
        latest = {run.version_key: run for own in runs.values() for run in own}
        runs = {at: [latest[run.version_key] for run in own] for at, own in runs.items()}

    def distinct(run: Run, study: Study) -> Run:
        # On another corpus a name means the same method, and belongs in the same row.
        nearby = [at for at, other in studies.items() if other.corpus.cited_name == study.corpus.cited_name]
        namesakes = {other.version_key: other.version for at in nearby for other in runs[at] if other.name == run.name}
        if len(namesakes) == 1:
            return run
        if [*namesakes.values()].count(run.version) == 1:
            return run.with_version()
        number = [*namesakes].index(run.version_key) + 1  # two sources that had this name at different times
        return run.called(f"{run.name} ({number})", f"{run.label} ({number})")

    judges = list(ModelJudge.objects.filter(study__in=studies.values()))
    return [
        models_told_apart(renamed(subject, [distinct(run, studies[at]) for run in runs[at]]), judges)
        if at in runs
        else subject
        for at, subject in enumerate(subjects)
    ]


def renamed(subject: Subject, runs: list[Run]) -> Subject:
    names, labels = [run.name for run in runs], [run.label for run in runs]
    if names == list(subject.votes.sources):
        return subject
    gold = dict(zip(subject.votes.sources, names, strict=True)).get(subject.gold, subject.gold)

    def rename(votes: Votes) -> Votes:
        return replace(votes, setup=replace(votes.setup, sources=names, labels=labels))

    changed = subject.changed(rename)
    criteria = (replace(each, models={n: rename(own) for n, own in each.models.items()}) for each in changed.criteria)
    return replace(changed.on(*criteria), gold=gold)


def models_told_apart(subject: Subject, judges: list[ModelJudge]) -> Subject:
    """A name that stands for different models or temperatures gets the name of its study added."""
    meanings = {(judge.name, judge.model, judge.settings.get("temperature")) for judge in judges}
    shared = {name for name, uses in Counter(name for name, _, _ in meanings).items() if uses > 1}
    if not shared:
        return subject

    def distinct(name: str) -> str:
        return f"{name} ({subject.name})" if name in shared else name

    criteria = (replace(each, models={distinct(n): own for n, own in each.models.items()}) for each in subject.criteria)
    return subject.on(*criteria)
