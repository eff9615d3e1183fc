"""What a pooled analysis was made from: its rounds, a methods paragraph and a datasheet."""

import pandas as pd

from analysis.cleansing.judges import excluded_judges
from analysis.report.sections import datasheet, record
from analysis.report.signature import signature
from analysis.report.structure import Table
from analysis.report.subject import Subject
from extraction.common.wording import count, listing
from judging.setup.comparing import questions

# These items of a round's datasheet are about its own analysis, which the pooled one does not share.
OWN_ANALYSIS = ["Options", "Why it closed", "Not on record"]


def tables(subject: Subject) -> list[Table]:
    votes = subject.votes
    whole = {
        "Rounds": (
            f"The votes of {count(len(subject.rounds), 'round')} were pooled, which gave "
            f"{count(len(votes), 'submission')} by {count(len(votes.judges), 'judge')} on "
            f"{count(len(votes.documents), 'document')}. Different versions of a source were kept apart. "
            "The total number of submissions was not set beforehand."
        ),
        **record.analysis(subject),
    }
    sheet, sentences, corrected = dict(whole), [record.opening(subject.studies), whole["Rounds"]], ""
    before: dict[str, str] = {}
    for number, each in enumerate(subject.rounds, 1):
        assert each.study
        own = record.as_corrected(each.study, each.votes) | datasheet.details(each.study, each.votes)
        sheet |= {f"Round {number}: {item}": answer for item, answer in own.items() if item not in OWN_ANALYSIS}
        told = record.collection(each.study, each.votes)
        like = f" was like round {number - 1}" if before else ""
        new = [text for item, text in told.items() if text != before.get(item)]
        sentences += [f"Round {number}{like}{', except as follows' if before and new else ''}.", *new]
        before, corrected = told, corrected + record.corrections(each.study, f"round {number}")
    paragraph = f"{' '.join(sentences)}{corrected} {whole['Agreement']} {whole['Statistical tests']}"
    return [
        overview(subject),
        *record.for_paper(paragraph, sheet | {"Signature": signature(subject)}),
    ]


def overview(subject: Subject) -> Table:
    rows = [
        (
            number,
            each.name,
            listing(each.votes.setup.labels),
            len(each.votes),
            len(each.votes.judges),
            len(each.votes.documents),
        )
        for number, each in enumerate(subject.rounds, 1)
    ]
    frame = pd.DataFrame(rows, columns=["round", "study", "sources", "submissions", "judges", "documents"])
    return Table("rounds", "Rounds", "What each round adds to the pooled analysis.", frame)


def notes(subject: Subject) -> list[str]:
    if not subject.rounds:
        return []
    studies = subject.studies
    found = ["These rounds are pooled. Two sources are compared only on the pages that showed both."]
    if sum(study.round == 1 for study in studies) > 1:
        found.append("These studies do not continue each other, so a person who judged in two counts as two judges.")
    options = [study.options for study in studies]
    if len({(each.instructions, *sorted(one.definition for one in each.criteria)) for each in options}) > 1:
        found.append("The rounds asked the same questions, but their instructions differ. The datasheet has both.")
    if any(questions(each) != questions(options[0]) for each in options):
        found.append("A question was corrected in some rounds only. The datasheet has each wording.")
    for study in studies:
        if counting := excluded_judges(study) & set(subject.votes.judges):
            found.append(f"Excluded in {study}, but not in another round: {listing(sorted(counting))}.")
    return found
