"""XML records, streamed and parsed one at a time, with no outside entity or DTD ever loaded.

Cutting the text into records before parsing keeps memory flat, lets the records after a malformed
one be read, and copes with bulk files that are many XML documents one after another.
"""

import functools
import html.entities
import re
from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from lxml import etree

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.source import Records, Source

Element: TypeAlias = etree._Element

_ROOT = re.compile(r"<([^\W\d][\w:.-]*+)([^<>]*+)>")
_INTERNAL_SUBSET = re.compile(r"<!DOCTYPE[^\[>]*+\[(.*?)\]\s*+>", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NAMESPACE = re.compile(r"""xmlns:([\w.-]+)\s*=\s*("[^"]*"|'[^']*')""")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w{2,32});")
_SKIPPED_UNTIL = {"!--": "-->", "![CDATA[": "]]>"}
# Longer than any mark that is searched for, so that none is missed at the edge of a block.
_OVERLAP = 64
_TOO_DEEP = f"boolean({'/*' * (limits.MAX_DEPTH + 2)})"


def documents(
    source: Source,
    convert: Callable[[Element, str], Document],
    *tags: str,
    may_be_empty: Collection[str] = (),
) -> Records:
    """Applies `convert(element, place)` to each record. Only the roots named may hold none."""
    for record in _parsed(source, tags, may_be_empty):
        try:
            yield record if isinstance(record, InputError) else convert(*record)
        except InputError as error:
            yield error


def records(source: Source, *tags: str) -> Iterator[Element | InputError]:
    """Each outermost element with one of these tags, or why it cannot be parsed."""
    return (item if isinstance(item, InputError) else item[0] for item in _parsed(source, tags))


def is_too_deep(element: Element) -> bool:
    return bool(element.xpath(_TOO_DEEP))


def check_size(markup: str, place: str) -> None:
    if len(markup) + markup.count("<") * limits.NODE_SIZE > limits.MAX_RECORD_SIZE:
        raise limits.too_large(place)


def _parsed(
    source: Source, tags: tuple[str, ...], may_be_empty: Collection[str] = ()
) -> Iterator[tuple[Element, str] | InputError]:
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    too_deep = etree.XPath(_TOO_DEEP)
    root = subset = namespaces = ""
    right_format = False
    for line, text, is_record in _cut(source, tags):
        if not is_record:
            text = _COMMENT.sub("", text)
            if "<!DOCTYPE" in text or "<?xml" in text:
                subset = found[1] if (found := _INTERNAL_SUBSET.search(text)) else ""
                text = text.replace(subset, "")
            if not root and (found := _ROOT.search(text)):
                right_format |= found[1] in may_be_empty
                root = "" if found[2].endswith("/") else found[1]
                namespaces = " ".join(found[0] for found in _NAMESPACE.finditer(found[2]))
            if root and re.search(rf"</{re.escape(root)}\s*>", text):
                root = ""
            continue
        right_format = True
        place = source.place(line)
        try:
            check_size(text, place)
            if "&" in text:
                text = _ENTITY.sub(functools.partial(_standard_entity, subset=subset), text)
            # The wrapper brings along what the record inherits, and adds no line.
            doctype = f"<!DOCTYPE r [{' '.join(subset.split())}]>" if subset.strip() else ""
            wrapped = f"{doctype}<r {namespaces}>{text}</r>".encode("utf-8", "replace")
            element = etree.fromstring(wrapped, parser)[0]
            yield limits.too_deep(place) if too_deep(element) else (element, place)
        except InputError as error:
            yield error
        except etree.XMLSyntaxError as error:
            yield _fault(error, source.place(line + max(error.lineno or 1, 1) - 1))
    if root:
        yield InputError(f"{source.name}: is cut short before </{root}>; download it again.")
    elif not right_format:
        yield InputError(f"{source.name}: holds no <{tags[0]}> element; check the file and --from.")


def _standard_entity(found: re.Match[str], subset: str) -> str:
    """Names such as &alpha; are defined in the DTD, which is not loaded; HTML has the same."""
    characters = html.entities.html5.get(f"{found[1]};")
    if not characters or re.search(rf"<!ENTITY\s+{found[1]}\s", subset):
        return found[0]
    return "".join(f"&#{ord(character)};" for character in characters)


def _fault(error: etree.XMLSyntaxError, place: str) -> InputError:
    cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()[:100]
    if "Excessive depth" in cause:
        return limits.too_deep(place)
    if "amplification" in cause:
        return limits.too_large(place)
    if cause.startswith("Entity"):
        return InputError(f"{place}: {cause}; outside entities are never loaded, so write it out.")
    if cause.startswith("Opening and ending tag mismatch") and cause.endswith(" and r"):
        cause = "it is cut short"
    return InputError(f"{place}: the record is not well-formed XML ({cause}); mend or remove it.")


def _cut(source: Source, tags: tuple[str, ...]) -> Iterator[tuple[int, str, bool]]:
    """Consecutive pieces: each one's first line, its text, and whether it is a record."""
    skips = r"!--|!\[CDATA\["
    any_start = re.compile(rf"<({skips}|(?:{'|'.join(tags)})(?=[\s>/]))")
    own_marks = {tag: re.compile(rf"<({skips}|/{tag}\s*>|{tag}(?=[\s>]))") for tag in tags}
    empty_element = re.compile(r"[^<>]*/>")
    blocks = source.text_blocks()
    held: list[str] = []
    text, start, at, line, size = "", 0, 0, 1, 0
    open_tag = skip_until = ""
    while True:
        if skip_until:
            if (end := text.find(skip_until, at)) >= 0:
                at, skip_until = end + len(skip_until), ""
                continue
        elif found := (own_marks[open_tag] if open_tag else any_start).search(text, at):
            at = found.end()
            skip_until = _SKIPPED_UNTIL.get(found[1], "")
            if skip_until or (not open_tag and empty_element.match(text, at)):
                continue
            closes = found[1].startswith("/")
            end = at if closes else found.start()
            piece = "".join([*held, text[start:end]])
            yield line, piece, bool(open_tag)
            line += piece.count("\n")
            held, size, start = [], 0, end
            open_tag = "" if closes else found[1]
            continue
        if (block := next(blocks, None)) is None:
            yield line, "".join([*held, text[start:]]), bool(open_tag)
            return
        keep = max(at, len(text) - _OVERLAP)
        held.append(text[start:keep])
        size += len(held[-1])
        if size > limits.MAX_RECORD_SIZE:
            raise limits.too_large(source.place(line))
        text, start, at = text[keep:] + block, 0, 0
