"""What an output folder holds: the settings of its results, and which input each came from."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from chemextract import formats
from chemextract.atomic import atomic_file
from chemextract.errors import UsageError
from chemextract.runner.inputs import InputFile

LEDGER = ".chemextract.json"
FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True, slots=True)
class Target:
    """One input's output. Outputs appear whole or not at all, so their presence is the record."""

    input: str
    size: int
    output: str
    done: bool


def errors_file(output: str) -> str:
    """Lies beside an output that lacks some of its input's records, and has it made again."""
    folder, name = os.path.split(output)
    return os.path.join(folder, f".{name}.errors")


def claim(
    folder: Path, settings: Mapping[str, Any], files: Sequence[InputFile], suffix: str
) -> list[Target]:
    """Gives each input its output, and refuses a folder that holds the results of anything else."""
    settings = json.loads(json.dumps(settings))
    inputs = _recorded_inputs(folder, settings)
    names = {source: name for name, source in inputs.items()}
    # Windows and macOS do not tell A.txt from a.txt.
    taken = {name.casefold(): source for name, source in inputs.items()}
    depth = len(os.path.commonprefix([_parts(root) for root in {file.root for file in files}]))
    targets: dict[str, Target] = {}
    for file in files:
        source = os.path.abspath(file.path)
        name = names.get(source) or "/".join(_parts(source)[depth:]) + suffix
        output = os.path.join(folder, name)
        if source not in names:
            other = taken.setdefault(name.casefold(), source)
            if other != source or os.path.exists(output):
                owner = f"the results of {other}" if other != source else "another file"
                raise UsageError(
                    f"{output}: the results of {file.path} would replace {owner}; "
                    "give --output another folder."
                )
            names[source] = name
        targets[source] = Target(file.path, file.size or 0, output, _is_done(file, output))
    ledger = {
        "format_version": FORMAT_VERSION,
        "settings": settings,
        "inputs": {name: source for source, name in names.items()},
    }
    with atomic_file(folder / LEDGER) as stream:
        stream.write(json.dumps(ledger, indent=1, sort_keys=True).encode() + b"\n")
    for parent in {str(folder), *(os.path.dirname(target.output) for target in targets.values())}:
        for partial in Path(parent).glob(".*.partial"):
            partial.unlink(missing_ok=True)
    return list(targets.values())


def _recorded_inputs(folder: Path, settings: Mapping[str, Any]) -> dict[str, str]:
    path = folder / LEDGER
    if not path.exists():
        return {}
    try:
        ledger = json.loads(path.read_bytes())
        if ledger["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{path}: a later chemextract made this folder; upgrade chemextract.")
        recorded, inputs = dict(ledger["settings"]), dict(ledger["inputs"])
        if any(PurePath(name).anchor or ".." in PurePath(name).parts for name in inputs):
            raise ValueError(inputs)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path}: this record is damaged; give --output a new folder.") from error
    changed = [key for key in settings if recorded.get(key) != settings[key]]
    if not changed:
        return inputs
    # A run that failed before its first result binds the folder to nothing.
    if not any((folder / name).exists() for name in inputs):
        return {}
    key = changed[0]
    raise UsageError(
        f"{folder}: its results were made with {key} {json.dumps(recorded.get(key))}, not "
        f"{json.dumps(settings[key])}; use the same settings, or give --output another folder."
    )


def _is_done(file: InputFile, output: str) -> bool:
    try:
        written = os.stat(output).st_mtime_ns
        others = filter(Path.exists, formats.companions(file.path))
        sources = [os.stat(source) for source in (file.path, *map(str, others))]
    except OSError:
        return False
    # A download or a copy can carry an old modification time, but not an old change time.
    changed = max(max(source.st_mtime_ns, source.st_ctime_ns) for source in sources)
    return written >= changed and not os.path.exists(errors_file(output))


def _parts(path: str) -> list[str]:
    """The names in an absolute path. A Windows drive becomes a plain name, such as "C"."""
    drive, rest = os.path.splitdrive(os.path.abspath(path))
    return [part for part in (drive.rstrip(":") + rest).split(os.sep) if part]
