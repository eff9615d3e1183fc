"""The options of importing. The commands, the form and the API are built from these fields."""

from dataclasses import dataclass
from typing import Literal

from extraction.common.options import Names, option

GROUP = "How to read the file (detected by default)"
ROLES = ("id", "title", "text", "keyphrases", "split")
DOCUMENTS_ONLY = ("title", "text", "split", "systems", "language", "vocabulary")  # not for a file of keyphrases
Separator = Literal["", "semicolon", "comma", "line", "bar", "dot", "tab", "period", "slash", "dash", "none"]


@dataclass(frozen=True)
class Columns:
    """The user's own choices. Whatever is left empty is detected."""

    id: str = option("", GROUP, "Id", "The column with the documents' ids.", flag="id-column")
    title: str = option("", GROUP, "Title", "The column with the titles.", flag="title-column")
    text: str = option("", GROUP, "Text", "The column with the texts.", flag="text-column")
    keyphrases: str = option(
        "", GROUP, "Keyphrases", "The column with the keyphrases; in a corpus, the authors'.", flag="keyphrases-column"
    )
    split: str = option("", GROUP, "Split", "The column that says train or test.", flag="split-column")
    systems: Names | None = option(
        None, GROUP, "Columns with a system’s keyphrases", "The columns with systems' keyphrases. Empty means none."
    )
    separator: Separator = option("", GROUP, "Separator between phrases", "What separates the phrases in a cell.")
    sheet: str = option("", GROUP, "Sheet", "The sheet to read from a workbook.")
    encoding: str = option(
        "", GROUP, "Encoding, if it is not UTF-8", "The encoding of files that are not UTF-8, such as windows-1250."
    )
    as_written: bool = option(
        False,
        GROUP,
        "These are my phrases. Keep them as written",
        "Keep every phrase whole, even if the lists look like a chat reply, a printout or scores.",
    )
    skip_bad_files: bool = option(
        False,
        GROUP,
        "Leave out the files that cannot be read",
        "Leave out the files that cannot be read, and import the rest.",
    )
    language: str = option("", GROUP, "Language of the documents", "The documents' language, such as de.")
    vocabulary: str = option(
        "", "", "Vocabulary", "Their subjects' controlled vocabulary, as SKOS, TSV or CSV.", command_only=True
    )
