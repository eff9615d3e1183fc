"""PubMed Central's JATS XML: the abstract and the body, with the authors' keywords apart."""

import re
from collections.abc import Iterator
from typing import Any

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.markup import parse_xml, running_text
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, split_of
from extraction.corpora.tabular.cells import divide, own_separator
from extraction.errors import UserError

BLOCKS = {"p", "title", "sec", "list-item", "disp-quote", "def-item", "disp-formula"}
LEFT_OUT = {"kwd-group", "table-wrap", "fig", "supplementary-material", "ref-list", "fn", "label", "object-id"}
LEFT_OUT |= {"disp-formula", "tex-math", "annotation"}
NOT_KEYWORDS = re.compile(
    r"abbr|jel|pacs|msc|classification|organism|subject|mesh|heading|discipline|taxonom|hwp|publisher|inspec",
    re.IGNORECASE,
)
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def claims(files: list[File]) -> list[File]:
    return [file for file in files if file.suffix in (".xml", ".nxml")]


def read(files: list[File], columns: Columns) -> Reading:
    reading = Reading("JATS", (), len(files))
    reading.records = each_file(files, _articles, columns.skip_bad_files, reading.warnings)
    return reading


def _articles(file: File) -> Iterator[Record]:
    articles = [found for found in parse_xml(file).iter("{*}article") if found.find("{*}front") is not None]
    if not articles:
        raise UserError(f"{file} holds no JATS <article> with a <front>, the only XML that KeyJury reads.")
    for number, article in enumerate(articles, 1):
        key = _pmc_id(article) or (file.path.stem if len(articles) == 1 else f"{file.path.stem}-{number}")
        abstracts = _front(article, "abstract")
        plain = [abstract for abstract in abstracts if not abstract.get("abstract-type")]
        text = _text((plain or abstracts)[:1] + article.findall("{*}body"))
        title = _text(_front(article, "title-group/{*}article-title"))
        extra = {
            "journal": _text(article.findall("{*}front/{*}journal-meta//{*}journal-title")[:1]),
            "year": _text(_front(article, "pub-date/{*}year")[:1]),
        }
        extra = {name: value for name, value in extra.items() if value}
        yield Record(str(file), key, title, text, split_of(file), extra, {AUTHOR: _keywords(article)})


def _front(article: Any, path: str) -> list[Any]:
    return article.findall("{*}front/{*}article-meta/{*}" + path)


def _text(elements: list[Any]) -> str:
    return "\n\n".join(filter(None, (running_text(element, BLOCKS, LEFT_OUT) for element in elements)))


def _pmc_id(article: Any) -> str:
    ids = [found.text for found in _front(article, "article-id") if found.get("pub-id-type") in ("pmc", "pmcid")]
    return "PMC" + ids[0].strip().removeprefix("PMC") if ids and ids[0] else ""


def _keywords(article: Any) -> list[str]:
    language = article.get(LANGUAGE, "en")[:2].lower()
    groups = [
        group
        for group in _front(article, "kwd-group")
        if not NOT_KEYWORDS.search(f"{group.get('kwd-group-type')} {group.findtext('{*}title')}")
    ]
    groups = [group for group in groups if "author" in group.get("kwd-group-type", "").lower()] or groups
    groups = [group for group in groups if group.get(LANGUAGE, language)[:2].lower() == language] or groups[:1]
    return [keyword for group in groups for keyword in _group(group)]


def _group(group: Any) -> list[str]:
    """Some publishers put the whole list into one element."""
    keywords = [_text([keyword]) for keyword in group.iter("{*}kwd")]
    keywords += [_text(compound[-1:]) for compound in group.iter("{*}compound-kwd")]  # a code, then its words
    if len(keywords) == 1:
        return divide(keywords[0], own_separator(keywords[0]) or "none")
    return [part for keyword in keywords for part in keyword.split(";")]
