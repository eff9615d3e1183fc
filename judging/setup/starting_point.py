"""A new study's options: those of a preset or of another study, with the researcher's changes."""

from dataclasses import replace
from typing import Any

from extraction.errors import UserError
from judging.models import Study
from judging.setup.options import NOT_IN_A_TOP_UP, SECRET_OPTIONS, Options
from judging.setup.presets import PRESETS
from judging.sources import names_in_corpus


def starting_point(
    given: dict[str, Any], preset: str = "", like: Study | None = None, continues: Study | None = None
) -> tuple[list[str], Options]:
    """The sources to compare if none are named, and the options."""
    if sum(map(bool, (preset, like, continues))) > 1:
        raise UserError("A study starts from a preset, or is like another study, or continues one. Choose only one.")
    if preset and preset not in PRESETS:
        raise UserError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    if preset:
        return PRESETS[preset].sources, replace(PRESETS[preset].options, **given)
    if not (model := continues or like):
        return [], Options(**given)
    # A separate study has its own judges to pay, and whoever copies one need not be its owner.
    dropped = set() if continues else {*SECRET_OPTIONS, "unjudged"}
    settings = model.settings
    if given.get("top_up"):
        dropped |= NOT_IN_A_TOP_UP
        if model.options.sources_per_page or model.retired:  # a phrase had fewer judges than its document
            dropped.add("per_document")
    elif model.options.top_up:
        dropped.add("top_up")
        if continues and (whole := model.rounds().ordinary().filter(round__lt=model.round).last()):
            settings = whole.settings
    if given.keys() & {"documents", "sample"}:  # a new choice of documents replaces the old one
        dropped |= {"documents", "sample", "unjudged"}
    elif given.get("unjudged"):
        dropped.add("documents")
    kept = Options.load({name: value for name, value in settings.items() if name not in dropped})
    return names_in_corpus(model), replace(kept, **given)
