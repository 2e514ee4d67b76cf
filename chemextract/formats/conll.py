"""CoNLL: a token a line with its tag last (IOB1, IOB2, BIOES), and a blank line between sentences.

What is written has `token, start, end, tag`, and a `-DOCSTART-` row with each document's id, so
that it reads back to the same offsets. Other files get one space between tokens.
"""

import bisect
import logging
import re
from collections.abc import Iterator

from chemextract.document import Document, Mention, Section
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.escaping import one_line, utf8
from chemextract.formats.evidence import sentences_of
from chemextract.formats.source import Records, Source

DOCUMENT_START = "-DOCSTART-"
TAG = re.compile(r"O|[BIESLU](-\S+)?")
_JAPANESE = "\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
_TOKEN = re.compile(rf"([^\W_{_JAPANESE}]+|\S)")

# A sentence's first line number, and its lines.
_Sentence = tuple[int, list[str]]


def read(source: Source) -> Records:
    for number, (header, sentences) in enumerate(_records(source), 1):
        identifier = header[1] if len(header) == 4 and header[2].isdecimal() else str(number)
        try:
            yield _document(sentences, identifier, source)
        except InputError as error:
            yield error


def _records(source: Source) -> Iterator[tuple[list[str], list[_Sentence]]]:
    """In a file without -DOCSTART- rows each sentence is a document."""
    header: list[str] = []
    sentences: list[_Sentence] = []
    rows: list[str] = []
    size = 0
    for number, line in source.lines():
        if not line or line.isspace():
            rows = []
            if sentences and not header:
                yield header, sentences
                sentences, size = [], 0
        elif line[0] == "-" and line.startswith(DOCUMENT_START):
            if header or sentences:
                yield header, sentences
            header, sentences, rows, size = line.split("\t"), [], [], 0
        elif rows or not line.startswith("# ") or TAG.fullmatch(line.split()[-1]):
            if not rows:
                sentences.append((number, rows))
            rows.append(line)
            size += len(line) + limits.NODE_SIZE
            if size > limits.MAX_RECORD_SIZE:
                raise limits.too_large(source.place(sentences[0][0]))
    if header or sentences:
        yield header, sentences


def _document(sentences: list[_Sentence], identifier: str, source: Source) -> Document:
    pieces: list[str] = []
    sections: list[Section] = []
    spans: list[tuple[int, int, str]] = []
    length = 0
    for first_line, rows in sentences:
        first, open_type = -1, None
        for number, fields in enumerate(map(str.split, rows), first_line):
            tag, token = fields[-1], fields[0]
            if len(fields) < 2 or (tag != "O" and not TAG.fullmatch(tag)):
                raise InputError(
                    f"{source.place(number)}: expected a token and, last, a tag such as O or "
                    "B-Chemical."
                )
            start = length + bool(pieces)
            if len(fields) == 4 and fields[1].isdecimal() and len(fields[1]) < 15:
                start = int(fields[1])
                if start < length:
                    start = length + 1
                elif start > limits.MAX_CHARACTERS:
                    raise limits.too_large(source.place(number))
            if first < 0:
                first = start
                pieces.append("\n" * (start - length) + token)
            else:
                pieces.append(" " * (start - length) + token)
            length = start + len(token)
            if tag == "O":
                open_type = None
                continue
            kind = tag[2:] or "Entity"
            if kind == open_type and tag[0] in "IEL":
                start = spans.pop()[0]
            spans.append((start, length, kind))
            open_type = kind if tag[0] in "BI" else None
        sections.append(Section("sentence", first, length))
    text = "".join(pieces)
    mentions = tuple(Mention(start, end, text[start:end], kind) for start, end, kind in spans)
    meta = {"source": source.name}
    return Document(text, identifier, mentions, meta=meta, sections=tuple(sections))


def encode_iob2(document: Document) -> bytes:
    return _encode(document, single="B", last="I")


def encode_bioes(document: Document) -> bytes:
    return _encode(document, single="S", last="E")


def _encode(document: Document, single: str, last: str) -> bytes:
    text = one_line(document.text).replace("\ufeff", " ")
    rows = [f"{DOCUMENT_START}\t{one_line(document.id)}\t{len(text)}\tO\n"]
    breaks = [start for start, _ in sentences_of(document)]

    def add_outside(start: int, end: int) -> None:
        for cut in breaks[bisect.bisect_left(breaks, start) : bisect.bisect_right(breaks, end)]:
            rows.extend(_token_rows(text, start, cut))
            rows.append("\n")
            start = cut
        rows.extend(_token_rows(text, start, end))

    position = 0
    for mention in _without_overlaps(document, text):
        add_outside(position, mention.start)
        tokens = _token_rows(text, mention.start, mention.end)
        tags = [single] if len(tokens) == 1 else ["B", *"I" * (len(tokens) - 2), last]
        kind = "_".join(mention.type.split()) or "Entity"
        rows += [f"{row[:-2]}{tag}-{kind}\n" for row, tag in zip(tokens, tags, strict=True)]
        position = mention.end
    add_outside(position, len(text))
    return utf8("".join(rows) + "\n")


def _token_rows(text: str, start: int, end: int) -> list[str]:
    return [f"{m[0]}\t{m.start()}\t{m.end()}\tO\n" for m in _TOKEN.finditer(text, start, end)]


def _without_overlaps(document: Document, text: str) -> list[Mention]:
    """A token has one tag, so of overlapping mentions the first and longest is kept."""
    kept: list[Mention] = []
    for mention in sorted(document.mentions, key=lambda m: (m.start, -m.end)):
        if text[mention.start : mention.end].strip() and not (
            kept and mention.start < kept[-1].end
        ):
            kept.append(mention)
    if lost := len(document.mentions) - len(kept):
        logging.getLogger(__name__).warning(
            "Document %r: CoNLL cannot hold %d overlapping or empty mentions; JSON Lines can.",
            document.id,
            lost,
        )
    return kept
