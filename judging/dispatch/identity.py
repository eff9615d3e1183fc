"""Which judge a recruiter's id or an invited name stands for."""

from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from judging.models import Judge, Study


def code_of(study: Study, recruit: str) -> str:
    """One id is one judge, on any device; the code does not reveal the id."""
    return "j" + salted_hmac("recruit", recruit, study.judges_secret, algorithm="sha256").hexdigest()[:12]


def invited_judges(study: Study, names: Sequence[str]) -> list[Judge]:
    """Each is unsaved until they start. A study from an archive has a new secret, so a stored name comes first."""
    known = Judge.objects.filter(study__in=study.rounds(), recruiter_id__in=names)
    codes = {name: code_of(study, name) for name in names} | dict(known.values_list("recruiter_id", "code"))
    stored = {judge.code: judge for judge in study.judges.filter(code__in=codes.values())}
    return [stored.get(codes[name]) or Judge(code=codes[name], recruiter_id=name) for name in names]
