"""Where results go: standard output, or a file that is complete or untouched."""

import contextlib
import gzip
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError


@contextlib.contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output for None. A name that ends in .gz is compressed."""
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.is_dir():
        raise UsageError(f"{path}: is a folder; give --output the name of a file.")
    with unwritable_as_error(path), contextlib.ExitStack() as stack:
        # A device or a named pipe is written to, never replaced.
        special = path.exists() and not path.is_file()
        stream: BinaryIO = stack.enter_context(path.open("wb") if special else atomic_file(path))
        if path.suffix.lower() == ".gz":
            packed = gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0)
            stream = stack.enter_context(packed)  # type: ignore[assignment]
        yield stream


@contextlib.contextmanager
def unwritable_as_error(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"{path}: cannot be written ({error.strerror or error}); close it in other programs, "
            "or choose another --output."
        ) from None
