import collections

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract.lexicon.tables import VALUE_BITS, KeyTable, LineTable

PAIRS = st.lists(st.tuples(st.text(max_size=3), st.integers(0, 2**VALUE_BITS - 1)))


@given(PAIRS, PAIRS)
def test_a_key_table_answers_as_a_dict_does(first, second):
    table = KeyTable(KeyTable.merge(KeyTable.pack(first), set(second) - set(first)))
    expected = collections.defaultdict(set, absent=set())
    for key, value in first + second:
        expected[key].add(value)
    assert {key: table.get(key) for key in expected} == {k: sorted(v) for k, v in expected.items()}


def test_a_number_that_would_spill_into_the_hash_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        KeyTable.pack([("key", 2**VALUE_BITS)])


def test_a_line_table_returns_every_line():
    lines = [f"línea\t{number}" * (number % 3) for number in range(200)]
    table = LineTable(LineTable.pack(lines))
    assert [table[number] for number in range(200)] == list(table) == lines
