"""What a study's datasheet says beyond its methods paragraph."""

from collections import Counter

from django.db.models import Max, Min
from django.utils import translation

from analysis.report.sections.exclusions import reasons
from analysis.stats.votes import Votes
from extraction.common.wording import count
from judging.designs import design_of
from judging.exclusions import counted
from judging.models import Study
from judging.setup.editing import wordings


def in_language(study: Study, reworded: str, default: str) -> str:
    with translation.override(study.options.page_language):
        return reworded or translation.gettext(default)


def details(study: Study, votes: Votes) -> dict[str, str]:
    if study.imported:
        sources = {f"Source: {run.name}": run.signature for run in study.runs()}
        return sources | {"Not on record": "Who the judges were, and what they were asked and shown: state these."}
    options, answers = study.options, counted(study)
    found = {
        "Instructions": in_language(study, options.instructions, design_of(options).instructions),
        "Language of the pages": options.page_language,
        "Language of the documents": study.corpus.language,
        "Consent": options.consent or "Judges were not asked for consent.",
        "Options": "; ".join(f"{label}: {value}" for label, value in options.chosen()) or "All have their defaults.",
    }
    found |= {f"Definition of {each.name}": each.definition for each in options.criteria if each.definition}
    if asked := options.questions:
        counting = set(votes.judges)
        abouts = [about for code, about in study.judges.values_list("code", "about") if code in counting]
        for question, choices in asked:
            given = Counter(about.get(question) for about in abouts)
            tallies = ", ".join(f"{choice}: {given[choice]:,}" for choice in choices)
            found[f"Asked of judges: {question}"] = tallies or "Judges typed their answers."
    if len(votes):
        first, last = answers.aggregate(Min("created"), Max("created")).values()
        ordered = answers.order_by("seconds").values_list("seconds", flat=True)
        if middle := list(ordered[(len(votes) - 1) // 2 : len(votes) // 2 + 1]):
            found["When"] = f"From {first:%Y-%m-%d} to {last:%Y-%m-%d} (UTC)."
            found["Time for a submission"] = f"A median of {count(round(sum(middle) / len(middle)), 'second')}."
    if votes.setup.excluded:
        found["Reasons for exclusions"] = "; ".join(reasons(study)["reason"].unique())
    if study.closed_because:
        found["Why it closed"] = f"{study.get_closed_because_display().capitalize()}."
    for number, wording in enumerate(wordings(study), 1):
        texts = " ".join(f"{label}: “{text}”" for label, text in wording.texts) or "The default wording."
        since, submissions = f"{wording.since:%Y-%m-%d %H:%M:%S}", count(wording.submissions, "submission")
        found[f"Wording {number}"] = f"From {since} (UTC), for {submissions}. {texts}"
    if study.round > 1 and not options.top_up:
        found["Round"] = f"This is round {study.round}. Judges were not asked again what they had answered before."
    for run in study.runs():
        found[f"Source: {run.name}"] = (f"Version {run.version}: " if run.version > 1 else "") + run.signature
    return {**found, "Not on record": "Judges' pay and expertise, and ethical approval: state these yourself."}
