"""The running text of an XML or HTML element, cut where its blocks begin and end."""

import re
from collections.abc import Collection, Mapping

from chemextract.formats.markup import Element

_LAYOUT_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_BREAK_IN_JAPANESE = re.compile(
    r"(?<=[\u3001-\u9fff\uff01-\uff9f])\r?\n[ \t]*(?=[\u3001-\u9fff\uff01-\uff9f])"
)
_LINE_BREAKS = ("br", "break")
_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_NEVER_TEXT = (f"{_MATHML}annotation", f"{_MATHML}annotation-xml")


def unwrap(text: str) -> str:
    """Removes the line breaks and indentation that only lay the markup out."""
    if "\n" in text and not text.isascii():
        text = _BREAK_IN_JAPANESE.sub("", text)
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = _LAYOUT_SPACE.sub(" ", text)
    return text.strip()


def inline_text(element: Element | None) -> str:
    """All of an element's text; that of inline markup such as <sub> joins without a space."""
    if element is None:
        return ""
    if len(element) == 0:
        return unwrap(element.text or "")
    return " ".join([text for _, text in passages(element, "", {"p": "", "title": ""})])


def passages(
    root: Element,
    name: str,
    blocks: Mapping[str, str],
    skipped: Collection[str] = (),
) -> list[tuple[str, str]]:
    """The (section name, text) of each block under `root`, in order.

    `blocks` maps a tag to the section name that it gives its content, or to "" if the enclosing
    name goes on. All other tags are inline. Nothing under a tag in `skipped` is read.
    """
    found: list[tuple[str, str]] = []
    pieces: list[str] = []

    def end_passage(name: str) -> None:
        if text := unwrap("".join(pieces)):
            found.append((name, text))
        pieces.clear()

    def visit(element: Element, name: str) -> None:
        in_formula = element.tag.startswith(_MATHML)
        if text := element.text:
            pieces.append(text.strip() if in_formula else text)
        for child in element:
            tag = child.tag
            if tag in skipped or tag in _NEVER_TEXT:
                pass
            elif tag in blocks:
                end_passage(name)
                visit(child, blocks[tag] or name)
                end_passage(blocks[tag] or name)
            else:
                if tag in _LINE_BREAKS or (pieces and _is_glued_reference(child, pieces[-1])):
                    pieces.append(" ")
                visit(child, name)
            if text := child.tail:
                pieces.append(text.strip() if in_formula else text)

    visit(root, name)
    end_passage(name)
    return found


def _is_glued_reference(element: Element, before: str) -> bool:
    """A raised citation or footnote mark would otherwise become part of the name before it."""
    if element.tag == "a" and element.getparent().tag == "sup":
        return before[-1:].isalnum()
    return element.tag == "xref" and before[-1:].isalnum()
