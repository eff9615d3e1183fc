"""The library's two functions. They load NumPy and the methods when first called."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from extraction.common.progress import Progress, silent
from extraction.engine.workers import workers
from extraction.errors import UserError
from extraction.methods.catalogue import trainable
from extraction.methods.task import Model, Task, check_language
from extraction.text.languages.codes import language_code
from extraction.text.languages.detection import detect, spread
from extraction.text.languages.stems import STEMS
from extraction.text.tokens import Text

# A text, or a title and a text.
Document = str | tuple[str, str]


def _texts(documents: Iterable[Document]) -> list[Text]:
    if isinstance(documents, str):
        raise UserError("Give a list of texts. For one text, write [text].")
    if isinstance(documents, Mapping):
        raise UserError("Give a list of texts. For a dict of them, pass its values().")
    texts = []
    for number, document in enumerate(documents, 1):
        match ("", document) if isinstance(document, str) else document:
            case (str(title), str(text)):
                # With no id to seed `random`, the text itself does, so its place in the list changes nothing.
                texts.append(Text(text or title, title, text))
            case _:
                raise UserError(f"Document {number} is {document!r:.40}. Give a text, or a (title, text) pair.")
    return texts


def _language(given: str | None, texts: list[Text]) -> str:
    return (
        language_code(given) if given else detect([f"{text.title} {text.text}" for text in texts[spread(len(texts))]])
    )


def extract(
    texts: Iterable[Document],
    method: str | Model = "ranker",
    top: int = 15,
    seed: int = 0,
    *,
    language: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    **parameters: Any,
) -> list[list[str]]:
    """Each text's keyphrases, best first. The texts are the corpus for methods that use document frequencies.

    Without a `language`, it is that of the trained model, or else it is detected.
    """
    from extraction.engine.batches import run

    documents = _texts(texts)
    language = _language(language or (method.language if isinstance(method, Model) else None), documents)
    task = Task.of(method, top, seed, parameters, language)
    if task.method.remote:
        return task.method.load().ask(documents, task)
    with workers(jobs, cluster) as mapper:
        return [phrases for (phrases,) in run(documents, [task], len(documents), mapper)]


def train(
    texts: Iterable[Document],
    keyphrases: Iterable[Sequence[str]],
    method: str = "ranker",
    seed: int = 0,
    *,
    language: str | None = None,
    progress: Progress = silent,
    **parameters: Any,
) -> Model:
    """Learns from texts and their known keyphrases. Give the result to `extract` as its method."""
    from extraction.methods.supervised.examples import examples

    chosen = trainable(method)
    settled = chosen.with_defaults(parameters)
    documents = _texts(texts)
    language = _language(language, documents)
    check_language(chosen, language)
    model = chosen.load().learn(examples(documents, list(keyphrases), language), settled, seed, progress)
    if model.state is None:
        return model
    return replace(model, state={**model.state, "language": language, "stems": STEMS})
