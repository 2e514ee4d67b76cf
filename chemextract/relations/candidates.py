"""Every drug and effect within some sentences of each other."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from chemextract.document import Document, Mention, Span
from chemextract.errors import InputError
from chemextract.relations.labels import Labels, mentions_of

# The pairs of a sentence grow with the square of its mentions, so a pasted list must be refused.
MOST_CANDIDATES = 100_000


@dataclass(frozen=True, slots=True)
class Candidate:
    """Two mentions and the sentences that they start in, all by index."""

    drug: int
    effect: int
    drug_sentence: int
    effect_sentence: int

    @property
    def sentence_distance(self) -> int:
        return abs(self.drug_sentence - self.effect_sentence)

    @property
    def sentences(self) -> range:
        first, last = sorted((self.drug_sentence, self.effect_sentence))
        return range(first, last + 1)


def sentence_of(mention: Mention, sentence_starts: Sequence[int]) -> int:
    return max(bisect.bisect_right(sentence_starts, mention.start) - 1, 0)


def find_candidates(
    document: Document, sentences: Sequence[Span], labels: Labels, max_distance: int = 1
) -> list[Candidate]:
    """All pairs at most `max_distance` sentences apart; a negative distance means any."""
    if not sentences:
        return []
    reach = max_distance if max_distance >= 0 else len(sentences)
    starts = [start for start, _ in sentences]
    drugs, effects = (
        [(sentence_of(document.mentions[i], starts), i) for i in mentions_of(document, types)]
        for types in (labels.drug, labels.effect)
    )
    candidates: list[Candidate] = []
    for sentence, drug in drugs:
        first = bisect.bisect_left(effects, (sentence - reach,))
        last = bisect.bisect_left(effects, (sentence + reach + 1,))
        candidates += [Candidate(drug, effect, sentence, s) for s, effect in effects[first:last]]
        if len(candidates) > MOST_CANDIDATES:
            raise InputError(
                f"document {document.id}: more than {MOST_CANDIDATES:,} drug and effect pairs "
                "lie within this model's sentence distance; split the document."
            )
    return candidates
