from argparse import ArgumentParser
from typing import Any

from extraction.common.options import given_values
from extraction.corpora.options import DOCUMENTS_ONLY, Columns
from extraction.management.reading import ReadingCommand
from extraction.models import Corpus


class Command(ReadingCommand):
    help = (
        "Add your own system's keyphrases as a source. It reads JSON Lines, JSON, CSV, TSV, Excel, Parquet, a line for "
        "each document, or a folder or archive with a file for each document. It reports unknown and missing ids."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("path", metavar="FILE")
        parser.add_argument("--source", required=True, metavar="NAME", help="The name for these keyphrases.")
        self.add_reading_arguments(parser, without=DOCUMENTS_ONLY)

    def handle(self, *args: Any, **options: Any) -> None:
        from extraction.importing import import_keyphrases, preview_keyphrases

        corpus, path, source = Corpus.named(options["corpus"]), options["path"], options["source"]
        columns = Columns(**given_values(Columns, options))
        if options["preview"]:
            return self.show_preview(preview_keyphrases(corpus, path, columns, source))
        with self.progress("Importing") as progress:
            imported = import_keyphrases(corpus, path, source, columns, progress)
        self.say("\n".join([*imported.summary.lines(), f"Stored as the source {source} of {corpus}."]))
