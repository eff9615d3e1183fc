import gzip
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import UserError
from tests.support.forms import pdf, read, save, tarred
from tests.support.fuzzing import damaged, damages, reads_or_refuses

SGML = b"""<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" OLDID="9" NEWID="1">
<DATE> 2-MAR-1987 10:00:00.00</DATE>
<TOPICS><D>grain</D><D>wheat</D><D>grain</D></TOPICS><PLACES><D>lorne</D></PLACES>
<TEXT>&#2;
<TITLE>MILLS &lt;MIL> GAIN</TITLE>
<DATELINE>    KELD, March 2 - </DATELINE><BODY>The M\xfcller mills &amp; docks said
that trade rose.&#127;
    Wheat     184     151
 Reuter
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TEST" NEWID="2">
<TEXT TYPE="BRIEF">&#2;
******<TITLE>BANK RAISES RATE
</TITLE>Blah blah blah.
&#3;</TEXT>
</REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="3">
<TEXT TYPE="UNPROC">&#2;
  WEEKLY REPORT
 Loans......644, a trader told
Reuters.
&#3;</TEXT>
</REUTERS>
"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "missing.dtd">
<article><front><article-meta><article-id pub-id-type="pmc">12</article-id>
<title-group><article-title>On <italic>Fucus</italic></article-title></title-group>
<abstract><p>CO<sub>2</sub> rose&mdash;fast.<!-- no --> Then it fell.</p></abstract>
<kwd-group><title>Keywords</title><kwd><sc>l</sc>-Alanine</kwd><kwd>sea weed</kwd></kwd-group>
<kwd-group kwd-group-type="abbreviations"><kwd>CO, carbon</kwd></kwd-group>
<kwd-group xml:lang="fr"><kwd>algue</kwd></kwd-group></article-meta></front>
<body><sec><label>1</label><title>Methods</title><p>We dived.<fig><p>A map</p></fig> We counted.</p></sec></body>
<back><ref-list><ref><article-title>Cited</article-title></ref></ref-list></back></article>"""


def fields(documents):
    return [(d.key, d.title, d.text, d.split) for d in documents]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reut2-000.sgm", SGML),
        ("news", SGML.replace(b"\n", b"\r\n")),
        ("a.sgm", SGML.decode("latin-1").encode()),
        ("d", {"a.sgm": SGML, "README.txt": b"a", "topics.txt": b"b", "places.txt": b"c"}),
        ("d.tar.gz", tarred({"a.sgm": SGML})),
    ],
    ids=["file", "no ending", "UTF-8", "folder", "archive"],
)
def test_reuters_keeps_its_layout_and_loses_its_wire_codes(tmp_path, name, content):
    documents, lists, _ = read(save(tmp_path, name, content))
    assert fields(documents) == [
        (
            "1",
            "MILLS <MIL> GAIN",
            "The Müller mills & docks said\nthat trade rose.\n    Wheat     184     151",
            "train",
        ),
        ("2", "BANK RAISES RATE", "", ""),
        ("3", "", "  WEEKLY REPORT\n Loans......644, a trader told\nReuters.", "test"),
    ]
    assert documents[0].extra == {"date": "2-MAR-1987", "dateline": "KELD, March 2", "places": "lorne"}
    assert lists == {"author": {"1": ["grain", "wheat"], "2": [], "3": []}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SGML[:-30], "line 19: this article has no closing"),
        (SGML.replace(b"</REUTERS>", b"", 1), "line 2: this article has no closing"),
        (SGML.replace(b' NEWID="2"', b""), "line 13: this article has no NEWID"),
        (SGML.replace(b"</BODY>", b""), "line 2: this article's <BODY> is never closed"),
        (SGML.replace(b'NEWID="3"', b'NEWID="1"'), "line 19: the id '1' is already used"),
        (b"Hello", "line 1: expected <REUTERS"),
    ],
    ids=range(6),
)
def test_broken_reuters_names_the_file_and_line(tmp_path, content, message):
    with pytest.raises(UserError, match=f"a.sgm, {message}"):
        read(save(tmp_path, "a.sgm", content))


@settings(max_examples=150)
@given(st.sampled_from([("a.sgm", SGML), ("a.xml", JATS.encode()), ("a.pdf", pdf("Some text"))]), damages)
def test_damaged_markup_is_read_or_clearly_refused(tmp_path_factory, sample, changes):
    assert reads_or_refuses(save(tmp_path_factory.getbasetemp(), sample[0], damaged(sample[1], changes)))


def test_nltks_reuters(tmp_path):
    files = {
        "cats.txt": "training/5 oat corn\n",
        "training/5": "OATS &lt;O> UP\n  Prices\n      rose.\n  \n",
        "test/14": "T\n",
    }
    documents, lists, _ = read(save(tmp_path, "d", files))
    assert fields(documents) == [("5", "OATS <O> UP", "Prices\n    rose.", "train"), ("14", "T", "", "test")]
    assert lists == {"author": {"5": ["oat", "corn"], "14": []}}


def test_inspec_joins_its_wrapped_lines(tmp_path):
    files = {
        "2.abstr": "A long\n\ttitle\r\nThe\n\ttext\r\n",
        "2.uncontr": "one; two\n\twords\r\n",
        "2.contr": "term\r\n",
    }
    documents, lists, _ = read(save(tmp_path, "d", {"Validation": files}))
    assert fields(documents) == [("2", "A long title", "The text", "dev")]
    assert lists == {"author": {"2": ["one", "two words"]}, "controlled": {"2": ["term"]}}


def test_jats_gives_the_running_text_and_the_authors_keywords(tmp_path):
    documents, lists, _ = read(save(tmp_path, "a.nxml", JATS))
    assert fields(documents) == [
        ("PMC12", "On Fucus", "CO2 rose—fast. Then it fell.\n\nMethods\n\nWe dived. We counted.", "")
    ]
    assert lists == {"author": {"PMC12": ["l-Alanine", "sea weed"]}}


def test_xml_entities_are_refused(tmp_path):
    own = save(tmp_path, "own.txt", "private")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9)) + '<!ENTITY e9 "ha">'
    for entities in [f'<!ENTITY e0 SYSTEM "{own.as_uri()}">', laughs]:
        xml = JATS.replace('dtd">', f'dtd" [{entities}]>').replace("We dived.", "&e0;")
        with pytest.raises(UserError, match="defines XML entities"):
            read(save(tmp_path, "a.xml", xml))


def test_a_machines_keys_are_not_the_authors(tmp_path):
    files = {
        "docsutf8/a.txt": "Tides &#xa3;5",
        "keys/a.key": "\tMoon\nSea, open\n\tmachine one\nmachine two\n",
        "keys/b.key": "x",
    }
    documents, lists, summary = read(save(tmp_path, "d", files))
    assert (documents[0].text, lists) == ("Tides £5", {"author": {"a": ["Moon", "Sea, open"]}})
    assert "No document was found for 1 key file: keys/b.key." in summary.warnings


def test_a_wrapped_key_is_one_phrase(tmp_path):
    files = {"a.txt": "Text", "a.key": "tides\nopen\n\tsea\n"}
    assert read(save(tmp_path, "d", files))[1] == {"author": {"a": ["tides", "open sea"]}}


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    files = {"set/train/1.txt": "a", "set/train/1.key": "x", "set/test/1.txt": "b", "set/test/1.key": "y"}
    documents, lists, _ = read(save(tmp_path, "d", files))
    assert fields(documents) == [("test/1", "", "b", "test"), ("train/1", "", "a", "train")]
    assert lists == {"author": {"test/1": ["y"], "train/1": ["x"]}}


def test_a_pdf_loses_the_hyphens_at_its_line_ends(tmp_path):
    (document,), *_ = read(save(tmp_path, "a.pdf", pdf("A nar-\nrow deep-\nsea anti-\nNATO deep-sea port")))
    assert document.text == "A narrow deep-sea anti-NATO deep-sea port"


def test_html_gives_its_main_text(tmp_path):
    html = """<title>Site</title><meta name="Keywords" content="tides, moon"><div>Cookies</div>
    <article><h1>Tides</h1><p>The <b>s</b>ea<br>rises &amp;
    falls.</p><style>p {}</style><ul><li>high<li>low</ul></article>"""
    documents, lists, _ = read(save(tmp_path, "a.html", html))
    assert fields(documents) == [("a", "Tides", "The sea\nrises & falls.\n\nhigh\nlow", "")]
    assert lists == {"author": {"a": ["tides", "moon"]}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf(""), "a.pdf has no text; it may be a scan"),
        ("a.pdf", pdf("Secret", password="x"), "a.pdf is locked with a password"),
        ("a.xml", "<html/>", "no JATS"),
        ("a.xml", "<article>\n<front>", "a.xml, line 2: this is not valid XML"),
        ("a.html", "<div>" * 5000 + "Lost", "too deeply"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(save(tmp_path, name, content))


def test_all_of_reuters_comes_in(public_data):
    documents, lists, _ = read(public_data / "data/reuters21578.tar.gz")
    assert [int(document.key) for document in documents] == list(range(1, 21579))
    assert sum(len(topics) >= 5 for topics in lists["author"].values()) == 125
    assert Counter(document.split for document in documents) == {"train": 9603, "test": 3299, "": 8676}
    assert not any("Blah blah" in d.text or d.text.lower().endswith("\n reuter") for d in documents)
    assert "ü" in documents[17979].text


@pytest.mark.parametrize(
    ("folder", "published"), [("inspec", "inspec"), ("kpcrowd", "kpcrowd"), ("semeval2010", "semeval2010")]
)
def test_native_samples_give_the_published_keys(public_data, folder, published):
    with gzip.open(public_data / f"data/keyphrases/{published}.jsonl.gz") as file:
        gold = {record["id"]: record["keyphrases"] for record in map(json.loads, file)}
    for key, phrases in read(public_data / "data/formats" / folder)[1]["author"].items():
        assert {phrase.lower() for phrase in phrases} == {phrase.lower() for phrase in gold[key]}


@pytest.mark.parametrize("folder", ["jats", "pmc-schutz"])
def test_real_papers_lose_their_keyword_block(public_data, folder):
    documents, lists, _ = read(public_data / "data/formats" / folder)
    assert 0 < max(map(len, lists["author"].values())) < 8
    for document in documents:
        paragraphs = {line.strip() for line in document.text.splitlines()[:120]}
        assert "Keywords" not in document.text
        assert len(paragraphs & set(lists["author"][document.key])) <= 1  # a heading may be a keyword too


@pytest.mark.parametrize("keys", ["\tcocoa\n\train\n", "\tcocoa\nrain\n\ta machine's key\nanother\n"])
def test_two_indented_keys_are_not_taken_for_two_lists(tmp_path, keys):
    (tmp_path / "a.txt").write_text("The cocoa harvest had rain.")
    (tmp_path / "a.key").write_text(keys)
    assert read(tmp_path)[1]["author"] == {"a": ["cocoa", "rain"]}
