"""Writing BioC XML and JSON. Offsets count characters from the start of the document."""

import bisect
from typing import Any

from chemextract.document import Document, Mention, Section
from chemextract.formats.bioc import JSON_KEY, MENTION_INFONS, UNNAMED, Record
from chemextract.formats.escaping import xml_text
from chemextract.formats.jsonl import dumps

# What goes before, between and after the documents.
XML_FRAME = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    b"<collection><source>chemextract</source><date></date><key></key>\n",
    b"",
    b"</collection>\n",
)
JSON_FRAME = (
    b'{"source": "chemextract", "date": "", "key": "", "infons": {}, "documents": [\n',
    b",\n",
    b"\n]}\n",
)


def encode_json(document: Document) -> bytes:
    return dumps(_record(document)).encode()


def encode_xml(document: Document) -> bytes:
    record = _record(document)
    parts = [f"<document><id>{xml_text(record['id'])}</id>{_infons_xml(record)}\n"]
    for passage in record["passages"]:
        parts.append(
            f"<passage>{_infons_xml(passage)}<offset>{passage['offset']}</offset>"
            f"<text>{xml_text(passage['text'])}</text>\n"
        )
        for annotation in passage["annotations"]:
            parts.append(f'<annotation id="{annotation["id"]}">{_infons_xml(annotation)}')
            for at in annotation["locations"]:
                parts.append(f'<location offset="{at["offset"]}" length="{at["length"]}"/>')
            parts.append(f"<text>{xml_text(annotation['text'])}</text></annotation>\n")
        parts.append("</passage>\n")
    for relation in record["relations"]:
        nodes = [f'<node refid="{n["refid"]}" role="{n["role"]}"/>' for n in relation["nodes"]]
        parts += [
            f'<relation id="{relation["id"]}">',
            _infons_xml(relation),
            *nodes,
            "</relation>\n",
        ]
    return "".join([*parts, "</document>\n"]).encode()


def _infons_xml(record: Record) -> str:
    return "".join([_infon_xml(*pair) for pair in record["infons"].items()])


def _infon_xml(key: str, value: str) -> str:
    return f'<infon key="{xml_text(key)}">{xml_text(value)}</infon>'


def _record(document: Document) -> Record:
    sections = _passages(document)
    starts = [section.start for section in sections]
    passages: list[Record] = [
        {
            "infons": {"type": section.name},
            "offset": section.start,
            "text": document.text[section.start : section.end],
            "sentences": [],
            "annotations": [],
            "relations": [],
        }
        for section in sections
    ]
    for number, mention in enumerate(document.mentions):
        passage = passages[bisect.bisect_right(starts, mention.start) - 1]
        passage["annotations"].append(_annotation(mention, number))
    links = [
        (
            _infons(type=r.type, score=r.score, sentence_distance=r.sentence_distance),
            [{"refid": str(r.drug), "role": "drug"}, {"refid": str(r.effect), "role": "effect"}],
        )
        for r in document.relations
    ] + [
        (_infons(relation=pair.type, Chemical=pair.drug, Disease=pair.effect, score=pair.score), [])
        for pair in document.concept_relations
    ]
    return {
        "id": document.id,
        "infons": dict(
            (str(key), value) if isinstance(value, str) else (f"{key}{JSON_KEY}", dumps(value))
            for key, value in document.meta.items()
        ),
        "passages": passages,
        "annotations": [],
        "relations": [
            {"id": f"R{number}", "infons": infons, "nodes": nodes}
            for number, (infons, nodes) in enumerate(links)
        ],
    }


def _passages(document: Document) -> list[Section]:
    """The sections, if they hold every word and mention; else the whole text as one passage."""
    text, sections = document.text, [s for s in document.sections if s.start < s.end]
    starts = [section.start for section in sections]
    gaps = zip([0, *(s.end for s in sections)], [*starts, len(text)], strict=True)
    if sections and all(start <= end and not text[start:end].strip() for start, end in gaps):
        holders = (bisect.bisect_right(starts, m.start) - 1 for m in document.mentions)
        pairs = zip(holders, document.mentions, strict=True)
        if all(holder >= 0 and mention.end <= sections[holder].end for holder, mention in pairs):
            return sections
    return [Section(UNNAMED, 0, len(text))]


def _annotation(mention: Mention, number: int) -> Record:
    infons = {"type": mention.type}
    if mention.ids:
        infons["identifier"] = "|".join(mention.ids)
    if mention.score is not None:
        infons["score"] = str(mention.score)
    for key in MENTION_INFONS:
        if value := getattr(mention, key):
            infons[key] = value
    spans = mention.fragments or ((mention.start, mention.end),)
    return {
        "id": str(number),
        "infons": infons,
        "text": " ".join([mention.text[a - mention.start : b - mention.start] for a, b in spans]),
        "locations": [{"offset": start, "length": end - start} for start, end in spans],
    }


def _infons(**values: Any) -> dict[str, str]:
    return {key: str(value) for key, value in values.items() if value is not None}
