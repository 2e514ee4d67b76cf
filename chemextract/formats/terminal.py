"""The view for a terminal: the text with its mentions in colour, then what was found."""

import collections
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from chemextract.document import CHEMICAL, DISEASE, DRUG, Document, Mention
from chemextract.formats.escaping import one_line, printable
from chemextract.formats.output import open_output

# Diseases are underlined too, for those who tell colours apart poorly.
_STYLES = {CHEMICAL: "\x1b[1;36m", DRUG: "\x1b[1;34m", DISEASE: "\x1b[1;4;33m"}
_OTHER, _BOLD, _DIM, _RESET = "\x1b[1;35m", "\x1b[1m", "\x1b[2m", "\x1b[0m"
_STYLE = re.compile("\x1b[^m]*m")
_NAME_WIDTH = 36


def encode(document: Document) -> str:
    """Every escape sequence in the result is one of this module's; the document's are disarmed."""
    source = str(document.meta.get("source", ""))
    heading = f"{_BOLD}{_inert(document.id) or 'document'}{_RESET}  {_DIM}{_inert(source)}{_RESET}"
    findings = [*_mention_lines(document), *_relation_lines(document)] or [
        f"  {_DIM}no mentions{_RESET}"
    ]
    return "\n".join([heading, _highlighted(document).rstrip(), "", *findings, "", ""])


def _inert(text: str) -> str:
    return text if text.isprintable() else one_line(printable(text))


def _highlighted(document: Document) -> str:
    text, pieces, position = printable(document.text), [], 0
    for mention in sorted(document.mentions, key=lambda m: (m.start, -m.end)):
        for start, end in mention.fragments or ((mention.start, mention.end),):
            if end > position:
                start = max(start, position)
                pieces += [text[position:start], _styled(text[start:end], mention)]
                position = end
    return "".join([*pieces, text[position:]])


def _styled(text: str, mention: Mention) -> str:
    return f"{_STYLES.get(mention.type, _OTHER)}{text}{_RESET}"


def _name(mention: Mention) -> str:
    return _inert(" ".join(mention.text.split()))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _mention_lines(document: Document) -> list[str]:
    """One line for each distinct name, with how often it occurs and its best score."""
    groups = collections.defaultdict(list)
    for m in document.mentions:
        groups[_name(m), m.type, m.ids, m.assertion].append(m)
    widest = min(max((_width(name) for name, *_ in groups), default=0), _NAME_WIDTH)
    lines = []
    for (name, kind, ids, assertion), mentions in groups.items():
        first = mentions[0]
        scores = [mention.score for mention in mentions if mention.score is not None]
        count = f"×{len(mentions)}" if len(mentions) > 1 else ""
        preferred = (
            first.preferred_name if (first.preferred_name or "").lower() != name.lower() else ""
        )
        notes = " ".join(filter(None, [*ids, preferred, assertion and f"({assertion})"]))
        score = f"{max(scores):.2f}" if scores else ""
        padding = " " * (widest - _width(name))
        details = _inert(f"{count:<4}{kind:<9} {score:<5} {notes}".rstrip())
        lines.append(f"  {_styled(name, first)}{padding}  {details}")
    return lines


def _relation_lines(document: Document) -> list[str]:
    best: dict[tuple[str, str, str], float | None] = {}
    for r in sorted(document.relations, key=lambda relation: -(relation.score or 0)):
        drug, effect = document.mentions[r.drug], document.mentions[r.effect]
        best.setdefault(
            (_styled(_name(drug), drug), _styled(_name(effect), effect), r.type), r.score
        )
    if not best:
        for pair in document.concept_relations:
            best[_inert(pair.drug), _inert(pair.effect), pair.type] = pair.score
    lines = [
        f"  {drug} → {effect}  {_inert(kind)}{'' if score is None else f'  {score:.2f}'}"
        for (drug, effect, kind), score in best.items()
    ]
    return ["", *lines] if lines else []


def save(views: Iterable[str], path: Path | None) -> None:
    """Colour is for a terminal only, and follows the NO_COLOR and FORCE_COLOR conventions."""
    live = path is None and sys.stdout.isatty()
    wanted = (live and os.environ.get("TERM") != "dumb") or os.environ.get("FORCE_COLOR")
    coloured = wanted and not os.environ.get("NO_COLOR")
    with open_output(path) as stream:
        for view in views:
            shown = view if coloured else _STYLE.sub("", view)
            stream.write(shown.encode(sys.stdout.encoding if live else "utf-8", "replace"))
            if live:
                stream.flush()
