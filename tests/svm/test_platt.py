import numpy as np
import pytest
from scipy.special import expit
from sklearn.svm import SVC

from chemextract import svm
from chemextract.svm import platt


def test_the_sigmoid_that_made_the_labels_is_recovered():
    random = np.random.default_rng(0)
    decisions = random.normal(size=50_000)
    signs = np.where(random.random(50_000) < expit(2 * decisions - 1), 1, -1)
    assert platt.fit_sigmoid(decisions, signs) == pytest.approx((2, -1), abs=0.05)


def test_separable_decisions_give_the_softened_targets():
    signs = np.repeat([1.0, -1.0], [3, 8])
    sigmoid = platt.fit_sigmoid(signs, signs)
    assert sigmoid(np.array([1, -1])) == pytest.approx([4 / 5, 1 / 10], abs=1e-3)


def test_probabilities_never_reverse_the_ranking():
    signs = np.tile([1.0, -1.0], 20)
    assert platt.fit_sigmoid(-signs, signs).slope > 0


def test_folds_keep_groups_whole_and_spread_a_rare_class():
    groups = np.repeat([f"note {number}" for number in range(40)], 3)
    signs = np.where(np.arange(120) % 24 == 0, 1, -1)
    folds = platt.assign_folds(signs, groups, seed=0)
    assert np.all(folds.reshape(40, 3) == folds[::3, None])
    assert sorted(folds[signs > 0]) == [0, 1, 2, 3, 4]
    assert np.bincount(folds).tolist() == [24] * 5


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_probabilities_agree_with_libsvm(pairs):
    rows, labels, _ = pairs
    oracle = SVC(kernel="poly", gamma=1, coef0=1, probability=True, random_state=0)
    expected = oracle.fit(rows[:1000], labels[:1000]).predict_proba(rows[1000:])[:, 1]
    found = svm.fit(rows[:1000], labels[:1000]).probabilities(rows[1000:])
    # The two draw different folds.
    np.testing.assert_allclose(found, expected, atol=0.04)


def test_every_solver_gives_the_same_probabilities(pairs):
    rows, labels, groups = (part[:400] for part in pairs)
    ours, theirs = (svm.fit(rows, labels, svm.Settings(name), groups) for name in ("jax", "libsvm"))
    np.testing.assert_allclose(
        ours.probabilities(pairs[0]), theirs.probabilities(pairs[0]), atol=0.01
    )


def test_groups_keep_memorised_documents_from_inflating_confidence(pairs):
    rows, _, groups = (part[:1000] for part in pairs)
    labels = np.random.default_rng(0).random(100)[groups] < 0.5
    leaky, honest = svm.fit(rows, labels), svm.fit(rows, labels, groups=groups)
    assert np.mean(np.abs(leaky.probabilities(pairs[0][1000:]) - 0.5)) > 0.2
    assert np.mean(np.abs(honest.probabilities(pairs[0][1000:]) - 0.5)) < 0.1


@pytest.mark.parametrize("labels", [[1, 0], [1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0, 0]])
def test_a_few_rows_of_one_document_still_get_sensible_probabilities(labels):
    rows = np.eye(2)[labels]
    machine = svm.fit(rows, labels, groups=np.zeros(len(labels)))
    assert (machine.probabilities(rows) > 0.5).tolist() == labels
