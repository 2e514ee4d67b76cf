"""Weak relation labels for MedTxt-CR, from CRADE's ratings of each report's names.

CRADE says how likely a drug is to have caused an adverse event, and a disease to be one. It gives
neither offsets nor pairs.
"""

import bisect
import collections
import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from chemextract.document import ADVERSE_EFFECT, DISEASE, DRUG, Document, Relation
from chemextract.formats.table import read_table
from chemextract.text.sentences import sentence_spans

_QUESTION = re.compile(r"[^「]*「(?P<name>.*?)」がADE.*?「(?P<report>.*)」", re.DOTALL)
# "Probably" and "certainly".
_LIKELY = ("C", "D")


def _key(text: str) -> str:
    return "".join(text.split())[:60]


def with_weak_relations(reports: Sequence[Document], ratings: Path) -> list[Document]:
    """The rated reports, each with links from its likely culprits to its likely events."""
    likely: dict[str, set[str]] = collections.defaultdict(set)
    for row in read_table(ratings):
        if question := _QUESTION.match(row.cells["question"]):
            names = likely[_key(question["report"])]
            if row.cells["answer"] in _LIKELY:
                names.add(question["name"])
    rated = [report for report in reports if _key(report.text) in likely]
    return [_link(report, likely[_key(report.text)]) for report in rated]


def _link(report: Document, names: set[str]) -> Document:
    """Links the pairs that share a sentence, and each other event to the culprit before it."""
    starts = [start for start, _ in sentence_spans(report, "ja")]
    sentence = [bisect.bisect(starts, mention.start) for mention in report.mentions]
    # A rated name may be a whole list, of which a mention is one member.
    parts = {part for name in names for part in (name, *re.split("[、，とや]|および|及び", name))}
    drugs, events = (
        [i for i, m in enumerate(report.mentions) if m.type == kind and m.text in parts]
        for kind in (DRUG, DISEASE)
    )
    events = [event for event in events if report.mentions[event].assertion != "denied"]
    pairs = [
        (drug, event) for drug in drugs for event in events if sentence[drug] == sentence[event]
    ]
    linked = {report.mentions[event].text for _, event in pairs}
    for event in events:
        earlier = [drug for drug in drugs if drug < event]
        if earlier and report.mentions[event].text not in linked:
            pairs.append((earlier[-1], event))
            linked.add(report.mentions[event].text)
    relations = tuple(Relation(ADVERSE_EFFECT, *pair) for pair in sorted(pairs))
    return dataclasses.replace(report, relations=relations)
