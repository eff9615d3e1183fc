"""What a researcher should know about a new study, before judges come."""

from collections.abc import Collection, Sequence

from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.models import Run
from judging.designs.scales import points
from judging.setup.options import Options

MAX_FIELDS = 900  # for phrases: one for each criterion, and one for a star. Django reads up to 1,000 in a form
LONG_PAGE = 40
SHORTEN = "Show fewer phrases per source, or fewer sources per page."

Offers = Sequence[Sequence[Collection]]  # for each document, each source's phrases


def page_notes(offers: Offers, options: Options) -> list[Note]:
    drawn = 2 if options.design_description.paired else options.sources_per_page or None
    fullest = (sorted(page, key=len, reverse=True)[:drawn] for page in offers)
    longest = max(len(set().union(*page)) for page in fullest)
    asked = len(options.by_criterion) if options.design_description.unit == "phrase" else 1
    limit = MAX_FIELDS // (asked + 1)
    if longest > limit:
        raise UserError(
            f"A page would hold {longest} phrases; the limit is {limit}. {SHORTEN}",
            command="Use --top or --sources-per-page.",
        )
    if longest > LONG_PAGE and options.design_description.unit == "phrase":
        return [
            Note(
                f"A page holds up to {longest} phrases, which tires judges. {SHORTEN}",
                command="Use --top or --sources-per-page.",
            )
        ]
    return []


def fairness_notes(runs: list[Run], lengths: list[list[int]]) -> list[Note]:
    if len(runs) == 1:
        return [Note("With one source there is nothing to compare, so the study will give no verdict.", warning=True)]
    unequal = sum(min(offered) != max(offered) for offered in lengths)
    if not unequal:
        return []
    means = (sum(offered) / len(lengths) for offered in zip(*lengths, strict=True))
    summary = ", ".join(f"{run.name} {mean:.2f}" for run, mean in zip(runs, means, strict=True))
    text = (
        f"The sources offer unequal numbers of phrases for {unequal:,} of {count(len(lengths), 'document')} "
        f"(on average {summary}), so a longer list collects more votes. "
        "To make them equal, show fewer phrases per source, or require more author keyphrases per document."
    )
    return [Note(text, warning=True, command="Use --top or --min-author-keyphrases.")]


def option_notes(options: Options) -> list[Note]:
    notes = []
    for written in dict.fromkeys(each.scale for each in options.by_criterion):
        scale = points(written, options.scale_order)
        if labelled := [f"{label} {value}" for value, label in scale.items() if label != str(value)]:
            notes.append(Note(f"The scale scores {', '.join(labelled)}. A higher score is better."))
    if options.recruiter == "prolific" and not (options.completion_code or options.return_url):
        notes.append(Note("Without a completion code, judges cannot finish on Prolific.", warning=True))
    if options.recruiter == "sona" and not options.return_url:
        notes.append(Note("Without a return URL, judges get no credit on SONA.", warning=True))
    return notes
