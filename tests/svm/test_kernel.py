import jax.numpy as jnp
import numpy as np
import pytest
from scipy import sparse

from chemextract.svm.kernel import Expansion, Kernel, fill_gram
from chemextract.svm.products import padded, product_type


def random_rows(count, kind, seed=0):
    """Rows of uneven length, the first one empty. `long` rows overflow a byte."""
    random = np.random.default_rng(seed)
    present = random.random((count, 400)) < random.random((count, 1)) * (
        1 if kind == "long" else 0.1
    )
    present[:1] = False
    values = random.normal(size=present.shape) if kind == "real" else 1
    return sparse.csr_array(present * values, dtype=np.float32)


@pytest.mark.parametrize(
    ("kind", "dtype"), [("binary", np.uint8), ("long", np.uint16), ("real", np.float32)]
)
def test_the_block_holds_every_dot_product_in_the_narrowest_type(kind, dtype):
    rows = random_rows(600, kind)
    assert product_type(rows) == dtype
    gram = np.asarray(fill_gram(jnp.zeros((1024, 1024), dtype), rows))
    np.testing.assert_allclose(gram[:600, :600], (rows @ rows.T).toarray(), atol=1e-4)


@pytest.mark.parametrize(
    ("stored", "given"),
    [("binary", "long"), ("long", "long"), ("binary", "real"), ("real", "binary")],
)
def test_an_expansion_is_the_weighted_sum_of_kernel_rows(stored, given):
    vectors, rows = random_rows(130, stored), random_rows(513, given, seed=1)
    weights = np.random.default_rng(2).random((2, 130))
    expected = weights @ (0.5 * (vectors @ rows.T).toarray().astype(float) + 2) ** 3
    found = Expansion(Kernel(3, 0.5, 2.0), vectors, weights)(rows)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_padding_gives_few_shapes_and_wastes_little():
    counts = np.arange(8192, 65537, 7)
    sizes = np.array([padded(int(count), 512, steps=8) for count in counts])
    assert np.all((counts <= sizes) & (sizes <= counts * 1.125) & (sizes % 512 == 0))
    assert len(set(sizes)) == 25
