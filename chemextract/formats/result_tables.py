"""Results as tables: a row for each mention and each relation, with its evidence."""

import bisect
import contextlib
import dataclasses
import marshal
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from chemextract.document import Document, Mention
from chemextract.errors import UsageError
from chemextract.formats.evidence import Evidence
from chemextract.formats.files import relations_beside
from chemextract.formats.jsonl import dumps
from chemextract.formats.output import open_output
from chemextract.formats.spreadsheet import write_csv
from chemextract.formats.workbook import Cell, Table, write_xlsx

_COLUMNS = {
    "Mentions": (
        *("document", "text", "type", "ids", "preferred_name", "score", "assertion", "sentence"),
        *("section", "start", "end", "subtype"),
    ),
    "Relations": (
        *("document", "drug", "effect", "type", "score", "evidence", "drug_ids", "effect_ids"),
        *("sentence_distance", "drug_start", "drug_end", "effect_start", "effect_end"),
    ),
    "Documents": ("document", "title", "characters", "mentions", "relations"),
}
# Too long to repeat for every mention; the Documents sheet has them.
_LONG_META = frozenset(
    ("authors", "mesh_headings", "keywords", "journal", "language", "has_abstract")
)
_MAX_META_COLUMNS = 1000


@dataclasses.dataclass(frozen=True)
class DocumentRows:
    """One document's rows of each table, and the metadata that goes beside them."""

    tables: dict[str, list[list[Cell]]]
    meta: dict[str, Cell]


def encode(document: Document) -> DocumentRows:
    evidence, text, sections = Evidence(document), document.text, document.sections
    starts = [section.start for section in sections]

    def section_of(mention: Mention) -> str:
        index = bisect.bisect_right(starts, mention.start) - 1
        return sections[index].name if index >= 0 and mention.end <= sections[index].end else ""

    mentions: list[list[Cell]] = []
    for m in document.mentions:
        start, end = evidence.of_mention(m)
        found = [document.id, m.text, m.type, "|".join(m.ids), m.preferred_name, _rounded(m.score)]
        mentions.append(
            [
                *found,
                m.assertion,
                text[start:end],
                section_of(m),
                int(m.start),
                int(m.end),
                m.subtype,
            ]
        )
    relations: list[list[Cell]] = []
    for r in document.relations:
        drug, effect = document.mentions[r.drug], document.mentions[r.effect]
        start, end = evidence.of_relation(r)
        relations.append(
            [
                *(document.id, drug.text, effect.text, r.type, _rounded(r.score), text[start:end]),
                *("|".join(drug.ids), "|".join(effect.ids), r.sentence_distance),
                *map(int, (drug.start, drug.end, effect.start, effect.end)),
            ]
        )
    relations += _pairs_without_evidence(document)
    title = next((text[s.start : s.end] for s in sections if s.name.lower() == "title"), "")
    summary: list[Cell] = [document.id, title, len(text), len(mentions), len(relations)]
    tables = {"Mentions": mentions, "Relations": relations, "Documents": [summary]}
    return DocumentRows(tables, _flat_meta(document.meta))


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 4)


def _pairs_without_evidence(document: Document) -> Iterator[list[Cell]]:
    """Pairs of concepts that hold for the whole document, and that no relation already shows."""
    if not document.concept_relations:
        return
    mentions = document.mentions
    names = {concept: m.text for m in reversed(mentions) for concept in m.ids}
    shown = {
        (drug, effect)
        for r in document.relations
        for drug in mentions[r.drug].ids
        for effect in mentions[r.effect].ids
    }
    for pair in document.concept_relations:
        if (pair.drug, pair.effect) not in shown:
            found = [document.id, names.get(pair.drug), names.get(pair.effect), pair.type]
            yield [*found, _rounded(pair.score), None, pair.drug, pair.effect, *[None] * 5]


def _flat_meta(meta: Mapping[str, Any]) -> dict[str, Cell]:
    flat = {str(key): value for key, value in meta.items()}
    if isinstance(flat.get("columns"), Mapping):
        for header, cell in flat.pop("columns").items():
            flat[f"{header} (input)" if header in flat else str(header)] = cell
    return {key: _as_cell(value) for key, value in flat.items()}


def _as_cell(value: Any) -> Cell:
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, list | tuple):
        names = [item.get("name") if isinstance(item, Mapping) else item for item in value]
        if all(isinstance(name, str) for name in names):
            return "; ".join(names)  # type: ignore[arg-type]
    return dumps(value)


@contextlib.contextmanager
def _tables(documents: Iterable[DocumentRows], *names: str) -> Iterator[dict[str, Table]]:
    """The rows wait on disk, since the columns are known only after the last document."""
    keys: dict[str, None] = {}
    with contextlib.ExitStack() as stack:
        spools = {name: stack.enter_context(tempfile.TemporaryFile()) for name in names}
        for document in documents:
            keys.update(dict.fromkeys(document.meta))
            for name, spool in spools.items():
                if document.tables[name]:
                    packed = marshal.dumps((document.tables[name], document.meta))
                    spool.write(len(packed).to_bytes(8) + packed)

        def table(name: str) -> Table:
            own = _COLUMNS[name]
            extra = [key for key in keys if name == "Documents" or key not in _LONG_META]
            extra = extra[:_MAX_META_COLUMNS]
            headers = [f"{key} (input)" if key in own else key for key in extra]
            return Table([*own, *headers], _rows(spools[name], extra))

        yield {name: table(name) for name in names}


def _rows(spool: IO[bytes], keys: list[str]) -> Iterator[list[Cell]]:
    spool.seek(0)
    while size := int.from_bytes(spool.read(8)):
        rows, meta = marshal.loads(spool.read(size))
        beside = [meta.get(key) for key in keys]
        for row in rows:
            yield row + beside


def save_delimited(documents: Iterable[DocumentRows], path: Path | None, delimiter: str) -> None:
    """Mentions go to `path` and relations to a file beside it. A stream gets only mentions."""
    paths = {"Mentions": path}
    if path and path.suffix:
        paths["Relations"] = relations_beside(path)
    _save(documents, paths, delimiter)


def save_relations(documents: Iterable[DocumentRows], path: Path | None) -> None:
    _save(documents, {"Relations": path}, ",")


def _save(documents: Iterable[DocumentRows], paths: dict[str, Path | None], delimiter: str) -> None:
    with contextlib.ExitStack() as stack:
        streams = {name: stack.enter_context(open_output(path)) for name, path in paths.items()}
        for name, table in stack.enter_context(_tables(documents, *paths)).items():
            write_csv(streams[name], table, delimiter)


def save_workbook(documents: Iterable[DocumentRows], path: Path | None) -> None:
    if path is None and sys.stdout.isatty():
        raise UsageError("a workbook cannot be shown in a terminal; name a file with --output.")
    with open_output(path) as stream, _tables(documents, *_COLUMNS) as tables:
        write_xlsx(stream, tables)
