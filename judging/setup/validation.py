"""Refusing options that contradict each other, before anything is stored."""

import re
from dataclasses import asdict, fields
from typing import Literal, get_args, get_origin
from urllib.parse import urlsplit

from extraction.common.options import mistake
from extraction.errors import UserError
from judging.designs import design_of
from judging.designs.scales import MAX_POINTS, points
from judging.setup.criteria import MAX_CRITERIA, MAX_NAME_LENGTH
from judging.setup.options import NOT_IN_A_TOP_UP, Options

MAX_SOURCES = 50
MAX_NUMBER = 10**9
MAX_WORDING = 20_000
MAX_QUESTIONS = MAX_PRACTICE = 20


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


def require_option(condition: object, text: str, *values: object) -> None:
    """For a message that names options, written as for `mistake`."""
    if not condition:
        raise mistake(Options, text, *values)


def check_slug(slug: str) -> None:
    require(
        re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", slug),
        f"{slug!r} cannot be part of a link. Use up to 60 letters, digits, hyphens and underscores.",
    )


def check_fields(options: Options) -> None:
    values = asdict(options)
    for field in fields(Options):
        name, value = "{" + field.name + "}", values[field.name]
        if get_origin(field.type) is Literal:
            choices = get_args(field.type)
            offered = ", ".join(filter(None, choices))
            require_option(value in choices, name + " must be one of {}, not {!r}.", offered, value)
        elif field.type in (int, float):
            require_option(
                0 <= value <= MAX_NUMBER, name + " must be a number from 0 to {:,}, not {}.", MAX_NUMBER, value
            )
        elif field.type is str:
            require_option(len(value) <= MAX_WORDING, name + " is longer than {:,} characters.", MAX_WORDING)
    require_option(
        re.fullmatch(r"all|author|[1-9]\d{0,2}", options.top),
        "{top} must be a number from 1 to 999, all or author, not {!r}.",
        options.top,
    )


def check_criteria(options: Options) -> None:
    require(len(options.criterion) <= MAX_CRITERIA, f"A page can ask at most {MAX_CRITERIA} criteria.")
    require(
        all(len(written) <= MAX_WORDING for written in options.criterion),
        f"A criterion is longer than {MAX_WORDING:,} characters.",
    )
    names = [criterion.name.casefold() for criterion in options.criteria]
    for name, _, _, scale in options.criteria:
        require(
            len(name) <= MAX_NAME_LENGTH and name.isprintable(),
            f"{name[:60]!r} cannot be the name of a criterion. Use up to {MAX_NAME_LENGTH} visible characters.",
        )
        require(names.count(name.casefold()) == 1, f"Two criteria are named {name!r}. Give each its own name.")
        require(
            options.design_description.rated or not scale,
            f"The criterion {name!r} has a scale, but only rating designs take one. Leave out [{scale}].",
        )


def check_design(options: Options, sources: list[str]) -> None:
    pages, design = [design_of(each) for each in options.by_criterion], options.design_description
    require(1 <= len(sources) <= MAX_SOURCES, f"A study needs 1 to {MAX_SOURCES} sources.")
    require(len(set(sources)) == len(sources), "A source is named twice. Name each once.")
    require(design.indispensable or not options.indispensable, "Only a checklist takes indispensable phrases.")
    require_option(
        design.unit == "phrase" or not options.add_phrases,
        "{add_phrases} needs a design that judges single phrases: checklist or phrase-rating.",
    )
    require(design.rated or options.scale == Options.scale, "Only rating designs take a scale.")
    require_option(
        options.sources_per_page != 1, "{sources_per_page} must be 2 or more, so that sources can be compared."
    )
    if design.paired:
        require(len(sources) >= 2, "A preference needs at least two sources.")
        require_option(
            options.sources_per_page in (0, 2), "A preference shows two sources per page. Leave {sources_per_page} out."
        )
    require(
        options.margin <= min(page.high - page.low for page in pages),
        "The margin is wider than the range of scores. For 5 percentage points, write 0.05.",
    )
    require(
        not (options.retire and options.fixed_size),
        "A study of fixed size cannot retire sources. Choose only one of these options.",
    )
    require_option(
        not (options.panel and options.per_document), "A panel judges every document. Leave {per_document} out."
    )


def check_crowd(options: Options) -> None:
    questions = options.questions
    require(len(questions) <= MAX_QUESTIONS, f"Ask at most {MAX_QUESTIONS} questions about the judge.")
    require(
        all(question and len(choices) != 1 for question, choices in questions),
        "Write a question as 'First language: English | Other', or without choices for a typed answer.",
    )
    require(len(dict(questions)) == len(questions), "A question about the judge is asked twice.")
    require_option(
        not options.balance or (options.allocated and questions and questions[0][1]),
        "{balance} needs {per_document} or {per_judge}, and a first question with choices, such as 'Language: A | B'.",
    )
    require(len(options.practice) <= MAX_PRACTICE, f"Give at most {MAX_PRACTICE} practice items.")
    for number, item in enumerate(options.practice, 1):
        require(
            item.text and item.suitable and item.unsuitable and not set(item.suitable) & set(item.unsuitable),
            f"Practice item {number} needs a text, some suitable phrases, and other, unsuitable ones.",
        )
    if options.return_url:
        require_option(
            re.match(r"https?://[^\s/\[]+(/\S*)?$", options.return_url) and urlsplit(options.return_url).hostname,
            "{return_url} must be an address that starts with https://, not {!r}.",
            options.return_url,
        )
    if options.recruiter == "sona":
        require_option(
            "XXXX" in options.return_url, "SONA needs its client-side completion URL, with XXXX, as {return_url}."
        )


def check_top_up(options: Options) -> None:
    require(
        options.design_description.unit == "phrase",
        "A top-up reuses votes on single phrases, and this design judges whole sets. Start an ordinary next round.",
    )
    for name in sorted(NOT_IN_A_TOP_UP):
        require_option(not getattr(options, name), "A top-up does not take {" + name + "}. Leave it out.")


def check_experts(options: Options) -> None:
    if options.assign_by:
        require_option(
            options.recruiter == "invitation", "{assign_by} needs invited experts. Set {recruiter} to invitation."
        )
        for name in ("panel", "per_judge", "fixed_size", "close_when_decided"):
            text = "With {assign_by}, each document goes to as many experts as {per_document} says. Leave {%s} out."
            require_option(not getattr(options, name), text % name)


def check_options(options: Options, sources: list[str], imported: bool = False) -> None:
    check_fields(options)
    if options.top_up:
        check_top_up(options)
    check_criteria(options)
    check_design(options, sources)
    for each in [] if imported else options.by_criterion:
        points(each.scale, most=MAX_POINTS)
    check_experts(options)
    check_crowd(options)


def check_size(options: Options, documents: int) -> None:
    require(
        documents > 1 or not options.attention_checks,
        "Attention checks take phrases from another document, so they need at least two.",
    )
    most = options.per_document * documents or options.panel * min(options.per_judge or documents, documents)
    require(
        not most or options.fixed_size <= most,
        f"The study can take only {most:,} submissions, so it would never reach its fixed size. Lower that size.",
    )
