import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chemextract.tagger.batching import lay_out, pack, windows
from chemextract.tagger.hashing import ranges


@given(st.lists(st.integers(1, 16), max_size=60))
def test_each_sequence_lies_whole_in_one_row_with_gaps_around_it(lengths):
    lengths = np.array(lengths, np.int64)
    starts = np.cumsum(lengths) - lengths
    grid, places = lay_out(starts, lengths, 16)
    assert (grid >= 0).sum() == lengths.sum()
    framed = np.pad(grid, ((0, 0), (1, 1)), constant_values=-1)
    for start, length, place in zip(starts, lengths, places, strict=True):
        row, column = divmod(place, 16)
        assert framed[row, column : column + length + 2].tolist() == [
            -1,
            *range(start, start + length),
            -1,
        ]


def test_sentences_fill_their_rows():
    lengths = np.random.default_rng(0).integers(5, 70, 5000)
    assert lengths.sum() / (128 * pack(lengths, 128)[1]) > 0.95


@given(st.lists(st.integers(1, 100), min_size=1, max_size=10))
def test_windows_answer_for_every_unit_once_and_stay_in_their_sentence(lengths):
    sentences = np.cumsum([0, *lengths])
    starts, sizes, own_starts, own_sizes = windows(sentences, 16)
    assert ranges(own_starts, own_sizes).tolist() == list(range(sum(lengths)))
    assert (sizes <= 16).all()
    assert ((starts <= own_starts) & (own_starts + own_sizes <= starts + sizes)).all()
    first, last = np.searchsorted(sentences, [starts, starts + sizes - 1], side="right")
    assert (first == last).all()
