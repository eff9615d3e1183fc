"""The same three documents and their keyphrases, saved in the many ways that people save them."""

import codecs
import csv
import gzip
import html
import io
import json
import tarfile
import zipfile

import pandas as pd
import pypdf
import xlsxwriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from extraction.corpora.files import files_of
from extraction.corpora.formats import read_corpus
from extraction.corpora.options import Columns
from extraction.corpora.outputs import read_output
from extraction.corpora.survey import Survey

DOCUMENTS = [
    (
        "007",
        "Weimar, 1775",
        'The poet said "stay"; the café’s guests stayed.\n\nThey paid £5.',
        ["Goethe, Johann", "Weimar"],
    ),
    ("1.0", "Sodium", "Müller’s naïve note on salt, water and NA.", ["NA", "salt", "Müller’s note"]),
    ("x3", "Long", "A very long cell. " * 9000 + "End.", ["long cell", "null"]),
]
HEADER = ["id", "title", "text", "keyphrases"]
RECORDS = [dict(zip(HEADER, document, strict=True)) for document in DOCUMENTS]
LISTS = {key: phrases for key, _, _, phrases in DOCUMENTS}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def rows(header=HEADER, cell="; ".join):
    return [header, *([*fields, cell(phrases)] for *fields, phrases in DOCUMENTS)]


def delimited(table, encoding="utf-8", above="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return (above + text.getvalue()).encode(encoding)


def workbook(*tables, top=0, left=0, **named):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "strings_to_formulas": False}) as book:
        for name, table in [*((None, table) for table in tables), *named.items()]:
            sheet = book.add_worksheet(name)
            sheet.xls_strmax = 10**6  # LibreOffice keeps longer cells than Excel does
            for number, row in enumerate(table):
                sheet.write_row(top + number, left, row)
    return data.getvalue()


def open_document(table):
    def cell(text):
        paragraphs = "".join(f"<text:p>{html.escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

    sheet = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)
    content = f'<office:document-content><table:table table:name="S">{sheet}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def lines(records, encoding="utf-8", end="\n", **options):
    return "".join(json.dumps(record, **{"ensure_ascii": False, **options}) + end for record in records).encode(
        encoding
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def pdf(*pages, password=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica", "/Encoding": "/WinAnsiEncoding"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for text in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        shown = "".join(f"({line}) Tj T* " for line in text.splitlines())
        content.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {shown}ET".encode("cp1252"))
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    data = io.BytesIO()
    writer.write(data)
    return data.getvalue()


def save(folder, name, content):
    """Bytes or text become a file, and a dict a folder."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        for inner, part in content.items():
            save(path, inner, part)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


CELLS = {
    "semicolons": ";".join,
    "a trailing semicolon": lambda phrases: " ; ".join(phrases) + ";",
    "line breaks": "\n".join,
    "Windows line breaks": "\r\n".join,
    "bars": " | ".join,
    "a JSON list": json.dumps,
    "a Python list": repr,
    "a Python tuple": lambda phrases: repr(tuple(phrases)),
    "pairs with scores": lambda phrases: repr([(phrase, 0.5) for phrase in phrases]),
    "a numbered list": lambda phrases: "\n".join(f"{rank}. {phrase}" for rank, phrase in enumerate(phrases, 1)),
    "bullets": lambda phrases: "\n".join(f"- {phrase}" for phrase in phrases),
    "commas with quotes": lambda phrases: ", ".join(f'"{phrase}"' if "," in phrase else phrase for phrase in phrases),
}
LAYOUTS = {
    "clean": rows(),
    "capitals": rows(["ID", "TITLE", " Text ", "KeyPhrases"]),
    "other names": rows(["doc_id", "Headline", "Body", "Key words"]),
    "Scopus": rows(["EID", "Title", "Abstract", "Author Keywords"]),
    "Web of Science": rows(["UT (Unique WOS ID)", "Article Title", "Abstract", "Author Keywords"]),
    "Web of Science tags": rows(["UT", "TI", "AB", "DE"]),
    "a title above": [["Documents, keywords; and notes"], ["Exported", "today"], [], *rows()],
    "empty rows": [[], *(each for row in rows() for each in (row, [], [""] * 4))],
    "empty columns": [["", *row, "", ""] for row in rows()],
    "another order": [row[::-1] for row in rows()],
    "the header repeated": [*rows()[:2], HEADER, *rows()[2:]],
    "a phrase a row": [HEADER, *([*fields, phrase] for *fields, phrases in DOCUMENTS for phrase in phrases)],
    "a phrase a column": [
        [*HEADER[:3], "Keyword 1", "Keyword 2", "Keyword 3"],
        *([*fields, *phrases] for *fields, phrases in DOCUMENTS),
    ],
}
FRAME = pd.DataFrame(RECORDS)
DOCUMENT_FORMS = {
    "CSV": {
        **{name: ("d.csv", delimited(table)) for name, table in LAYOUTS.items()},
        **{name: ("d.csv", delimited(rows(cell=cell))) for name, cell in CELLS.items()},
        **{
            f"{encoding} with {mark}": ("d.csv", delimited(rows(), encoding, delimiter=mark))
            for encoding in ENCODINGS
            for mark in ",;"
        },
        "semicolons and a title": ("d.csv", delimited(LAYOUTS["a title above"], "cp1252", delimiter=";")),
        "in a code fence": ("d.csv", b"```csv\n" + delimited(rows()) + b"```\n"),
        "a sep= line": ("d.csv", delimited(rows(), above="sep=;\r\n", delimiter=";")),
        "everything quoted": ("d.CSV", delimited(rows(), quoting=csv.QUOTE_ALL)),
        "old Mac line ends": ("d.csv", delimited(rows()).replace(b"\r\n", b"\r").replace(b"\n", b"\r")),
        "pandas with its index": ("d.csv", FRAME.to_csv()),
        "gzipped": ("d.csv.gz", gzip.compress(delimited(rows()))),
        "zipped": ("d.zip", zipped({"export/d.csv": delimited(rows()), "__MACOSX/._d.csv": "x", "README.txt": "Hi"})),
        "no ending": ("d", delimited(rows())),
        "two files": ("d", {"1.csv": delimited(rows()[:2]), "2.csv": delimited([HEADER, *rows()[2:]])}),
    },
    "TSV": {
        **{name: ("d.tsv", delimited(table, delimiter="\t")) for name, table in LAYOUTS.items()},
        **{encoding: ("d.txt", delimited(rows(), encoding, delimiter="\t")) for encoding in ENCODINGS},
        "named .xls": ("d.xls", delimited(rows(), delimiter="\t")),
    },
    "Excel": {
        **{name: ("d.xlsx", workbook(table)) for name, table in LAYOUTS.items()},
        **{name: ("d.xlsx", workbook(rows(cell=cell))) for name, cell in CELLS.items()},
        "away from the corner": ("d.xlsx", workbook(rows(), top=40, left=3)),
        "after a sheet of notes": ("d.xlsx", workbook([["Title"], ["About this study"]], [], rows())),
        "named .csv": ("d.csv", workbook(rows())),
        "OpenDocument": ("d.ods", open_document(rows())),
        "zipped": ("d.zip", zipped({"d.xlsx": workbook(rows()), "~$d.xlsx": "lock"})),
    },
    "JSON Lines": {
        **{encoding: ("d.jsonl", lines(RECORDS, encoding)) for encoding in ENCODINGS[:-1]},
        "escaped": ("d.jsonl", lines(RECORDS, ensure_ascii=True)),
        "empty lines": ("d.ndjson", b"\n" + lines(RECORDS, end="\r\n\r\n")),
        "indented": ("d.jsonl", lines(RECORDS, indent=2)),
        "named .json": ("d.json", lines(RECORDS)),
        "named .txt": ("d.txt", lines(RECORDS)),
        "gzipped": ("d.jsonl.gz", gzip.compress(lines(RECORDS))),
        "gzipped with no sign of it": ("d.jsonl", gzip.compress(lines(RECORDS))),
        "joined with their marks": ("d.jsonl", b"".join(codecs.BOM_UTF8 + lines([record]) for record in RECORDS)),
        "capitals": ("d.jsonl", lines({key.title(): value for key, value in record.items()} for record in RECORDS)),
        "semicolons": (
            "d.jsonl",
            lines({**record, "keyphrases": "; ".join(record["keyphrases"])} for record in RECORDS),
        ),
    },
    "JSON": {
        **{encoding: ("d.json", lines([RECORDS], encoding, indent=1)) for encoding in ENCODINGS[:-1]},
        **{
            f"pandas {orient}": ("d.json", FRAME.to_json(orient=orient))
            for orient in ["records", "columns", "split", "index", "table"]
        },
        "wrapped": ("d.json", json.dumps({"version": 2, "documents": RECORDS})),
        "wrapped under a title": ("d.json", json.dumps({"title": "My set", "documents": RECORDS}, indent=1)),
        "by id": ("d.json", json.dumps({record["id"]: {key: record[key] for key in HEADER[1:]} for record in RECORDS})),
        "a list for each column": ("d.json", json.dumps(FRAME.to_dict("list"))),
        "named .jsonl": ("d.jsonl", json.dumps(RECORDS, indent=1)),
        "a file each": ("d", {f"{number}.json": json.dumps(record) for number, record in enumerate(RECORDS)}),
    },
}


def key_files(name="{}.key", cell="\n".join, encoding="utf-8"):
    return {name.format(key): cell(phrases).encode(encoding) for key, phrases in LISTS.items()}


def text_files(name="{}.txt", encoding="utf-8", end="\n"):
    return {name.format(key): (text + "\n").replace("\n", end).encode(encoding) for key, _, text, _ in DOCUMENTS}


def annif(phrases):
    return "".join(f"<http://example.org/subjects/{number}>\t{phrase}\n" for number, phrase in enumerate(phrases))


def page(text):
    return "<nav>Home</nav><script>x()</script>" + "".join(f"<p>{part}</p>" for part in text.split("\n\n"))


BESIDE = text_files() | key_files()
APART = text_files("set/docsutf8/{}.txt") | key_files("set/keys/{}.key") | {"set/lan.txt": b"en"}
FILE_FORMS = {
    **{
        encoding: ("d", text_files(encoding=encoding, end="\r\n") | key_files(encoding=encoding))
        for encoding in ENCODINGS
    },
    **{f"keys with {name}": ("d", text_files() | key_files(cell=cell)) for name, cell in CELLS.items()},
    "docsutf8 and keys": ("d", APART),
    "keys named .txt": ("d", text_files("docs/{}.txt") | key_files("keys/{}.txt")),
    "capital endings": ("d", text_files("{}.TXT") | key_files("{}.KEY")),
    "Annif": ("d", text_files() | key_files("{}.tsv", annif)),
    "with clutter": ("d", BESIDE | {".DS_Store": b"\0\1", "README.md": b"About", "notes.docx": b"?"}),
    "zip": ("d.zip", zipped(APART)),
    "zip from Windows": ("d.zip", zipped({name.replace("/", "\\"): data for name, data in APART.items()})),
    **{f"tar {kind}": (f"d.tar.{kind}", tarred(APART, kind)) for kind in ["", "gz", "bz2", "xz"]},
    "each gzipped": ("d.tar", tarred({f"{name}.gz": gzip.compress(data) for name, data in BESIDE.items()}, "")),
    **{
        f"HTML in {encoding}": (
            "d",
            {f"{key}.html": page(text).encode(encoding) for key, _, text, _ in DOCUMENTS} | key_files(),
        )
        for encoding in ["utf-8", "cp1252", "utf-16"]
    },
    "PDF": ("d", {f"{key}.pdf": pdf(*text.split("\n\n")) for key, _, text, _ in DOCUMENTS} | key_files()),
}

PAIRS = [(key, rank, phrase) for key, phrases in LISTS.items() for rank, phrase in enumerate(phrases, 1)]
OUTPUT_LAYOUTS = {
    **{
        name: [["id", "keyphrases"], *([key, cell(phrases)] for key, phrases in LISTS.items())]
        for name, cell in CELLS.items()
    },
    "a phrase a row": [["Document", "Phrase"], *([key, phrase] for key, _, phrase in PAIRS)],
    "with ranks, unsorted": [["doc_id", "rank", "keyword"], *PAIRS[::-1]],
    "with scores": [["id", "keyword", "score"], *([key, phrase, 1 / rank] for key, rank, phrase in PAIRS)],
    "a column for each system": [
        ["id", "other", "Mine"],
        *([key, "a; b", "; ".join(phrases)] for key, phrases in LISTS.items()),
    ],
    "rows for each system": [
        ["id", "system", "phrase"],
        ["007", "other", "a"],
        *([key, "mine", phrase] for key, _, phrase in PAIRS),
    ],
    "an unusual name": [["Results"], [], ["ID", "GPT"], *([key, "; ".join(phrases)] for key, phrases in LISTS.items())],
    "ids spoiled by a spreadsheet": [
        ["id", "keyphrases"],
        *zip([7, 1, "X3"], map("; ".join, LISTS.values()), strict=True),
    ],
    "the documents' own sheet": rows(),
}
OUTPUT_FORMS = {
    "CSV": {name: ("k.csv", delimited(table)) for name, table in OUTPUT_LAYOUTS.items()},
    "TSV": {name: ("k.tsv", delimited(table, "utf-16", delimiter="\t")) for name, table in OUTPUT_LAYOUTS.items()},
    "Excel": {name: ("k.xlsx", workbook(table)) for name, table in OUTPUT_LAYOUTS.items()},
    "JSON Lines": {
        "clean": ("k.jsonl", lines({"id": key, "keyphrases": phrases} for key, phrases in LISTS.items())),
        "with scores": (
            "k.jsonl",
            lines({"id": key, "keywords": [[p, 0.5] for p in phrases]} for key, phrases in LISTS.items()),
        ),
        "objects": (
            "k.jsonl",
            lines(
                {"id": key, "keywords": [{"text": p, "score": 1} for p in phrases]} for key, phrases in LISTS.items()
            ),
        ),
        "a phrase a line": ("k.jsonl", lines({"id": key, "phrase": phrase} for key, _, phrase in PAIRS)),
    },
    "JSON": {
        "records": ("k.json", json.dumps(RECORDS)),
        "wrapped": ("k.json", json.dumps({"model": "m", "results": RECORDS})),
        "by id": ("k.json", json.dumps(LISTS, indent=1)),
        "by id, with scores": (
            "k.json",
            json.dumps({key: dict.fromkeys(phrases, 0.5) for key, phrases in LISTS.items()}),
        ),
        "by id, objects": (
            "k.json",
            json.dumps({key: [{"keyword": p, "score": 1} for p in phrases] for key, phrases in LISTS.items()}),
        ),
    },
    "files": {
        "key files": ("k", key_files()),
        "text files": ("k.zip", zipped(key_files("out/{}.txt", "; ".join, "cp1252"))),
        "beside their texts": ("k", BESIDE),
        "Annif": ("k", key_files("{}.tsv", annif)),
        "Annif's suggestions": ("k", key_files("{}.annif", lambda phrases: annif(phrases).replace("\n", "\t0.5\n"))),
        "JSON files": ("k", key_files("{}.json", json.dumps)),
    },
}


def cases(forms):
    return {f"{kind}: {name}": form for kind, named in forms.items() for name, form in named.items()}


def read(path, **columns):
    """The documents, each source's lists and the summary, with no database."""
    chosen = Columns(**columns)
    with files_of(path, chosen.encoding) as files:
        survey = Survey(read_corpus(files, chosen))
        return list(survey.documents()), *survey.finish()


def read_lists(path, keys=tuple(LISTS), source="mine", **columns):
    with files_of(path, columns.get("encoding", "")) as files:
        return read_output(files, keys, source, Columns(**columns))
