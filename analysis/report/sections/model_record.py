"""How each language model was asked, and what came of it."""

import pandas as pd
from django.db.models import Count, Q

from analysis.report.structure import Table
from analysis.report.subject import Subject
from extraction.llm.failures import FAILURES
from judging.models import ModelJudge


def tables(subject: Subject) -> list[Table]:
    judges = list(subject.study.model_judges.all()) if subject.study else []
    if not judges:
        return []
    counts = pd.DataFrame(map(outcomes, judges))
    asked = pd.DataFrame(
        {"model": judge.name, "name_on_server": judge.model, "settings": settings_of(judge), "prompt": judge.prompt}
        for judge in judges
    )
    return [
        Table(
            "model_replies",
            "Language models' replies",
            "How many pages each model voted on, and why the others gave no votes. These are not people's votes.",
            counts,
            view=counts.loc[:, counts.any() | (counts.columns == "pages_with_votes")],
        ),
        Table(
            "model_record",
            "How the language models were asked",
            "Each model's name, settings and system message. The user message held the document and its page, as JSON.",
            asked,
            view=asked.melt("model", var_name="item", value_name="text")
            .replace({"item": {"name_on_server": "Name", "settings": "Settings", "prompt": "Prompt"}})
            .sort_values("model", kind="stable"),
            headings={"model": "Model", "item": "Item", "text": "Value"},
            grouped=True,
            whole=True,
            private=True,
        ),
    ]


def outcomes(judge: ModelJudge) -> dict[str, object]:
    failures = judge.failures()
    return {
        "model": judge.name,
        **judge.answers.filter(failure="").aggregate(
            documents=Count("item", distinct=True),
            pages_with_votes=Count("id"),
            attention_checks=Count("attentive"),
            checks_failed=Count("id", Q(attentive=False)),
        ),
        **{kind.replace(" ", "_"): failures.get(kind, 0) for kind in FAILURES},
    }


def settings_of(judge: ModelJudge) -> str:
    """A limit of 0 was not sent."""
    given = (f"{name}={value}" for name, value in sorted(judge.settings.items()) if value or name == "temperature")
    return " ".join(given) or "unknown, because the answers came from a file"
