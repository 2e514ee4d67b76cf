"""Reading JSON: one record a line, or records in arrays and BioC collections, streamed."""

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import bioc, limits
from chemextract.formats.assembly import join_sections
from chemextract.formats.columns import find_column
from chemextract.formats.jsonl import from_json
from chemextract.formats.source import Records, Source

# Python and pandas write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_COLLECTIONS = ("documents", "PubTator3")


def read_lines(source: Source) -> Records:
    for number, line in source.lines():
        if line and not line.isspace():
            place = source.place(number)
            try:
                record = _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield _fault(error, place)
            else:
                yield _record(record, source, place, number)


def read(source: Source) -> Records:
    for number, (line, record) in enumerate(_Scanner(source).records(), 1):
        yield _record(record, source, f"{source.place(line)}, record {number}", number)


def _fault(error: Exception, place: str) -> InputError:
    if isinstance(error, RecursionError):
        return limits.too_deep(place)
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
    return InputError(
        f"{place}: is not valid JSON ({str(cause)[:60]}); mend it or export it again."
    )


def _record(record: Any, source: Source, place: str, number: int) -> Document | InputError:
    try:
        if isinstance(record, dict) and "passages" in record:
            document = bioc.from_record(record, source.name, place)
        elif isinstance(record, dict) and (source.text_columns or "text" not in record):
            document = from_json(_with_text(record, source, place), place, str(number))
        else:
            document = from_json(record, place, str(number))
    except InputError as error:
        return error
    if _is_too_deep(document.meta):
        return limits.too_deep(place)
    return dataclasses.replace(document, meta={"source": source.name, **document.meta})


def _with_text(record: dict[str, Any], source: Source, place: str) -> dict[str, Any]:
    """Builds the text from the fields that were asked for, or from "title" and "abstract"."""
    wanted = source.text_columns or (
        ["text"] if find_column(record, ["text"]) else ["title", "abstract"]
    )
    keys = [key for name in wanted if (key := find_column(record, [name]))]
    if not keys and source.text_columns:
        raise InputError(f"{place}: has no field {wanted[0]!r}; check --text_column.")
    if keys in ([], ["text"]) or not all(isinstance(record[key] or "", str) for key in keys):
        return record
    text, sections = join_sections((key, record[key] or "") for key in keys)
    rest = {key: value for key, value in record.items() if key not in keys}
    spans = [{"name": s.name, "start": s.start, "end": s.end} for s in sections]
    return {**rest, "text": text, "sections": spans}


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.MAX_DEPTH):
        children = (v.values() if isinstance(v, dict) else v for v in level)
        level = [v for values in children for v in values if isinstance(v, dict | list)]
        if not level:
            return False
    return True


class _Scanner:
    """Steps through the outer arrays and objects, and leaves each record to the json module."""

    def __init__(self, source: Source) -> None:
        self._source, self._blocks = source, source.text_blocks()
        self._text, self._at, self._line = "", 0, 1

    def records(self) -> Iterator[tuple[int, Any]]:
        while self._peek():
            if self._peek() == "[":
                for _ in self._members("]"):
                    yield from self._collection_or_record()
            else:
                yield from self._collection_or_record()

    def _collection_or_record(self) -> Iterator[tuple[int, Any]]:
        is_object, line = self._peek() == "{", self._line
        if not is_object:
            yield line, self._value()
            return
        record, is_collection = {}, False
        for _ in self._members("}"):
            key = str(self._value())
            self._take(":")
            if key in _COLLECTIONS and "text" not in record and self._peek() == "[":
                is_collection = True
                for _ in self._members("]"):
                    yield self._line, self._value()
            else:
                record[key] = self._value()
        if not is_collection or "text" in record:
            yield line, record

    def _members(self, closer: str) -> Iterator[None]:
        """Stops before each member of the array or object that opens here."""
        self._at += 1
        while self._peek() != closer:
            yield None
            if self._peek() != closer:
                self._take(",")
        self._at += 1

    def _take(self, mark: str) -> None:
        if self._peek() != mark:
            raise _fault(ValueError(f"Expecting {mark!r}"), self._source.place(self._line))
        self._at += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                # A number at the very end of what has been read may have more digits.
                if end < len(self._text) - 2 or not self._read_more():
                    break
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._text) - 12 or error.msg.startswith("Unterminated")
                line = self._line + self._text.count("\n", self._at, error.pos)
                if not (cut and self._read_more()):
                    raise _fault(error, self._source.place(line)) from None
            except (ValueError, RecursionError) as error:
                raise _fault(error, self._source.place(self._line)) from None
        self._advance(end)
        return value

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Doubles the unread text, so that a long record is parsed only a few times over."""
        unread = len(self._text) - self._at
        if unread > limits.MAX_RECORD_SIZE:
            raise limits.too_large(self._source.place(self._line))
        blocks, size = [], 0
        for block in self._blocks:
            blocks.append(block)
            size += len(block)
            if size > min(unread, limits.MAX_RECORD_SIZE - unread):
                break
        if size:
            self._text, self._at = "".join([self._text[self._at :], *blocks]), 0
        return size > 0
