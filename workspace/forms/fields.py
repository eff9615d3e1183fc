"""Form fields that several pages use, and the form for an action's options."""

from collections.abc import Mapping
from dataclasses import Field
from typing import Any

from django import forms
from django.utils.html import format_html

from extraction.common.options import REQUIRED, Names, Parameters, choices_of, default_of, given_values, web_options
from workspace.middleware import MAX_UPLOAD, TOO_LARGE


class Lines(forms.CharField):
    """A list, typed one entry per line."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3}), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class Ticked(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        return tuple(super().clean(value))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Files(forms.FileField):
    """Gives a list. With research.js the browser refuses an oversized choice before it is sent."""

    def __init__(self, multiple: bool = True, **kwargs: Any) -> None:
        attributes = {"multiple": multiple, "data-max-bytes": MAX_UPLOAD, "data-too-large": TOO_LARGE}
        super().__init__(widget=FilesInput(attributes), allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


def described(entries: Mapping[str, str]) -> list[tuple[str, str]]:
    """Choices that show a line of explanation beside each name."""
    markup = '<span>{} <span class="help">{}</span></span>'
    return [(name, format_html(markup, name, line)) for name, line in entries.items()]


def slug_field(label: str = "Name", required: bool = True) -> forms.CharField:
    meaning = "The name is part of the judges’ link, so it must not reveal any source. Use letters, digits and hyphens."
    widget = forms.TextInput({"autocapitalize": "none", "autocomplete": "off"})
    return forms.CharField(max_length=60, label=label, help_text=meaning, required=required, widget=widget)


def field_for(option: Field, **special: Any) -> forms.Field:
    """`special` holds the page's own keywords for the field, such as the `choices` that a corpus allows."""
    about = option.metadata
    keywords = {"label": about["label"], "help_text": about["help"], "required": default_of(option) is REQUIRED}
    if option.type in (list[str], Parameters):
        keywords["help_text"] += " Enter one per line."
    if choices_of(option):
        keywords["choices"] = [(value, value.capitalize()) for value in choices_of(option)]
    keywords |= special
    if option.type in (Names, Names | None):
        return Ticked(**keywords)
    if "choices" in keywords:
        return forms.ChoiceField(**keywords)
    if option.type in (int, float):
        kind = forms.IntegerField if option.type is int else forms.FloatField
        return kind(min_value=about["least"] or 0, max_value=about["most"], **keywords)
    kinds: dict[Any, Any] = {bool: forms.BooleanField, list[str]: Lines, Parameters: Lines}
    return kinds.get(option.type, forms.CharField)(**keywords)


class OptionsForm(forms.Form):
    """Has a field for each option of `kind`. A page folds away those that have a group."""

    def __init__(self, kind: Any, data: Any, initial: dict[str, Any], **special: dict[str, Any]) -> None:
        self.kind, self.options = kind, web_options(kind)
        # A 0 stands for "not set", which reads better as an empty box.
        defaults = {each.name: default_of(each) or None for each in self.options if default_of(each) is not REQUIRED}
        super().__init__(data, initial=defaults | initial)
        self.fields = {each.name: field_for(each, **special.get(each.name, {})) for each in self.options}

    def chosen(self) -> Any:
        return self.kind(**given_values(self.kind, {name: value or None for name, value in self.cleaned_data.items()}))

    def in_view(self) -> list[forms.BoundField]:
        return [self[each.name] for each in self.options if not each.metadata["group"]]

    def folded(self) -> list[forms.BoundField]:
        return [self[each.name] for each in self.options if each.metadata["group"]]

    def unfolded(self) -> bool:
        """Nothing that differs from the defaults, or is wrong, is hidden."""
        return self.is_bound and any(each.errors or each.name in self.changed_data for each in self.folded())
