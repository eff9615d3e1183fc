"""The concepts of a SKOS vocabulary."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from xml.sax import SAXException

from extraction.corpora.files import File, printable
from extraction.errors import UserError

FORMATS = {".ttl": "turtle", ".nt": "turtle"} | dict.fromkeys([".rdf", ".xml", ".owl", ".skos"], "xml")

# What a file says of one subject: its texts by kind (label, synonyms, definition or broader) and then by language.
# The language is "" where the file does not say which.
Facts = dict[str, dict[str, list[str]]]


def concepts(file: File) -> Iterator[tuple[str, Facts]]:
    """Each with its URI. Nothing is said of a deprecated one."""
    from rdflib import OWL, RDF, SKOS, Graph, Literal, URIRef
    from rdflib.exceptions import Error

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it prints a traceback for each ill-formed date
    graph, format = Graph(), FORMATS[file.suffix]
    try:
        content = file.read() if format == "xml" else file.text().encode()  # XML declares its own encoding
        graph.parse(BytesIO(content), format=format, publicID="file:///")
    except (SyntaxError, SAXException, Error, ValueError, LookupError, AssertionError, RecursionError) as error:
        kind = "RDF/XML" if format == "xml" else "Turtle"
        raise UserError(f"{file} is not valid {kind}: {printable(' '.join(str(error).split()), 120)}") from error

    def texts(concept: URIRef, predicate: URIRef) -> dict[str, list[str]]:
        found = defaultdict(list)
        for node in graph.objects(concept, predicate):
            # A note can be a resource that holds its text.
            if isinstance(text := node if isinstance(node, Literal) else graph.value(node, RDF.value), Literal):
                found[(text.language or "").lower().partition("-")[0]].append(str(text))
        return {language: sorted(found[language]) for language in sorted(found)}

    for concept in sorted(
        (each for each in graph.subjects(RDF.type, SKOS.Concept) if isinstance(each, URIRef)), key=str
    ):
        broader = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
        facts = {
            "label": texts(concept, SKOS.prefLabel),
            "synonyms": texts(concept, SKOS.altLabel),
            "definition": texts(concept, SKOS.scopeNote) | texts(concept, SKOS.definition),
            "broader": {"": sorted(map(str, broader))},
        }
        yield str(concept), {} if str(graph.value(concept, OWL.deprecated)) in ("true", "1") else facts
