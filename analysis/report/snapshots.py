"""Each version of a page of results is rendered once, and then shared by its readers.

The background worker renders the pages that someone is watching. A request does it if the worker has not begun to.
"""

import json
import logging
import time
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from importlib import import_module
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from analysis.models import Snapshot
from analysis.report.scope import Scope
from extraction import __version__
from judging.models import Answer, Study

logger = logging.getLogger(__name__)

HEADLINE = "headline"  # in place of a page: only the opening sentences, for the list of studies
SMALL = 15_000  # submissions times sources, up to which opening the page waits for fresh figures
WATCHING = timedelta(seconds=30)  # after the last look
KEPT = timedelta(days=1)  # after the last look
PATIENCE = timedelta(seconds=2)  # for the worker to begin
WAIT = timedelta(seconds=1)  # for another reader's rendering, when there is an earlier one to show
LEASE = timedelta(seconds=20)  # after which whoever began to render is taken for dead


@dataclass(frozen=True)
class View:
    """All that decides what a live page shows. Each has a snapshot of its own."""

    scope: Scope
    public: bool = False
    page: str = ""  # its name in analysis.report.pages; empty for the first

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"scope": {"studies": [study.pk for study in self.scope.studies], **self.scope.choices}}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "View":
        """With its studies as they are now. Raises Study.DoesNotExist if one has been deleted."""
        studies = tuple(Study.objects.get(pk=pk) for pk in stored["scope"]["studies"])
        values: dict[str, Any] = {**stored, "scope": Scope(**stored["scope"] | {"studies": studies})}
        return cls(**values)

    @property
    def key(self) -> str:
        return sha256(json.dumps(self.stored()).encode()).hexdigest()

    @property
    def row(self) -> QuerySet[Snapshot]:
        return Snapshot.objects.filter(pk=self.key)

    def studies(self) -> list[Study]:
        """Those whose votes it shows."""
        study = self.scope.study
        return study.rounds_so_far() if study.options.top_up else list(self.scope.studies)

    def version(self) -> str:
        versions = " ".join(study.version() for study in self.studies())
        return sha256(f"{__version__} {versions}".encode()).hexdigest()[:16]

    def is_large(self) -> bool:
        sources = max(study.sources.count() for study in self.scope.studies)
        return Answer.objects.filter(study__in=self.studies())[SMALL // sources :].exists()


def watch(view: View) -> Snapshot:
    """The snapshot, whose HTML is read only if it is used. Looking costs one write in ten seconds."""
    new = {"study": view.scope.study, "view": view.stored()}
    snapshot, _ = Snapshot.objects.defer("html").get_or_create(key=view.key, defaults=new)
    if snapshot.watched < timezone.now() - WATCHING / 3:
        view.row.update(watched=timezone.now())
    return snapshot


def forget(study: Study) -> None:
    """Empty every page that may hold its votes. Since `begun` moves, a rendering that is under way is not stored."""
    several = Q(view__scope__studies__1__isnull=False)
    holding = Snapshot.objects.filter(Q(study=study) | Q(study__in=study.rounds()) | several)
    holding.update(version="", begun=timezone.now(), claimed=None, html="")


def for_page(view: View) -> tuple[Snapshot, bool]:
    """A snapshot, and whether it is fresh. A large study shows its last at once; the poll brings the next."""
    asked, version, snapshot = timezone.now(), view.version(), watch(view)
    while snapshot.version != version and not (snapshot.version and snapshot.begun and snapshot.begun >= asked):
        large = view.is_large()
        if not (large and snapshot.version) and claim(view, snapshot):
            refresh(view)
            return watch(view), True
        if large or (snapshot.version and timezone.now() - asked > WAIT):
            return for_poll(view)
        time.sleep(0.1)  # until whoever is rendering has finished, or their claim lapses
        snapshot = watch(view)
    return snapshot, True


def for_poll(view: View) -> tuple[Snapshot, bool]:
    """The same without waiting. It renders only when the worker has not begun to in time."""
    snapshot = watch(view)
    if snapshot.version == view.version():
        return snapshot, True
    if snapshot.awaited is None:
        view.row.filter(version=snapshot.version).update(awaited=timezone.now())
    elif snapshot.awaited <= timezone.now() - PATIENCE and claim(view, snapshot):
        refresh(view)
        return watch(view), True
    return snapshot, False


def refresh_watched() -> None:
    """The background worker's round."""
    unused = Snapshot.objects.filter(watched__lt=timezone.now() - KEPT)
    if unused.exists():  # spares the judges' database a write lock
        unused.delete()
    for snapshot in Snapshot.objects.filter(watched__gte=timezone.now() - WATCHING).defer("html"):
        try:
            import_module("analysis.report.dashboard")  # now, so that the first new vote does not wait seconds for it
            view = View.restored(snapshot.view)
            if snapshot.version != view.version() and claim(view, snapshot):
                refresh(view)
        except Study.DoesNotExist:
            snapshot.delete()
        except Exception:  # the other pages get their turn, and this one another when its claim has lapsed
            logger.exception("Could not render the results of %s", snapshot.view)


def claim(view: View, seen: Snapshot) -> bool:
    """Of all who find a snapshot stale at once, the one whose update matches renders the next."""
    lapsed = timezone.now() - LEASE
    if seen.claimed and seen.claimed > lapsed:  # spares the judges' database a write lock
        return False
    free = Q(claimed=None) | Q(claimed__lte=lapsed)
    return bool(view.row.filter(free, version=seen.version).update(claimed=timezone.now()))


def refresh(view: View) -> None:
    from analysis.report import dashboard

    # The version is read before the votes, so a vote that arrives in between leaves the snapshot stale, never wrong.
    begun = timezone.now()
    view = View.restored(view.stored())
    version, html = view.version(), dashboard.rendered(view)
    newer = Q(begun=None) | Q(begun__lte=begun) | Q(begun__gt=timezone.now())  # the last, if the clock was set back
    view.row.filter(newer).update(version=version, begun=begun, awaited=None, claimed=None, html=html)
