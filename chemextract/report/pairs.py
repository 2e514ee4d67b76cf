"""A document's relations, gathered by the two things that they join."""

import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from chemextract.document import Document, Mention
from chemextract.report.concepts import Concept


class Passage(NamedTuple):
    """A drug and an effect, by their index in `Document.mentions`."""

    drug: int
    effect: int
    score: float | None


@dataclass
class Pair:
    """A drug and an effect in one document. The best passage comes first."""

    type: str
    drug: Concept
    effect: Concept
    score: float | None = None
    passages: list[Passage] = field(default_factory=list)
    # No relation joins two of its mentions, so the passage is only where they come closest.
    whole_document: bool = False


def certainty(score: float | None) -> float:
    """What has no score was labelled in the input, and passes every filter."""
    return 1.0 if score is None else score


def find_pairs(document: Document, concepts: Sequence[Concept]) -> list[Pair]:
    """The pairs, likeliest first. `concepts` has each mention's concept."""
    pairs: dict[tuple[int, int], Pair] = {}
    for relation in sorted(document.relations, key=lambda relation: -certainty(relation.score)):
        drug, effect = concepts[relation.drug], concepts[relation.effect]
        pair = pairs.setdefault(
            (drug.number, effect.number), Pair(relation.type, drug, effect, relation.score)
        )
        pair.passages.append(Passage(relation.drug, relation.effect, relation.score))

    places = defaultdict(list)
    if document.concept_relations:
        for index, mention in enumerate(document.mentions):
            for identifier in mention.ids:
                places[identifier].append(index)
    for overall in document.concept_relations:
        if overall.drug in places and overall.effect in places:
            first, second = closest(document.mentions, places[overall.drug], places[overall.effect])
            drug, effect = concepts[first], concepts[second]
            passages = [Passage(first, second, overall.score)]
            pair = pairs.setdefault(
                (drug.number, effect.number),
                Pair(overall.type, drug, effect, overall.score, passages, whole_document=True),
            )
            pair.score = max(pair.score, overall.score, key=certainty)
    return sorted(pairs.values(), key=lambda pair: -certainty(pair.score))


def closest(
    mentions: Sequence[Mention], drugs: Sequence[int], effects: Sequence[int]
) -> tuple[int, int]:
    """The one of `drugs` and the one of `effects` that stand nearest each other."""
    effects = sorted(effects, key=lambda index: mentions[index].start)
    starts = [mentions[index].start for index in effects]
    neighbours = []
    for drug in drugs:
        place = bisect.bisect(starts, mentions[drug].start)
        neighbours += [(drug, effect) for effect in effects[max(place - 1, 0) : place + 1]]
    return min(neighbours, key=lambda two: abs(mentions[two[0]].start - mentions[two[1]].start))
