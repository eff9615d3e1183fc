"""Each version of a dashboard is rendered once, and then shared by its readers.

The background worker renders for the studies that someone is watching. A view does it if the worker has not begun to.
"""

import gc
import logging
import time
from datetime import datetime, timedelta
from functools import cache
from importlib import import_module

from django.db.models import Q, QuerySet
from django.utils import timezone

from analysis.models import Snapshot
from extraction import __version__
from judging.models import Study

logger = logging.getLogger(__name__)

SMALL = 5_000  # submissions, up to which opening the page waits for fresh figures
WATCHING = timedelta(seconds=30)  # after the last look
PATIENCE = timedelta(seconds=2)  # for the worker to begin
LEASE = timedelta(seconds=20)  # after which whoever began to render is taken for dead
PAGES = ["html", "corpus_html", "public_html"]


def version_of(study: Study) -> str:
    return f"{__version__}.{study.version()}"


def row_of(study: Study) -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(pk=study.pk)


def watch(study: Study) -> Snapshot:
    """The snapshot, whose HTML is read only if it is used. Looking costs one write in ten seconds."""
    snapshot, _ = Snapshot.objects.defer(*PAGES).get_or_create(study_id=study.pk)
    if snapshot.watched < timezone.now() - WATCHING / 3:
        row_of(study).update(watched=timezone.now())
    return snapshot


def forget(study: Study) -> None:
    """Empty the stored pages. Since `begun` moves, a rendering that is under way cannot store its older votes."""
    row_of(study).update(version="", begun=timezone.now(), claimed=None, **dict.fromkeys(PAGES, ""))


def is_large(study: Study) -> bool:
    return study.answers.all()[SMALL:].exists()


def for_page(study: Study) -> tuple[Snapshot, bool]:
    """A snapshot, and whether it is fresh. A large study shows its last at once; the poll brings the next."""
    asked, version, snapshot = timezone.now(), version_of(study), watch(study)
    while snapshot.version != version and not (snapshot.begun and snapshot.begun >= asked):
        large = is_large(study)
        if not (large and snapshot.version) and claim(study, snapshot):
            fresh = refresh(study, whole=False)
            return watch(study), fresh
        if large:
            return for_poll(study)
        time.sleep(0.1)  # until whoever is rendering has finished, or their claim lapses
        snapshot = watch(study)
    return snapshot, True


def for_poll(study: Study) -> tuple[Snapshot, bool]:
    """The same without waiting. It renders only when the worker has not begun to in time."""
    snapshot = watch(study)
    if snapshot.version == version_of(study):
        return snapshot, True
    if snapshot.awaited is None:
        row_of(study).filter(version=snapshot.version).update(awaited=timezone.now())
    elif snapshot.awaited <= timezone.now() - PATIENCE and claim(study, snapshot):
        refresh(study)
        return watch(study), True
    return snapshot, False


def refresh_watched() -> None:
    """The background worker's round."""
    watched = Snapshot.objects.filter(watched__gte=timezone.now() - WATCHING).defer(*PAGES)
    for snapshot in watched.select_related("study"):
        study = snapshot.study
        try:
            load_libraries()
            if snapshot.version != version_of(study) and claim(study, snapshot):
                refresh(study)
        except Exception:  # the other studies get their turn, and this one another when its claim has lapsed
            logger.exception("Could not render the dashboard of %s", study)


@cache
def load_libraries() -> None:
    """As soon as someone is watching, so that the first new vote does not wait seconds for them."""
    for module in ("analysis.report.dashboard", "analysis.report.renderings.figures"):
        import_module(module)
    gc.freeze()  # otherwise each full collection visits all of their objects, several times in a large dashboard


def claim(study: Study, seen: Snapshot) -> bool:
    """Of all who find a snapshot stale at once, the one whose update matches renders the next."""
    lapsed = timezone.now() - LEASE
    if seen.claimed and seen.claimed > lapsed:  # spares the judges' database a write lock
        return False
    free = Q(claimed=None) | Q(claimed__lte=lapsed)
    return bool(row_of(study).filter(free, version=seen.version).update(claimed=timezone.now()))


def refresh(study: Study, whole: bool = True) -> bool:
    """With very many votes the verdict and summary are stored first. False if the rest was left to the worker."""
    from analysis.report import building, dashboard

    load_libraries()
    # The version is read before the votes, so a vote that arrives in between leaves the snapshot stale, never wrong.
    begun = timezone.now()
    study.refresh_from_db()
    version, subject = version_of(study), building.of_study(study)

    def store(version: str, claimed: datetime | None, pages: dict[str, str]) -> None:
        newer = Q(begun=None) | Q(begun__lte=begun) | Q(begun__gt=timezone.now())  # the last, if the clock was set back
        row_of(study).filter(newer).update(version=version, begun=begun, awaited=None, claimed=claimed, **pages)

    if dashboard.is_slow(subject) and (earlier := row_of(study).values(*PAGES).first()):
        pages = dashboard.opening_first(subject, earlier)
        store(f"{version}.verdict", timezone.now() if whole else None, pages)
        if not whole:
            return False
    store(version, None, dashboard.rendered(study, subject))
    return True
