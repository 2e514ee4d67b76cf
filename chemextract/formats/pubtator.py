"""PubTator: `id|t|title`, `id|a|abstract`, then a tab-separated row for each mention and pair."""

import re

from chemextract.document import ConceptRelation, Document, Mention
from chemextract.errors import InputError
from chemextract.formats.assembly import concept_id, concept_ids, quoted_span, title_and_abstract
from chemextract.formats.escaping import one_line, utf8
from chemextract.formats.source import NumberedLines, Records, Source

TITLE_LINE = re.compile(r"([^|\t\n]*+)\|t\|")
_ABSTRACT_LINE = re.compile(r"([^|\t]*+)\|a\|")
_MENTION_ROW = re.compile(r"\t(\d{1,15})\t(\d{1,15})\t([^\t]*)\t([^\t]*)\t?([^\t]*)")
# PubTator tags these words in place of a missing abstract, and then leaves them out of the text.
_PLACEHOLDER = "NO ABSTRACT"


def read(source: Source) -> Records:
    for lines in source.line_groups(TITLE_LINE.match):
        try:
            yield _document(lines, source)
        except InputError as error:
            # A space that an editor left after the title would shift the abstract's mentions.
            try:
                yield _document([(lines[0][0], lines[0][1].rstrip()), *lines[1:]], source)
            except InputError:
                yield error


def _document(lines: NumberedLines, source: Source) -> Document:
    (number, line), *rows = lines
    found = TITLE_LINE.match(line)
    if not found:
        raise InputError(f"{source.place(number)}: a PubTator record must start with ID|t|TITLE.")
    identifier, title, abstract = found[1].strip(), line[found.end() :], ""
    if rows and (found := _ABSTRACT_LINE.match(rows[0][1])) and found[1].strip() == identifier:
        abstract = rows.pop(0)[1][found.end() :]
    text, sections = title_and_abstract(title, abstract)
    mentions, pairs = [], []
    for number, row in rows:
        place = source.place(number)
        fields = row.split("\t", 4)
        if fields[0].strip() != identifier:
            raise InputError(
                f"{place}: expected a tab-separated row of document {identifier[:40]}, "
                "or the next ID|t|TITLE."
            )
        if found := _MENTION_ROW.match(row, len(fields[0])):
            start, end, quoted = int(found[1]), int(found[2]), found[3]
            if abstract or quoted != _PLACEHOLDER or end <= len(text):
                name = quoted_span(start, end, quoted, text, identifier, place)
                kind, ids = found[4].strip(), concept_ids(found[5])
                mentions.append(Mention(start, end, name, kind, ids=ids))
        elif len(fields) >= 4 and fields[1][:1].isalpha():
            pairs.append(ConceptRelation(fields[1], concept_id(fields[2]), concept_id(fields[3])))
        else:
            raise InputError(
                f"{place}: expected id, start, end, text and type, or id, relation "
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


def encode(document: Document) -> bytes:
    """The first section is the title and all the rest the abstract, so that offsets stand."""
    identifier = one_line(document.id).replace("|", "_").strip()
    text = one_line(document.text)
    cut = document.sections[0].end if document.sections else len(text)
    if document.sections and document.sections[0].start == 1 and text[0] == " ":
        cut = 0
    if cut >= len(text) - 1 or text[cut] != " ":
        cut = len(text)
    rows = [f"{identifier}|t|{text[:cut]}", f"{identifier}|a|{text[cut + 1 :]}"]
    for m in document.mentions:
        labels = f"{one_line(m.type)}\t{one_line('|'.join(m.ids)) or '-1'}"
        rows.append(f"{identifier}\t{m.start}\t{m.end}\t{text[m.start : m.end]}\t{labels}")
    rows += ["\t".join([identifier, *map(one_line, pair)]) for pair in _concept_pairs(document)]
    return utf8("\n".join(rows) + "\n\n")


def _concept_pairs(document: Document) -> list[tuple[str, str, str]]:
    """PubTator links concepts only. Without pairs of its own, a document's relations give them."""
    pairs = [(pair.type, pair.drug, pair.effect) for pair in document.concept_relations] or [
        (relation.type, drug, effect)
        for relation in document.relations
        for drug in document.mentions[relation.drug].ids
        for effect in document.mentions[relation.effect].ids
    ]
    return list(dict.fromkeys(pairs))
