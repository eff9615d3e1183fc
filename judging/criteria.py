"""Choosing one criterion by its name."""

from collections.abc import Sequence

from extraction.errors import UserError
from judging.models import Study


def criterion_names(study: Study) -> list[str]:
    """A study without criteria asks one question, whose name is empty."""
    return [criterion.name for criterion in study.options.criteria] or [""]


def position(names: Sequence[str], wanted: str, owner: str) -> int:
    """Where a criterion is among those of a study or file. It must be named if there are several."""
    folded = [name.casefold() for name in names]
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if not wanted and len(names) == 1:
        return 0
    if not any(names):
        raise UserError(f"{owner} has no criteria, so it has no criterion {wanted!r}.")
    cause = f"has no criterion {wanted!r}" if wanted else "has several criteria, and this needs one"
    raise UserError(f"{owner} {cause}. Choose from {', '.join(names)}.", command="" if wanted else "Use --criterion.")


def position_in(study: Study, wanted: str) -> int:
    return position(criterion_names(study), wanted, study.slug)


def signed(study: Study, at: int) -> str:
    """The part of a saved source's signature that says which criterion it was made from."""
    return f"|criterion:{at + 1}" if study.options.criteria else ""
