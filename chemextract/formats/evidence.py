"""The sentences in which a mention or a relation was found."""

import bisect

from chemextract.document import Document, Mention, Relation, Span
from chemextract.text.script import language_of
from chemextract.text.sentences import sentence_spans

# Text with no stops, such as a list, is one endless sentence; quoting it for each of its mentions
# would make the output grow with the square of its length.
MAX_CONTEXT = 500


def sentences_of(document: Document) -> list[Span]:
    return sentence_spans(document, language_of(document.text))


class Evidence:
    """A document's sentences, split once and then looked up."""

    def __init__(self, document: Document) -> None:
        self._mentions = document.mentions
        spans = sentences_of(document) if document.mentions else []
        self._starts = [0, *(start for start, _ in spans)]
        self._ends = [*(end for _, end in spans), len(document.text)]

    def of_mention(self, mention: Mention) -> Span:
        return self._around(mention.start, mention.end)

    def of_relation(self, relation: Relation) -> Span:
        """From the sentence of the first of its two mentions to that of the last."""
        drug, effect = self._mentions[relation.drug], self._mentions[relation.effect]
        return self._around(min(drug.start, effect.start), max(drug.end, effect.end))

    def _around(self, start: int, end: int) -> Span:
        first = self._starts[bisect.bisect_right(self._starts, start) - 1]
        last = self._ends[bisect.bisect_left(self._ends, end)]
        return max(first, start - MAX_CONTEXT), min(last, end + MAX_CONTEXT)
