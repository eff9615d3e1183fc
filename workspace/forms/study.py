"""The forms that make and change a study. Their fields, their groups and their wording come from `Options`."""

from dataclasses import Field, asdict, dataclass, fields
from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html

from extraction.common.options import choices_of
from extraction.models import Corpus
from judging.designs import DESIGNS
from judging.dispatch.fields import columns_of
from judging.models import Study
from judging.setup.editing import WORDING
from judging.setup.options import Options, Practice
from judging.sources import stored_runs
from workspace.forms import who_judges
from workspace.forms.fields import Lines, described, field_for, slug_field

# Every other option is folded away under its group.
IN_VIEW = [
    *("who", "recruiter", "completion_code", "return_url", "assign_by", "per_document", "per_judge", "panel"),
    *("slug", "sources", "design", "top", "scale", "scale_order", "add_phrases"),
]
PARAGRAPHS = {"instructions", "consent"}
PRACTICE_SLOTS = 3
RECRUITERS = {
    "choices": [("prolific", "Prolific"), ("sona", "SONA"), ("", "Another site, with one link for all")],
    "help_text": "From Prolific and SONA, only the judges whom they send are admitted.",
}
CHOICE_NAMES = {
    "language": {"": "The corpus’s language", **dict(settings.LANGUAGES)},
    "scale_order": {"": "Not stated", "worst-first": "Worst first", "best-first": "Best first"},
}


def study_field(option: Field, **special: Any) -> forms.Field:
    if option.name == "design":
        markup = '<span data-vote="{}" data-unit="{}">{}</span>'  # the stylesheet hides the fields that do not fit
        summaries = {name: format_html(markup, each.vote, each.unit, each.summary) for name, each in DESIGNS.items()}
        special = {"choices": described(summaries), "widget": forms.RadioSelect}
    elif names := CHOICE_NAMES.get(option.name):
        special = {"choices": [(value, names.get(value, value.capitalize())) for value in choices_of(option)]}
    elif option.name in PARAGRAPHS:
        special = {"widget": forms.Textarea({"rows": 4})}
    field = field_for(option, **special)
    # The docs and the command know an option by this name.
    field.help_text = format_html("{} <code>{}</code>", field.help_text, option.name.replace("_", "-"))
    return field


def source_choices(corpus: Corpus, model: Study | None) -> list[tuple[str, str]]:
    """The newest versions, then the earlier ones, then those that only the study to start from still has."""
    newest, versions = corpus.sources(), corpus.versions()
    choices = {name: f"{name} (version {run.version})" if run.version > 1 else name for name, run in newest.items()}
    for run in [*reversed(versions), *stored_runs(model)]:
        if run.corpus_id == corpus.pk and all(run.version_key != each.version_key for each in newest.values()):
            kind = "deleted" if run.deleted else "earlier"
            choices.setdefault(run.full_name, f"{run.name} ({kind} version {run.version})")
    return list(choices.items())


class PracticeForm(forms.Form):
    title = forms.CharField(required=False)
    text = forms.CharField(widget=forms.Textarea({"rows": 4}))
    suitable = Lines(label="Suitable phrases", help_text="Enter one per line.")
    unsuitable = Lines(label="Unsuitable phrases", help_text="Enter one per line.")
    feedback = forms.CharField(required=False, help_text="Judges see this after they have answered.")


@dataclass
class Group:
    name: str
    fields: list[forms.BoundField]
    practice: list[PracticeForm]
    open: bool  # nothing that differs from the defaults, or is wrong, is hidden


class StudyForm(forms.Form):
    who = who_judges.question()
    slug = slug_field()
    sources = forms.MultipleChoiceField(
        label="Sources to compare",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose the sources to compare."},
    )

    def __init__(
        self, data: Any, corpus: Corpus, sources: list[str], options: Options, model: Study | None, is_round: bool
    ) -> None:
        # A 0 stands for "not set", which reads better as an empty box.
        initial = {name: value or None for name, value in asdict(options).items()}
        who = who_judges.answer_for(options, model.options if model else options)
        initial |= {"who": who, "sources": sources, "recruiter": options.recruiter if who == "crowd" else "prolific"}
        unfit = who_judges.unfit(options, who)
        if data is not None:  # a browser sends hidden fields too
            data = data.copy()
            now = who_judges.situation(data.setdefault("who", who), data.get("assign_by"))
            for name in (name for name, situations in unfit.items() if now in situations):
                data.pop(name, None)
        super().__init__(data, initial=initial)
        self.fields["sources"].choices = source_choices(corpus, model)  # type: ignore[attr-defined]
        without = ["practice", "top_up", *([] if is_round else ["unjudged"])]  # a top-up has a page of its own
        self.options = [option for option in fields(Options) if option.name not in without]
        columns = [("", "No fields: any expert can get any document"), *((name, name) for name in columns_of(corpus))]
        special: dict[str, Any] = {"recruiter": RECRUITERS, "assign_by": {"choices": columns}}
        self.fields |= {each.name: study_field(each, **special.get(each.name, {})) for each in self.options}
        for name, situations in unfit.items():
            self.fields[name].hidden_for = " ".join(sorted(situations))  # type: ignore[attr-defined]
        items = [asdict(item) for item in options.practice]
        items += [{}] * (PRACTICE_SLOTS - len(items))
        self.practice = [
            # Bound ones get no initial values: an item counts whenever it is filled in, changed or not.
            PracticeForm(data, prefix=f"practice{number}", empty_permitted=True, use_required_attribute=False)
            if self.is_bound
            else PracticeForm(prefix=f"practice{number}", initial=item, use_required_attribute=False)
            for number, item in enumerate(items, 1)
        ]

    def is_valid(self) -> bool:
        return super().is_valid() and all(item.is_valid() for item in self.practice)

    def chosen(self) -> Options:
        given = {option.name: self.cleaned_data[option.name] for option in self.options}
        given = {name: value for name, value in given.items() if value not in (None, "")}
        for name in PARAGRAPHS & set(given):
            given[name] = given[name].replace("\r\n", "\n")
        if self.cleaned_data["who"] == "experts":
            given["recruiter"] = "invitation"
        design = DESIGNS[given.get("design", Options.design)]
        fits = {"scale": design.rated, "scale_order": design.rated, "add_phrases": design.unit == "phrase"}
        given = {name: value for name, value in given.items() if fits.get(name, True)}  # the page hides the others
        return Options(
            **given, practice=[Practice(**item.cleaned_data) for item in self.practice if item.has_changed()]
        )

    def in_view(self) -> list[forms.BoundField]:
        return [self[name] for name in IN_VIEW if name in self.fields]

    def groups(self) -> list[Group]:
        groups: dict[str, Group] = {}
        for option in fields(Options):
            name = option.metadata["group"]
            group = groups.setdefault(name, Group(name, [], [], False))
            if option.name == "practice":
                group.practice = self.practice
                group.open |= any(item.errors or item["text"].value() for item in self.practice)
            elif option.name in self.fields and option.name not in IN_VIEW:
                field = self[option.name]
                group.fields.append(field)
                group.open |= bool(field.errors or (field.value() and str(field.value()) != str(option.default)))
        return list(groups.values())


class WordingForm(forms.Form):
    def __init__(self, data: Any, options: Options) -> None:
        super().__init__(data, initial=asdict(options))
        offered = [name for name in WORDING if name != "criterion" or options.criterion]
        self.fields = {option.name: study_field(option) for option in fields(Options) if option.name in offered}

    def clean_criterion(self) -> list[str]:
        if len(self.cleaned_data["criterion"]) != len(self.initial["criterion"]):
            raise forms.ValidationError("Keep one line for each criterion. To add or remove one, start a next round.")
        return self.cleaned_data["criterion"]

    def clean_instructions(self) -> str:
        return self.cleaned_data["instructions"].replace("\r\n", "\n")
