"""One line that says what a report was made from. With no id, slug or secret, it is the same on any installation."""

import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from hashlib import blake2b
from typing import Any

import numpy as np

from analysis.report.structure import EPSILON
from analysis.report.subject import Subject
from analysis.stats.votes import Votes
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


def votes_digest(criteria: Iterable[Votes]) -> str:
    """Tells apart two files, or two choices of exclusions, that have as many submissions."""
    digest = blake2b(digest_size=6)
    for votes in criteria:
        columns = [votes.scores[name].to_numpy() for name in DIGESTED]
        order = np.argsort(columns[0].astype(np.int64) * len(votes.sources) + columns[1], kind="stable")
        for part in np.array_split(order, 1 + len(order) // 20_000):  # in pieces that fit the processor's cache
            digest.update(np.column_stack([column[part] for column in columns]).astype("<f8").data)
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
    flags = {**parts, "cleansed": bool(setup.excluded), "votes": votes_digest(each.votes for each in subject.criteria)}
    return "|".join(name if value is True else f"{name}:{value}" for name, value in flags.items() if value)
