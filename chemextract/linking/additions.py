"""Loads `additions.toml`, which corrects and adds to what the index is built from."""

import tomllib
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

CHEMICALS: dict[str, list[str]] = _TABLES["chemicals"]
DISEASES: dict[str, list[str]] = _TABLES["diseases"]
MISLABELLED = frozenset(_TABLES["mislabelled"])
FORMULAS: dict[str, str] = dict(map(str.split, _TABLES["formulas"].split(",")))
