"""A document in each text, HTML or PDF file, with its keyphrases in a key file beside it or in `keys/`."""

import html
import io
import logging
import re
import unicodedata
from collections import Counter
from os.path import commonprefix

from extraction.common.wording import count
from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File, printable
from extraction.corpora.keyword_lines import HEADING, LABEL
from extraction.corpora.markup import read_html
from extraction.corpora.options import Columns
from extraction.corpora.records import MAX_DOCUMENT, Reading, Record, some, split_of
from extraction.corpora.tabular.cells import MAX_PHRASE, divide_column, literal
from extraction.errors import UserError

HTML = {".html", ".htm", ".xhtml"}
SUFFIXES = {".txt", ".text", ".md", ".pdf", *HTML}
KEY_SUFFIXES = {".key", ".keys", ".keywords", ".keyphrases", ".kwd", ".tsv"}
KEY_FOLDERS = {"keys", "keywords", "keyphrases"}
TEXT_FOLDERS = {"docsutf8", "docs", "documents", "texts"}
TITLE_WORDS = 30
# No title ends with one of these words, so it goes on in the next line.
OPEN_END = re.compile(r" (?:an?|the|and|or|of|for|in|on|to|with|by|from|via|[Uu]sing|under|over|through|between)$")
FRONT_MATTER = re.compile(r"---\n((?:[\w-]++:.*+\n|[ -] .*+\n)++)---\n")
# What programs write into a PDF's metadata when its author gave no title.
NO_TITLE = re.compile(
    r"^(microsoft |untitled|unknown|title$|document\d*$|slide \d|doi:|pii:)|\.[a-z]{3,4}$|^\S*[\d_]\S*$", re.I
)
ABOUT_THE_CORPUS = {"readme", "license", "licence", "copying"}


def claims(files: list[File]) -> list[File]:
    found = [file for file in files if file.suffix in SUFFIXES | KEY_SUFFIXES]
    found = [file for file in found if len(files) == 1 or file.path.stem.lower() not in ABOUT_THE_CORPUS]
    documents = {_pairing(file) for file in found if file.suffix in SUFFIXES}
    found = [file for file in found if file.suffix != ".tsv" or _pairing(file) in documents]  # or else it is a table
    if any("docsutf8" in file.folders for file in found):
        found = [file for file in found if {"docsutf8", "keys"} & set(file.folders)]
    return found if any(file.suffix in SUFFIXES for file in found) else []


def read(files: list[File], columns: Columns) -> Reading:
    in_key_folder = {file for file in files if KEY_FOLDERS & set(file.folders[-1:])}
    if len(in_key_folder) == len(files):  # that is merely the name of the corpus's own folder
        in_key_folder = set()
    documents = [file for file in files if file.suffix in SUFFIXES and file not in in_key_folder]
    keys = {_pairing(file): file for file in files if file.suffix in KEY_SUFFIXES or file in in_key_folder}

    ids = dict(zip(documents, ids_of(documents), strict=True))

    def records(file: File) -> list[Record]:
        title, text, keywords = content(file)
        if file.suffix not in HTML:
            title, text = _with_title(title, text)
        record = Record(str(file), ids[file], title, text, split_of(file))
        if key_file := keys.get(_pairing(file)):
            record.lists, record.lists_where = {AUTHOR: key_cell(key_file, columns)}, str(key_file)
        elif keywords and not keys:
            record.lists = {AUTHOR: keywords}
        return [record]

    reading = Reading("text files", (), len(documents))
    reading.records = each_file(documents, records, columns.skip_bad_files, reading.warnings)
    paired = set(map(_pairing, documents))
    if orphans := [file for pairing, file in keys.items() if pairing not in paired]:
        reading.warnings.append(f"No document was found for {count(len(orphans), 'key file')}: {some(orphans)}.")
    return reading


def _pairing(file: File) -> tuple[str, ...]:
    """Equal for a document and its key file."""
    return (*(folder for folder in file.folders if folder not in KEY_FOLDERS | TEXT_FOLDERS), file.path.stem.lower())


def ids_of(files: list[File]) -> list[str]:
    """A file's name without its suffix; with its folder where two have the same."""
    uses = Counter(file.path.stem for file in files)
    shared = len(commonprefix([file.folders for file in files]))  # noqa: RUF071 (it compares whole folders)
    return [
        "/".join([*file.path.parts[shared:-1], file.path.stem]) if uses[file.path.stem] > 1 else file.path.stem
        for file in files
    ]


def content(file: File) -> tuple[str, str, str]:
    """The title, the text and any keywords that the file declares."""
    if file.suffix in HTML:
        return read_html(file)
    if file.suffix == ".pdf":
        return *_pdf(file), ""
    text = file.text()
    if "docsutf8" in file.folders:  # some of these sets were scraped, and kept the pages' character codes
        text = re.sub(r"&#(x[\da-fA-F]{1,6}|\d{1,7});", lambda code: html.unescape(code[0]), text)
    return "", text, ""


def _with_title(title: str, text: str) -> tuple[str, str]:
    """The title is the one in the metadata, or else a first line that reads like one. It then leaves the text."""
    if front := FRONT_MATTER.match(text):  # Markdown's metadata
        stated = re.search(r"^title:(.*)", front[1], re.MULTILINE)
        if stated:
            title, text = stated[1].strip(" \"'"), text[front.end() :]
    if title:
        repeated = re.match(r"[\s#]*+" + r"\s+".join(map(re.escape, title.split())) + r" *\n", text, re.IGNORECASE)
        return title, text[repeated.end() :] if repeated else text
    first, _, rest = text.lstrip().partition("\n")
    first = re.sub(r"^(#++|Title:) *", "", first.strip())
    while OPEN_END.search(first) and len(first) < 10 * TITLE_WORDS and _may_end_title(rest):
        line, _, rest = rest.partition("\n")
        first += f" {line.strip()}"
    runs_on = first[-1:] in ".,;:-" or rest[:1].islower()
    is_long = len(first.split()) > TITLE_WORDS or len(first) > 10 * TITLE_WORDS
    is_heading = LABEL.match(first) or HEADING.fullmatch(first)
    if runs_on or is_long or is_heading or not rest.strip():
        return "", text
    return first, re.sub(r"^(===+|---+)\n", "", rest)


def _may_end_title(text: str) -> bool:
    """Whether the first line is short and no sentence. So is an author's name, however."""
    line = text[: 10 * TITLE_WORDS].partition("\n")[0].strip()
    return 0 < len(line.split()) <= TITLE_WORDS / 3 and line[0].isupper() and "." not in line


def key_cell(file: File, columns: Columns) -> str:
    text = content(file)[1]
    # In Schutz's PubMed Central set a tab opens the author's keys, and a second tab a machine's.
    if text.startswith("\t") and text.count("\t") == 2 and len(text.strip().splitlines()) > 2:
        text = text.split("\t")[1]
    elif not text.startswith("\t"):
        text = text.replace("\n\t", " ")  # keys from Inspec keep its wrapped lines
    if len(text) > MAX_PHRASE and isinstance(literal(text), str):  # a fault shows while the file can be left out
        divide_column([(str(file), text)], columns.separator)
    return text


def _pdf(file: File) -> tuple[str, str]:
    """The title in its metadata, and its text."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it works around
    data, pages, size = file.read(), [], 0
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))  # it opens a file that only forbids editing
        title = str((reader.metadata and reader.metadata.title) or "").strip()[:1000]
        for page in reader.pages:
            pages.append(page.extract_text().strip())
            if (size := size + len(pages[-1])) > MAX_DOCUMENT:
                break  # enough to be refused
    except pypdf.errors.FileNotDecryptedError:
        raise UserError(f"{file} is locked with a password. Save it without a password.") from None
    except Exception as error:  # on a damaged file pypdf raises errors of every class
        raise UserError(f"{file} is damaged or not a PDF: {printable(str(error))}.") from error
    if not any(pages):
        raise UserError(f"{file} has no text; it may be a scan. Run it through OCR, or leave it out.")
    return "" if NO_TITLE.search(title) else title, _as_typed("\n\n".join(pages))


def _as_typed(text: str) -> str:
    """Undo ligatures and the hyphens at line ends, but not in a compound that the text also has within a line."""
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    compounds = set(re.findall(r"\b(?=(\w++)-(\w++))", text.lower()))

    def joined(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        is_compound = (first.lower(), second) in compounds or not (first[-1].islower() and second[0].islower())
        return f"{first}-{second}" if is_compound else first + second

    return re.sub(r"\b(\w++)-\n(\w++)", joined, text)
