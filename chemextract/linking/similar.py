"""Finds the disease that a name means when no lexicon has that name.

Names that share stems with it, or stems known to stand in for them ("renal" for "kidney"), are
the candidates. A small network scores each against the choice of giving no id at all.
"""

import functools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from chemextract.lexicon.tables import KeyTable
from chemextract.linking.words import stems

Arrays = Mapping[str, NDArray]

CANDIDATES = 24
FEATURES = 22
STEM, BEGINNING, SLIP = "=", "<", "~"
BEGINNINGS = (9, 7, 5)
_MOST_WORDS = 10
_UNKNOWN_WEIGHT = 7.0


@dataclass(frozen=True, slots=True)
class Word:
    """A stem of the query, and the indexed stems that may match it, weakest first."""

    number: int
    matches: NDArray
    strengths: NDArray
    # The names that hold any of the matches, and how strong that match is.
    names: NDArray
    credits: NDArray


def hidden_scores(weights: Arrays, features: NDArray, xp: ModuleType = np) -> NDArray:
    """A candidate's log odds against "no id". `xp` is NumPy, or jax.numpy in training."""
    hidden = xp.maximum(features @ weights["hidden"] + weights["bias"], 0)
    return hidden @ weights["output"] + features @ weights["direct"]


def slips(stem: str) -> Iterator[str]:
    return (stem[:at] + stem[at + 1 :] for at in range(1, len(stem)) if len(stem) >= 6)


class SimilarNames:
    """Stem 0 pads a name's row, and stands for a stem that is not indexed."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._stems = KeyTable(arrays["stem_keys"].tobytes())
        self._rows = arrays["name_stems"]
        self._concepts, self._concept_of = np.unique(arrays["name_concepts"], return_inverse=True)
        # Per stem: its weight, how freely it is left out, and how often it makes another disease.
        self._facts = arrays["stem_facts"].astype(np.float32)
        self._name_facts = arrays["name_facts"].astype(np.float32)
        self._weights = self._facts[:, 0].copy()
        self._inverse_norms = 1 / self._weights[self._rows].sum(1)
        order = np.argsort(self._rows.ravel(), kind="stable")
        self._postings = order // self._rows.shape[1]
        self._starts = np.searchsorted(self._rows.ravel()[order], np.arange(len(self._facts) + 1))
        self._word = functools.lru_cache(maxsize=1 << 12)(self._look_up)
        self._ranked = functools.lru_cache(maxsize=1 << 13)(self._rank)

    def best(self, name: str, context: Collection[int]) -> tuple[int, float] | None:
        """The likeliest concept and its probability. `context` is the document's other diseases."""
        concepts, odds = self._ranked(tuple(stems(name)))
        boost = float(np.exp(self._arrays["context"]))
        odds = [o * boost if c in context else o for c, o in zip(concepts, odds, strict=True)]
        if not odds:
            return None
        return concepts[odds.index(max(odds))], max(odds) / (1 + sum(odds))

    def _rank(self, query: tuple[str, ...]) -> tuple[list[int], list[float]]:
        concepts, features = self.candidates(query)
        odds: dict[int, float] = {}
        scores = np.exp(np.minimum(hidden_scores(self._arrays, features), 30))
        for concept, score in zip(concepts.tolist(), scores.tolist(), strict=True):
            odds[concept] = odds.get(concept, 0) + score
        return list(odds), list(odds.values())

    def candidates(self, query: tuple[str, ...]) -> tuple[NDArray, NDArray]:
        """The concepts of the names most like the query's stems, and a row of features for each."""
        words = [self._word(stem) for stem in query[-_MOST_WORDS:]]
        if not any(len(word.names) for word in words):
            return np.zeros(0, int), np.zeros((0, FEATURES), np.float32)
        numbers = np.array([word.number for word in words])
        facts = self._facts[numbers]
        weights = np.where(numbers, facts[:, 0], np.float32(_UNKNOWN_WEIGHT))
        shares = weights / weights.sum()
        credit = np.zeros((len(words), len(self._rows)), np.float32)
        in_concept = np.zeros((len(words), len(self._concepts)), np.float32)
        strength = np.zeros(len(self._facts), np.float32)
        for at, word in enumerate(words):
            credit[at][word.names] = word.credits
            in_concept[at][self._concept_of[word.names]] = word.credits
            strength[word.matches] = np.maximum(strength[word.matches], word.strengths)
        covered = shares @ credit
        names = np.flatnonzero(covered > 0.3 * covered.max())
        rows = self._rows[names]
        explained = (strength * self._weights).take(rows) @ np.ones(rows.shape[1], np.float32)
        explained *= self._inverse_norms[names]
        likeness = (covered[names] + 0.1) * explained**1.5 * (1 + 0.15 * self._name_facts[names, 0])
        if len(names) > CANDIDATES:
            top = np.argpartition(likeness, -CANDIDATES)[-CANDIDATES:]
            names, rows, explained, likeness = names[top], rows[top], explained[top], likeness[top]
        concepts = self._concept_of[names]
        credit, in_concept = credit[:, names], in_concept[:, concepts]
        missed, unexplained = 1 - credit, (1 - strength[rows]) * (rows > 0)
        row_facts = self._facts[rows]
        columns = [
            np.ones(len(names)),
            covered[names],
            explained,
            likeness / likeness.max(),
            shares @ (credit == 1),
            shares @ in_concept,
            in_concept.min(0),
            credit[-1],
            credit[0],
            (numbers == 0) @ missed,
            np.full(len(names), len(words) / 3),
            *(facts.T @ missed) * np.array([[0.2], [1], [1]]),
            *np.einsum("ns,nsf->fn", unexplained, row_facts) * np.array([[0.2], [1], [1]]),
            unexplained.max(1),
            *self._name_facts[names].T,
        ]
        return self._concepts[concepts], np.array(columns, np.float32).T

    def _look_up(self, stem: str) -> Word:
        number = next(iter(self._stems.get(STEM + stem)), 0)
        matches = self._stand_ins(number, 1.0) if number else self._guesses(stem)
        ordered = sorted(matches, key=matches.__getitem__)
        strengths = np.array([matches[match] for match in ordered], np.float32)
        names = [self._postings[self._starts[m] : self._starts[m + 1]] for m in ordered]
        credits = np.repeat(strengths, list(map(len, names)))
        everywhere = np.concatenate(names) if names else np.zeros(0, int)
        return Word(number, np.array(ordered, int), strengths, everywhere, credits)

    def _stand_ins(self, number: int, trust: float) -> dict[int, float]:
        start, end = self._arrays["stand_in_starts"][number : number + 2]
        others = self._arrays["stand_ins"][start:end].tolist()
        strengths = (trust * self._arrays["stand_in_strengths"][start:end]).tolist()
        return {**dict(zip(others, strengths, strict=True)), number: trust}

    def _guesses(self, stem: str) -> dict[int, float]:
        """For a stem that is not indexed: its parts, its relatives, and what it may misspell."""
        get = self._stems.get
        guesses: list[tuple[list[int], float]] = []
        for cut in range(2, min(len(stem) - 3, 16)):
            if tail := get(STEM + stem[cut:]):
                guesses += [
                    (tail, 0.6),
                    (get(STEM + stem[: cut - 1]) or get(STEM + stem[:cut]), 0.6),
                ]
                break
        for length in BEGINNINGS:
            if len(stem) >= length and (relatives := get(BEGINNING + stem[:length])):
                guesses.append((relatives, 0.85 * length / max(len(stem), length + 1)))
                break
        for spelling in (stem, *slips(stem[:30])):
            guesses.append((get(SLIP + spelling) + get(STEM + spelling), 0.9))
        matches: dict[int, float] = {}
        for numbers, trust in guesses:
            for number in numbers:
                for match, strength in self._stand_ins(number, trust).items():
                    matches[match] = max(strength, matches.get(match, 0))
        return matches
