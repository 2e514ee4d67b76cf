"""Reading BioC XML, by way of the JSON form's shape."""

from typing import Any

from chemextract.document import Document
from chemextract.formats import bioc, markup
from chemextract.formats.source import Records, Source

_LISTS = {"passage", "sentence", "annotation", "relation"}


def read(source: Source) -> Records:
    def document(element: markup.Element, place: str) -> Document:
        return bioc.from_record({"passages": [], **_record(element)}, source.name, place)

    return markup.documents(source, document, "document", may_be_empty=["collection"])


def _record(element: markup.Element) -> dict[str, Any]:
    infons: dict[str, str] = {}
    record: dict[str, Any] = {"id": element.get("id"), "infons": infons}
    for child in element:
        tag = child.tag
        if tag == "infon":
            infons[child.get("key", "")] = child.text or ""
        elif tag == "location":
            record.setdefault("locations", []).append(dict(child.items()))
        elif tag == "text":
            record["text"] = "".join(child.itertext()) if len(child) else child.text
        elif tag in _LISTS:
            record.setdefault(f"{tag}s", []).append(_record(child))
        elif tag == "node":
            record.setdefault("nodes", []).append(dict(child.items()))
        elif tag in ("id", "offset"):
            record[tag] = (child.text or "").strip()
    return record
