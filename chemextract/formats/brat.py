"""Reading brat standoff: NAME.txt with NAME.ann, or with the shared tasks' NAME.a1 and NAME.a2.

Labels stay the corpus's own. A relation runs from its first argument to its second. An event that
is not negated gives a relation of its type from each agent to each thing affected, where a nested
event stands for its participants and an anaphor for its antecedents.
"""

import bisect
import collections
import dataclasses
import itertools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from chemextract.document import Document, Mention, Relation, Span
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.assembly import agrees, check_span, concept_id, in_text_order, misplaced
from chemextract.formats.source import Records, Source, open_source

ANNOTATION_SUFFIXES = (".ann", ".a1", ".a2")
# brat wants DATABASE:ID, so an id without a colon is written with this prefix.
NO_DATABASE = "ID:"
_AGENT_ROLES = ("has_agent", "agent", "cause", "drug", "treatment")
_AFFECTED_ROLES = ("affects", "theme", "effect")
_NEGATIONS = ("negated", "negation")


def beside(path: Path, *suffixes: str) -> list[Path]:
    """The files that differ from `path` in their extension only, which may be in either case."""
    stem = os.path.splitext(path)[0]
    found = (next(filter(os.path.isfile, (stem + s, stem + s.upper())), None) for s in suffixes)
    return [Path(other) for other in found if other]


class _TextBound(NamedTuple):
    type: str
    spans: list[Span]
    quoted: str
    place: str


@dataclasses.dataclass
class _Standoff:
    """The rows of a document's annotation files, by kind. `places` locates each id for messages."""

    spans: dict[str, _TextBound] = dataclasses.field(default_factory=dict)
    links: list[tuple[str, str, str]] = dataclasses.field(default_factory=list)
    events: dict[str, list[tuple[str, str]]] = dataclasses.field(default_factory=dict)
    attributes: dict[str, dict[str, str]] = dataclasses.field(default_factory=dict)
    ids: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    places: dict[str, str] = dataclasses.field(default_factory=dict)


def read(source: Source) -> Records:
    """Reads one document, whichever of its files `source` is."""
    texts = beside(source.path, ".txt") if source.path else []
    if not texts:
        raise InputError(f"{source.name}: brat annotations need a .txt file of the same name.")
    if texts[0] == source.path:
        text = source.text(limits.MAX_CHARACTERS)
    else:
        with open_source(texts[0], source.encoding) as text_source:
            text = text_source.text(limits.MAX_CHARACTERS)
    standoff, identifier = _Standoff(), texts[0].stem
    for path in beside(texts[0], ".ann") or beside(texts[0], ".a1", ".a2"):
        with open_source(path, source.encoding) as rows:
            for number, row in itertools.chain(*rows.line_groups(lambda _: False)):
                _add_row(standoff, row, rows.place(number))
    mentions = _mentions(standoff, text, identifier)
    relations = _relations(standoff)
    meta = {"source": str(texts[0])}
    yield in_text_order(Document(text, identifier, mentions, relations, meta))


def _add_row(standoff: _Standoff, row: str, place: str) -> None:
    if row[0] in "#*":
        return
    key, _, rest = row.partition("\t")
    body, _, quoted = rest.partition("\t")
    key, words = key.strip(), body.split()
    try:
        match key[0]:
            case "T":
                pieces = body.split(None, 1)[1].split(";")
                spans = [(int(a), int(b)) for a, b in map(str.split, pieces)]
                standoff.spans[key] = _TextBound(words[0], spans, quoted, place)
            case "R":
                first, second = (word.split(":")[1] for word in words[1:])
                standoff.links.append((words[0], first, second))
                standoff.places.update({first: place, second: place})
            case "E" if words:
                standoff.events[key] = [(r, target) for r, target in (w.split(":") for w in words)]
                standoff.places.update({target: place for _, target in standoff.events[key]})
            case "A" | "M":
                standoff.attributes.setdefault(words[1], {})[words[0].lower()] = " ".join(words[2:])
            case "N":
                written = words[2].removeprefix(NO_DATABASE)
                standoff.ids.setdefault(words[1], []).append(concept_id(written))
            case _:
                raise ValueError(key)
    except (ValueError, IndexError):
        raise InputError(
            f"{place}: is not a brat row; a mention is written T1<tab>Type START END<tab>text."
        ) from None


def _mentions(standoff: _Standoff, text: str, document_id: str) -> tuple[Mention, ...]:
    """Reads the offsets in the first way that fits every mention.

    Annotation tools differ in whether a byte-order mark counts, and whether CRLF counts as two.
    """
    carriage_returns = [found.start() - i for i, found in enumerate(re.finditer("\r\n", text))]
    readings: list[Callable[[int, int], Span]] = [
        lambda start, end: (start, end),
        lambda start, end: (
            start + bisect.bisect_left(carriage_returns, start),
            end + bisect.bisect_left(carriage_returns, end),
        ),
        lambda start, end: (start - 1, end - 1),
    ]
    errors = []
    for reading in readings:
        try:
            return tuple(
                _mention(standoff, key, [reading(*span) for span in bound.spans], text, document_id)
                for key, bound in standoff.spans.items()
            )
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _mention(
    standoff: _Standoff, key: str, spans: list[Span], text: str, document_id: str
) -> Mention:
    bound, attributes = standoff.spans[key], standoff.attributes.get(key, {})
    for start, end in spans:
        check_span(start, end, text, document_id, bound.place)
    found = " ".join([text[start:end] for start, end in spans])
    if bound.quoted and not agrees(bound.quoted, found):
        raise misplaced(bound.quoted, found, bound.place)
    pieces: list[Span] = []
    for start, end in sorted(spans):
        # brat cuts a mention at each line break; such pieces are one stretch of text.
        if pieces and not text[pieces[-1][1] : start].strip("\r\n"):
            pieces[-1] = pieces[-1][0], max(end, pieces[-1][1])
        else:
            pieces.append((start, end))
    start, end = pieces[0][0], pieces[-1][1]
    negated = not attributes.keys().isdisjoint(_NEGATIONS)
    return Mention(
        start,
        end,
        text[start:end],
        bound.type,
        ids=tuple(dict.fromkeys(standoff.ids.get(key, ()))),
        subtype=attributes.get("subtype"),
        fragments=tuple(pieces) if len(pieces) > 1 else (),
        assertion="denied" if negated else attributes.get("assertion"),
    )


def _relations(standoff: _Standoff) -> tuple[Relation, ...]:
    for key, place in standoff.places.items():
        if key not in standoff.spans and key not in standoff.events:
            raise InputError(f"{place}: refers to {key}, which no row defines.")
    index = {key: position for position, key in enumerate(standoff.spans)}
    stands_for = collections.defaultdict(list)
    for kind, anaphor, antecedent in standoff.links:
        if kind.lower() == "coreference":
            stands_for[anaphor].append(antecedent)
    for key, arguments in standoff.events.items():
        stands_for[key] = _with_role(arguments, ("has_participant", "participant"))

    def referents(keys: list[str]) -> list[str]:
        queue = list(dict.fromkeys(keys))
        seen = set(queue)
        for key in queue:
            queue.extend(new for new in stands_for.get(key, ()) if new not in seen)
            seen.update(stands_for.get(key, ()))
        return [key for key in queue if key not in stands_for]

    triples = [link for link in standoff.links if link[1] in index and link[2] in index]
    for key, arguments in standoff.events.items():
        if standoff.attributes.get(key, {}).keys().isdisjoint(_NEGATIONS):
            triples += [
                (arguments[0][0], agent, affected)
                for agent in referents(_with_role(arguments, _AGENT_ROLES))
                for affected in referents(_with_role(arguments, _AFFECTED_ROLES))
            ]
    return tuple(Relation(kind, index[a], index[b]) for kind, a, b in dict.fromkeys(triples))


def _with_role(arguments: list[tuple[str, str]], roles: tuple[str, ...]) -> list[str]:
    # A repeated role is numbered: Theme, Theme2.
    return [key for role, key in arguments[1:] if re.sub(r"\d+$", "", role).lower() in roles]
