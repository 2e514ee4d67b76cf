"""Marks the diseases that a text denies, suspects or places in the past, in either language."""

import dataclasses
import itertools
from bisect import bisect_right
from collections.abc import Iterator

from chemextract.document import DISEASE, Document
from chemextract.text import english_cues
from chemextract.text.sentences import sentence_spans


def mark_assertions(document: Document, language: str = "en") -> Document:
    """Sets `assertion` on each disease that has a cue. One that is already set is kept."""
    changed = {
        number: dataclasses.replace(mention, assertion=assertion)
        for number, assertion in _assertions(document, language)
        if assertion and not (mention := document.mentions[number]).assertion
    }
    if not changed:
        return document
    mentions = (changed.get(number, mention) for number, mention in enumerate(document.mentions))
    return dataclasses.replace(document, mentions=tuple(mentions))


def _assertions(document: Document, language: str) -> Iterator[tuple[int, str | None]]:
    text, mentions = document.text, document.mentions
    wanted = {number for number, mention in enumerate(mentions) if mention.type == DISEASE}
    if language == "ja":
        from chemextract.text.japanese_cues import find_assertions
    else:
        find_assertions = english_cues.find_assertions
        wanted = {
            n for n in wanted if english_cues.near_cue(text, mentions[n].start, mentions[n].end)
        }
    if not wanted:
        return
    sentences = sentence_spans(document, language)
    starts = [start for start, _ in sentences]
    homes = sorted((bisect_right(starts, m.start) - 1, n) for n, m in enumerate(mentions))
    for home, pairs in itertools.groupby(homes, lambda pair: pair[0]):
        numbers = [number for _, number in pairs]
        if home < 0 or wanted.isdisjoint(numbers):
            continue
        start, end = sentences[home]
        spans = [(mentions[n].start - start, min(mentions[n].end, end) - start) for n in numbers]
        found = zip(numbers, find_assertions(text[start:end], spans), strict=True)
        yield from (pair for pair in found if pair[0] in wanted)
