import pytest

from chemextract import store


@pytest.fixture(scope="session")
def model():
    return store.open_model("en")
