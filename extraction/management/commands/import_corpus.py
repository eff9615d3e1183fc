from argparse import ArgumentParser
from typing import Any

from extraction.common.command import refuse_unused, researcher
from extraction.common.options import given_values
from extraction.corpora.options import Columns
from extraction.errors import UserError
from extraction.management.reading import ReadingCommand
from extraction.models import Corpus


class Command(ReadingCommand):
    help = (
        "Import documents from a file, a folder or an archive, with any keyphrases that come with them. It reads CSV, "
        "TSV, Excel, JSON, JSON Lines, Parquet, one document a line, text, HTML, PDF, JATS, RIS, Web of Science, "
        "MEDLINE, Annif, Inspec and Reuters-21578."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH")
        parser.add_argument("--name", metavar="CORPUS", help="The new corpus's name.")
        parser.add_argument("--append", action="store_true", help="Add the documents to the corpus of that name.")
        parser.add_argument("--owner", metavar="USER", help="The researcher who will own it (default: all superusers).")
        self.add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from extraction.importing import import_corpus, preview_corpus

        path, name, columns = options["path"], options["name"], Columns(**given_values(Columns, options))
        refuse_unused(options, "append", name, "--name CORPUS")
        refuse_unused(options, "owner", not options["append"], "a new corpus")
        if options["append"]:
            return self.append(Corpus.named(name), path, columns, options["preview"])
        if options["preview"]:
            with self.progress("Reading") as progress:
                summary = preview_corpus(path, columns, progress)
            return self.show_preview(summary)
        if name is None:
            raise UserError("The corpus needs a name. Add --name CORPUS, or --preview to store nothing.")
        with self.progress("Importing") as progress:
            imported = import_corpus(path, name, columns, researcher(options["owner"]), progress)
        self.say("\n".join([*imported.summary.lines(), f"Stored as the corpus {name}."]))

    def append(self, corpus: Corpus, path: str, columns: Columns, preview: bool) -> None:
        from extraction.appending import append_documents, preview_documents

        if preview:
            return self.show_preview(preview_documents(corpus, path, columns))
        with self.progress("Importing") as progress:
            summary = append_documents(corpus, path, columns, progress).summary
        self.say("\n".join([*summary.lines(), f"The corpus {corpus} now has {corpus.size:,} documents."]))
