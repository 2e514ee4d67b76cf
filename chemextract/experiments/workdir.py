"""A run's folder: it records its config, and refuses to go on under another."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError

FORMAT_VERSION = 1
# These say where things are, not what is learned.
_FREE = ("data_dir", "distributed")


def claim(workdir: Path, config: ConfigDict, data: str = "") -> None:
    """`data` is a fingerprint of the training data, where a run cannot resume on other data."""
    path = Path(workdir) / "config.json"
    settings = json.loads(config.to_json_best_effort())
    if not path.exists():
        for name in ("manifest.json", "metrics.jsonl"):
            if path.with_name(name).exists():
                raise UsageError(
                    f"{workdir}: this folder has a {name} that no run of ours made here, "
                    "and it would be overwritten; choose another --workdir."
                )
        record = {"format_version": FORMAT_VERSION, "config": settings, "data": data}
        write_json(path, record)
        return
    try:
        record = json.loads(path.read_bytes())
        before, now = dict(_leaves(record["config"])), dict(_leaves(settings))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path}: not a run's config; choose another --workdir.") from error
    for key in sorted(before.keys() & now.keys(), key=lambda key: (key != "task", key)):
        if before[key] != now[key] and key.split(".")[0] not in _FREE:
            raise UsageError(
                f"{workdir}: this run was started with config.{key}={before[key]!r}, "
                f"not {now[key]!r}; use that value or another --workdir."
            )
    if ("task" in before) != ("task" in now):
        raise UsageError(f"{workdir}: this holds another kind of run; choose another --workdir.")
    if record.get("data", "") != data:
        raise UsageError(
            f"{workdir}: the corpus or another input has changed since this run was started; "
            "choose another --workdir."
        )


def write_json(path: Path, content: Any) -> None:
    with atomic_file(path) as stream:
        stream.write(json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n")


def _leaves(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
