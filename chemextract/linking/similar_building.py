"""Learns the tables of `SimilarNames` from lists of synonyms."""

import collections
import itertools
import math
import os
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chemextract.lexicon.tables import KeyTable
from chemextract.linking import similar

Stems = frozenset[str]

_WIDTH = 6
_MOST_STAND_INS = 12
_MOST_RELATIVES = 6


def build_tables(
    synonyms: Mapping[int, set[Stems]],
    searched: Iterable[int],
    annotated: Sequence[tuple[Stems, int]],
) -> dict[str, NDArray]:
    """`synonyms` all teach which stems stand in for which, but only `searched` concepts are found.

    `annotated` has one pair for each document in which annotators linked a name to a concept.
    """
    uses = collections.Counter(annotated)
    concept_uses = collections.Counter(concept for _, concept in annotated)
    named = {concept: set(names) for concept, names in synonyms.items()}
    for name, concept in uses:
        named.setdefault(concept, set()).add(name)
    names = sorted(
        (concept, sorted(name))
        for concept in {*searched, *concept_uses}
        for name in named[concept]
        if 0 < len(name) <= _WIDTH
    )
    holders = collections.Counter(s for group in named.values() for s in frozenset().union(*group))
    indexed = {stem for _, name in names for stem in name}
    stand_ins = _stand_ins(named, holders, indexed)
    vocabulary = ["", *sorted(indexed | set(stand_ins))]
    number = {stem: at for at, stem in enumerate(vocabulary)}
    idle, decisive = _omissions(named)
    facts = [
        (
            math.log(len(named) / holders[stem]),
            idle[stem] / (idle[stem] + decisive[stem] + 1),
            decisive[stem] / (idle[stem] + decisive[stem] + 1),
        )
        for stem in vocabulary[1:]
    ]
    lists = [stand_ins.get(stem, []) for stem in vocabulary]
    name_facts = [
        (
            math.log1p(concept_uses[concept]) / 2,
            math.log1p(uses[frozenset(name), concept]),
            math.log(len(named[concept])) / 3,
            len(name) / 3,
        )
        for concept, name in names
    ]
    rows = [[number[stem] for stem in name] + [0] * (_WIDTH - len(name)) for _, name in names]
    return {
        "stem_keys": np.frombuffer(KeyTable.pack(_stem_keys(number, indexed)), np.uint8),
        "stem_facts": np.array([(0, 0, 0), *facts], np.float16),
        "stand_in_starts": np.cumsum([0, *map(len, lists)], dtype=np.int32),
        "stand_ins": np.array([number[s] for pairs in lists for _, s in pairs], np.uint16),
        "stand_in_strengths": np.array([v for pairs in lists for v, _ in pairs], np.float16),
        "name_stems": np.array(rows, np.uint16),
        "name_concepts": np.array([concept for concept, _ in names], np.int32),
        "name_facts": np.array(name_facts, np.float16),
    }


def _stem_keys(number: Mapping[str, int], indexed: set[str]) -> list[tuple[str, int]]:
    keys = [(similar.STEM + stem, at) for stem, at in number.items() if stem]
    relatives = collections.defaultdict(list)
    for stem in sorted(indexed, key=lambda stem: (len(stem), stem)):
        keys += [(similar.SLIP + slip, number[stem]) for slip in similar.slips(stem)]
        for length in similar.BEGINNINGS:
            if length <= len(stem) <= length + 4:
                relatives[similar.BEGINNING + stem[:length]].append(number[stem])
    return keys + [(key, at) for key, group in relatives.items() for at in group[:_MOST_RELATIVES]]


def _stand_ins(
    named: Mapping[int, set[Stems]], holders: Mapping[str, int], indexed: set[str]
) -> dict[str, list[tuple[float, str]]]:
    """Stems that take each other's place in two names of one concept, or that begin alike.

    One stem may also stand for two: "nephropathy" for "kidney" and "disease".
    """
    swaps: collections.Counter[tuple[str, str]] = collections.Counter()
    for names in named.values():
        seen: set[tuple[str, str]] = set()
        for first, second in itertools.permutations(names, 2):
            if len(lost := first - second) == 1 and len(gained := second - first) in (1, 2):
                seen.update(itertools.product(lost, gained))
                seen.update(itertools.product(gained, lost))
        swaps.update(seen)
    strengths = {
        (old, new): 0.95
        * (count / (holders[old] + 1)) ** 0.25
        * (count / (holders[new] + 1)) ** 0.1
        * count
        / (count + 0.7)
        for (old, new), count in swaps.items()
    }
    for _, group in itertools.groupby(sorted(holders), lambda stem: stem[:5]):
        for old, new in itertools.permutations(group, 2):
            shared = len(os.path.commonprefix([old, new])) / max(len(old), len(new))
            if shared >= 0.6:
                strengths[old, new] = max(strengths.get((old, new), 0), 0.8 * shared)
    found = collections.defaultdict(list)
    for (old, new), strength in strengths.items():
        if strength >= 0.2 and new in indexed:
            found[old].append((strength, new))
    return {old: sorted(pairs, reverse=True)[:_MOST_STAND_INS] for old, pairs in found.items()}


def _omissions(named: Mapping[int, set[Stems]]) -> tuple[collections.Counter, collections.Counter]:
    """How often leaving a stem out of a name keeps the concept, and how often it gives another."""
    every_name = set().union(*named.values())
    idle: collections.Counter[str] = collections.Counter()
    decisive: collections.Counter[str] = collections.Counter()
    for names in named.values():
        shorter = [(stem, name - {stem}) for name in names for stem in name]
        idle.update({stem for stem, rest in shorter if rest in names})
        decisive.update(
            {stem for stem, rest in shorter if rest not in names and rest in every_name}
        )
    return idle, decisive
