"""From documents to a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from chemextract.atomic import atomic_file
from chemextract.document import Document
from chemextract.formats import jsonl


def write(
    documents: Iterable[Document], path: str | os.PathLike[str] | None, format: str | None = None
) -> None:
    if path is None:
        sys.stdout.buffer.writelines(map(jsonl.encode, documents))
        return
    with atomic_file(Path(path)) as stream:
        stream.writelines(map(jsonl.encode, documents))
