"""Trains the network of `SimilarNames` on annotated names that its tables have not seen."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from chemextract.linking import similar
from chemextract.linking.chemicals import is_acronym
from chemextract.linking.index_building import Annotation
from chemextract.linking.similar_building import Stems, build_tables
from chemextract.linking.words import stems

FOLDS = 5
_HIDDEN, _STEPS, _DECAY = 16, 300, 1e-2


@dataclass(frozen=True)
class Example:
    """One name's candidates: their features, which are right, and which its document also has."""

    features: NDArray
    right: NDArray
    in_context: NDArray


def tables_for(
    synonyms: Mapping[int, set[Stems]], searched: Iterable[int], annotated: Iterable[Annotation]
) -> dict[str, NDArray]:
    pairs = [(frozenset(stems(one.text)), one.concepts[0]) for one in annotated if _usable(one)]
    return build_tables(synonyms, searched, pairs)


def train_similar(
    synonyms: Mapping[int, set[Stems]], searched: Sequence[int], annotated: Sequence[Annotation]
) -> dict[str, NDArray]:
    """All the arrays of `SimilarNames`."""
    examples: list[Example] = []
    for fold in range(FOLDS):
        seen = [one for one in annotated if one.document % FOLDS != fold]
        unseen = [one for one in annotated if one.document % FOLDS == fold]
        tables = tables_for(synonyms, searched, seen)
        examples += fold_examples(tables, synonyms, seen, unseen)
    return {**tables_for(synonyms, searched, annotated), **fit(examples)}


def fold_examples(
    tables: similar.Arrays,
    synonyms: Mapping[int, set[Stems]],
    seen: Sequence[Annotation],
    unseen: Sequence[Annotation],
) -> Iterator[Example]:
    names = similar.SimilarNames(tables)
    known = {frozenset(stems(one.text)) for one in seen}.union(*synonyms.values())
    contexts: dict[int, set[int]] = collections.defaultdict(set)
    new = {}
    for one in filter(_usable, unseen):
        query = tuple(stems(one.text))
        if frozenset(query) in known:
            contexts[one.document].update(one.concepts)
        else:
            new[one.document, query] = one.concepts[0]
    for (document, query), concept in new.items():
        concepts, features = names.candidates(query)
        yield Example(features, concepts == concept, np.isin(concepts, list(contexts[document])))


def fit(examples: Sequence[Example]) -> dict[str, NDArray]:
    """Maximises the probability of the right concept, or of "no id" where no candidate is right."""
    features = _padded([example.features for example in examples])
    right = _padded([example.right for example in examples])
    in_context = _padded([example.in_context for example in examples])
    present = _padded([np.ones(len(example.right), bool) for example in examples])

    def loss(weights: similar.Arrays) -> jax.Array:
        scores = similar.hidden_scores(weights, features.reshape(-1, similar.FEATURES), jnp)
        odds = jnp.exp(scores.reshape(right.shape) + weights["context"] * in_context) * present
        wanted = (odds * right).sum(1) + ~right.any(1)
        penalty = jnp.sum(weights["hidden"] ** 2) + jnp.sum(weights["output"] ** 2)
        return jnp.mean(jnp.log1p(odds.sum(1)) - jnp.log(wanted)) + _DECAY * penalty

    random = np.random.default_rng(0)
    weights = {
        "hidden": random.normal(0, 0.3, (similar.FEATURES, _HIDDEN)),
        "bias": np.zeros((1, _HIDDEN)),
        "output": random.normal(0, 0.1, _HIDDEN),
        "direct": np.zeros(similar.FEATURES),
        "context": np.zeros(()),
    }
    weights = jax.tree.map(np.float32, weights)
    optimiser = optax.adam(optax.cosine_decay_schedule(0.05, _STEPS))

    @jax.jit
    def step(weights: optax.Params, state: optax.OptState) -> tuple[optax.Params, optax.OptState]:
        updates, state = optimiser.update(jax.grad(loss)(weights), state)
        return optax.apply_updates(weights, updates), state

    state = optimiser.init(weights)
    for _ in range(_STEPS):
        weights, state = step(weights, state)
    return jax.tree.map(np.asarray, weights)


def _usable(annotation: Annotation) -> bool:
    return (
        annotation.is_disease and len(annotation.concepts) == 1 and not is_acronym(annotation.text)
    )


def _padded(rows: Sequence[NDArray]) -> NDArray:
    padded = np.zeros((len(rows), similar.CANDIDATES, *rows[0].shape[1:]), rows[0].dtype)
    for at, row in enumerate(rows):
        padded[at, : len(row)] = row
    return padded
