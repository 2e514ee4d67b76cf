"""More training sentences: copies in which listed names replace the labelled ones."""

import bisect
import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from chemextract.document import Document, Mention
from chemextract.tagger.examples import Source
from chemextract.text.sentences import sentence_spans

# These stand for no one compound, or read nothing like a listed name.
_KEPT_SUBTYPES = ("FAMILY", "FORMULA", "ABBREVIATION", "MULTIPLE", "IDENTIFIER")


def reads_as_text(name: str) -> bool:
    """Lexicons also hold inverted names, such as "Failure, Renal", and long descriptions."""
    return 2 < len(name) <= 40 and ", " not in name and " (" not in name


def swappable_sentences(source: Source, heads: Sequence[str], language: str) -> Source:
    """The sentences that have a mention of one of `heads`, and no overlapping mentions."""
    sentences = []
    for document in source.documents:
        mentions = sorted(
            (m for m in document.mentions if m.type in source.heads), key=lambda m: m.start
        )
        starts = [mention.start for mention in mentions]
        for start, end in sentence_spans(document, language) if mentions else ():
            inside = mentions[bisect.bisect_left(starts, start) : bisect.bisect_left(starts, end)]
            edges = [edge for m in inside for edge in (m.start, m.end)] + [end]
            if edges == sorted(edges) and any(_swappable(m, source, heads) for m in inside):
                moved = [_moved(mention, mention.start - start, mention.text) for mention in inside]
                sentences.append(Document(document.text[start:end], mentions=tuple(moved)))
    return dataclasses.replace(source, documents=sentences)


def swap_names(
    source: Source,
    names: Mapping[str, Sequence[Sequence[str]]],
    rate: float,
    capitals: float,
    rng: np.random.Generator,
) -> Source:
    """About `rate` copies of each swappable sentence, with names drawn from each head's lists.

    A share `capitals` of the names gets a capital letter, as brand names have.
    """
    copies = (rate * source.rate + rng.random(len(source.documents))).astype(int)
    sentences = []
    for index in np.repeat(np.arange(len(copies)), copies).tolist():
        sentence = source.documents[index]
        text, done, mentions = "", 0, []
        for mention in sentence.mentions:
            name = mention.text
            if _swappable(mention, source, list(names)):
                lists = names[source.heads[mention.type][0]]
                listed = lists[int(rng.integers(len(lists)))]
                name = listed[int(rng.integers(len(listed)))]
                if mention.text.islower() and name.istitle():
                    name = name.lower()
                if mention.text[0].isupper() or (capitals and rng.random() < capitals):
                    name = name[0].upper() + name[1:]
                mention = dataclasses.replace(mention, subtype=None)
            text += sentence.text[done : mention.start]
            mentions.append(_moved(mention, len(text), name))
            text, done = text + name, mention.end
        sentences.append(Document(text + sentence.text[done:], mentions=tuple(mentions)))
    return dataclasses.replace(source, documents=sentences, rate=1.0)


def _swappable(mention: Mention, source: Source, heads: Sequence[str]) -> bool:
    return (
        set(source.heads[mention.type]) <= set(heads)
        # A mention with a score was found by a model or a pattern, and may itself be wrong.
        and mention.score is None
        and mention.subtype not in _KEPT_SUBTYPES
        and not (mention.text.isascii() and mention.text.isupper())
    )


def _moved(mention: Mention, start: int, text: str) -> Mention:
    return Mention(start, start + len(text), text, mention.type, subtype=mention.subtype)
