"""Disabling a researcher's account, and enabling it again."""

from contextlib import suppress

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from extraction.errors import UserError
from judging import lifecycle
from judging.models import Study


def disable(user: User) -> None:
    # This comes first: a job that opens a study later looks at the account, and pauses the study itself.
    User.objects.filter(pk=user.pk).update(is_active=False)
    user.jobs.filter(state="waiting").update(cancelled=True, state="cancelled")
    user.jobs.filter(state="running").update(cancelled=True)
    pause_studies(user)
    revoke_access(user)


def enable(user: User) -> None:
    """No sign-in or token from before comes back, however the account was disabled."""
    if not user.is_active:
        revoke_access(user)
        User.objects.filter(pk=user.pk).update(is_active=True)


def open_studies(user: User) -> QuerySet[Study]:
    return Study.objects.filter(owner=user, state=Study.State.OPEN)


def pause_studies(user: User) -> None:
    for study in open_studies(user):
        with suppress(UserError):  # it has just closed by itself
            lifecycle.pause(study)


def revoke_access(user: User) -> None:
    user.tokens.all().delete()
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
