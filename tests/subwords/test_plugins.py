import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from chemextract import subwords
from chemextract.document import Document, Mention
from chemextract.experiments.subword_config import subword_config
from chemextract.subwords import plugins
from chemextract.subwords.pieces import cut_text

EXAMPLE = Path(__file__).parents[2] / "examples" / "suffix_segmenter"


def install(tmp_path, monkeypatch):
    """What pip leaves behind for the example's pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
    info = tmp_path / "suffix_segmenter-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1\n", "utf-8")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE)


def register(tmp_path, monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})
    module = runpy.run_path(str(EXAMPLE / "suffix_segmenter.py"))
    subwords.register("suffixes", SimpleNamespace(**module))


@pytest.mark.parametrize("plug_in", [install, register])
def test_the_example_plugin_learns_and_survives_storing(plug_in, tmp_path, monkeypatch):
    plug_in(tmp_path, monkeypatch)
    config = subword_config()
    config.method = "suffixes"
    corpus = [Document("Give ethanol.", mentions=(Mention(5, 12, "ethanol", "Chemical"),))]
    files = subwords.learn(config, corpus).files()
    assert cut_text(subwords.load(files), "2-propanol, water") == "2 - propa nol , water"
