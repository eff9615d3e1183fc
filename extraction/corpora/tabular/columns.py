"""Which column of a table holds what."""

import re
from typing import Any

from extraction.corpora import AUTHOR
from extraction.corpora.options import Columns
from extraction.corpora.records import one_line, some
from extraction.corpora.tabular.jsons import ROW_LABEL
from extraction.corpora.tabular.tables import InputTable, fold
from extraction.errors import UserError


def header_names(columns: Columns) -> list[str]:
    """Every name by which to know a header."""
    chosen = [columns.id, columns.title, columns.text, columns.keyphrases, columns.split, *(columns.systems or [])]
    return [
        *filter(None, chosen),
        *(name for names in NAMES.values() for name in names),
        *LIKELY_IDS,
        *PAIRED,
        *PAIRED.values(),
    ]


class ColumnError(UserError):
    """The user has to say which column is which."""

    def __init__(self, table: InputTable, problem: str, command: str = "") -> None:
        super().__init__(f"{table.name} {problem} Its columns are {some(table.columns, 12)}.", command=command)
        self.header = table.columns


def _names(text: str) -> list[str]:
    return text.split(", ")


# Best first. EID is Scopus's id, and display name OpenAlex's title;
# UT, TI, AB and DE are the field tags of Web of Science.
NAMES = {
    "id": _names(
        "ut, ut unique wos id, id, document id, doc id, article id, paper id, text id, item id, record id, newid, "
        "eid, identifier, uid, 编号"
    ),
    "title": _names(
        "title, article title, document title, paper title, headline, heading, ti, titel, titre, título, 标题, "
        "otsikko, display name"
    ),
    "text": _names(
        "text, full text, body, content, contents, document text, article text, body text, abstract, ab, "
        "abstract note, texts, document, article, doc, story, summary, description, passage, inhalt, texte, texto, "
        "正文, 摘要, tokens, teksti, zusammenfassung, résumé, resumen, resumo, tiivistelmä"
    ),
    "keyphrases": _names(
        "author keyphrases, author keywords, keyphrases, keywords, de, gold keyphrases, gold keywords, keyphrase, "
        "keyword, key terms, phrases, phrase, keys, gold, topics, tags, subjects, terms, schlagwörter, mots clés, "
        "关键词, subject uris, schlagworte, schlüsselwörter, stichwörter, mots clefs, palabras clave, "
        "palavras chave, avainsanat, asiasanat"
    ),
    "split": _names("split, partition, subset"),
}
# These serve as ids in a table of documents only if every row has its own.
LIKELY_IDS = _names("doc no, pmid, pmcid, doi, key, file name, file, document, doc, number, no, nr, #, identifiant")
# These are the text and its keyphrases only when they come together, as in KPEval's and OpenNMT's files.
PAIRED = {"source": "target", "src": "tgt"}
# An index that pandas or R wrote, without a name.
ROW_LABELS = ["column 1", "Unnamed: 0", "__index_level_0__", ROW_LABEL]
AS_WORDS = "pred sents"  # OpenNMT-kpg writes each phrase as a list of words
PREDICTED = ["predictions", "predicted", "prediction", "output", "pred", "preds", AS_WORDS, "generated text"]
PREDICTED += ["predicted keyphrases", "predicted keywords", "generated keyphrases", "results"]
SYSTEM = ["system", "method", "model", "source"]  # the column that says whose list a row holds

NUMBERED = re.compile(r"(keyphrase|keyword|phrase|term|kw|kp)\d{1,3}")
LISTS = "(keyphrases|keywords|kps)?"
PARTS = [re.compile(f"{LISTS}({kind}){LISTS}") for kind in ("extractive|present", "abstractive|absent")]
# Objects whose fields describe the document itself, unlike `journal.title`.
WRAPPERS = ["data", "meta", "metadata", "fields", "_source", "document", "doc", "article", "paper", "attributes", "row"]


def find(table: InputTable, columns: Columns, role: str, *others: str, taken: Any = ()) -> int | None:
    """The position of the column that the user named for this role, or else of the one with a usual name."""
    if chosen := getattr(columns, role):
        return named(table, chosen)
    names = [*NAMES[role], *others]
    if any("." in column for column in table.columns):
        names += [f"{wrapper}.{name}" for name in names for wrapper in WRAPPERS]
    places = (table.index(name) for name in names)
    return next((place for place in places if place is not None and place not in taken), None)


def named(table: InputTable, name: str) -> int:
    place = table.columns.index(name) if name in table.columns else table.index(name)
    if place is None:
        raise ColumnError(table, f"has no column {name!r}.")
    return place


def numbered(table: InputTable) -> list[int]:
    """Columns such as `Keyword 1`, `Keyword 2`, with a phrase in each."""
    return [place for place, name in enumerate(table.columns) if NUMBERED.fullmatch(fold(name))]


def unnamed(table: InputTable) -> list[int]:
    """The columns 0, 1, 2, as pandas names those of a frame made from lists."""
    places = [place for place, name in enumerate(table.columns) if name.isdecimal()]
    return places if [table.columns[place] for place in places] == list(map(str, range(len(places)))) else []


def parts(table: InputTable) -> list[int]:
    """The columns of present and of absent keyphrases, which make one list together."""
    found = [[place for place, name in enumerate(table.columns) if kind.fullmatch(fold(name))] for kind in PARTS]
    return [places[0] for places in found] if all(found) else []


def paired(table: InputTable) -> tuple[int | None, int | None]:
    """The columns of the text and its keyphrases, if the table calls them source and target."""
    for source, target in PAIRED.items():
        if table.index(source) is not None and table.index(target, "prediction", "predictions") is not None:
            return table.index(source), table.index(target)
    return None, None


def source_name(written: str) -> str:
    name = " ".join(re.sub("[,;|=]", " ", one_line(written)).split())[:60].strip()
    if fold(name) == "id":  # only Web of Science has an ID that is not the id
        return "Keywords Plus"
    return AUTHOR if fold(name) == AUTHOR else name
