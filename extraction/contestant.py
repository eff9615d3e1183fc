"""The method llm on a stored corpus. Each reply is stored as it arrives, so a second run carries on."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256

from django.db import IntegrityError

from extraction.common.name_locks import reserved
from extraction.common.progress import Progress
from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.llm.asking import Result, ask_all
from extraction.llm.failures import described, is_settled
from extraction.llm.server import named_server
from extraction.methods.task import Task
from extraction.methods.unsupervised.llm import phrases_in, request_for, settings_of
from extraction.models import Corpus, ModelReply, Run
from extraction.stored_texts import document_sizes, read_texts
from extraction.storing import NewRun, store_runs
from extraction.text.tokens import Text


class Contestant:
    def __init__(self, corpus: Corpus, task: Task) -> None:
        self.corpus, self.task, self.server, self.settings = corpus, task, named_server(), settings_of(task)
        self.empty = request_for(Text("", "", ""), task)
        asked = [self.settings.model, self.settings.temperature, self.settings.temperature and task.seed, self.empty]
        self.request = sha256(json.dumps(asked).encode()).hexdigest()[:32]
        self.replies = ModelReply.objects.filter(request=self.request, document__corpus=corpus)

    def unasked(self) -> dict[int, int]:
        """The sizes of the documents that are still to be sent. Those that failed before come last."""
        earlier = dict(self.replies.values_list("document", "failure"))
        sizes = document_sizes(self.corpus.documents.all())
        again = {pk: sizes[pk] for pk in sorted(earlier) if not is_settled(earlier[pk], self.settings.retry)}
        return {pk: size for pk, size in sizes.items() if pk not in earlier} | again

    def notice(self) -> str:
        sizes = self.unasked()
        tokens = sum(sizes.values()) // 4 + len(sizes) * self.empty.tokens
        return self.server.notice(self.settings.model, len(sizes), tokens)

    def extract(self, new: NewRun, progress: Progress, announce: Callable[[str], None]) -> tuple[Run, list[Note]]:
        """A document whose request failed gets no list, so the source does not cover it."""
        with reserved(f"source of {self.settings.model!r} with this prompt for the corpus {self.corpus.name!r}"):
            announce(self.notice())
            sizes = self.unasked()
            requests = ((pk, request_for(text, self.task)) for pk, text in zip(sizes, read_texts(sizes), strict=True))
            problem = ask_all(self.server, self.settings, requests, self.store, lambda done: progress(done, len(sizes)))
            failures = Counter(self.replies.values_list("failure", flat=True))
            if not failures.pop("", 0):
                said = f"{self.settings.model} gave keyphrases for no document: {described(failures)}. {problem}"
                self.replies.delete()  # so that the next run asks again
                raise UserError(said.strip())
            (run,) = store_runs(self.corpus, [new], self.lists())
        if not failures:
            return run, []
        said = f"{run.name} has no list for {count(failures.total(), 'document')}: {described(failures)}. {problem}"
        return run, [Note(said.strip(), warning=True, command="To ask about them again, add --set retry=yes.")]

    def store(self, results: list[tuple[int, Result]]) -> None:
        read = [(pk, *phrases_in(result, self.task)) for pk, result in results]
        rows = [ModelReply(document_id=pk, request=self.request, phrases=own, failure=why) for pk, own, why in read]
        try:
            ModelReply.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["request", "document"], update_fields=["phrases", "failure"]
            )
        except IntegrityError:
            raise UserError("The corpus was deleted while the model was being asked.") from None

    def lists(self) -> Iterator[tuple[int, list[list[str] | None]]]:
        rows = list(self.replies.filter(failure="").order_by("document").values_list("document", "phrases"))
        return ((document, [phrases]) for document, phrases in rows)
