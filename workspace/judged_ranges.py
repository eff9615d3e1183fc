"""What a corpus's page says about its sources by the votes so far, and which of them a top-up could make the best."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from analysis.evaluation.settings import Settings
from extraction.models import Corpus
from judging.criteria import criterion_names
from judging.dispatch.rounds import version_keys
from judging.models import Answer, Study
from judging.sources import stored_runs
from workspace import access, browsing

QUICK_ANSWERS = 2_000  # above this, the page does not wait for the ranges, and fetches them afterwards


@dataclass
class JudgedRanges:
    study: Study
    may_top_up: bool
    criterion: str  # the study's first
    rows: list[dict[str, Any]] = field(default_factory=list)
    simulated: bool = False
    note: str = ""  # such as which documents are left out, or score zero


def latest_judged(user: User, corpus: Corpus) -> Study | None:
    """The newest study with votes on single phrases. People's votes go before simulated ones."""
    voted = corpus.studies.visible_to(user).ready().filter(Exists(Answer.objects.filter(study=OuterRef("pk"))))
    ordered = voted.order_by("simulated", "-created")
    return next((study for study in ordered if study.options.design_description.unit == "phrase"), None)


def new_versions(top_up: Study) -> set[str]:
    return set(version_keys(top_up)).difference(*map(version_keys, top_up.rounds_so_far()[:-1]))


def judged_ranges(user: User, corpus: Corpus, wanted: bool) -> JudgedRanges | None:
    """For the newest version of each source, and for the versions that the study's rounds have judged."""
    if (study := latest_judged(user, corpus)) is None:
        return None
    rounds = list(study.rounds().visible_to(user))
    found = JudgedRanges(study, access.owns(user, study), criterion_names(study)[0])
    if not wanted and Answer.objects.filter(study__in=rounds)[QUICK_ANSWERS:].exists():
        return found

    from analysis.evaluation.judged_tables import DAGGER
    from analysis.report.sections.leaderboard import precision_ranges

    newest = corpus.sources()
    names = {run.version_key: run.full_name for each in rounds for run in stored_runs(each) if not run.deleted}
    names |= {run.version_key: name for name, run in newest.items()}
    settings = Settings(judged_by=study.slug, criterion=found.criterion, sources=tuple(names.values()))
    report = browsing.scores(corpus, settings, user)
    if report.tables[0].missing:  # all of its votes are excluded
        return None
    running = [each for each in rounds if each.options.top_up and each.state != Study.State.CLOSED]
    awaited = {names.get(key): each.slug for each in running for key in new_versions(each)}
    ranges = precision_ranges(report.tables[0]).sort_values(["high", "low"], ascending=False)
    found.rows = ranges.assign(
        source=ranges["source"].replace({run.full_name: name for name, run in newest.items()}),
        label=ranges["source"].map(report.labels),
        top_up=[awaited.get(source, "") for source in ranges["source"]],
        may_lead=ranges["high"] >= ranges["low"].max(),
    ).to_dict("records")
    found.simulated, found.note = report.simulated, report.tables[0].note.removeprefix(DAGGER)
    return found
