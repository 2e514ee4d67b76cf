"""Which files a path stands for."""

import os
from collections.abc import Iterator
from pathlib import Path

from chemextract.errors import InputError
from chemextract.formats import brat, chemdner

# What lies beside documents in downloads and in folders that Windows, macOS or brat have touched.
_NOT_DOCUMENTS = frozenset(
    [
        ".conf",
        ".dtd",
        ".xsd",
        ".key",
        ".css",
        ".js",
        ".md5",
        ".jpg",
        ".jpeg",
        ".png",
        ".gif",
        ".tif",
        ".tiff",
        ".svg",
        ".eps",
        ".ico",
        ".lnk",
    ]
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def list_files(path: str | os.PathLike[str]) -> list[Path]:
    """The files that reading `path` starts from: itself, or those under a folder, sorted."""
    return [item for item in walk(Path(path)) if isinstance(item, Path)]


def walk(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path | InputError]:
    """Leaves out hidden files, and annotation files that are read along with their text."""
    if not os.path.isdir(path):
        yield path
        return
    # A link may lead back up the tree.
    if (real := path.resolve()) in above:
        return
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield InputError(f"{path}: the folder cannot be read ({error.strerror}).")
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
            continue
        child = path / entry.name
        if entry.is_dir():
            yield from walk(child, (*above, real))
        elif (entry.is_file() or not child.exists()) and not _is_read_otherwise(child):
            yield child


def _is_read_otherwise(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in brat.ANNOTATION_SUFFIXES:
        return bool(brat.beside(path, ".txt"))
    return suffix in _NOT_DOCUMENTS or chemdner.is_annotation_file(path)


def companions(path: str | os.PathLike[str]) -> list[Path]:
    """The other files that are read along with this one, or written along with it."""
    path = Path(path)
    found = []
    if path.suffix.lower() in (".txt", *brat.ANNOTATION_SUFFIXES):
        annotations = brat.beside(path, *brat.ANNOTATION_SUFFIXES)
        found += annotations and [*annotations, *brat.beside(path, ".txt")]
    found += filter(None, (chemdner.abstracts_beside(path), chemdner.annotations_beside(path)))
    if path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        found.append(relations_beside(path))
    return [other for other in found if other != path]


def relations_beside(path: Path) -> Path:
    """results.csv has its relations in results.relations.csv."""
    packed = path.suffix if path.suffix.lower() == ".gz" else ""
    plain = path.with_suffix("") if packed else path
    return path.with_name(f"{plain.stem}.relations{plain.suffix}{packed}")
