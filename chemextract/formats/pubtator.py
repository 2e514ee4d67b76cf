"""PubTator: `id|t|title`, `id|a|abstract`, then a tab-separated row for each mention and pair."""

import re
from collections.abc import Iterator

from chemextract.document import ConceptRelation, Document, Mention
from chemextract.errors import InputError
from chemextract.formats.assembly import check_span, concept_id, concept_ids, title_and_abstract
from chemextract.formats.source import Records, Source

TEXT_LINE = re.compile(r"([^|\t\n]*)\|([ta])\|")


def read(source: Source) -> Records:
    for lines in _records(source):
        try:
            yield _document(lines, source)
        except InputError as error:
            yield error


def _records(source: Source) -> Iterator[list[tuple[int, str]]]:
    """A record runs from one title to the next, so blank lines may be missing or doubled."""
    lines: list[tuple[int, str]] = []
    for number, line in source.lines():
        if lines and (found := TEXT_LINE.match(line)) and (found[2] == "t" or len(lines) > 1):
            yield lines
            lines = []
        if line.strip():
            lines.append((number, line))
    if lines:
        yield lines


def _document(lines: list[tuple[int, str]], source: Source) -> Document:
    (number, line), *rows = lines
    found = TEXT_LINE.match(line)
    if not found or found[2] != "t":
        raise InputError(f"{source.place(number)}: a PubTator record must start with ID|t|TITLE.")
    identifier, title, abstract = found[1].strip(), line[found.end() :], ""
    if rows and (found := TEXT_LINE.match(rows[0][1])) and found[1].strip() == identifier:
        abstract = rows.pop(0)[1][found.end() :]
    text, sections = title_and_abstract(title, abstract)
    mentions, pairs = [], []
    for number, row in rows:
        fields = row.split("\t")
        if fields[0].strip() != identifier:
            raise InputError(
                f"{source.place(number)}: expected a tab-separated row of document {identifier}, "
                "or the next ID|t|TITLE."
            )
        if len(fields) >= 5 and fields[1].isdecimal() and fields[2].isdecimal():
            start, end = int(fields[1]), int(fields[2])
            check_span(start, end, text, identifier, source.place(number))
            ids = concept_ids(fields[5]) if len(fields) > 5 else ()
            mentions.append(Mention(start, end, text[start:end], fields[4].strip(), ids=ids))
        elif len(fields) >= 4 and fields[1][:1].isalpha():
            pairs.append(ConceptRelation(fields[1], concept_id(fields[2]), concept_id(fields[3])))
        else:
            raise InputError(
                f"{source.place(number)}: expected id, start, end, text and type, or id, relation "
                "and two concept ids, separated by tabs."
            )
    return Document(
        text,
        identifier,
        tuple(mentions),
        meta={"source": source.name, "has_abstract": bool(abstract)},
        sections=sections,
        concept_relations=tuple(pairs),
    )
