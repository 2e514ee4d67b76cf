"""What a whole document says for each pair of concepts, as one dense row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chemextract.relations.batch import ASSERTIONS, Batch, Pairs, expand
from chemextract.relations.concepts import Concepts, look_up
from chemextract.relations.tokens import Indices, mix
from chemextract.relations.wording import to_matrix

Scores = NDArray[np.floating]
Column = NDArray[np.floating | np.integer | np.bool_]
# The score of evidence that is not there. Scores are log odds.
ABSENT = -8.0


@dataclass(frozen=True)
class Scene:
    """A batch with its pairs and concepts: all that features are made from."""

    batch: Batch
    pairs: Pairs
    concepts: Concepts

    @property
    def concept_pairs(self) -> tuple[Indices, Indices]:
        """The drug and the effect of each group of pairs."""
        first = self.pairs.group_starts
        of_mention = self.batch.concepts
        return of_mention[self.pairs.drugs[first]], of_mention[self.pairs.effects[first]]


def identity_features(scene: Scene) -> sparse.csr_array:
    """Which drug and which effect, each with its ancestors and its name's last word."""
    lineages = np.vstack([scene.concepts.hashes, scene.concepts.ancestors])
    first, outline = np.unique(scene.batch.concepts, return_index=True)[1], scene.batch.outline
    lineages = np.vstack([lineages, outline.heads[first], outline.endings[first]])
    drug, effect = (lineages[:, side] for side in scene.concept_pairs)
    return to_matrix(np.vstack([mix(1, drug) * (drug > 0), mix(2, effect) * (effect > 0)]).T)


def pairing_features(scene: Scene) -> sparse.csr_array:
    """The two together, and each with the other's nearest ancestors."""
    lineages = np.vstack([scene.concepts.hashes, scene.concepts.ancestors[:3]])
    drug, effect = (lineages[:, side] for side in scene.concept_pairs)
    drug, effect = drug[:, None], effect[None, :]
    crossed = mix(drug, effect) * ((drug > 0) & (effect > 0))
    return to_matrix(crossed.reshape(len(lineages) ** 2, -1).T)


def evidence_features(
    scene: Scene, pair_scores: Mapping[str, Scores], concept_scores: Mapping[str, Scores]
) -> NDArray[np.float32]:
    """From the first stage's scores for the pairs of mentions and for the pairs of concepts."""
    columns = [*_placing(scene), *concept_scores.values()]
    for scores in pair_scores.values():
        columns += _support(scene, scores.clip(ABSENT, -ABSENT))
    profile = np.array(list(_profile(scene)), np.float32)
    sides = [profile.take(side, 1) for side in scene.concept_pairs]
    return np.vstack([np.array(columns, np.float32), *sides]).T


def _placing(scene: Scene) -> Iterator[Column]:
    """How often and how closely the two concepts meet, and where in the document."""
    batch, pairs = scene.batch, scene.pairs
    starts, distances = pairs.group_starts, pairs.sentence_distances
    documents = batch.documents[pairs.drugs]
    sentence = batch.sentences[pairs.effects] - batch.first_sentences[documents]
    length = batch.sentence_counts[documents]
    together = distances == 0
    for met in (
        together,
        distances == 1,
        together & (sentence == 0),
        together & (sentence >= length - 2),
        together & (pairs.drugs < pairs.effects),
    ):
        yield np.log1p(np.bincount(pairs.groups, met))
    gaps = np.abs(batch.outline.positions[pairs.drugs] - batch.outline.positions[pairs.effects])
    yield np.log1p(np.minimum.reduceat(gaps, starts))
    yield np.log1p(np.minimum.reduceat(distances, starts))
    yield np.logical_or.reduceat(together, starts)
    yield np.log1p(length[starts])


def _support(scene: Scene, scores: Scores) -> Iterator[Column]:
    """A pair of concepts' best scores, and those of its rivals."""
    pairs, concepts = scene.pairs, scene.concepts
    starts = pairs.group_starts
    best = np.maximum.reduceat(scores, starts)
    yield best
    yield np.add.reduceat(scores, starts) / np.bincount(pairs.groups)
    yield np.log1p(np.bincount(pairs.groups, scores > 0))
    for kept in (pairs.sentence_distances == 0, pairs.sentence_distances > 0):
        yield np.maximum.reduceat(np.where(kept, scores, ABSENT), starts)
    sides = scene.concept_pairs
    for rivals in (*sides, concepts.documents[sides[0]]):
        top = _maximum(best, rivals, rivals.max() + 1)[rivals]
        yield top
        yield best == top
        yield np.log1p(np.bincount(rivals, best > 0)[rivals])
    # Curators record the narrowest concept only: kidney failure, and not kidney disease.
    count, order = len(concepts.hashes), np.argsort(concepts.narrower, kind="stable")
    for own, other in (sides, sides[::-1]):
        rows, places = expand(*np.searchsorted(concepts.narrower[order], [own, own + 1]))
        wanted = concepts.broader[order[places]] * count + other[rows]
        broader, found = look_up(own * count + other, wanted)
        yield _maximum(best[rows[found]], broader[found], len(best))
        yield _maximum(best[broader[found]], rows[found], len(best))


def _profile(scene: Scene) -> Iterator[Column]:
    """How large a part each concept plays in its document."""
    batch, concepts = scene.batch, scene.concepts
    count = len(concepts.hashes)
    mentions = np.bincount(batch.concepts)
    peers = 2 * concepts.documents + concepts.is_drug
    sentence = batch.sentences - batch.first_sentences[batch.documents]
    length = batch.sentence_counts[batch.documents]
    yield np.log(mentions)
    yield mentions / _maximum(mentions, peers, peers.max() + 1)[peers]
    yield mentions / np.bincount(peers, mentions)[peers]
    yield np.log(np.bincount(peers)[peers])
    opens = np.bincount(batch.concepts, sentence == 0) > 0
    yield opens
    yield np.log1p(np.bincount(peers, opens)[peers])
    yield np.bincount(batch.concepts, sentence >= length - 2) > 0
    yield _maximum(-sentence / length, batch.concepts, count)
    yield _maximum(sentence / length, batch.concepts, count)
    yield np.bincount(batch.concepts, batch.outline.list_places > 0) / mentions
    for assertion in ASSERTIONS.values():
        yield np.bincount(batch.concepts, batch.assertions == assertion) / mentions
    yield np.log1p(np.bincount(concepts.broader, minlength=count))
    yield np.log1p(np.bincount(concepts.narrower, minlength=count))


def _maximum(values: Column, groups: Indices, count: int) -> Scores:
    largest = np.full(count, ABSENT)
    np.maximum.at(largest, groups, values.astype(np.float64))
    return largest
