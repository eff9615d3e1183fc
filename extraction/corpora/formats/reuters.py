"""Reuters-21578 in its own SGML, and NLTK's plain-text edition of the ModApte articles."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, split_of
from extraction.errors import UserError

LABEL = "Reuters"
ARTICLES_A_FILE = 1000
ATTRIBUTE = re.compile(r'\b(\w++)="([^"]*+)"')
CONTROL_CODE = re.compile(r"&#(?:[12]?\d|3[01]|127);")
SIGN_OFF = re.compile(r"(?:^|(?<=\n)|(?<=[.\"\d] ))[ \t]*+(?:(?:REUTERS|(?i:reuter))[.\s]*+)++$")
CATEGORIES = ["PLACES", "PEOPLE", "ORGS", "EXCHANGES"]


def claims(files: list[File]) -> list[File]:
    if len(files) == 1 and re.match(rb"\s*+<(!DOCTYPE lewis|REUTERS )", files[0].read(100)):
        return files
    return [file for file in files if file.suffix in (".sgm", ".sgml")]


def read(files: list[File], columns: Columns) -> Reading:
    reading = Reading("Reuters SGML", (), ARTICLES_A_FILE * len(files), author_label=LABEL)
    reading.records = each_file(files, _articles, columns.skip_bad_files, reading.warnings)
    return reading


def _articles(file: File) -> Iterator[Record]:
    file = replace(file, origin=replace(file.origin, encoding=file.origin.encoding or "latin-1", not_unicode=[]))
    *articles, rest = file.text().split("</REUTERS>")
    line = 1
    for article in articles:
        before, opened, markup = article.partition("<REUTERS ")
        where = f"{file}, line {line + before.count(chr(10))}"
        if not opened or "<TEXT" in before:
            raise UserError(f"{where}: this </REUTERS> has no opening <REUTERS ...>.")
        if "<REUTERS " in markup:
            raise UserError(f"{where}: this article has no closing </REUTERS>.")
        yield _article(markup, where)
        line += article.count("\n")
    if not articles or rest.strip("\x1a \t\n"):
        start = rest.find("<REUTERS") if "<REUTERS" in rest else len(rest) - len(rest.lstrip())
        problem = "this article has no closing </REUTERS>" if "<REUTERS" in rest else "expected <REUTERS ...>"
        raise UserError(f"{file}, line {line + rest[:start].count(chr(10))}: {problem}. Is the file cut short?")


def _article(markup: str, where: str) -> Record:
    def element(name: str, within: str = markup) -> str:
        _, opened, after = within.partition(f"<{name}")
        inner, closed, _ = after.partition(f"</{name}>")
        if opened and not closed:
            raise UserError(f"{where}: this article's <{name}> is never closed.")
        return inner.partition(">")[2]

    def listed(name: str) -> list[str]:
        return re.findall("<D>([^<]*+)</D>", element(name))

    attributes = dict(ATTRIBUTE.findall(markup.partition(">")[0]))
    if not attributes.get("NEWID"):
        raise UserError(f"{where}: this article has no NEWID.")
    text = element("TEXT")
    # An UNPROC article is bare text; a BRIEF one is a title, and a placeholder for the body.
    body = element("BODY", text) if "<BODY" in text or "<TITLE" in text else text
    used = attributes.get("TOPICS") == "YES" and attributes.get("LEWISSPLIT") in ("TRAIN", "TEST")
    extra = {"date": element("DATE", markup.partition("<TEXT")[0]).strip()[:11].strip()}
    extra |= {"dateline": _plain(element("DATELINE", text)).strip(" -\n")}
    extra |= {name.lower(): ", ".join(listed(name)) for name in CATEGORIES}
    return Record(
        where,
        attributes["NEWID"],
        _plain(element("TITLE", text)),
        _unsigned(_plain(body)),
        attributes["LEWISSPLIT"].lower() if used else "",
        {name: value for name, value in extra.items() if value},
        {AUTHOR: listed("TOPICS")},
    )


def _plain(markup: str) -> str:
    return html.unescape(CONTROL_CODE.sub("", markup))


def _unsigned(body: str) -> str:
    body = body.rstrip()
    sign_off = SIGN_OFF.search(body, max(0, len(body) - 100))
    return body[: sign_off.start()] if sign_off else body


def claims_nltk(files: list[File]) -> list[File]:
    index = [file for file in files if file.path.name == "cats.txt"]
    articles = [file for file in files if file.path.name.isdecimal() and split_of(file)]
    return index[:1] + articles if index and articles else []


def read_nltk(files: list[File], columns: Columns) -> Reading:
    index, *articles = files
    topics = {name: topics for name, *topics in map(str.split, filter(str.strip, index.text().splitlines()))}

    def record(file: File) -> Record:
        title, *lines = _plain(file.text()).split("\n")
        # This edition indents every line of the body by two more spaces.
        text = _unsigned("\n".join(line.removeprefix("  ") for line in lines))
        lists = {AUTHOR: topics.get("/".join(file.path.parts[-2:]), [])}
        return Record(str(file), file.path.name, title, text, split_of(file), lists=lists)

    articles.sort(key=lambda file: file.path.name.zfill(20))
    reading = Reading("NLTK's Reuters", (), len(articles), author_label=LABEL)
    reading.records = each_file(articles, lambda file: [record(file)], columns.skip_bad_files, reading.warnings)
    return reading
