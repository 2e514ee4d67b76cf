"""Writing brat standoff: a folder of NAME.txt and NAME.ann, with its annotation.conf."""

import collections
import dataclasses
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from chemextract.document import Document, Mention, Span
from chemextract.errors import UsageError
from chemextract.formats.brat import NO_DATABASE
from chemextract.formats.escaping import one_line, utf8
from chemextract.formats.output import unwritable_as_error

_UNSAFE_IN_NAME = re.compile(r"[^\w.-]|^[.-]|\.$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LINE_BREAK = re.compile(r"[\r\n]+")


@dataclasses.dataclass(frozen=True)
class BratFiles:
    """One document's two files, and the labels that annotation.conf must declare for them."""

    name: str
    text: bytes
    annotations: bytes
    types: frozenset[str]
    relations: frozenset[tuple[str, str, str]]
    attributes: frozenset[tuple[str, str]]


def encode(document: Document) -> BratFiles:
    types = [_label(mention.type) for mention in document.mentions]
    rows, attributes, references = [], [], 0
    for number, mention in enumerate(document.mentions, 1):
        spans = _lines_of(mention, document.text)
        offsets = ";".join([f"{start} {end}" for start, end in spans])
        quoted = one_line(" ".join([document.text[start:end] for start, end in spans]))
        rows.append(f"T{number}\t{types[number - 1]} {offsets}\t{quoted}")
        for name, value in (("Subtype", mention.subtype), ("Assertion", mention.assertion)):
            if value:
                attributes.append((name, _label(value)))
                rows.append(f"A{len(attributes)}\t{name} T{number} {attributes[-1][1]}")
        for concept in mention.ids:
            references += 1
            target = "_".join((concept if ":" in concept else NO_DATABASE + concept).split())
            name = one_line(mention.preferred_name or quoted)
            rows.append(f"N{references}\tReference T{number} {one_line(target)}\t{name}")
        if mention.score is not None:
            rows.append(f"#{number}\tAnnotatorNotes T{number}\tscore {mention.score:.3f}")
    rows += [
        f"R{number}\t{_label(relation.type)} Arg1:T{relation.drug + 1} Arg2:T{relation.effect + 1}"
        for number, relation in enumerate(document.relations, 1)
    ]
    return BratFiles(
        _file_name(document.id),
        # A reader would take a leading U+FEFF for a byte-order mark, and shift every offset.
        utf8(re.sub("^\ufeff", " ", document.text).replace("\0", " ")),
        utf8("".join([f"{row}\n" for row in rows])),
        frozenset(types),
        frozenset((_label(r.type), types[r.drug], types[r.effect]) for r in document.relations),
        frozenset(attributes),
    )


def _label(name: str) -> str:
    return name if name.isalnum() else re.sub(r"[^\w-]", "_", name) or "_"


def _lines_of(mention: Mention, text: str) -> list[Span]:
    """A brat span cannot hold a line break, so the mention is cut at each."""
    spans = []
    for start, end in mention.fragments or [(mention.start, mention.end)]:
        for found in _LINE_BREAK.finditer(text, start, end):
            spans.append((start, found.start()))
            start = found.end()
        spans.append((start, end))
    return spans


def _file_name(document_id: str) -> str:
    """A name that stays inside the folder and is legal on every system."""
    name = _UNSAFE_IN_NAME.sub("_", document_id[:50]) or "document"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def save(documents: Iterable[BratFiles], path: Path | None) -> None:
    """The folder appears only once it is complete."""
    if path is None:
        raise UsageError("brat output is a folder; name it with --output.")
    # People correct brat files in place, so an earlier result is never replaced.
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UsageError(f"{path}: already holds something; give brat a new or empty folder.")
    with unwritable_as_error(path):
        _replace(path.resolve(), documents)


def _replace(path: Path, documents: Iterable[BratFiles]) -> None:
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    partial.mkdir(parents=True)
    try:
        if path.exists():
            shutil.copymode(path, partial)
        _fill(partial, documents)
        if path.exists():
            path.rmdir()
        partial.rename(path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _fill(folder: Path, documents: Iterable[BratFiles]) -> None:
    uses: collections.Counter[str] = collections.Counter()
    types: set[str] = set()
    relations: set[tuple[str, str, str]] = set()
    attributes: set[tuple[str, str]] = set()
    for files in documents:
        # Ids may repeat, or differ only in case. No cleaned name holds a tilde.
        uses[files.name.casefold()] += 1
        count = uses[files.name.casefold()]
        stem = os.path.join(folder, files.name if count == 1 else f"{files.name}~{count}")
        for suffix, content in ((".txt", files.text), (".ann", files.annotations)):
            with open(stem + suffix, "xb") as stream:
                stream.write(content)
        types |= files.types
        relations |= files.relations
        attributes |= files.attributes
    (folder / "annotation.conf").write_bytes(utf8(_configuration(types, relations, attributes)))


def _configuration(
    types: set[str], relations: set[tuple[str, str, str]], attributes: set[tuple[str, str]]
) -> str:
    values = collections.defaultdict(list)
    for name, value in sorted(attributes):
        values[name].append(value)
    lines = [
        "[entities]",
        *sorted(types),
        "\n[relations]",
        *(f"{kind}\tArg1:{first}, Arg2:{second}" for kind, first, second in sorted(relations)),
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "\n[events]",
        "\n[attributes]",
        *(f"{name}\tArg:<ENTITY>, Value:{'|'.join(found)}" for name, found in values.items()),
    ]
    return "\n".join(lines) + "\n"
