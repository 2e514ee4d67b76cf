import pytest

from chemextract import formats


@pytest.fixture
def saved(tmp_path):
    """Saves text (as UTF-8, line ends untouched) or bytes under a name, and returns the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    """The documents of a file with this name and content; any fault is raised."""
    return lambda name, content, **options: list(formats.read(saved(name, content), **options))


@pytest.fixture
def read_past_faults(saved):
    """The ids of the documents that could be read, and the messages about those that could not."""

    def read(name, content, **options):
        errors = []
        documents = list(formats.read(saved(name, content), on_error=errors.append, **options))
        assert all("\n" not in str(error) for error in errors)
        return [document.id for document in documents], [str(error) for error in errors]

    return read
