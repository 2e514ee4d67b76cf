"""Writing a file so that it is either complete or untouched."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Yields a stream whose bytes replace `path` only if the block ends without an error."""
    if path.exists() and not path.is_file():
        # A device or a pipe cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as stream:
            if path.exists():
                # A file that its owner made private must not become readable by being rewritten.
                shutil.copymode(path, partial)
            yield stream
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
