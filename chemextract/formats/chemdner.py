"""CHEMDNER's pair of tab-separated files, and the CEMP and DrugProt layouts of the same idea.

Abstracts: `id, title, abstract`. Annotations: `id, T or A, start, end, text, class`, counted from
the section's start; or DrugProt's `id, T-number, type, start, end, text`, counted from the title's.
"""

import collections
import contextlib
import re
from pathlib import Path

from chemextract.document import CHEMICAL, Document, Mention
from chemextract.errors import InputError
from chemextract.formats.assembly import quoted_span, title_and_abstract
from chemextract.formats.source import Records, Source, open_source

_ANNOTATION_WORDS = ("annotations", "entities")
ANNOTATION_ROW = re.compile(
    r"[^\t\n]+\t([TA]\t\d{1,15}\t\d{1,15}\t[^\t\n]*\t|T\d+\t[^\t\n]+\t\d{1,15}\t\d{1,15}\t)"
)


def _sibling(path: Path, word: str, replacement: str) -> Path | None:
    def same_case(found: re.Match[str]) -> str:
        return replacement.upper() if found[0].isupper() else replacement

    name = re.sub(word, same_case, path.name, flags=re.IGNORECASE)
    return path.with_name(name) if name != path.name and path.with_name(name).is_file() else None


def annotations_beside(path: Path) -> Path | None:
    return next(filter(None, (_sibling(path, "abstracts", w) for w in _ANNOTATION_WORDS)), None)


def abstracts_beside(path: Path) -> Path | None:
    return _sibling(path, "|".join(_ANNOTATION_WORDS), "abstracts")


def is_annotation_file(path: Path) -> bool:
    """Whether the file is the second of a pair. Its name alone could be a coincidence."""
    if not abstracts_beside(path):
        return False
    with contextlib.suppress(InputError), open_source(path) as source:
        return _holds_annotations(source)
    return False


def _holds_annotations(source: Source) -> bool:
    return not source.opening.strip() or bool(ANNOTATION_ROW.match(source.opening.lstrip()))


def read(source: Source) -> Records:
    """Reads the pair, whichever of the two files `source` is."""
    if source.path and _holds_annotations(source) and (abstracts := abstracts_beside(source.path)):
        with open_source(abstracts, source.encoding) as other:
            yield from _read_pair(other, source)
    elif source.path and (annotations := annotations_beside(source.path)):
        with open_source(annotations, source.encoding) as other:
            yield from _read_pair(source, other)
    else:
        yield from _read_pair(source, None)


def _read_pair(abstracts: Source, annotations: Source | None) -> Records:
    rows: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)
    if annotations:
        for number, line in annotations.lines():
            if line.strip():
                rows[line.partition("\t")[0].strip()].append((annotations.place(number), line))
    for number, line in abstracts.lines():
        if not line.strip():
            continue
        if ANNOTATION_ROW.match(line):
            raise InputError(
                f"{abstracts.name}: holds annotations, but no file of abstracts lies beside it; "
                "name the two NAME.annotations.txt and NAME.abstracts.txt."
            )
        fields = line.rstrip("\t").split("\t")
        own_rows = rows.pop(fields[0].strip(), [])
        if len(fields) not in (2, 3):
            yield InputError(
                f"{abstracts.place(number)}: expected id, title and abstract, separated by tabs."
            )
            continue
        identifier, title, abstract = fields[0].strip(), fields[1], "".join(fields[2:])
        text, sections = title_and_abstract(title, abstract)
        try:
            mentions = [_mention(row, text, len(title), identifier, at) for at, row in own_rows]
        except InputError as error:
            yield error
            continue
        mentions.sort(key=lambda mention: (mention.start, mention.end))
        meta = {"source": abstracts.name, "has_abstract": bool(abstract)}
        yield Document(text, identifier, tuple(mentions), meta=meta, sections=sections)
    for identifier, [(place, _), *_] in rows.items():
        yield InputError(f"{place}: document {identifier[:40]} is not in {abstracts.name}.")


def _mention(row: str, text: str, title_length: int, document_id: str, place: str) -> Mention:
    if not ANNOTATION_ROW.match(row):
        raise InputError(
            f"{place}: expected id, T or A, start, end, text and class, separated by tabs."
        )
    fields = row.split("\t")
    if fields[1] in ("T", "A"):
        shift = 0 if fields[1] == "T" else title_length + 1
        start, end = int(fields[2]) + shift, int(fields[3]) + shift
        quoted, kind, subtype = fields[4], CHEMICAL, fields[5].strip() or None
    else:
        start, end = int(fields[3]), int(fields[4])
        quoted, kind, subtype = fields[5], CHEMICAL if fields[2] == "CHEMICAL" else fields[2], None
    found = quoted_span(start, end, quoted, text, document_id, place)
    return Mention(start, end, found, kind, subtype=subtype)
