"""From the heads' candidate spans to the one answer that users get."""

from collections.abc import Sequence
from typing import NamedTuple

from chemextract.document import Document
from chemextract.tagger.spec import Head


class Candidate(NamedTuple):
    start: int
    end: int
    text: str
    head: int
    score: float
    subtype: str | None


def rescore(document: Document, candidates: list[Candidate], heads: Sequence[Head]) -> list[Candidate]:
    return candidates


def choose(
    candidates: list[Candidate], heads: Sequence[Head], threshold: float | None
) -> list[Candidate]:
    """The likeliest candidates that do not overlap, in the order of the text."""
    passing = [c for c in candidates if c.score >= (threshold or 0)]
    passing.sort(key=lambda c: (heads[c.head].fallback, -c.score, c.start))
    taken = bytearray(max((c.end for c in passing), default=0))
    chosen = []
    for candidate in passing:
        start, end = candidate[:2]
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            chosen.append(candidate)
    return sorted(chosen)
