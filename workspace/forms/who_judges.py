"""The first question of the study form, and which options fit each answer. A page hides the others, and drops them."""

from dataclasses import replace

from django import forms
from django.utils.html import format_html

from judging.setup.options import Options

ANSWERS = {
    "anyone": ("Anyone with the link", "You share one link. Judges need no account, and stop when they like."),
    "experts": ("My own experts", "Each gets a personal link, can work for weeks, and can correct their answers."),
    "crowd": ("A paid crowd", "Judges come from a site such as Prolific or SONA, and get a code when they finish."),
}
# A situation is an answer, or "fields" for experts who each have their own fields. Other options fit all of them.
SITUATIONS = {*ANSWERS, "fields"}
FITS = {
    **dict.fromkeys(["recruiter", "completion_code", "return_url"], frozenset({"crowd"})),
    **dict.fromkeys(
        ["balance", "lapse_minutes", "retire", "fixed_size", "close_when_decided"], frozenset({"anyone", "crowd"})
    ),
    "assign_by": frozenset({"experts", "fields"}),
    "panel": frozenset({"experts"}),
    "per_judge": frozenset({"anyone", "experts", "crowd"}),
}


def question() -> forms.ChoiceField:
    markup = '<span>{} <span class="help">{}</span></span>'
    choices = [(name, format_html(markup, *words)) for name, words in ANSWERS.items()]
    return forms.ChoiceField(label="Who judges?", choices=choices, widget=forms.RadioSelect)


def answer_for(options: Options, model: Options) -> str:
    """A copy lacks the completion code of its model, but is for a crowd all the same."""
    if options.recruiter == "invitation":
        return "experts"
    return "crowd" if options.recruiter or model.completion_code or model.return_url else "anyone"


def situation(answer: str, assign_by: str | None) -> str:
    return "fields" if answer == "experts" and assign_by else answer


def unfit(start: Options, answer: str) -> dict[str, set[str]]:
    """For each option, the situations that hide it. A command can combine more, and a copy must keep what it set."""
    own, start = situation(answer, start.assign_by), start if answer == "crowd" else replace(start, recruiter="")
    return {
        name: SITUATIONS - fits - ({own} if getattr(start, name) != getattr(Options, name) else set())
        for name, fits in FITS.items()
    }
