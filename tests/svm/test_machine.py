import numpy as np
import pytest
from scipy import sparse

from chemextract import store, svm
from chemextract.errors import UsageError


@pytest.fixture(scope="module")
def machine(pairs):
    return svm.fit(pairs[0][:1000], pairs[1][:1000])


@pytest.mark.parametrize("scale", [1, 0.3])
def test_a_saved_machine_answers_exactly_as_before(pairs, tmp_path, scale):
    rows, labels = pairs[0][:300] * scale, pairs[1][:300]
    machine = svm.fit(rows, labels)
    store.save_part(tmp_path, "relations", "en", {"svm.npz": machine.to_arrays()})
    loaded = svm.Machine.from_arrays(store.open_model(tmp_path).read("relations", "svm.npz"))
    np.testing.assert_array_equal(loaded.probabilities(rows), machine.probabilities(rows))


@pytest.mark.parametrize(
    "damage", [{"width": np.array(5)}, {"weights": np.ones(3)}, {"kernel": np.ones(2)}]
)
def test_damaged_arrays_are_refused(machine, damage):
    with pytest.raises(UsageError, match="damaged"):
        svm.Machine.from_arrays(machine.to_arrays() | damage)


def test_a_row_scores_the_same_alone_and_in_a_batch(machine, pairs):
    rows = pairs[0]
    assert machine.decision_values(rows[[700]])[0] == machine.decision_values(rows)[700]
    assert machine.probabilities(rows[:0]).shape == (0,)


def test_the_way_a_matrix_is_stored_does_not_matter(machine):
    dense = np.zeros((1, 600))
    dense[0, [2, 9]] = 1
    untidy = sparse.csr_matrix(([0.5, 1, 0, 0.5], [9, 2, 4, 9], [0, 4]), shape=(1, 600))
    assert machine.decision_values(untidy) == machine.decision_values(dense)


def test_rows_of_another_width_are_refused(machine):
    with pytest.raises(UsageError, match="600 features but is given 601"):
        machine.decision_values(np.ones((1, 601)))


def test_probabilities_must_have_been_trained():
    machine = svm.fit(np.eye(2), [1, -1], svm.Settings(probabilities=False))
    with pytest.raises(UsageError, match="no probabilities"):
        machine.probabilities(np.eye(2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"features": [[1, 0], [np.nan, 1]]}, "Row 1 .* not finite"),
        ({"features": [[1e9, 0], [0, 1]]}, "overflows"),
        ({"features": [1, 2]}, "must be a matrix"),
        ({"labels": [0, 1, 1]}, "2 rows but 3 labels"),
        ({"labels": [1, 2]}, "two classes"),
        ({"labels": ["yes", "no"]}, "two classes"),
        ({"groups": [0]}, "2 rows but 1 groups"),
    ],
)
def test_bad_training_data_names_its_fault(arguments, message):
    with pytest.raises(UsageError, match=message):
        svm.fit(**{"features": np.eye(2), "labels": [0, 1]} | arguments)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("solver", "gpu"), ("c", 0), ("c", np.inf), ("degree", 2.5), ("coef0", -1), ("cache_mb", "1")],
)
def test_a_bad_setting_is_named(setting, value):
    with pytest.raises(UsageError, match=f"svm.{setting} is"):
        svm.Settings(**{setting: value})
