"""The files that a command is to read, and how."""

import contextlib
import dataclasses
import glob
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from chemextract import formats
from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.formats.files import walk

STANDARD_INPUT = "-"
OnError = Callable[[InputError], object]


@dataclasses.dataclass(frozen=True)
class Reading:
    """The choices that override what the readers would recognise by themselves."""

    format: str | None = None
    encoding: str | None = None
    text_columns: tuple[str, ...] = ()

    def read(
        self, path: str, on_error: OnError, on_progress: Callable[[int], object] | None = None
    ) -> Iterator[Document]:
        return formats.read(
            path, self.format, self.encoding, self.text_columns, on_error, on_progress=on_progress
        )


@dataclasses.dataclass(frozen=True, slots=True)
class InputFile:
    """`root` is the folder that was named, or else the file's own. A pipe has no `size`."""

    path: str
    root: str
    size: int | None
    identity: tuple[int, int] | None


def list_inputs(
    args: Sequence[str], on_error: OnError, skip: Path | None = None
) -> list[InputFile]:
    """The files that `args` name. Inside a folder, the subfolder `skip` is passed over."""
    files = []
    # With `> folder/out.jsonl` the shell has made the output before the folder is listed.
    redirected = _identity(_status(sys.stdout))
    for arg in _expanded(args):
        if arg == STANDARD_INPUT or not os.path.isdir(arg):
            files.append(_input_file(arg, os.path.dirname(arg)))
            continue
        listed = list(walk(Path(arg)))
        for error in (item for item in listed if isinstance(item, InputError)):
            on_error(error)
        paths = [item for item in listed if isinstance(item, Path)]
        if skip and skip.resolve().is_relative_to(Path(arg).resolve()):
            inside = Path(arg) / skip.resolve().relative_to(Path(arg).resolve())
            paths = [path for path in paths if not path.is_relative_to(inside)]
        found = [_input_file(str(path), arg) for path in paths]
        if not listed:
            on_error(InputError(f"{arg}: this folder holds no file to read; check the path."))
        files += [file for file in found if not redirected or file.identity != redirected]
    return files


def total_size(files: Iterable[InputFile]) -> int | None:
    sizes = [file.size for file in files]
    return None if None in sizes else sum(filter(None, sizes))


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[InputFile | str]) -> None:
    """Compares files, not names, so that no link or other spelling gets past."""
    touched = [path for output in outputs for path in (output, *formats.companions(output))]
    existing = {_identity(_status(path)): path for path in touched}
    existing.pop(None, None)
    for file in inputs if existing else ():
        path = file if isinstance(file, str) else file.path
        piped = path == STANDARD_INPUT
        sources: list[Any] = [sys.stdin] if piped else [path, *formats.companions(path)]
        for source in sources:
            if clash := existing.get(_identity(_status(source))):
                raise UsageError(f"{clash}: this is also an input; give --output another name.")


def _expanded(args: Sequence[str]) -> Iterator[str]:
    """Windows shells pass `*.xml` on as it is typed."""
    for arg in args:
        literal = arg == STANDARD_INPUT or os.path.exists(arg)
        yield from [arg] if literal else sorted(glob.glob(os.path.expanduser(arg))) or [arg]


def _input_file(path: str, root: str) -> InputFile:
    status = _status(sys.stdin if path == STANDARD_INPUT else path)
    if status is None:
        # Its reader will say what is wrong with it.
        return InputFile(path, root, 0, None)
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    return InputFile(path, root, size, _identity(status))


def _status(file: str | Path | IO[Any]) -> os.stat_result | None:
    with contextlib.suppress(OSError, ValueError):
        return os.stat(file if isinstance(file, str | Path) else file.fileno())
    return None


def _identity(status: os.stat_result | None) -> tuple[int, int] | None:
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None
