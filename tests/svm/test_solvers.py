"""Every solver against scikit-learn's LIBSVM, called directly."""

import sys

import jax.numpy as jnp
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import f1_score
from sklearn.svm import SVC

from chemextract import svm
from chemextract.errors import UsageError
from chemextract.svm import solver


@pytest.fixture(params=svm.SOLVERS)
def name(request):
    if request.param == "thundersvm":
        pytest.importorskip("thundersvm", reason="its CPU wheel exists for few platforms")
    return request.param


def objective(vectors, weights, settings):
    dots = (vectors @ vectors.T).toarray().astype(float)
    kernel = (settings.gamma * dots + settings.coef0) ** settings.degree
    return np.abs(weights).sum() - weights @ kernel @ weights / 2


def check_against_libsvm(rows, labels, unseen, **options):
    """Gives both machines' predictions for the unseen rows."""
    settings = svm.Settings(probabilities=False, **options)
    machine = svm.fit(rows, labels, settings)
    oracle = SVC(
        kernel="poly",
        degree=settings.degree,
        gamma=settings.gamma,
        coef0=settings.coef0,
        C=settings.c,
    ).fit(rows, labels)
    expected = objective(oracle.support_vectors_, oracle.dual_coef_.toarray()[0], settings)
    assert objective(machine.vectors, machine.weights, settings) == pytest.approx(
        expected, rel=1e-3
    )
    assert abs(machine.weights.sum()) < 1e-4
    assert np.abs(machine.weights).max() <= settings.c * (1 + 1e-6)
    found, wanted = machine.decision_values(unseen), oracle.decision_function(unseen)
    np.testing.assert_allclose(found, wanted, atol=0.01, rtol=0.01)
    return found > 0, wanted > 0


def test_objective_predictions_and_f_agree(pairs, name):
    rows, labels, _ = pairs
    found, wanted = check_against_libsvm(rows[:1000], labels[:1000], rows[1000:], solver=name)
    assert np.mean(found == wanted) >= 0.995
    assert f1_score(labels[1000:], wanted) > 0.5
    assert f1_score(labels[1000:], found) == pytest.approx(
        f1_score(labels[1000:], wanted), abs=0.01
    )


@pytest.mark.parametrize("first", [True, False])
def test_the_positive_class_does_not_depend_on_the_first_label(name, first):
    rows = sparse.csr_array([[1, 0], [1, 0], [1, 0], [0, 1]])
    labels = np.array([first, first, first, not first])
    machine = svm.fit(rows, labels, svm.Settings(solver=name, probabilities=False))
    np.testing.assert_allclose(machine.decision_values(rows), np.where(labels, 1, -1), atol=1e-3)


def test_duplicate_rows_with_equal_and_opposite_labels(pairs, name):
    rows, labels, _ = pairs
    picks = np.r_[0:800, 0:100, 50:150]
    mixed = np.r_[labels[:800], labels[:100], ~labels[50:150]]
    check_against_libsvm(rows[picks], mixed, rows[1000:], solver=name)


def test_empty_rows_of_both_classes(pairs, name):
    rows, labels, _ = pairs
    blanked = sparse.csr_array(rows.toarray() * (np.arange(1500) % 37 > 0)[:, None])
    check_against_libsvm(blanked[:1000], labels[:1000], blanked[1000:], solver=name)


@pytest.mark.parametrize("width", [0, 3])
def test_rows_that_are_all_empty_are_refused(name, width):
    with pytest.raises(UsageError, match="Every row .* is empty"):
        svm.fit(sparse.csr_array((7, width)), np.arange(7) < 2, svm.Settings(solver=name))


@pytest.mark.parametrize("labels", [[1, 1, 1], [0, 0, 0], []])
def test_one_class_is_refused(name, labels):
    with pytest.raises(UsageError, match="both classes"):
        svm.fit(np.ones((len(labels), 2)), labels, svm.Settings(solver=name))


@pytest.mark.parametrize("c", [1e-4, 0.5])
def test_real_values_another_kernel_and_weights_at_their_bounds(name, c):
    random = np.random.default_rng(0)
    points = random.normal(size=(600, 5)).astype(np.float32)
    labels = points[:, 0] * points[:, 1] + random.normal(0, 0.5, 600) > 0.2
    rows = sparse.csr_array(points)
    options = {"solver": name, "c": c, "degree": 2, "gamma": 0.3, "coef0": 0.5}
    check_against_libsvm(rows[:400], labels[:400], rows[400:], **options)


def test_a_small_cache_bounds_the_block_and_gives_the_same_machine(pairs, monkeypatch):
    rows, labels, groups = pairs
    roomy = svm.fit(rows, labels, svm.Settings(), groups)
    sizes, fill_gram = [], solver.fill_gram

    def watched(gram, features):
        sizes.append(gram.nbytes)
        return fill_gram(gram, features)

    monkeypatch.setattr(solver, "fill_gram", watched)
    tight = svm.fit(rows, labels, svm.Settings(cache_mb=1), groups)
    assert len(sizes) > 1
    assert max(sizes) <= 2**20
    np.testing.assert_allclose(tight.decision_values(rows), roomy.decision_values(rows), atol=0.01)
    np.testing.assert_allclose(tight.probabilities(rows), roomy.probabilities(rows), atol=0.01)


def test_opposite_twins_that_never_share_a_block_still_converge(pairs):
    rows, labels, _ = pairs
    mixed = np.r_[labels[:1300], ~labels[:200]]
    check_against_libsvm(rows[np.r_[0:1300, 0:200]], mixed, rows[1300:], cache_mb=1)


def test_a_fit_that_does_not_converge_is_an_error(pairs, monkeypatch):
    monkeypatch.setattr(solver, "STEPS_A_CALL", 10)
    monkeypatch.setattr(solver, "STEP_LIMIT", 100)
    with pytest.raises(UsageError, match="not converged"):
        svm.fit(pairs[0][:1000], pairs[1][:1000])


def test_a_fit_leaves_its_input_and_jax_precision_as_they_were(pairs, name):
    rows = pairs[0][:300].astype(np.float64)
    rows.data[0] = 0
    before = rows.data.copy()
    svm.fit(rows, pairs[1][:300], svm.Settings(solver=name, probabilities=False))
    np.testing.assert_array_equal(rows.data, before, strict=True)
    assert jnp.zeros(1).dtype == np.float32


@pytest.mark.parametrize(("extra", "module"), [("libsvm", "sklearn.svm"), ("thundersvm",) * 2])
def test_a_missing_library_gives_the_install_command(extra, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=rf"pip install 'chemextract\[{extra}\]'"):
        svm.fit(np.eye(2), [0, 1], svm.Settings(solver=extra))
