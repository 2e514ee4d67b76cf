"""One incremental merge trainer for BPE-DICT and BPE-PMI.

Each step merges the allowed pair of neighbouring symbols that has the largest share of its
occurrences inside tagged names; ties go to the more frequent pair, then to the first in string
order. PMI is log P(name | pair) less a constant, so that share ranks pairs as PMI does. Where
nothing is tagged all shares tie, and the rule is plain BPE's.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

Pair = tuple[str, str]
# A string, and a flag for each character that says whether it is in a name; empty if none is.
TaggedPiece = tuple[str, bytes]

# A weight holds two counts: all occurrences, and above them those inside names. The symbols of
# one piece are equally frequent, so `&` gives the weight of a pair, and `+` adds both counts.
_SHIFT = 40
_ALL = (1 << _SHIFT) - 1


def learn_merges(
    pieces: Mapping[TaggedPiece, int], is_frozen: Callable[[str], bool] = lambda symbol: False
) -> Iterator[Pair]:
    """Yields merges in order until none is left. A frozen symbol is merged no further."""
    symbols, weights = _lay_out(pieces)
    # A linked list: a merge empties its right-hand place.
    before, after = list(range(-1, len(symbols) - 1)), list(range(1, len(symbols) + 1))
    frozen = {symbol for symbol in set(symbols) if not symbol or is_frozen(symbol)}
    counts: dict[Pair, int] = defaultdict(int)
    places: dict[Pair, list[int]] = defaultdict(list)
    for place, pair in enumerate(zip(symbols, symbols[1:], strict=False)):
        if pair[0] not in frozen and pair[1] not in frozen:
            counts[pair] += weights[place] & weights[place + 1]
            places[pair].append(place)
    queue = [_rank(pair, weight) for pair, weight in counts.items()]
    heapq.heapify(queue)

    while queue:
        # An entry may rank its pair too high, never too low.
        entry = heapq.heappop(queue)
        best = left, right = entry[2:]
        if not counts[best]:
            continue
        if (current := _rank(best, counts[best])) != entry:
            heapq.heappush(queue, current)
            continue
        yield best
        merged = left + right
        if stopped := is_frozen(merged):
            frozen.add(merged)
        risen = set()
        for place in places.pop(best):
            gone = after[place]
            if symbols[place] != left or symbols[gone] != right:
                continue
            weight = weights[place] & weights[gone]
            previous, following = before[place], after[gone]
            if (other := symbols[previous]) not in frozen:
                counts[pair := (other, left)] -= weights[previous] & weights[place]
                # Losing occurrences outside names raises the share of those inside.
                if counts[pair] > _ALL:
                    risen.add(pair)
                if not stopped:
                    counts[pair := (other, merged)] += weights[previous] & weight
                    places[pair].append(previous)
                    risen.add(pair)
            if (other := symbols[following]) not in frozen:
                counts[pair := (right, other)] -= weights[gone] & weights[following]
                if counts[pair] > _ALL:
                    risen.add(pair)
                if not stopped:
                    counts[pair := (merged, other)] += weight & weights[following]
                    places[pair].append(place)
                    risen.add(pair)
            symbols[place], symbols[gone], weights[place] = merged, "", weight
            after[place], before[following] = following, place
        counts[best] = 0
        for pair in risen:
            if counts[pair]:
                heapq.heappush(queue, _rank(pair, counts[pair]))


def _lay_out(pieces: Mapping[TaggedPiece, int]) -> tuple[list[str], list[int]]:
    """All pieces' characters in a row, with an empty symbol at each edge, and their weights."""
    symbols, weights = [""], [0]
    for (piece, inside), count in pieces.items():
        symbols += piece
        symbols.append("")
        weights += [count | flag * count << _SHIFT for flag in inside] or [count] * len(piece)
        weights.append(0)
    return symbols, weights


def _rank(pair: Pair, weight: int) -> tuple[float, int, str, str]:
    count = weight & _ALL
    return -(weight >> _SHIFT) / count, -count, *pair
