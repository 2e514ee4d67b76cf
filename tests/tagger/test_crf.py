import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import logsumexp

from chemextract.tagger import crf, decoding, tags

LENGTH, ROWS = 5, 3


def enumerate_paths(emissions, transitions):
    """Every path of one row with its score, by the definition."""
    paths = np.array(list(itertools.product(range(len(transitions)), repeat=len(emissions))))
    closed = np.pad(paths, ((0, 0), (1, 1)))
    scores = emissions.astype(float)[np.arange(len(emissions)), paths].sum(1)
    return paths, scores + transitions.astype(float)[closed[:, :-1], closed[:, 1:]].sum(1)


@pytest.fixture(scope="module")
def chain():
    rng = np.random.default_rng(0)
    emissions = rng.normal(size=(LENGTH, 4, ROWS)).astype(np.float32) * 2
    return emissions, rng.normal(size=(4, 4, 1)).astype(np.float32)


def test_sum_best_path_and_marginals_equal_enumeration(chain):
    emissions, transitions = chain
    totals, best = jax.jit(crf.log_partition)(*chain), jax.jit(crf.best_path)(*chain)
    marginals = np.asarray(jax.jit(crf.posterior)(*chain)[0])
    best_scores = jax.jit(crf.path_score)(*chain, best)
    for row in range(ROWS):
        paths, scores = enumerate_paths(emissions[..., row], transitions[..., 0])
        assert totals[row] == pytest.approx(logsumexp(scores), abs=1e-4)
        assert best[:, row].tolist() == paths[scores.argmax()].tolist()
        assert best_scores[row] == pytest.approx(scores.max(), abs=1e-4)
        expected = np.tensordot(np.exp(scores - logsumexp(scores)), np.eye(4)[paths], axes=1)
        np.testing.assert_allclose(marginals[..., row], expected, atol=1e-5)


def test_the_gradient_equals_that_of_the_enumerated_sum(chain):
    paths = np.array(list(itertools.product(range(4), repeat=LENGTH)))
    closed, weights = np.pad(paths, ((0, 0), (1, 1))), jnp.array([1.0, -2.0, 0.5])

    def enumerated(emissions, transitions):
        scores = emissions[np.arange(LENGTH)[None], paths].sum(1)
        scores += transitions[closed[:, :-1], closed[:, 1:]].sum(1)
        return jax.nn.logsumexp(scores, axis=0) @ weights

    ours = jax.jit(jax.grad(lambda *a: crf.log_partition(*a) @ weights, (0, 1)))(*chain)
    for got, expected in zip(ours, jax.jit(jax.grad(enumerated, (0, 1)))(*chain), strict=True):
        np.testing.assert_allclose(got, expected, atol=1e-4)


def test_the_best_path_is_legal_though_emissions_favour_an_illegal_one():
    emissions = 9 * np.eye(5, dtype=np.float32)[[tags.OUTSIDE, tags.INSIDE, tags.OUTSIDE]]
    scores = tags.constrain(
        emissions[..., None, None], jnp.zeros((5, 5, 1)), np.ones((3, 1, 1), bool)
    )
    assert crf.best_path(*scores).ravel().tolist() == [tags.OUTSIDE] * 3


def test_an_empty_row_has_no_loss_and_gradients_stay_finite():
    rng = np.random.default_rng(1)
    mask = (np.arange(3)[:, None] < np.array([[0, 1, 3]]))[:, None]

    def losses(emissions, transitions):
        scores = tags.constrain(emissions, transitions, mask)
        loss = crf.log_partition(*scores) - crf.path_score(*scores, jnp.zeros((3, 1, 3), int))
        return loss.sum(), loss[0]

    scores = rng.normal(size=(3, 5, 1, 3)), rng.normal(size=(5, 5, 1))
    gradients, loss = jax.jit(jax.grad(losses, (0, 1), has_aux=True))(*scores)
    assert loss[0] == pytest.approx(0, abs=1e-6)
    assert (loss[1:] > 0).all()
    assert all(np.isfinite(gradient).all() for gradient in gradients)
    assert not gradients[0][..., 0].any()


@pytest.mark.parametrize("seed", range(3))
def test_a_span_scores_the_sum_of_the_paths_that_hold_it(seed):
    rng = np.random.default_rng(seed)
    raw = jnp.array(rng.normal(size=(6, 5, 1, 1)) * 2), jnp.array(rng.normal(size=(5, 5, 1)))
    emissions, transitions = tags.constrain(*raw, np.ones((6, 1, 1), bool))
    chances = np.asarray(jax.jit(tags.span_chances)(emissions, transitions))[:, 0, 0]
    paths, scores = enumerate_paths(*(np.asarray(x)[..., 0, 0] for x in (emissions, transitions)))
    firsts, lasts = np.triu_indices(6)
    expected = []
    for first, last in zip(firsts, lasts, strict=True):
        inner = [tags.INSIDE] * (last - first - 1)
        wanted = [tags.BEGIN, *inner, tags.END] if last > first else [tags.SINGLE]
        holds = (paths[:, first : last + 1] == wanted).all(1)
        expected.append(np.exp(scores[holds] - logsumexp(scores)).sum())
    np.testing.assert_allclose(
        decoding.span_probabilities(chances, firsts, lasts), expected, atol=1e-5
    )
    likely = set(zip(*decoding.likely_spans(chances, np.array([0, 6]), 0.02), strict=True))
    assert likely >= {(f, t) for f, t, p in zip(firsts, lasts, expected, strict=True) if p >= 0.02}
