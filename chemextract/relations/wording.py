"""Hashed features of the words around and between two mentions. No parser is needed.

The paper's BASIC features are all here. In place of its dependency paths stands the skeleton of a
sentence: its placeholders and cue words, with the words between them left out.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chemextract.relations.batch import Batch, Pairs
from chemextract.relations.tokens import DRUG, EDGE, EFFECT, PLAIN, Hashes, Indices, mix

BITS = 18
_WORDS_BESIDE = 5
_CUES_BESIDE = 4
_BETWEEN = 6
# Marks an unused place in a row of features.
_NONE = np.uint32(0)


class _Sequence:
    """Tokens of one sort, and where each mention stands among them."""

    def __init__(self, values: NDArray[np.integer], sentences: Indices, positions: Indices) -> None:
        self.values, self.sentences, self.positions = values.astype(np.uint32), sentences, positions

    def beside(self, steps: Indices) -> Hashes:
        """The tokens so far from each mention, as [steps, mentions]; EDGE past its sentence."""
        places = self.positions[None, :] + steps[:, None]
        inside = self.sentences.take(places, mode="clip") == self.sentences[self.positions][None, :]
        inside &= (places >= 0) & (places < len(self.values))
        return np.where(inside, self.values.take(places, mode="clip"), EDGE)

    def between(self, first: Indices, second: Indices) -> tuple[Hashes, Indices]:
        """The tokens after the first mention and before the second, and how many lie between.

        Of a long stretch, only the ends are given. Unused places hold `_NONE`.
        """
        start, stop = self.positions[first] + 1, self.positions[second]
        steps = np.arange(2 * _BETWEEN)[:, None]
        skipped = np.maximum(stop - start - 2 * _BETWEEN, 0)
        places = start[None, :] + steps + (steps >= _BETWEEN) * skipped[None, :]
        tokens = np.where(places < stop[None, :], self.values.take(places, mode="clip"), _NONE)
        return tokens, np.maximum(stop - start, 0)


def wording_features(batch: Batch, pairs: Pairs) -> sparse.csr_array:
    outline = batch.outline
    is_cue = outline.kinds != PLAIN
    words = _Sequence(outline.stems, outline.sentences, outline.positions)
    skeleton = _Sequence(
        outline.kinds[is_cue], outline.sentences[is_cue], is_cue.cumsum()[outline.positions] - 1
    )
    # Within a sentence or across two; the drug first or last.
    layouts = 2 * (pairs.sentence_distances > 0) + (pairs.drugs < pairs.effects)
    general, specific, nearest = _mention_features(batch, words, skeleton)
    blocks = [_pair_features(batch, pairs, layouts, words, skeleton, nearest)]
    for mentions in (pairs.drugs, pairs.effects):
        blocks += [general.take(mentions, 1), _salted(specific.take(mentions, 1), layouts)]
    return to_matrix(np.concatenate(blocks).T)


def to_matrix(hashes: Hashes) -> sparse.csr_array:
    """From [rows, features]. A feature that occurs twice in a row counts twice."""
    hashes = np.ascontiguousarray(hashes)
    used = hashes != _NONE
    columns = (hashes[used] >> np.uint32(32 - BITS)).view(np.int32)
    edges = np.append(0, np.count_nonzero(used, axis=1).cumsum()).astype(np.int32)
    values = np.ones(len(columns), np.float32)
    return sparse.csr_array((values, columns, edges), shape=(len(hashes), 1 << BITS))


def _salted(hashes: Hashes, salt: NDArray[np.integer]) -> Hashes:
    """Other features for each value of `salt`. An odd factor keeps `_NONE`, and only that, at 0."""
    return hashes * (mix(salt) | np.uint32(1))[None, :]


def _bag(name: int, tokens: Hashes) -> Hashes:
    return np.where(tokens > EDGE, mix(name, tokens), _NONE)


def _numbered(name: int, features: list[Hashes]) -> Hashes:
    return mix(name, np.arange(len(features))[:, None], np.stack(features))


def _mention_features(
    batch: Batch, words: _Sequence, skeleton: _Sequence
) -> tuple[Hashes, Hashes, Hashes]:
    """What holds of a mention in any pair, what may depend on the layout, and its nearest cues."""
    outline = batch.outline
    steps = np.arange(1, _WORDS_BESIDE + 1)
    left, right = words.beside(-steps), words.beside(steps)
    before, after = skeleton.beside(-steps[:_CUES_BESIDE]), skeleton.beside(steps[:_CUES_BESIDE])
    kinds = _Sequence(outline.kinds, outline.sentences, outline.positions)
    second_left, first_left, first_right, second_right = kinds.beside(np.array([-2, -1, 1, 2]))
    in_sentence = [
        np.bincount(batch.sentences, role)[batch.sentences].clip(max=2).astype(np.uint32)
        for role in (batch.is_drug, ~batch.is_drug)
    ]
    close = [
        left[0],
        right[0],
        mix(before[0], first_left == PLAIN),
        mix(after[0], first_right == PLAIN),
        mix(*before[:2]),
        mix(*after[:2]),
        mix(before[0], after[0]),
        mix(*in_sentence),
        batch.assertions.astype(np.uint32),
        outline.determiners,
        _is_repeated(batch.concepts).astype(np.uint32),
    ]
    wider = [
        mix(*left[:2]),
        mix(*right[:2]),
        mix(left[0], right[0]),
        mix(left[0], second_left),
        mix(right[0], second_right),
        mix(left[0], before[1]),
        mix(*before[:3]),
        mix(*after[:3]),
        mix(outline.list_places, before[0]),
        mix(outline.list_places, after[0]),
        outline.heads,
        outline.endings,
    ]
    cue_bags = [_bag(1, before), _bag(2, after)]
    specific = np.concatenate([_numbered(3, close), *cue_bags])
    general = np.concatenate([specific, _numbered(4, wider), _bag(5, left), _bag(6, right)])
    roles, nearest = batch.is_drug.astype(np.int64), np.stack([before[0], after[0]])
    return _salted(general, roles), _salted(specific, roles + 2), nearest


def _is_repeated(concepts: Indices) -> NDArray[np.bool_]:
    repeated = np.ones(len(concepts), bool)
    repeated[np.unique(concepts, return_index=True)[1]] = False
    return repeated


def _pair_features(
    batch: Batch,
    pairs: Pairs,
    layouts: Indices,
    words: _Sequence,
    skeleton: _Sequence,
    nearest: Hashes,
) -> Hashes:
    first, second = np.minimum(pairs.drugs, pairs.effects), np.maximum(pairs.drugs, pairs.effects)
    stems, length = words.between(first, second)
    cues, _ = skeleton.between(first, second)
    counts = [
        (seen[skeleton.positions[second] - 1] - seen[skeleton.positions[first]]).clip(0, 3)
        for seen in ((skeleton.values == kind).cumsum() for kind in (DRUG, EFFECT))
    ]
    span = np.frexp(length)[1].clip(max=7)
    drug, effect = nearest[:, pairs.drugs], nearest[:, pairs.effects]
    single = [
        mix(span),
        mix(np.frexp(pairs.sentence_distances)[1].clip(max=4)),
        mix(counts[0]),
        mix(counts[1]),
        mix(*counts, span // 2),
        mix(*stems[:5], length.clip(max=6)),
        mix(*cues[:3]),
        mix(*cues[:6]),
        mix(*cues[:3], nearest[0, first]),
        mix(*cues[:3], nearest[1, second]),
        *(mix(one, other) for one in drug for other in effect),
    ]
    # Across sentences, the words between say little that the mentions' own windows do not.
    within = pairs.sentence_distances[None, :] == 0
    stems, cues = stems * within, cues * (pairs.sentence_distances[None, :] <= 1)
    runs = [
        np.where(tokens[1:] != _NONE, mix(name, tokens[:-1], tokens[1:]), _NONE)
        for name, tokens in ((7, stems), (8, cues))
    ]
    features = [_numbered(9, single), _bag(10, stems), _bag(11, cues), *runs]
    return _salted(np.concatenate(features), layouts)
