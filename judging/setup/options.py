"""Everything that a researcher decides about a study. The command, the form and the API are built from these fields."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal

from extraction.common.options import option
from judging.designs.catalogue import DESIGNS, Description
from judging.setup.criteria import Criterion

PAGE_LANGUAGES = ("en", "de", "es", "fi", "fr", "pt")


@dataclass(frozen=True)
class Practice:
    """A text with phrases that are known to be suitable and unsuitable."""

    text: str
    suitable: list[str]
    unsuitable: list[str]
    title: str = ""
    feedback: str = ""


@dataclass(frozen=True)
class Options:
    design: Literal[*DESIGNS] = option("checklist", "Design", "Design", "What judges are asked to do.")  # type: ignore[valid-type]
    top: str = option(
        "5",
        "Design",
        "Phrases per source",
        "How many phrases to take from each source: a number, 'all', or 'author' (as many as the author gave).",
    )
    scale: str = option(
        "0-10",
        "Design",
        "Scale",
        "The scale of a rating design: a range such as '1-5', 'good-so-so-bad', or labels such as 'Poor,Fair,Good'.",
    )
    scale_order: Literal["", "worst-first", "best-first"] = option(
        "",
        "Design",
        "Order of the labels",
        "If the scale has labels, say whether the worst or the best one comes first.",
    )
    criterion: list[str] = option(
        [],
        "Design",
        "Criteria",
        "One of up to six named questions on each page, such as 'Coverage: Are all the main topics covered?'. "
        "Any text after the question mark is shown as its definition. "
        "In a rating design it can have its own scale, as in 'Coverage [1-5]: ...'.",
    )
    comments: bool = option(
        False, "Design", "Comments", "Add a box to each page, in which judges can write a comment if they want to."
    )
    show_in_text: bool = option(
        False,
        "Design",
        "Show phrases in the text",
        "Let judges see where each phrase occurs in the text. This also shows them which phrases do not occur.",
    )
    indispensable: bool = option(
        False,
        "Design",
        "Ask for indispensable phrases",
        "In a checklist, judges also mark up to five phrases as indispensable, and type in any that are missing.",
    )
    add_phrases: bool = option(
        False,
        "Design",
        "Let judges add phrases",
        "Judges of single phrases can add those that no source offered. With a vocabulary, they search its subjects.",
    )
    shuffle: bool = option(
        False,
        "Design",
        "Shuffle the phrases",
        "Show each judge the phrases in random order instead of alphabetical order.",
    )
    keep_spelling: bool = option(
        False,
        "Design",
        "Keep the sources’ spelling",
        "Keep the capital letters that the sources used. They can show judges which source a phrase is from.",
    )
    merge_inflections: bool = option(
        False,
        "Design",
        "Merge inflections",
        "Merge phrases that differ only in inflection, such as 'network' and 'networks'.",
    )

    min_author_keyphrases: int = option(
        0,
        "Documents",
        "Minimum number of author keyphrases",
        "Use only documents with at least this many author keyphrases.",
    )
    split: str = option("", "Documents", "Split", "Use only the documents in this split, such as 'test'.")
    documents: list[str] = option([], "Documents", "Document ids", "Use only the documents with these ids.")
    unjudged: bool = option(
        False,
        "Documents",
        "Only documents that are not yet judged",
        "In a next round, leave out the documents that were judged in its other rounds.",
    )
    top_up: bool = option(
        False,
        "Documents",
        "Top-up",
        "In a next round, ask only about the phrases that have too few votes, and use the earlier votes for the rest.",
    )
    sample: int = option(
        0, "Documents", "Sample size", "Use a random sample of this many documents. The default is all of them."
    )
    seed: int = option(0, "Documents", "Seed", "The random seed for the sample. The same seed gives the same sample.")

    title: str = option("", "Wording", "Title", "The heading that judges see. It must not reveal any source.")
    language: Literal["", *PAGE_LANGUAGES] = option(  # type: ignore[valid-type]
        "",
        "Wording",
        "Language",
        "The language of the judges' pages. The default is the corpus's language if it is offered, or else English.",
    )
    question: str = option(
        "", "Wording", "Question", "Your own question for the judges. It replaces the default question."
    )
    instructions: str = option(
        "", "Wording", "Instructions", "Your own instructions for the judges. They replace the default instructions."
    )

    assign_by: str = option(
        "",
        "Allocation",
        "Column with the field",
        "Give each invited expert only the documents of their own fields, which this column of the corpus names.",
    )
    per_document: int = option(
        0,
        "Allocation",
        "Judges per document",
        "How many judges each document needs. The study closes when every document has that many. "
        "With fields, the default is 1.",
    )
    per_judge: int = option(0, "Allocation", "Documents per judge", "How many documents each judge is asked to judge.")
    balance: bool = option(
        False,
        "Allocation",
        "Balance groups of judges",
        "Group judges by their answer to the first question, and spread each group evenly over the documents.",
    )
    lapse_minutes: int = option(
        60,
        "Allocation",
        "Minutes a document is reserved",
        "If a judge does not submit a document within this many minutes, it can be given to another judge.",
    )
    sources_per_page: int = option(
        0,
        "Allocation",
        "Sources per page",
        "Show only this many sources on each page, chosen at random. The default is all of them.",
    )

    retire: bool = option(
        False,
        "Verdict",
        "Retire beaten sources",
        "Stop showing a source once the verdict says that another source is better.",
    )
    panel: int = option(
        0,
        "Verdict",
        "Panel size",
        "Use a fixed panel of this many experts, who all judge the same documents.",
    )
    fixed_size: int = option(
        0,
        "Verdict",
        "Fixed size",
        "Close the study after this many submissions. A fixed size makes the final analysis more precise.",
    )
    close_when_decided: bool = option(
        False,
        "Verdict",
        "Close when decided",
        "Close the study once every pair of sources has a winner or differs by less than the margin.",
    )
    margin: float = option(
        0.0,
        "Verdict",
        "Margin",
        "The largest difference between two scores that is too small to matter, such as 0.05 for 5 percentage points.",
    )

    consent: str = option("", "Judges", "Consent", "A text that judges must agree to before they start.")
    ask: list[str] = option(
        [],
        "Judges",
        "Questions about the judge",
        "A question that judges are asked about themselves, such as 'First language: English | Other'.",
    )
    practice: list[Practice] = option(
        [],
        "Judges",
        "Practice items",
        "Items that judges answer for practice before the study. They get feedback on each one.",
    )
    attention_checks: bool = option(
        False,
        "Judges",
        "Attention checks",
        "Add a phrase or set from an unrelated document to each page, to detect careless judges.",
    )
    recruiter: Literal["", "prolific", "sona", "invitation"] = option(
        "", "Judges", "Recruiter", "Admit only judges who come from Prolific, from SONA or by invitation."
    )
    completion_code: str = option(
        "",
        "Judges",
        "Completion code",
        "A code that judges see when they have finished all their documents.",
        secret=True,
    )
    return_url: str = option(
        "",
        "Judges",
        "Return URL",
        "The URL that judges go to when they finish. For SONA, it must contain XXXX in place of the survey code.",
        secret=True,
    )

    @property
    def page_language(self) -> str:
        return self.language or "en"

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Options":
        """The inverse of `dataclasses.asdict`."""
        return cls(**{**stored, "practice": [Practice(**item) for item in stored.get("practice", [])]})

    def chosen(self, secrets: bool = False) -> list[tuple[str, Any]]:
        """The label and value of each option that differs from its default, as people read them."""
        shown, defaults = [], Options(design=self.design)
        for each in fields(self):
            value = getattr(self, each.name)
            if value != getattr(defaults, each.name) and (secrets or not each.metadata["secret"]):
                if isinstance(value, list):
                    value = len(value) if each.name in ("documents", "practice") else "\n".join(value)
                shown.append((each.metadata["label"], "Yes" if value is True else value))
        return shown

    @property
    def design_description(self) -> Description:
        return DESIGNS[self.design]

    @cached_property
    def criteria(self) -> list[Criterion]:
        return [Criterion.parse(written) for written in self.criterion]

    @cached_property
    def by_criterion(self) -> list["Options"]:
        """For each criterion, the options of a study that asks only that. Without criteria, just these options."""
        return [
            replace(
                self,
                criterion=[],
                question=criterion.question,
                instructions=criterion.definition,
                scale=criterion.scale or self.scale,
                indispensable=self.indispensable and not number,
            )
            for number, criterion in enumerate(self.criteria)
        ] or [self]

    @property
    def allocated(self) -> bool:
        """Whether documents are handed out least-judged first, and reserved for the judge who gets them."""
        return bool(self.per_document or self.per_judge) and not (self.panel or self.assign_by)

    @property
    def welcomes(self) -> bool:
        """Whether judges begin on a welcome page. Start reserves a document; a link preview does not."""
        return bool(self.allocated or self.panel or self.consent or self.ask or self.practice or self.recruiter)

    @property
    def questions(self) -> list[tuple[str, list[str]]]:
        """Each question about the judge, with its choices; none for a typed answer."""
        parsed = []
        for line in self.ask:
            question, _, choices = line.rpartition(":") if "|" in line else (line, "", "")
            parsed.append((question.strip(), [choice.strip() for choice in choices.split("|") if choice.strip()]))
        return parsed


# The earlier votes choose a top-up's documents, its quota ends it, and its pages hold only parts of the lists.
NOT_IN_A_TOP_UP = {
    *("min_author_keyphrases", "split", "documents", "unjudged", "sample"),
    *(each.name for each in fields(Options) if each.metadata["group"] == "Verdict"),
    *("sources_per_page", "indispensable", "add_phrases"),
}
SECRET_OPTIONS = {each.name for each in fields(Options) if each.metadata["secret"]}
