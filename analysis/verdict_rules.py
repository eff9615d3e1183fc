"""Which of the verdict's rules a study follows: when it gets the final analysis, and who counts as one person."""

from typing import TYPE_CHECKING

from django.db.models import Count, F, QuerySet

from judging.dispatch import quotas
from judging.models import Judge, Study

if TYPE_CHECKING:  # pages that need no statistics use this module too
    from analysis.stats.votes import Analysis, Votes


def has_quota_size(study: Study) -> bool:
    """Whether a quota or a panel sets its size, and no vote can change that."""
    options = study.options
    steered = options.fixed_size or options.retire or options.close_when_decided
    return bool(options.per_document or options.panel) and not steered


def analysis_of(study: Study) -> "Analysis":
    """A study with the option `fixed_size` is not decided here, as its votes tell when that size is reached."""
    if study.imported:
        return study.imported["analysis"]
    if not has_quota_size(study):
        return "live"
    return "final" if quotas.is_complete(study) else "interim"


def analysis_before_cleansing(study: Study) -> "Analysis":
    """An exclusion can leave a quota incomplete that was complete with all the submissions."""
    analysis, options = analysis_of(study), study.options
    if analysis != "interim" or study.imported:
        return analysis
    full = study.answers.values("item").annotate(n=Count("id")).filter(n__gte=options.panel or options.per_document)
    wanted = (study.share or study.size) if options.panel else study.size
    return "final" if full.count() >= wanted else "interim"


def final_on_request(study: Study) -> bool:
    """Whether the study has closed without a final analysis, and may be given one."""
    closed = study.closed_because in (Study.Reason.HAND, Study.Reason.QUOTA)
    imported = study.imported or {}
    return (
        closed
        and not (imported.get("pooled") or imported.get("closed_because") == Study.Reason.DECIDED)
        and not (study.options.fixed_size or study.retired or study.options.top_up)
        and analysis_of(study) != "final"
    )


def why_not_final(votes: "Votes", study: Study | None) -> str:
    """What keeps a researcher from asking for the final analysis of a study or a votes file; empty if nothing does."""
    setup = votes.setup
    if setup.top_up:
        return "it is a top-up, whose winners are named once it is complete"
    if setup.pooled:
        return "it pools rounds, and the results of one may have led to the next"
    if setup.fixed_size and (setup.reopened or len(votes) < setup.fixed_size):
        return "it did not end at the size that was fixed for it"
    if setup.closed_because == Study.Reason.DECIDED or setup.retired:
        return "its votes decided when it closed or which sources it showed"
    if study and study.state != Study.State.CLOSED and setup.analysis != "final":
        return "it is not closed"
    return ""


def at_one_address(study: Study) -> QuerySet[Judge]:
    """The judges who came from the address of an earlier one, where anyone with the link may take part."""
    if study.options.recruiter or study.options.panel:
        return study.judges.none()
    return study.judges.exclude(origin="").exclude(origin=F("code"))


def counted_as_one(study: Study) -> QuerySet[Judge]:
    """The judges whose votes count as those of the judge named by their `origin`."""
    return study.judges.none() if study.different_people else at_one_address(study)


def set_different_people(study: Study, different: bool) -> str:
    """Gives a sentence that says what now holds."""
    study.change(different_people=different)
    return f"Judges at one address now count as {'different people' if different else 'one person'} in {study}."
