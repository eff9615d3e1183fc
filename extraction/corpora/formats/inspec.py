"""Hulth's Inspec set: an abstract in `.abstr`, with free keys in `.uncontr` and thesaurus keys in `.contr`."""

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, split_of
from extraction.corpora.tabular.cells import clean_phrases

SOURCES = {".uncontr": AUTHOR, ".contr": "controlled"}


def claims(files: list[File]) -> list[File]:
    found = [file for file in files if file.suffix in (".abstr", *SOURCES)]
    return found if any(file.suffix == ".abstr" for file in found) else []


def read(files: list[File], columns: Columns) -> Reading:
    beside = {(file.path.with_suffix(""), file.suffix): file for file in files}
    abstracts = [file for file in files if file.suffix == ".abstr"]

    def record(file: File) -> Record:
        title, _, text = _unwrapped(file).partition("\n")
        keys = {source: beside.get((file.path.with_suffix(""), suffix)) for suffix, source in SOURCES.items()}
        lists = {
            source: clean_phrases(_unwrapped(found).split(";"), str(found)) for source, found in keys.items() if found
        }
        return Record(str(file), file.path.stem, title, text, split_of(file), lists=lists)

    reading = Reading("Inspec", (), len(abstracts))
    reading.records = each_file(abstracts, lambda file: [record(file)], columns.skip_bad_files, reading.warnings)
    return reading


def _unwrapped(file: File) -> str:
    """A line that starts with a tab continues the one before."""
    return file.text().replace("\n\t", " ").strip()
