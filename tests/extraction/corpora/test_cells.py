import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.corpora.tabular.cells import clean_phrases, divide_column, listed
from extraction.corpora.tabular.tables import guard, unguard
from extraction.errors import UserError


def divided(*cells):
    return divide_column([("here", listed(cell, "here")) for cell in cells])


def test_one_separator_holds_for_the_whole_column():
    assert divided("Goethe, Johann Wolfgang von; Weimar", "Schiller, Friedrich", "") == [
        ["Goethe, Johann Wolfgang von", "Weimar"],
        ["Schiller, Friedrich"],
        [],
    ]


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("1,2-diol, trade (oil, gas),rain", ["1,2-diol", "trade (oil, gas)", "rain"]),
        ("[18F]FDG; PET", ["[18F]FDG", "PET"]),
        ("(R)-limonene; <b>; =SUM(A1)", ["(R)-limonene", "<b>", "=SUM(A1)"]),
        ("النفط، الغاز", ["النفط", "الغاز"]),
        ("النفط، الخام؛ الغاز", ["النفط، الخام", "الغاز"]),
        ('"oil; gas"; rain', ["oil; gas", "rain"]),
        ("P&ID; R&amp;D", ["P&ID", "R&amp;D"]),
        ("Keyword extraction: methods; ranking", ["Keyword extraction: methods", "ranking"]),
        ('["IEEE 802.11", "1. FC", "2. Liga", "\'a\'", "etc."]', ["IEEE 802.11", "1. FC", "2. Liga", "'a'", "etc."]),
        ('[["oil"], ["gas"]]', ["oil", "gas"]),
        ("oil; natural\ngas; OIL", ["oil", "natural gas"]),
        ("石油；天然气", ["石油", "天然气"]),
        ('["oil", 1984, null]', ["oil", "1984"]),
        ("['oil', 1984]", ["oil", "1984"]),
        ("[(9.0, 'oil'), (4.0, \"farmer's\")]", ["oil", "farmer's"]),
        ("{'keyphrases': ['oil', 'gas']}", ["oil", "gas"]),
        ("[{'keyword': 'oil', 'score': 0.5}]", ["oil"]),
        ("1. cocoa harvest\n2. rain", ["cocoa harvest", "rain"]),
        ("[]", []),
        ("NA", ["NA"]),
        ("oil; \x1b[32mgas\x1b[0m", ["oil", "gas"]),
    ],
)
def test_a_cell_gives_its_phrases(cell, phrases):
    assert divided(cell) == [phrases]


@given(st.lists(st.text(max_size=20), max_size=6), st.sampled_from([json.dumps, repr]))
def test_a_printed_list_reads_back(phrases, printed):
    assert divided(printed(phrases)) == [clean_phrases(phrases, "here")]


@given(st.text("'=+-@a", max_size=5))
def test_a_guarded_cell_is_no_formula_and_reads_back(text):
    assert not guard(text).startswith(tuple("=+-@"))
    assert unguard(guard(text)) == text


PIECES = [*"[](){}'\",;:|\\\n\t<>`-1. a\0\ud800", "np.", "<a:b>", "['", "']", "```", "\\N{", "\\x", "None", "1e999"]


@pytest.mark.slow
@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=3))
def test_any_cells_give_clean_phrases_or_a_clear_error(cells):
    with suppress(UserError):
        for phrases in divided(*cells):
            assert all(phrase and phrase == phrase.strip() and phrase.isprintable() for phrase in phrases)
