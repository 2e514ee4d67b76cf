"""A Document as JSON, with every field. JSON Lines is one such object a line."""

import json
import re
from collections.abc import Mapping
from typing import Any

from chemextract.document import (
    Abbreviation,
    ConceptRelation,
    Document,
    Mention,
    ModelStamp,
    Relation,
    Section,
)
from chemextract.errors import InputError
from chemextract.formats.assembly import check_span, misplaced

_FIELDS = frozenset(Document.__dataclass_fields__)
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ENCODER = json.JSONEncoder(
    ensure_ascii=False,
    check_circular=False,
    default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value),
)
_MENTION_LABELS = ("subtype", "assertion", "preferred_name", "linked_by")


def to_json(document: Document) -> dict[str, Any]:
    """A document as plain data. Fields after `relations` are left out when empty."""
    record: dict[str, Any] = {
        "id": document.id,
        "text": document.text,
        "mentions": [_mention_json(mention) for mention in document.mentions],
        "relations": [_set_fields(relation) for relation in document.relations],
    }
    if document.meta:
        record["meta"] = dict(document.meta)
    for key in ("sections", "abbreviations", "concept_relations"):
        if items := getattr(document, key):
            record[key] = [_set_fields(item) for item in items]
    if document.model:
        record["model"] = _set_fields(document.model)
    return record


def _mention_json(mention: Mention) -> dict[str, Any]:
    record: dict[str, Any] = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "type": mention.type,
    }
    if mention.score is not None:
        record["score"] = float(mention.score)
    record["ids"] = list(mention.ids)
    if mention.fragments:
        record["fragments"] = [list(span) for span in mention.fragments]
    for key in _MENTION_LABELS:
        if value := getattr(mention, key):
            record[key] = value
    return record


def _set_fields(item: Any) -> dict[str, Any]:
    values = ((key, getattr(item, key)) for key in item.__slots__)
    return {k: list(v) if isinstance(v, tuple) else v for k, v in values if v is not None}


def dumps(value: Any) -> str:
    """JSON on one line. Other scripts stay readable; what ends lines or moves cursors does not."""
    line = _ENCODER.encode(value)
    return line if line.isprintable() else _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", line)


def encode(document: Document) -> bytes:
    return f"{dumps(to_json(document))}\n".encode()


def from_json(record: Any, place: str = "the record", default_id: str = "") -> Document:
    """The inverse of `to_json`. Only `text` is needed; unknown fields go into `meta`."""
    if not isinstance(record, Mapping) or not isinstance(record.get("text"), str):
        raise InputError(
            f'{place}: needs a "text" field that holds a string; name another with --text_column.'
        )
    text = record["text"]
    identifier = default_id if record.get("id") is None else str(record["id"])
    meta = record.get("meta") or {}
    unknown = {key: value for key, value in record.items() if key not in _FIELDS}
    fields = _Fields(record, place)
    mentions = tuple(_mention(item, text, identifier) for item in fields.items("mentions"))
    model = record.get("model")
    stamp = None
    if isinstance(model, Mapping) and set(model) == {"name", "hash"}:
        stamp = ModelStamp(str(model["name"]), str(model["hash"]))
    elif model is not None:
        unknown["model"] = model
    return Document(
        text,
        identifier,
        mentions,
        tuple(_relation(item, len(mentions)) for item in fields.items("relations")),
        {**unknown, **(meta if isinstance(meta, Mapping) else {"meta": meta})},
        tuple(
            Section(item.get("name", str), *item.span(item.bounds(), text, identifier))
            for item in fields.items("sections")
        ),
        tuple(
            Abbreviation(
                item.get("short", str),
                item.get("long", str),
                item.span(item.get("short_span", list), text, identifier),
                item.span(item.get("long_span", list), text, identifier),
            )
            for item in fields.items("abbreviations")
        ),
        tuple(
            ConceptRelation(
                item.get("type", str), item.get("drug", str), item.get("effect", str), item.score()
            )
            for item in fields.items("concept_relations")
        ),
        stamp,
    )


_KIND_NAMES = {str: "a string", int: "a whole number", float: "a number", list: "a list"}


def _is_exact(kind: type, number: float) -> bool:
    return abs(number) < 2**53 and kind(number) == number


class _Fields:
    """A JSON object whose fields are checked as they are taken."""

    def __init__(self, record: Any, place: str) -> None:
        if not isinstance(record, Mapping):
            raise InputError(f"{place}: must be a JSON object.")
        self.record, self.place = record, place

    def get(self, key: str, kind: type, required: bool = True) -> Any:
        value: Any = self.record.get(key)
        if type(value) is kind or (value is None and not required):
            return value
        if kind in (int, float) and type(value) in (int, float) and _is_exact(kind, value):
            return kind(value)
        raise InputError(f'{self.place}: "{key}" must be {_KIND_NAMES[kind]}.')

    def items(self, key: str) -> list["_Fields"]:
        values = self.get(key, list, required=False) or ()
        return [_Fields(value, f"{self.place}, {key}[{i}]") for i, value in enumerate(values)]

    def score(self) -> float | None:
        return self.get("score", float, required=False)

    def bounds(self) -> list[int]:
        return [self.get("start", int), self.get("end", int)]

    def span(self, value: Any, text: str, document_id: str) -> tuple[int, int]:
        if not isinstance(value, list) or [type(offset) for offset in value] != [int, int]:
            raise InputError(f"{self.place}: a span must be a list of two whole numbers.")
        check_span(value[0], value[1], text, document_id, self.place)
        return value[0], value[1]


def _mention(item: _Fields, text: str, document_id: str) -> Mention:
    start, end = item.span(item.bounds(), text, document_id)
    quoted = item.get("text", str, required=False)
    if quoted is not None and quoted != text[start:end]:
        raise misplaced(quoted, text[start:end], item.place)
    fragments = item.get("fragments", list, required=False) or ()
    return Mention(
        start,
        end,
        text[start:end],
        item.get("type", str),
        item.score(),
        tuple(map(str, item.get("ids", list, required=False) or ())),
        fragments=tuple(item.span(span, text, document_id) for span in fragments),
        **{key: item.get(key, str, required=False) for key in _MENTION_LABELS},
    )


def _relation(item: _Fields, mention_count: int) -> Relation:
    drug, effect = item.get("drug", int), item.get("effect", int)
    if not (0 <= drug < mention_count and 0 <= effect < mention_count):
        raise InputError(
            f'{item.place}: "drug" and "effect" must be positions in "mentions", which has '
            f"{mention_count} items, counted from 0."
        )
    distance = item.get("sentence_distance", int, required=False)
    return Relation(item.get("type", str), drug, effect, item.score(), distance)
