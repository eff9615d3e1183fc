"""A methods paragraph and a datasheet, after the Human Evaluation Datasheet (Shimorina and Belz 2022)."""

import pandas as pd
from django.db.models import Count

from analysis.report.sections import agreement
from analysis.report.sections.datasheet import details, in_language
from analysis.report.sections.exclusions import reasons
from analysis.report.sections.verdict import one_address
from analysis.report.signature import signature
from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import ALPHA_FINAL, LEVELS, Rules
from analysis.stats.votes import Votes
from extraction import __version__
from extraction.common.wording import count, listing
from extraction.text.languages.codes import CAPITALISES_NOUNS
from judging.criteria import criterion_names
from judging.designs import design_of
from judging.models import Study
from judging.setup.editing import wordings
from judging.setup.options import Options

TOP_UP_TESTS = (
    "Sources were compared by their judged precision, with the votes of all rounds so far. The change in the votes on "
    "the repeated phrases was used to correct for stricter or more lenient judges. Differences were tested with a "
    "paired randomisation test over documents and Holm's correction, with the worst case for any unjudged phrase."
)
RECRUITED = {
    "": "took part through an open link",
    "prolific": "were recruited on Prolific",
    "sona": "were recruited through SONA",
    "invitation": "took part by personal invitation",
}


def tables(subject: Subject) -> list[Table]:
    study, votes = subject.study, subject.votes
    if study is None:
        return []
    told = as_corrected(study, votes) | analysis(subject)
    paragraph = " ".join([opening([study]), *told.values()])
    return for_paper(paragraph, {**told, **details(study, votes), "Signature": signature(subject)})


def as_corrected(study: Study, votes: Votes) -> dict[str, str]:
    told = collection(study, votes)
    return told | {"Task": told["Task"] + corrections(study, "the study")}


def opening(studies: list[Study]) -> str:
    done = "analysed" if any(each.imported for each in studies) else "collected"
    return f"Judgements were {done} with KeyJury {__version__}."


def collection(study: Study, votes: Votes) -> dict[str, str]:
    """How the votes were collected. A file does not say what its judges were asked or shown."""
    if study.imported:
        return {
            "Material": material(study, votes),
            "Task": "The votes were collected elsewhere, and imported from a file.",
            "Who judged": judges(study, votes),
            "What was excluded": votes.setup.excluded or "No vote of the file was excluded.",
        }
    return {
        "Material": material(study, votes),
        "Task": task(study),
        "What judges saw": presentation(study),
        "Allocation": allocation(study, votes),
        "Who judged": judges(study, votes),
        "Quality control": controls(study),
        "What was excluded": excluded(study, votes),
    }


def analysis(subject: Subject) -> dict[str, str]:
    """How they were analysed."""
    said = [
        *([TOP_UP_TESTS] if subject.votes.setup.top_up else [tests(subject.votes), next(one_address(subject), "")]),
        "Each criterion was tested separately." if subject.others else "",
    ]
    return {"Agreement": agreed(subject), "Statistical tests": " ".join(filter(None, said))}


def for_paper(paragraph: str, sheet: dict[str, str]) -> list[Table]:
    return [
        Table(
            "methods",
            "Methods paragraph",
            "This paragraph is generated from the study's settings and data. You can adapt it for your paper.",
            prose=paragraph,
        ),
        Table(
            "datasheet",
            "Datasheet",
            "Answers to the questions of the Human Evaluation Datasheet, where the study's data can provide them.",
            pd.DataFrame(sheet.items(), columns=["item", "answer"]),
            private=True,
        ),
    ]


def material(study: Study, votes: Votes) -> str:
    options = study.options
    if options.top_up:
        return (
            f"This round added to the votes of earlier rounds, to compare {count(len(votes.sources), 'source')} of "
            f"keyphrases ({listing(votes.setup.labels)}) on the corpus “{study.corpus.cited_name}”. Its "
            f"{count(study.size, 'document')} showed only the phrases with too few votes, mixed with repeats of "
            "phrases that had been judged before."
        )
    narrowed = [
        (
            f"with at least {count(options.min_author_keyphrases, 'author keyphrase')}"
            if options.min_author_keyphrases
            else ""
        ),
        f"from the split “{options.split}”" if options.split else "",
        "chosen by the researchers" if options.documents else "",
        "not judged in earlier rounds" if options.unjudged else "",
        f"sampled at random with seed {options.seed}" if options.sample else "",
    ]
    documents = [f"{count(study.size, 'document')} of the corpus “{study.corpus.cited_name}”", *filter(None, narrowed)]
    judged = (
        f"{count(len(votes.documents), 'document')}, the judged part of " if len(votes.documents) < study.size else ""
    )
    amounts = {"all": "all of its phrases", "author": "as many phrases as the author gave"}
    amount = amounts.get(options.top) or f"up to {count(int(options.top), 'phrase')}"
    each = "" if study.imported else f" For each document, each source contributed {amount}."
    return (
        f"The study compared {count(len(votes.sources), 'source')} of keyphrases ({listing(votes.setup.labels)}) on "
        f"{judged}{', '.join(documents)}.{each}"
    )


def task(study: Study) -> str:
    options = study.options
    asked = [question(study, each) for each in options.by_criterion]
    also = " They also marked or typed in indispensable terms." if options.indispensable else ""
    also += " They could add phrases that no source offered." if options.add_phrases else ""
    if not options.criteria:
        return f"Judges read a document, were asked {asked[0]}.{also}"
    each = [f"For “{name}”, they were asked {text}." for name, text in zip(criterion_names(study), asked, strict=True)]
    return f"Judges read each document once, and answered every question on the same page. {' '.join(each)}{also}"


def question(study: Study, options: Options) -> str:
    """What judges were asked on one criterion, and what they did."""
    design = design_of(options)
    scale = f"from {design.low} to {design.high}"
    if not options.scale[:1].isdecimal():
        scale = f"on the scale “{options.scale}”, scored {scale}"
    return (
        f"“{in_language(study, options.question, design.question)}” and {design.description.task.format(scale=scale)}"
    )


def agreed(subject: Subject) -> str:
    said = {part.criterion: agreement.in_words(part) for part in subject.apart()}
    return " ".join(f"For “{name}”, {text[0].lower()}{text[1:]}" if name else text for name, text in said.items())


def corrections(study: Study, when: str) -> str:
    if not (former := wordings(study)[:-1]):
        return ""
    earlier = count(sum(wording.submissions for wording in former), "submission")
    return f" The wording was corrected during {when}, after {earlier}."


def presentation(study: Study) -> str:
    options = study.options
    if options.design_description.unit == "set":
        order = "Sets were shown in random order"
    else:
        order = f"Phrases were shown in {'random' if options.shuffle else 'alphabetical'} order, without duplicates"
    spelling = "capital letters" if study.corpus.language in CAPITALISES_NOUNS else "the document's letter case"
    if options.keep_spelling or study.corpus.vocabulary:
        spelling = "the vocabulary's spelling" if study.corpus.vocabulary else "each source's own spelling"
    return (
        f"Judges were not told the source of any phrase. {order}, using {spelling}."
        + (" Phrases that differed only in inflection were merged." if options.merge_inflections else "")
        + (" Judges could see how often and where each phrase occurred in the text." if options.show_in_text else "")
    )


def allocation(study: Study, votes: Votes) -> str:
    options = study.options
    targets = [(options.per_document, "judge", "document"), (options.per_judge, "document", "judge")]
    aims = [f"{count(number, noun)} per {unit}" for number, noun, unit in targets if number]
    said = ["The order of the documents was randomised for each judge."]
    if options.panel:
        said = [f"A fixed panel of {count(options.panel, 'judge')} received the same documents."]
    elif options.assign_by:
        said = [f"Documents were shared among the experts of their field ({options.assign_by}), with {listing(aims)}."]
    elif aims:
        said = [f"Documents with the fewest submissions were assigned first, with a target of {listing(aims)}."]
    if options.sources_per_page:
        said.append(f"Each page showed {options.sources_per_page} of the sources, chosen at random.")
    if retired := [votes.setup.labels[position] for position in study.retired]:
        said.append(f"Sources were no longer shown once another was found to be better ({listing(retired)}).")
    return " ".join(said)


def judges(study: Study, votes: Votes) -> str:
    consent = " and gave their consent" if study.options.consent and not study.simulated else ""
    who = "were simulated, not people" if study.simulated else RECRUITED[study.options.recruiter]
    said = "" if study.imported and not study.simulated else f"Judges {who}{consent}. "
    return (
        f"{said}The results "
        f"are based on {count(len(votes), 'submission')} by {count(len(votes.judges), 'judge')} on "
        f"{count(len(votes.documents), 'document')}, where a submission is one judge's votes on one document."
    ) + models(study)


def models(study: Study) -> str:
    voted = study.model_answers.filter(failure="").values_list("judge__name").order_by("judge__name")
    said = [
        f" The language model “{name}” answered the same questions on {count(documents, 'document')}."
        for name, documents in voted.annotate(Count("item", distinct=True))
    ]
    return (
        "".join(said) + " Model votes were analysed separately, and did not count towards the verdict." if said else ""
    )


def controls(study: Study) -> str:
    used = [f"{count(len(study.options.practice), 'practice item')} with feedback"] if study.options.practice else []
    if study.options.attention_checks:
        used.append("an attention check on each page, which did not count towards any source's score")
    return f"The study had {listing(used) if used else 'no practice items or attention checks'}."


def excluded(study: Study, votes: Votes) -> str:
    withdrawn = study.judges.filter(withdrawn=True).count()
    said = [f"{count(withdrawn, 'judge')} withdrew, and their submissions were deleted."] if withdrawn else []
    if not votes.setup.excluded:
        return " ".join([*said, "No vote was excluded."])
    by_rule = reasons(study).groupby("rule")[["judges", "submissions", "phrases"]].sum()
    parts = [
        f"{listing(count(number, noun[:-1]) for noun, number in row.items() if number)} "
        + (rule if rule == "by hand" else f"by the rule “{rule}”")
        for rule, row in by_rule.iterrows()
    ]
    return " ".join([*said, f"The researchers excluded {'; '.join(parts)}.", votes.setup.excluded])


def tests(votes: Votes) -> str:
    rules = Rules.of(votes.setup)
    kind = rules.analysis_of(len(votes))
    said = ["Each pair of sources was compared on the submissions that included both."]
    if rules.panel:
        said.append("The panel's scores were averaged for each document, and the result holds for this panel.")
    else:
        said.append(
            "Two claims were tested: a general one, which treats both judges and documents as random samples, "
            f"and one that takes the study's {Pages.of(votes).scarcer} as given."
        )
    said.append("Variances were estimated with the jackknife.")
    if rules.fixed_size:
        said.append(f"The sample size was fixed in advance at {count(rules.fixed_size, 'submission')}.")
    test = "t tests in a single final analysis"
    if kind != "final":
        test = "approximate confidence sequences, which allow the results to be checked at any time during a study"
    said.append(
        f"Differences were tested with {test}, at an overall significance level of α = {LEVELS[kind]}"
        f"{'' if rules.panel else ' for each claim'}, with Holm's correction for the number of pairs."
    )
    if kind == "interim":
        said.append(f"A further α = {ALPHA_FINAL} was reserved for a final analysis at the planned size.")
    return " ".join([*said, votes.design.other_tests]).strip()
