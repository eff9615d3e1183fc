"""One line that says what a report was made from. With no id, slug or secret, it is the same on any installation."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from hashlib import blake2b
from typing import Any

import numpy as np

from analysis.criteria import CriterionVotes
from analysis.report.structure import EPSILON
from analysis.report.subject import Subject
from analysis.stats.votes import PHRASE_COLUMNS
from extraction import __version__
from extraction.text.fingerprint import short_digest
from extraction.text.languages.codes import ENGLISH
from judging.setup.options import SECRET_OPTIONS, Options

# Every option that is not secret is in the signature, so a new one cannot be forgotten.
IN_SETUP = {"design", "panel", "fixed_size", "margin"}
ALWAYS = {"top"}
DIGESTED = ["submission", "source", "judge", "document", "shown", "total"]


def option_parts(options: Options) -> dict[str, Any]:
    """The options that differ from the defaults. A digest stands for each list or wording."""
    defaults, parts = asdict(Options()), {}
    for name, value in asdict(replace(options, documents=sorted(set(options.documents)))).items():
        if name in ALWAYS or (value != defaults[name] and name not in SECRET_OPTIONS | IN_SETUP):
            plain = isinstance(value, int | float) or (isinstance(value, str) and re.fullmatch(r"[\w-]{1,20}", value))
            parts[{"documents": "ids", "scale": "points"}.get(name, name)] = value if plain else short_digest(value)
    return parts


def votes_digest(criteria: Iterable[CriterionVotes]) -> str:
    """Covers every single vote, by people and by language models, with who gave it and what it was given on."""
    digest = blake2b(digest_size=6)
    for criterion in criteria:
        for model, votes in [("", criterion.votes), *criterion.models.items()]:
            scores = votes.scores.sort_values(["submission", "source"])[DIGESTED]
            for numbers in (scores, votes.phrases[PHRASE_COLUMNS], votes.people):
                digest.update(np.asarray(numbers, "<f8").tobytes())
            texts = [model, votes.wording["text"].tolist(), votes.submissions["indispensable"].tolist()]
            digest.update(json.dumps(texts).encode())
    return digest.hexdigest()


def signature(subject: Subject) -> str:
    setup, study = subject.votes.setup, subject.study
    parts = {"keyjury": __version__, "design": setup.design, "scale": f"{setup.low:g}..{setup.high:g}"}
    if subject.criterion:
        parts["criteria"] = ",".join(each.name for each in subject.criteria)
        parts["scale"] = ",".join(f"{each.votes.setup.low:g}..{each.votes.setup.high:g}" for each in subject.criteria)
    parts["sources"] = ",".join(setup.sources)
    if study:
        runs = study.sources.values_list("name", "run__signature")
        parts["sources"] = ",".join(f"{name}({made})" for name, made in runs)
        parts["corpus"] = f"{study.corpus.cited_name}@{study.corpus_digest[:12]}"
        parts["documents"] = str(study.size)
        parts |= option_parts(study.options)
    for number, each in enumerate(subject.rounds, 1):
        assert each.study
        signatures = each.study.sources.values_list("run__signature", flat=True)
        sources = ",".join(f"{name}({made})" for name, made in zip(each.votes.sources, signatures, strict=True))
        parts[f"round{number}"] = f"{each.study.corpus.cited_name}@{each.study.corpus_digest[:12]}[{sources}]"
    parts |= {name: getattr(setup, name) for name in ("panel", "fixed_size", "margin", "reopened", "simulated")}
    parts["corpus_language"] = "" if setup.language == ENGLISH else setup.language
    parts["vocabulary"] = study.corpus.vocabulary if study else ""
    parts["analysis"] = "" if setup.analysis == "live" else setup.analysis
    parts["epsilon"] = "" if subject.epsilon == EPSILON else f"{subject.epsilon:g}"
    people = len(np.unique(subject.votes.people))
    parts["people"] = str(people) if people < len(subject.votes.judges) else ""
    parts |= {"gold": subject.gold, "match": subject.match, "submissions": str(len(subject.votes))}
    flags = {**parts, "cleansed": bool(setup.excluded), "votes": votes_digest(subject.criteria)}
    return "|".join(name if value is True else f"{name}:{value}" for name, value in flags.items() if value)
