import numpy as np
import pytest
from scipy import sparse

from chemextract.errors import UsageError
from chemextract.relations import classifiers
from chemextract.relations.pair_model import to_matrix

ROWS = (np.random.default_rng(0).random((300, 6)) < 0.5).astype(np.float32)
GROUPS = np.arange(300)
NETWORK = {"members": 2, "width": 8, "epochs": 1, "decay": 0.0, "dropout": 0.0, "seed": 0}


def test_logistic_regression_agrees_with_scikit_learn():
    linear_model = pytest.importorskip("sklearn.linear_model")
    labels, weights = ROWS[:, :3].sum(1) + GROUPS % 2 > 2, 1.0 + GROUPS % 3
    examples = classifiers.Examples(sparse.csr_array(ROWS), labels, GROUPS, weights)
    ours = classifiers.fit("logistic", examples, {"c": 0.5})
    theirs = linear_model.LogisticRegression(C=0.5, tol=1e-8).fit(ROWS, labels, weights)
    expected = theirs.predict_proba(ROWS)[:, 1]
    np.testing.assert_allclose(ours.probabilities(examples.features), expected, atol=2e-3)


@pytest.mark.parametrize(("kind", "settings"), [("network", NETWORK), ("svm", {})])
def test_the_others_learn_an_interaction_and_survive_saving(kind, settings):
    labels = ROWS[:, 0] != ROWS[:, 1]
    fitted = classifiers.fit(kind, classifiers.Examples(ROWS, labels, GROUPS), settings)
    loaded = classifiers.from_arrays(kind, fitted.to_arrays())
    np.testing.assert_array_equal(loaded.probabilities(ROWS) > 0.5, labels)


def test_one_class_and_an_unknown_kind_are_explained():
    with pytest.raises(UsageError, match="0 of 300 training pairs"):
        classifiers.fit("logistic", classifiers.Examples(ROWS, GROUPS < 0, GROUPS), {})
    with pytest.raises(UsageError, match="choose svm"):
        classifiers.fit("forest", classifiers.Examples(ROWS, GROUPS < 9, GROUPS), {})


def test_features_unseen_in_training_are_left_out():
    rows = [np.array(row, np.uint32) for row in ([1, 5, 99], [], [3, 7])]
    matrix = to_matrix(rows, np.array([3, 5, 7], np.uint32))
    assert matrix.toarray().tolist() == [[0, 1, 0], [0, 0, 0], [1, 0, 1]]
