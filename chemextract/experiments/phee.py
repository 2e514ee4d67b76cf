"""PHEE (Sun et al. 2022): sentences of case reports with adverse and therapeutic events."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from chemextract.document import ADVERSE_EFFECT, DISEASE, DRUG, Document, Mention, Relation, Span


def load_phee(path: Path) -> list[Document]:
    """A document a sentence, with the id of its abstract. Only events' participants are marked."""
    return [_document(json.loads(line)) for line in path.read_bytes().splitlines()]


def _document(record: Mapping[str, Any]) -> Document:
    types: dict[Span, str] = {}
    linked: list[tuple[Span, Span]] = []
    for event in (event for entry in record["annotations"] for event in entry["events"]):
        treatment = event.get("Treatment", {})
        drugs = list(_spans(treatment, "Drug"))
        diseases = [*_spans(treatment, "Disorder"), *_spans(event.get("Subject", {}), "Disorder")]
        if event["event_type"] == "Adverse_event":
            diseases += _spans(event, "Effect")
            if not event.get("Negated", {}).get("value"):
                linked += [(drug, effect) for drug in drugs for effect in _spans(event, "Effect")]
        types |= dict.fromkeys(diseases, DISEASE) | dict.fromkeys(drugs, DRUG)
    text, spans = record["context"], sorted(types)
    mentions = tuple(Mention(*span, text[slice(*span)], types[span]) for span in spans)
    relations = tuple(
        Relation(ADVERSE_EFFECT, spans.index(drug), spans.index(effect))
        for drug, effect in dict.fromkeys(linked)
    )
    return Document(text, record["id"].partition("_")[0], mentions, relations)


def _spans(owner: Mapping[str, Any], role: str) -> Iterator[Span]:
    """Each piece of a discontinuous participant counts as one."""
    argument = owner.get(role, {"text": [], "start": []})
    for pieces, starts in zip(argument["text"], argument["start"], strict=True):
        yield from ((at, at + len(piece)) for piece, at in zip(pieces, starts, strict=True))
