"""The running text of HTML and XML."""

import html
from collections.abc import Collection
from typing import Any

from lxml import etree

from extraction.corpora.files import File, printable
from extraction.errors import UserError

PARAGRAPH, LINE = "\0", "\1"  # neither can occur in parsed markup
HTML_BLOCKS = "p div h1 h2 h3 h4 h5 h6 ul ol dl table section article main header blockquote pre figure hr".split()  # noqa: SIM905
HTML_FURNITURE = "head script style noscript template svg nav aside footer button select".split()  # noqa: SIM905
LINE_ENDS = {"br", "li", "tr", "dt", "dd", "break"}


def running_text(root: Any, blocks: Collection[str], left_out: Collection[str]) -> str:
    """Paragraphs with an empty line between them. Inline markup leaves its words whole."""
    parts = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        tag = node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""
        parts.append(PARAGRAPH if tag in blocks else " " if tag in ("td", "th") else "")
        if event != "start":
            parts += [LINE if tag in LINE_ENDS else "", "" if node is root else node.tail or ""]
        elif tag in left_out or _is_citation(node, tag):
            walk.skip_subtree()
        elif node.tag is etree.Entity:  # defined in a DTD, which is never loaded; JATS uses HTML's names
            parts.append(html.unescape(node.text))
        elif node.text:
            parts.append(node.text.replace("\n", LINE) if tag == "pre" else node.text)
    paragraphs = (
        "\n".join(filter(None, (" ".join(line.split()) for line in paragraph.split(LINE))))
        for paragraph in "".join(parts).split(PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))


def _is_citation(node: Any, tag: str) -> bool:
    """The mark of a reference or footnote that would stick to the word before it, as in `grid4`."""
    if tag not in ("sup", "xref", "a"):
        return False
    text = "".join(node.itertext()).strip()
    if tag == "sup":
        links = node.find(".//{*}xref") is not None or node.find(".//{*}a") is not None
        return links or text in (",", "–")
    previous = node.getprevious()
    before = (node.getparent().text if previous is None else previous.tail) or ""
    glued = tag == "xref" and text.isdecimal() and (before[-1:].isalpha() or before[-1:] in (".", ")"))
    return glued or (node.find("{*}sup") is not None and not (node.text or "").strip())


def parse_xml(file: File) -> Any:
    data = file.text().encode().lstrip()
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
    refusal = UserError(f"{file} defines XML entities of its own, which KeyJury does not expand. Remove them.")
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" in data:
            raise refusal from error
        raise UserError(f"{file}, line {error.lineno}: this is not valid XML ({printable(error.msg)}).") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise refusal
    return root


def read_html(file: File) -> tuple[str, str, str]:
    """A page's title, its main text, and the keywords in its head."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(file.text().encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise UserError(f"{file} nests its tags too deeply to be read completely. Save it as text.")
    if root is None:
        return "", "", ""
    main = next((found[0] for tag in ("article", "main") if len(found := root.findall(f".//{tag}")) == 1), root)
    text = running_text(main, HTML_BLOCKS, HTML_FURNITURE)
    heading = main.find(".//h1")
    title = root.findtext("head/title") or ""
    if heading is not None and (shown := running_text(heading, (), ())) and text.partition("\n\n")[0] == shown:
        title, text = shown, text.partition("\n\n")[2]
    metas = [meta for meta in root.iter("meta") if meta.get("name", "").lower() in ("keywords", "citation_keywords")]
    return title, text, "; ".join(meta.get("content", "") for meta in metas)
