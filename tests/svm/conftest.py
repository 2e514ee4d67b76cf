import numpy as np
import pytest
from scipy import sparse


@pytest.fixture(scope="session")
def pairs():
    """1,500 binary rows in documents of ten like rows, with labels that words partly predict."""
    random = np.random.default_rng(0)
    chances = np.minimum(0.5, 3 / np.arange(1, 601))
    groups = np.arange(1500) // 10
    shared = random.random((150, 600)) < chances
    words = shared[groups] | (random.random((1500, 600)) < chances / 2)
    signal = words[:, :12] @ np.tile([1.0, -1.0], 6) + random.normal(0, 0.7, 1500)
    return sparse.csr_array(words, dtype=np.float32), signal > 0.7, groups
