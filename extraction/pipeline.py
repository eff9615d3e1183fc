"""From a stored corpus, through the methods, to stored sources."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models.functions import Left

from extraction import __version__
from extraction.common.progress import Progress, silent
from extraction.common.wording import listing
from extraction.contestant import Contestant
from extraction.engine.workers import workers
from extraction.errors import Note, UserError
from extraction.methods.catalogue import method_named
from extraction.methods.supervised.shipped import shipped
from extraction.methods.task import Model, Task
from extraction.models import AUTHOR, Corpus, Document, Run, TrainedModel
from extraction.options import Extraction
from extraction.stored_texts import document_sizes, read_texts
from extraction.storing import NewRun, store_runs, version_notes, version_to_extend
from extraction.text.languages.codes import ENGLISH, language_name, no_stemmer
from extraction.text.languages.detection import detect, spread

# A worker takes up to two seconds to start, so it is not worth starting for less text than this.
CHARACTERS_PER_WORKER = 3_000_000


@dataclass(frozen=True)
class Extracted:
    runs: list[Run]
    notes: list[Note]
    failures: list[str]  # a sentence for each method that gave no source


def extract(
    corpus: Corpus, options: Extraction, progress: Progress = silent, announce: Callable[[str], None] = print
) -> Extracted:
    """Adds a source for each method or trained model that does not fail. A parameter goes to each that has it.

    `announce` is told where texts will go, before a method sends them to a server.
    """
    from extraction.engine.batches import MethodFailed, run

    tasks, new = plan(corpus, options)
    sizes = document_sizes(corpus.documents.all())
    jobs = options.jobs or min(_cores(), sum(sizes.values()) // CHARACTERS_PER_WORKER)
    earlier, notes = corpus.sources(), language_notes(corpus)
    runs: list[Run] = []
    failures, advice = [], ""
    remote = [pair for pair in zip(tasks, new, strict=True) if pair[0].method.remote]
    for task, source_to_be in remote:
        tasks.remove(task)
        new.remove(source_to_be)
    while tasks and not runs:
        try:
            with workers(min(jobs, len(sizes)), options.cluster) as mapper:
                lists = run(read_texts(sizes), tasks, len(sizes), mapper, progress)
                runs = store_runs(corpus, new, zip(sizes, lists, strict=True))
        except MethodFailed as error:
            cause, number = error.args
            del tasks[number]
            failures.append(f"{new.pop(number).name} was not extracted. {cause}")
            advice = error.command
    for task, source_to_be in remote:
        try:
            made, remarks = Contestant(corpus, task).extract(source_to_be, progress, announce)
            runs, notes = [*runs, made], notes + remarks
        except UserError as error:
            failures.append(f"{source_to_be.name} was not extracted. {error}")
            advice = error.command
    if not runs:
        raise UserError(" ".join(failures), command=advice)
    return Extracted(runs, notes + version_notes(runs, earlier), failures)


def plan(corpus: Corpus, options: Extraction) -> tuple[list[Task], list[NewRun]]:
    """What `extract` would run and store. It raises the same errors, before any work."""
    names, parameters = list(dict.fromkeys(options.methods)), options.parameters
    top, seed, source = options.top, options.seed, options.source
    if not names:
        raise UserError("Name at least one method.", command="`keyjury methods` lists them.")
    if source and len(names) > 1:
        raise UserError("A source name can be given for only one method. Run one method at a time, or give no name.")
    extended = version_to_extend(corpus, source) if source else None
    if (extended.name if extended else source) == AUTHOR:
        raise UserError(f"The source {AUTHOR!r} is for the corpus's own keyphrases. Choose another name.")
    trained = {model.name: model for model in TrainedModel.objects.filter(name__in=names)}
    tasks, new = [], []
    for name in names:
        stored = trained.get(name)
        model = Model(stored.method, stored.parameters, stored.state) if stored else Model(name)
        known = method_named(model.method).parameters
        task = Task.of(
            model, top, seed, {key: value for key, value in parameters.items() if key in known}, corpus.language
        )
        settings = {
            **{key: value for key, value in task.parameters.items() if known[key].in_signature},
            "top": top,
            "seed": seed,
        }
        line = signature(model.method, {**settings, "corpus": corpus.digest[:12], **corpus.signature_parts()})
        if stored:
            line += f" | trained as {stored.signature}"
        # A trained ranker starts from the shipped one, so it has seen that one's documents too.
        seen = [*(stored.trained_on if stored else ()), *(shipped()["trained_on"] if model.method == "ranker" else ())]
        tasks.append(task)
        new.append(NewRun(source or name, line, trained_on=seen, method=model.method, parameters=settings))
    if unused := [key for key in parameters if not any(key in task.parameters for task in tasks)]:
        raise UserError(
            f"{unused[0]!r} is not a parameter of {' or '.join(names)}.", command="`keyjury methods` lists them."
        )
    if len(takers := [task.method.name for task in tasks if "model" in task.parameters]) > 1:
        raise UserError(f"{listing(takers)} each need their own parameter model. Run them one at a time.")
    return tasks, new


def signature(method: str, settings: Mapping[str, Any]) -> str:
    """One line. A value of several words, such as a prompt, is quoted."""
    parts = (
        f"{name}={json.dumps(value, ensure_ascii=False) if len(str(value).split()) > 1 else value}"
        for name, value in settings.items()
    )
    return " ".join([method, *parts, f"keyjury={__version__}"])


def apparent_language(corpus: Corpus) -> str:
    """The language that its texts seem to be in. A corpus from before languages were stored counts as English."""
    documents = list(corpus.documents.order_by("pk").values_list("pk", flat=True))
    sample = Document.objects.filter(pk__in=documents[spread(len(documents))]).order_by("pk")
    return detect([" ".join(row) for row in sample.values_list(Left("title", 200), Left("text", 5000))])


def language_notes(corpus: Corpus) -> list[Note]:
    if corpus.language != ENGLISH:
        return [Note(text)] if (text := no_stemmer(corpus.language)) else []
    if (seems := apparent_language(corpus)) == ENGLISH:
        return []
    text = f"The corpus {corpus} is stored as English, but it seems to be in {language_name(seems)}."
    return [Note(f"{text} Import it again to get the right stems and stop words.", warning=True)]


def _cores() -> int:
    from joblib import cpu_count

    # Beyond this, workers wait for the one process that stores their results.
    return min(cpu_count(), 8)
