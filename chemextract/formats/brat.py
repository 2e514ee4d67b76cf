"""Reading brat standoff: NAME.txt with NAME.ann, or with the shared tasks' NAME.a1 and NAME.a2.

Labels stay the corpus's own. A relation runs from its first argument to its second. An event that
is not negated gives a relation of its type from each agent to each thing affected, where a nested
event stands for its participants and an anaphor for its antecedents.
"""

import collections
import dataclasses
import re
from pathlib import Path

from chemextract.document import Document, Mention, Relation
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.assembly import check_span, concept_id, in_text_order
from chemextract.formats.source import Records, Source, open_source

ANNOTATION_SUFFIXES = (".ann", ".a1", ".a2")
_AGENT_ROLES = ("has_agent", "agent", "cause", "drug", "treatment")
_AFFECTED_ROLES = ("affects", "theme", "effect")
_NEGATIONS = ("negated", "negation")


def beside(path: Path, *suffixes: str) -> list[Path]:
    """The files that differ from `path` in their extension only, which may be in either case."""
    spellings = ([path.with_suffix(s), path.with_suffix(s.upper())] for s in suffixes)
    found = (next((other for other in pair if other.is_file()), None) for pair in spellings)
    return [other for other in found if other]


@dataclasses.dataclass
class _Standoff:
    """The rows of a document's annotation files, by kind. `places` locates each id for messages."""

    spans: dict[str, Mention] = dataclasses.field(default_factory=dict)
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
    with open_source(texts[0], source.encoding) as text_source:
        text = text_source.text(limits.MAX_CHARACTERS)
    standoff = _Standoff()
    for path in beside(texts[0], ".ann") or beside(texts[0], ".a1", ".a2"):
        with open_source(path, source.encoding) as rows:
            for number, row in rows.lines():
                if row.strip():
                    _add_row(standoff, row, text, texts[0].stem, rows.place(number))
    mentions, relations = _resolve(standoff)
    meta = {"source": str(texts[0])}
    yield in_text_order(Document(text, texts[0].stem, mentions, relations, meta))


def _add_row(standoff: _Standoff, row: str, text: str, document_id: str, place: str) -> None:
    key, _, rest = row.partition("\t")
    body, _, quoted = rest.partition("\t")
    key, words = key.strip(), body.split()
    try:
        match key[0]:
            case "T":
                pieces = body.split(None, 1)[1].split(";")
                spans = sorted((int(a), int(b)) for a, b in map(str.split, pieces))
                for start, end in spans:
                    check_span(start, end, text, document_id, place)
                start, end = spans[0][0], max(end for _, end in spans)
                fragments = tuple(spans) if len(spans) > 1 else ()
                standoff.spans[key] = Mention(
                    start, end, text[start:end], words[0], fragments=fragments
                )
            case "R":
                first, second = (word.split(":")[1] for word in words[1:])
                standoff.links.append((words[0], first, second))
                standoff.places.update({first: place, second: place})
            case "E":
                standoff.events[key] = [(r, target) for r, target in (w.split(":") for w in words)]
                standoff.places.update({target: place for _, target in standoff.events[key]})
            case "A" | "M":
                standoff.attributes.setdefault(words[1], {})[words[0].lower()] = " ".join(words[2:])
            case "N":
                standoff.ids.setdefault(words[1], []).append(concept_id(words[2]))
            case "#" | "*":
                pass
            case _:
                raise ValueError(key)
    except (ValueError, IndexError):
        raise InputError(
            f"{place}: is not a brat row; a mention is written T1<tab>Type START END<tab>text."
        ) from None


def _resolve(standoff: _Standoff) -> tuple[tuple[Mention, ...], tuple[Relation, ...]]:
    for key, place in standoff.places.items():
        if key not in standoff.spans and key not in standoff.events:
            raise InputError(f"{place}: refers to {key}, which no row defines.")
    index = {key: position for position, key in enumerate(standoff.spans)}
    mentions = tuple(
        dataclasses.replace(mention, ids=tuple(dict.fromkeys(standoff.ids.get(key, ()))))
        for key, mention in standoff.spans.items()
    )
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
    relations = (Relation(kind, index[a], index[b]) for kind, a, b in dict.fromkeys(triples))
    return mentions, tuple(relations)


def _with_role(arguments: list[tuple[str, str]], roles: tuple[str, ...]) -> list[str]:
    # A repeated role is numbered: Theme, Theme2.
    return [key for role, key in arguments[1:] if re.sub(r"\d+$", "", role).lower() in roles]
