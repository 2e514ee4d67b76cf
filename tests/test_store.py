import json

import numpy as np
import pytest

from chemextract import store
from chemextract.atomic import atomic_file
from chemextract.errors import UsageError


@pytest.fixture
def folder(tmp_path):
    files = {"a.json": {"size": 3}, "b.npz": {"row": np.arange(3)}, "c.bin": b"\0\1"}
    store.save_part(tmp_path, "tagger", "en", files)
    return tmp_path


def test_a_part_reads_back_and_survives_the_saving_of_another(folder):
    before = store.open_model(folder).hash
    store.save_part(folder, "lexicon", "en", {"d.json": []})
    model = store.open_model(folder)
    assert model.read("tagger", "a.json") == {"size": 3}
    assert model.read("tagger", "b.npz")["row"].tolist() == [0, 1, 2]
    assert model.read("tagger", "c.bin") == b"\0\1"
    assert model.hash != before


def test_half_a_weights_file_is_named_with_the_remedy(folder):
    path = folder / "tagger" / "b.npz"
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UsageError, match=r"b\.npz: .*damaged.*again"):
        store.open_model(folder).read("tagger", "b.npz")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"format_version": 99}), "upgrade")],
)
def test_a_manifest_that_cannot_be_read_says_why(folder, manifest, message):
    (folder / store.MANIFEST).write_text(manifest)
    with pytest.raises(UsageError, match=message):
        store.open_model(folder)


def test_a_folder_named_like_a_shipped_model_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store.save_part(tmp_path / "en", "mine", "en", {"a.json": 1})
    with pytest.raises(UsageError, match=r"write \./en"):
        store.open_model("en")
    assert list(store.open_model("./en").parts) == ["mine"]


def test_objects_are_never_pickled(tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        store.save_part(tmp_path, "tagger", "en", {"a.npz": {"x": np.array([{}])}})


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("out", b"old")]


def test_the_shipped_models_are_whole_and_within_45_mb():
    assert "en" in store.shipped_names()
    for model in map(store.open_model, store.shipped_names()):
        assert all(
            model.read_bytes(part, name) for part in model.parts for name in model.parts[part]
        )
    assert sum(path.stat().st_size for path in store.SHIPPED.rglob("*")) <= 45_000_000
