"""Text with marked spans, escaped. Spans may nest, cross and leave the stretch that is shown."""

import html
from collections.abc import Iterable
from typing import NamedTuple

from chemextract.document import Span


class Mark(NamedTuple):
    """A span to mark. `attributes` go on its first piece only, so that it is counted once."""

    start: int
    end: int
    classes: str
    attributes: str = ""


def marked_text(text: str, span: Span, marks: Iterable[Mark]) -> str:
    """`text[span]` as HTML, with a `mark` element around each mark's share of it."""
    position, stop = span
    pieces: list[str] = []
    opened: list[Mark] = []

    def advance(target: int) -> None:
        nonlocal position
        while opened and (end := min(mark.end for mark in opened)) <= target:
            pieces.append(html.escape(text[position:end], quote=False))
            position = end
            # Elements cannot cross, so those opened inside one that ends are closed and reopened.
            depth = next(index for index, mark in enumerate(opened) if mark.end == end)
            pieces.append("</mark>" * (len(opened) - depth))
            opened[depth:] = [mark for mark in opened[depth:] if mark.end > end]
            pieces.extend(f'<mark class="{mark.classes}">' for mark in opened[depth:])
        pieces.append(html.escape(text[position:target], quote=False))
        position = target

    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        start, end = max(mark.start, span[0]), min(mark.end, stop)
        if start < end:
            advance(start)
            attributes = mark.attributes if start == mark.start else ""
            pieces.append(f'<mark class="{mark.classes}"{attributes}>')
            opened.append(mark if end == mark.end else mark._replace(end=end))
    advance(stop)
    return "".join(pieces)
