"""Counts of pieces: the strings, cut by a rule from normalised words, that vocabularies cover."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from chemextract.document import Document
from chemextract.subwords.merges import TaggedPiece
from chemextract.subwords.rules import RuleSegmenter
from chemextract.subwords.segmenter import Segmenter, units
from chemextract.text.normalise import normalise_word
from chemextract.text.words import split_words


def normal_form(word: str) -> str:
    """A word as the tagger hands it to a segmenter."""
    return word if word.isascii() and word.isprintable() else normalise_word(word)[0]


def cut_text(segmenter: Segmenter, text: str) -> str:
    """The units that the tagger would see, with a space between each two."""
    words = units(segmenter, [normal_form(word) for word in text.split()])
    return " ".join(unit for word in words for unit in word)


def count_pieces(texts: Iterable[str], rule: str) -> Counter[str]:
    words: Counter[str] = Counter()
    for text in texts:
        words.update(text.split())
    return _cut_counts(words, rule)


def count_tagged_pieces(documents: Iterable[Document], rule: str) -> Counter[TaggedPiece]:
    """Counts a piece apart for each way in which names cover it."""
    plain: Counter[str] = Counter()
    tagged: Counter[tuple[str, bytes]] = Counter()
    for document in documents:
        words, starts = split_words(document.text)
        plain.update(words)
        inside = np.zeros(len(document.text), np.uint8)
        for mention in document.mentions:
            inside[mention.start : mention.end] = 1
        if words:
            for index in np.flatnonzero(np.maximum.reduceat(inside, starts)).tolist():
                word, start = words[index], starts[index]
                plain[word] -= 1
                tagged[word, inside[start : start + len(word)].tobytes()] += 1

    pieces = Counter({(piece, b""): count for piece, count in _cut_counts(+plain, rule).items()})
    segmenter = RuleSegmenter(rule)
    for (word, flags), count in tagged.items():
        if (form := normal_form(word)) != word:
            flags = bytes(flags[source] for source in normalise_word(word)[1])
        for piece in units(segmenter, [form])[0]:
            own, flags = flags[: len(piece)], flags[len(piece) :]
            pieces[piece, own if any(own) else b""] += count
    return pieces


def _cut_counts(words: Counter[str], rule: str) -> Counter[str]:
    find = RuleSegmenter(rule).pattern.findall
    pieces: Counter[str] = Counter()
    for word, count in words.items():
        for piece in find(normal_form(word)):
            pieces[piece] = pieces.get(piece, 0) + count
    return pieces
