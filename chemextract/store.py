"""Saving, loading and versioning of models.

A model is a folder: `manifest.json`, and one subfolder of JSON and array files for each part.
Loading never runs code.
"""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "models"
_REMEDY = "copy or train the model again, or reinstall chemextract if it is a shipped one."


@dataclass(frozen=True)
class Model:
    """An opened model folder. `parts` maps each part to its files' SHA-256 sums."""

    folder: Path
    name: str
    language: str
    parts: Mapping[str, Mapping[str, str]]

    @property
    def hash(self) -> str:
        return _checksum(json.dumps(self.parts, sort_keys=True).encode())[:12]

    def has(self, part: str, file: str) -> bool:
        return file in self.parts.get(part, {})

    def read_bytes(self, part: str, file: str) -> bytes:
        path = self.folder / part / file
        if not self.has(part, file) or not path.is_file():
            raise UsageError(f"{path}: this model file is missing; {_REMEDY}")
        data = path.read_bytes()
        if _checksum(data) != self.parts[part][file]:
            raise UsageError(f"{path}: this model file is damaged or cut short; {_REMEDY}")
        return data

    def read(self, part: str, file: str) -> Any:
        """A verified file: `.json` parsed, `.npz` as a dict of arrays, any other as bytes."""
        data = self.read_bytes(part, file)
        if file.endswith(".json"):
            return json.loads(data)
        if file.endswith(".npz"):
            return dict(np.load(io.BytesIO(data), allow_pickle=False))
        return data


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def open_model(name: str | Path) -> Model:
    """Opens a shipped model by name (a string such as "en"), or a model folder."""
    folder = SHIPPED / name if name in shipped_names() else Path(name).expanduser()
    path = folder / MANIFEST
    local = Path(name) / MANIFEST
    if name in shipped_names() and local.is_file() and not local.samefile(path):
        raise UsageError(
            f"{name}: this names both a shipped model and a model folder here; "
            f"write ./{name} for the folder, or run from another one."
        )
    if not path.is_file():
        raise UsageError(
            f"{folder}: no model here ({MANIFEST} is missing); "
            f"give a trained workdir or one of: {', '.join(shipped_names())}."
        )
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise UsageError(
                f"{path}: the model has format {manifest['format_version']}, "
                f"but this chemextract reads up to {FORMAT_VERSION}; upgrade chemextract."
            )
        parts = {part: dict(files) for part, files in manifest["parts"].items()}
        return Model(folder, manifest["name"], manifest["language"], parts)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path}: the manifest is damaged; {_REMEDY}") from error


def save_part(
    folder: Path, part: str, language: str, files: Mapping[str, Any], compress: bool = False
) -> None:
    """Writes or replaces one part, leaving the model's other parts as they are.

    A file's content is bytes, or else JSON data for `.json` and a dict of arrays for `.npz`.
    `compress` deflates the arrays, which costs time at every load.
    """
    folder = Path(folder)
    parts = dict(open_model(folder).parts) if (folder / MANIFEST).exists() else {}
    contents = {file: _encode(file, content, compress) for file, content in files.items()}
    stale = set(parts.get(part, {})) - set(contents)
    parts[part] = {file: _checksum(data) for file, data in contents.items()}
    manifest = {
        "format_version": FORMAT_VERSION,
        "name": folder.resolve().name,
        "language": language,
        "parts": parts,
    }
    for file, data in contents.items():
        with atomic_file(folder / part / file) as stream:
            stream.write(data)
    with atomic_file(folder / MANIFEST) as stream:
        stream.write(json.dumps(manifest, indent=1, sort_keys=True).encode() + b"\n")
    for file in stale:
        # The old manifest may be anybody's, so its names must not lead out of the part.
        if (folder / part).resolve() in (folder / part / file).resolve().parents:
            (folder / part / file).unlink(missing_ok=True)


def _encode(file: str, content: Any, compress: bool) -> bytes:
    if isinstance(content, bytes):
        return content
    if file.endswith(".json"):
        return json.dumps(content, separators=(",", ":")).encode()
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **content)
    return buffer.getvalue()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
