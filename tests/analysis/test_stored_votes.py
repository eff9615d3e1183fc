"""JSON lists are read as text, without decoding them."""

import json

from hypothesis import given
from hypothesis import strategies as st

from analysis.stored_votes import ROW_BREAK, numbers, some_rows

LISTS = st.lists(st.integers(-(10**6), 10**6), max_size=4)


def pieces(rows):
    return [ROW_BREAK.join(map(json.dumps, rows[start : start + 3])) for start in range(0, len(rows), 3)]


def expected(lists):
    return [[number for each in lists for number in each], list(map(len, lists))]


@given(st.lists(st.tuples(LISTS, st.booleans())))
def test_the_chosen_rows_give_their_numbers_and_lengths(rows):
    chosen = some_rows(pieces([row for row, _ in rows]), [keep for _, keep in rows])
    assert [found.tolist() for found in numbers(chosen)] == expected([row for row, keep in rows if keep])


@given(st.lists(st.lists(LISTS, min_size=1, max_size=3)))
def test_lists_of_lists_give_the_inner_ones(rows):
    assert [found.tolist() for found in numbers(pieces(rows))] == expected([each for row in rows for each in row])
