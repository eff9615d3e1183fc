"""Forms for uploading, reading columns, extracting and training."""

import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, get_args

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.http import urlencode

from analysis.evaluation.conventions import CONVENTIONS
from analysis.evaluation.settings import EMBEDDED, FOR_GOLD, FOR_VOTES, JUDGED_TABLES, TABLES, Settings
from analysis.votes_file.options import Meaning
from extraction.common.options import given_values, web_options
from extraction.corpora.options import DOCUMENTS_ONLY, ROLES, Columns, Separator
from extraction.corpora.splits import matching
from extraction.methods.catalogue import METHODS, TRAINABLE
from extraction.models import AUTHOR, Corpus, Run
from extraction.options import Extraction, Training
from extraction.text import can_embed
from extraction.text.languages.codes import NAMES, UNKNOWN
from extraction.text.match import usable_rules
from judging.models import Study
from workspace.forms.fields import Files, OptionsForm, described, field_for, slug_field
from workspace.forms.study import source_choices
from workspace.judged_ranges import latest_judged
from workspace.middleware import MAX_UPLOAD
from workspace.models import Upload

SIZE = f"Up to {MAX_UPLOAD // 1000**2} MB."
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "iso-8859-2": "Central European",
    "macroman": "Western European, from a Mac",
    "cp850": "Western European, from Excel’s “CSV (MS-DOS)”",
    "koi8-r": "Russian",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
HELD_BACK = 20  # per cent, where a corpus has no split to test a model on
RECOGNISE = ("", "Detect automatically")
# Few files raise these questions, so each is shown only when one has.
QUESTIONS = ("as_written", "skip_bad_files")
READING = {option.name: option for option in fields(Columns)}


def as_choices(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def source_field() -> forms.CharField:
    return forms.CharField(
        max_length=60, label="Name of the source", help_text="For example, my-system. Judges never see this name."
    )


class DocumentsForm(forms.Form):
    file = Files(label="File", help_text=f"Choose one file, a .zip of a folder, or up to 500 files at once. {SIZE}")


class CorpusForm(DocumentsForm):
    vocabulary = Files(
        multiple=False,
        required=False,
        label="Controlled vocabulary (optional)",
        help_text="If the documents name their subjects by URI, choose the vocabulary, as a SKOS, TSV or CSV file.",
    )


class KeyphrasesForm(DocumentsForm):
    source = source_field()


class ArchiveForm(forms.Form):
    file = Files(multiple=False, label="Archive", help_text=SIZE)
    slug = slug_field("New name (if the study’s name is already in use)", required=False)


class VotesForm(forms.Form):
    file = Files(
        multiple=False,
        label="Votes file",
        help_text=f"A table with the columns submission, judge, document, source, phrase and value. {SIZE}",
    )
    slug = slug_field("Name of the study")

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files)
        self.fields |= {each.name: field_for(each) for each in web_options(Meaning)}
        self.fields["slug"].help_text = "Use letters, digits and hyphens."

    def meaning(self) -> dict[str, Any]:
        return given_values(Meaning, self.cleaned_data)


class ReadingForm(forms.Form):
    """How to read an upload, filled in with how its preview read it."""

    name = forms.CharField(max_length=60, label="Name of the corpus", help_text="Use letters, digits and hyphens.")

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data, use_required_attribute=False)
        preview = upload.preview
        header, roles = [column for column in preview["header"] if column], dict(preview.get("roles", []))
        self.initial = {**preview["columns"], "name": preview["name"]}
        if upload.corpus:
            self.fields["name"] = source_field()
        self.roles = [role for role in ROLES if header and not (upload.corpus and role in DOCUMENTS_ONLY)]
        for role in self.roles:
            self.offer(role, choices=[RECOGNISE, *as_choices(header)])
            part = f"source {preview['name'] if upload.corpus else AUTHOR}" if role == "keyphrases" else role
            if len(found := [column for column in header if roles.get(column) == part]) == 1:
                self.initial[role] = found[0]
        if header and roles and not upload.corpus:
            self.fields["keyphrases"].label = "Authors’ keyphrases"
            self.offer("systems", choices=as_choices(header))
            self.initial["systems"] = [
                column
                for column in header
                if roles.get(column, "").startswith("source ") and roles[column] != f"source {AUTHOR}"
            ]
        if not (upload.corpus or upload.extends):
            languages = [RECOGNISE, *sorted(NAMES.items(), key=lambda pair: pair[1]), (UNKNOWN, "Another language")]
            self.offer("language", choices=languages)
        names = {"": RECOGNISE[1], "none": "None (one phrase per cell)"}
        self.offer("separator", choices=[(name, names.get(name, name.capitalize())) for name in get_args(Separator)])
        if re.search(r"\.(xls\w?|ods)$", upload.name, re.IGNORECASE):
            self.offer("sheet", help_text="Leave this empty to detect the sheet.")
        else:
            encodings = [(name, f"{script} ({name})") for name, script in ENCODINGS.items()]
            self.offer("encoding", choices=[RECOGNISE, *encodings])
        for name in QUESTIONS:
            if name == preview.get("question") or preview["columns"].get(name):
                self.offer(name)

    def offer(self, name: str, help_text: str = "", **special: Any) -> None:
        """The labels and the choices say enough here."""
        self.fields[name] = field_for(READING[name], help_text=help_text, **special)

    def reading(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "name"]

    def columns(self) -> dict[str, Any]:
        """The fields of `Columns`."""
        chosen = {name: value for name, value in self.cleaned_data.items() if name != "name"}
        if "sheet" in self.changed_data:  # another sheet has other columns
            return {name: value for name, value in chosen.items() if name not in (*self.roles, "systems")}
        if "systems" in chosen:
            # A column plays one part, and what the user has just chosen outranks what was filled in.
            ticked = set(chosen["systems"]) - set(self.initial["systems"])
            chosen |= {role: "" for role in self.roles if chosen[role] in ticked and role not in self.changed_data}
            chosen["systems"] = [name for name in chosen["systems"] if name not in map(chosen.get, self.roles)]
        moved = {chosen[role] for role in self.roles if role in self.changed_data}
        return chosen | {role: "" for role in self.roles if chosen[role] in moved and role not in self.changed_data}


class ExtractForm(OptionsForm):
    def __init__(self, data: Any, offered: dict[str, str], chosen: list[str]) -> None:
        methods = {"choices": described(offered), "help_text": "", "required": True}
        methods["error_messages"] = {"required": "Choose at least one method."}
        super().__init__(Extraction, data, {"methods": chosen}, methods=methods)


class TrainForm(OptionsForm):
    def __init__(self, data: Any, corpus: Corpus) -> None:
        known = corpus.splits()
        initial: dict[str, Any] = {"split": next(iter(matching(known, "train")), "") if known else "all"}
        if not matching(known, "test"):
            initial["hold_back"] = HELD_BACK
        methods = described({name: METHODS[name].summary for name in TRAINABLE})
        splits = [("", "Choose"), ("all", "All"), *((name, f"The split {name}") for name in known)]
        never = "A model is never scored or judged on the documents that it learned from."
        super().__init__(
            Training,
            data,
            initial,
            method={"choices": methods, "widget": forms.RadioSelect, "help_text": ""},
            gold={"choices": source_choices(corpus, None)},
            split={"choices": splits, "required": True, "help_text": never},
        )


class ScoresForm(OptionsForm):
    def __init__(self, query: QueryDict, corpus: Corpus, sources: dict[str, Run], user: User) -> None:
        known, versions = corpus.splits(), source_choices(corpus, None)
        trained = any(run.trained_on for run in sources.values())
        data = query.copy()
        data.setdefault("gold", AUTHOR if AUTHOR in sources else next(iter(sources), ""))
        data.setdefault("split", next(iter(matching(known, "test")), "") if trained else "")
        data.setlistdefault("match", list(Settings.match))
        studies = Study.objects.visible_to(user).ready().filter(corpus=corpus).order_by("-id")
        graded = {each.slug: each for each in studies if each.options.design_description.unit == "phrase"}
        if len(sources) == 1 and graded:  # there is no other source to score against
            data.setdefault("judged_by", next(iter(graded)))
        elif AUTHOR not in sources and "gold" not in query and (voted := latest_judged(user, corpus)):
            data.setdefault("judged_by", voted.slug)  # the first source is only one more system
        self.judged, self.applies = graded.get(data.get("judged_by", "")), len(sources) > 1 or bool(graded)
        titles, others = (JUDGED_TABLES, TABLES) if self.judged else (TABLES, JUDGED_TABLES)
        if data.get("table") in (None, *others):  # as when the user has just chosen a study in place of a gold source
            data["table"] = next(iter(titles))
        criteria = [each.name for each in self.judged.options.criteria] if self.judged else []
        if criteria and data.get("criterion") not in criteria:
            data["criterion"] = criteria[0]
        tables = [(name, title) for name, title in titles.items() if name not in EMBEDDED or can_embed()]
        against = [("", "A gold source"), *((slug, f"The votes of {slug}") for slug in graded)]
        super().__init__(
            Settings,
            data,
            {},
            judged_by={"choices": against, "label": "Score by"},
            criterion={"choices": as_choices(criteria), "help_text": ""},
            gold={"choices": versions},
            split={"choices": [("", "All"), *as_choices(known)]},
            top={
                "max_length": 100,
                "widget": forms.TextInput({"placeholder": "Such as 5,10" if self.judged else "Such as 5,10,M,O"}),
            },
            convention={"choices": [("", "Default"), *as_choices(CONVENTIONS)]},
            table={"choices": tables},
            sources={"choices": versions},
            match={"choices": described(usable_rules()), "help_text": "When a phrase counts as a gold phrase."},
        )
        unused = {*(FOR_GOLD if self.judged else FOR_VOTES)}
        unused |= {name for name, offered in (("judged_by", graded), ("criterion", criteria)) if not offered}
        self.options = [each for each in self.options if each.name not in unused]
        self.fields = {name: field for name, field in self.fields.items() if name not in unused}
        if criteria:
            self.initial["criterion"] = criteria[0]
        for field in self.in_view():  # they stand in one row
            field.help_text = ""

    def query(self, *leaving_out: str) -> str:
        """For a link that scores in the same way."""
        kept = {name: self.data.getlist(name) for name in self.fields if name not in leaving_out}  # type: ignore[attr-defined]
        return f"?{urlencode(kept, doseq=True)}"

    def paper_query(self) -> str:
        return self.query("top", "convention", "match")
