"""Finding a thing for a researcher. What they may not see does not exist; what they may only read is forbidden."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from extraction.common.ownership import Owned
from extraction.errors import UserError
from extraction.models import Corpus, TrainedModel
from judging.models import Answer, Study
from judging.setup.options import SECRET_OPTIONS, Options
from workspace.models import Job


def corpora(user: User) -> QuerySet[Corpus]:
    return Corpus.objects.visible_to(user).filter(ready=True).select_related("owner").order_by("-id")


def models(user: User) -> QuerySet[TrainedModel]:
    return TrainedModel.objects.owned_by(user).only("name", "method", "signature").order_by("-id")


def studies(user: User) -> QuerySet[Study]:
    """Each with its number of `submissions`."""
    counts = Answer.objects.filter(study=OuterRef("pk")).values("study").annotate(n=Count("*")).values("n")
    visible = Study.objects.visible_to(user).ready()
    return visible.select_related("corpus", "owner").annotate(submissions=Coalesce(Subquery(counts), 0)).order_by("-id")


def owns(user: User | AnonymousUser, thing: Corpus | Study) -> bool:
    return type(thing).objects.owned_by(user).filter(pk=thing.pk).exists()


def visible_options(user: User, study: Study) -> Options:
    """A study's options. The secret ones are empty for everyone but its owner."""
    hidden = set() if owns(user, study) else SECRET_OPTIONS
    return Options.load({name: value for name, value in study.settings.items() if name not in hidden})


def corpus_or_404(user: User, name: str, change: bool = False) -> Corpus:
    corpus = get_object_or_404(corpora(user), name=name)
    if change and not owns(user, corpus):
        raise PermissionDenied
    return corpus


def study_or_404(request: HttpRequest, slug: str, change: bool = False) -> Study:
    study = get_object_or_404(Study.objects.visible_to(request.user).ready(), slug=slug)
    if change and not owns(request.user, study):
        raise PermissionDenied("Only the study's owner can change it.")
    study.shows_experts = study.options.recruiter == "invitation" and owns(request.user, study)  # type: ignore[attr-defined]  # for its tabs
    return study


def other_rounds(request: HttpRequest, study: Study) -> list[Study]:
    """Those that can be pooled with it. Sharing one round shares no other."""
    if not study.series or study.options.top_up:
        return []
    rounds = study.rounds().ordinary().visible_to(request.user)
    return list(rounds.exclude(pk=study.pk).exclude(state=Study.State.DRAFT))


def rounds_in_reach(request: HttpRequest, study: Study) -> list[Study]:
    """Those that its sender may see. For a POST, those that they may change."""
    rounds = study.rounds()
    return list(rounds.owned_by(request.user) if request.method == "POST" else rounds.visible_to(request.user))


def may_see_corpus(request: HttpRequest, study: Study) -> bool:
    return Corpus.objects.visible_to(request.user).filter(pk=study.corpus_id).exists()


def job_or_404(user: User, number: int) -> Job:
    return get_object_or_404(user.jobs, pk=number)


def share(thing: Owned, username: str) -> User:
    colleague = User.objects.filter(username=username, is_active=True).first()
    if colleague is None:
        raise UserError(f"There is no researcher named {username!r}. An admin can add one on the Account page.")
    if colleague == thing.owner:
        raise UserError(f"{username} is its owner already.")
    thing.shared_with.add(colleague)
    return colleague
