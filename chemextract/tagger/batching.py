"""Packing sequences into rows of one length, for few compiled shapes and little padding."""

import bisect

import numpy as np

from chemextract.tagger.hashing import Indices, ranges

# Sequences are packed this many at a time: enough to fill rows, few enough to stay linear.
_POOL = 2048


def pack(lengths: Indices, width: int) -> tuple[Indices, int]:
    """Where each sequence starts, as `row * width + column`, and the number of rows.

    Neighbours in a row are one gap apart. No length may exceed `width`.
    """
    places = np.zeros(len(lengths), np.int64)
    rows = 0
    for first in range(0, len(lengths), _POOL):
        order = first + np.argsort(lengths[first : first + _POOL], kind="stable")
        waiting, sizes = order.tolist(), lengths[order].tolist()
        taken, starts = [], []
        while sizes:
            room, rows = width, rows + 1
            while fitting := bisect.bisect_right(sizes, room):
                taken.append(waiting.pop(fitting - 1))
                starts.append(rows * width - room)
                room -= sizes.pop(fitting - 1) + 1
        places[taken] = starts
    return places, rows


def lay_out(starts: Indices, lengths: Indices, width: int) -> tuple[Indices, Indices]:
    """Rows that hold the indices of the given ranges and -1 in gaps, and each range's place."""
    places, rows = pack(lengths, width)
    grid = np.full(rows * width, -1)
    grid[ranges(places, lengths)] = ranges(starts, lengths)
    return grid.reshape(rows, width), places


def windows(sentences: Indices, width: int) -> tuple[Indices, Indices, Indices, Indices]:
    """The starts and lengths of windows over all units, and those of the part each one answers for.

    A sentence that fits is one window. A longer one is covered by overlapping windows, which leave
    each unit a quarter of a row of context on both sides.
    """
    margin = width // 4
    lengths = np.diff(sentences)
    steps = np.where(lengths <= width, width, width - 2 * margin)
    counts = -(-lengths // steps)
    firsts, stops = np.repeat(sentences[:-1], counts), np.repeat(sentences[1:], counts)
    steps = np.repeat(steps, counts)
    own_starts = firsts + steps * ranges(np.zeros_like(counts), counts)
    own_ends = np.minimum(own_starts + steps, stops)
    starts = np.maximum(own_starts - margin, firsts)
    return starts, np.minimum(own_ends + margin, stops) - starts, own_starts, own_ends - own_starts


def padded(values: np.ndarray, length: int, fill: int = 0) -> np.ndarray:
    """`values`, filled up to `length` along the first axis."""
    result = np.full((length, *values.shape[1:]), fill, values.dtype)
    result[: len(values)] = values
    return result


def round_up(count: int, step: int) -> int:
    return -(-count // step) * step
