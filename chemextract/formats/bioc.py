"""From BioC's data model, in the shape of its JSON form, to a Document.

The `bioc` package holds a whole JSON collection in memory and stops at the first bad record, so
the streams are read and written here; the tests check that it accepts what is written.
"""

import array
import bisect
import contextlib
import dataclasses
import functools
import json
import operator
from collections.abc import Callable
from typing import Any

from chemextract.document import ConceptRelation, Document, Mention, Relation, Section, Span
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.assembly import agrees, concept_id, concept_ids, misplaced

Record = dict[str, Any]

MENTION_INFONS = ("subtype", "assertion", "preferred_name", "linked_by")
# Infons are strings. Any other value of `meta` is stored as JSON under its key with this ending.
JSON_KEY = ":json"
UNNAMED = "text"
_SECOND_ROLES = ("effect", "disease", "arg2")
_ID_INFONS = ("identifier", "Identifier", "MESH", "MeSH", "concept_id", "cui", "id")


@dataclasses.dataclass(frozen=True)
class _Passage:
    """A passage, or a sentence of one: its offset as the file states it, and its start here."""

    record: Record
    text: str
    offset: int
    start: int


def from_record(record: Record, source_name: str, place: str) -> Document:
    try:
        return _document(record, source_name, place)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a field has a wrong value"
        raise InputError(f"{place}: is not a valid BioC document ({cause}); mend it.") from None


def _document(record: Record, source_name: str, place: str) -> Document:
    text, passages, sections = _lay_out(record, place, as_stated=True)
    try:
        mentions, index = _mentions(record, passages, text, place)
    except InputError as error:
        # BC5CDR's passage offsets count "&apos;" as six characters; its annotations' do not.
        text, passages, sections = _lay_out(record, place, as_stated=False)
        try:
            mentions, index = _mentions(record, passages, text, place)
        except InputError:
            raise error from None
    holders = [
        record,
        *record["passages"],
        *(s for p in record["passages"] for s in _list(p, "sentences")),
    ]
    links = [link for holder in holders for link in _list(holder, "relations")]
    meta: dict[str, Any] = {"source": source_name}
    for key, value in (record.get("infons") or {}).items():
        meta[key] = value
        if key.endswith(JSON_KEY):
            with contextlib.suppress(ValueError, RecursionError):
                meta[key.removesuffix(JSON_KEY)] = json.loads(value)
                del meta[key]
    return Document(
        text,
        str(record.get("id") or ""),
        mentions,
        tuple(filter(None, (_relation(link, index) for link in links))),
        meta,
        () if [section.name for section in sections] == [UNNAMED] else sections,
        concept_relations=tuple(filter(None, map(_concept_relation, links))),
    )


def _list(record: Record, key: str) -> list[Record]:
    return record.get(key) or []


def _lay_out(
    record: Record, place: str, as_stated: bool
) -> tuple[str, list[_Passage], tuple[Section, ...]]:
    """Puts each passage at its stated offset, or else one character after the last."""
    parts, passages, sections, length = [], [], [], 0
    for passage in record["passages"]:
        units = [passage, *_list(passage, "sentences")]
        first = None
        for unit in units:
            offset = int(unit.get("offset") or 0) if as_stated else length + bool(length)
            own = (unit.get("text") or "") if unit is passage or not passage.get("text") else ""
            start = offset if offset >= length or not own else length + 1
            if start + len(own) > limits.MAX_CHARACTERS:
                raise limits.too_large(place)
            if own:
                between = " " if first is not None else "\n"
                parts += [between * (start - length), own]
                length = start + len(own)
                first = start if first is None else first
            passages.append(_Passage(unit, own, offset, start))
        if first is not None:
            name = (passage.get("infons") or {}).get("type") or UNNAMED
            sections.append(Section(str(name), first, length))
    return "".join(parts), passages, tuple(sections)


def _in_characters(passage: _Passage, offset: int, length: int) -> Span:
    start = passage.start + offset - passage.offset
    return start, start + length


def _in_bytes(passage: _Passage, offset: int, length: int) -> Span:
    starts = _byte_starts(passage.text)
    first = offset - passage.offset
    return (
        passage.start + bisect.bisect_left(starts, first),
        passage.start + bisect.bisect_left(starts, first + length),
    )


@functools.lru_cache(maxsize=1)
def _byte_starts(text: str) -> "array.array[int]":
    stored = text.encode("utf-8", "surrogatepass")
    return array.array("I", (i for i, byte in enumerate(stored) if byte & 0xC0 != 0x80))


def _from_the_passage(passage: _Passage, offset: int, length: int) -> Span:
    return passage.start + offset, passage.start + offset + length


def _mentions(
    record: Record, passages: list[_Passage], text: str, place: str
) -> tuple[tuple[Mention, ...], dict[str, int]]:
    """Reads the offsets in the way that fits the annotations' own copies of their text.

    The specification counts bytes, most files count characters, and some count from the passage.
    """
    annotations = [
        (passage, annotation)
        for passage in [*passages, _Passage(record, text, 0, 0)]
        for annotation in _list(passage.record, "annotations")
        # One without a location labels the passage as a whole, and BC5CDR repeats the parts of a
        # composite mention, which is labelled in its own right.
        if annotation.get("locations")
        and (annotation.get("infons") or {}).get("CompositeRole") != "IndividualMention"
    ]
    index = {str(annotation.get("id")): i for i, (_, annotation) in enumerate(annotations)}
    errors = []
    for same in (operator.eq, agrees):
        for reading in (_in_characters, _in_bytes, _from_the_passage):
            try:
                return tuple(
                    _mention(*pair, reading, same, text, place) for pair in annotations
                ), index
            except InputError as error:
                errors.append(error)
    raise errors[3]


def _mention(
    passage: _Passage,
    annotation: Record,
    reading: Callable[[_Passage, int, int], Span],
    same: Callable[[str, str], bool],
    text: str,
    place: str,
) -> Mention:
    spans = [
        reading(passage, int(at["offset"]), int(at["length"])) for at in annotation["locations"]
    ]
    start, end = spans[0]
    found = whole = text[start:end]
    if len(spans) > 1:
        spans.sort()
        start, end = spans[0][0], max(span[1] for span in spans)
        found, whole = " ".join(text[a:b] for a, b in spans), text[start:end]
    quoted = annotation.get("text") or ""
    fits = not quoted or same(quoted, found) or same(quoted, whole)
    if not (fits and 0 <= start <= end <= len(text)):
        raise misplaced(quoted, found, f"{place}, annotation {annotation.get('id')}")
    infons = annotation.get("infons") or {}
    return Mention(
        start,
        end,
        whole,
        str(infons.get("type") or "Entity"),
        _score(infons),
        concept_ids(str(next(filter(None, map(infons.get, _ID_INFONS)), ""))),
        fragments=tuple(spans) if len(spans) > 1 else (),
        **{key: str(infons[key]) for key in MENTION_INFONS if key in infons},
    )


def _score(infons: Record) -> float | None:
    try:
        score = float(infons.get("score", -1))
    except (TypeError, ValueError):
        return None
    return score if 0 <= score <= 1 else None


def _kind(infons: Record) -> str:
    return str(infons.get("type") or infons.get("relation") or "Relation")


def _relation(link: Record, index: dict[str, int]) -> Relation | None:
    nodes = sorted(
        _list(link, "nodes"), key=lambda node: str(node.get("role")).lower() in _SECOND_ROLES
    )
    ends = [index.get(str(node.get("refid"))) for node in nodes]
    if len(ends) != 2 or ends[0] is None or ends[1] is None:
        return None
    infons = link.get("infons") or {}
    distance = str(infons.get("sentence_distance", ""))
    return Relation(
        _kind(infons),
        ends[0],
        ends[1],
        _score(infons),
        int(distance) if distance.isdecimal() else None,
    )


def _concept_relation(link: Record) -> ConceptRelation | None:
    infons = link.get("infons") or {}
    for keys in (("Chemical", "Disease"), ("entity1", "entity2"), ("role1", "role2")):
        ends = [infons.get(key) for key in keys]
        # PubTator 3 describes each end by an object.
        ids = [end.get("identifier") if isinstance(end, dict) else end for end in ends]
        if all(ids):
            drug, effect = (concept_id(str(written)) for written in ids)
            return ConceptRelation(_kind(infons), drug, effect, _score(infons))
    return None
