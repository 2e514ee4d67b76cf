"""One document as HTML: its text with the mentions marked, then its relations and evidence."""

import bisect
import html
import itertools
from collections.abc import Callable, Iterator, Sequence

from chemextract.document import ADVERSE_EFFECT, Document, Mention, Section
from chemextract.formats.evidence import Evidence
from chemextract.report.citation import citation_html, is_title
from chemextract.report.concepts import Concept, full_name_of, kind_of
from chemextract.report.highlight import Mark, marked_text
from chemextract.report.pairs import Pair, Passage, certainty, find_pairs
from chemextract.report.quotes import quote_html, quote_spans
from chemextract.report.wording import Wording
from chemextract.text.script import language_of

_ASSERTIONS = ("denied", "suspected", "historical")
# Sections that their look explains. Any other is shown with its name.
_UNLABELLED = {"", "abstract", "body", "text", "caption", "table", "claim"}

Describe = Callable[[Mention, Concept], str]


def article_html(
    document: Document, concepts: Sequence[Concept], words: Wording, describe: Describe
) -> str:
    """`concepts` has each mention's concept, and `describe` gives the attributes of its mark."""
    attributes = [describe(*both) for both in zip(document.mentions, concepts, strict=True)]
    pairs = find_pairs(document, concepts)
    findings = ""
    if pairs:
        evidence = Evidence(document)
        items = "".join(pair_html(document, evidence, pair, words) for pair in pairs)
        findings = f'<ul class="pairs">{items}</ul>'
    return (
        f'<article lang="{language_of(document.text)}">{citation_html(document, words)}'
        f"{text_html(document, words, attributes)}{findings}</article>\n"
    )


def text_html(document: Document, words: Wording, attributes: Sequence[str] = ()) -> str:
    """The whole text, a paragraph for each section and for each stretch between sections."""
    blocks = list(_blocks(document))
    ends = [block.end for block in blocks]
    marks: list[list[Mark]] = [[] for _ in blocks]
    for mention, extra in itertools.zip_longest(document.mentions, attributes, fillvalue=""):
        for mark in _marks(mention, extra, words):  # type: ignore[arg-type]
            first, last = bisect.bisect(ends, mark.start), bisect.bisect_left(ends, mark.end)
            for block_marks in marks[first : last + 1]:
                block_marks.append(mark)

    paragraphs, previous = [], ""
    for block, block_marks in zip(blocks, marks, strict=True):
        if not document.text[block.start : block.end].strip():
            continue
        content = marked_text(document.text, (block.start, block.end), block_marks)
        if is_title(block) or block.name == "heading":
            tag = "h2" if is_title(block) else "h3"
            paragraphs.append(f"<{tag}>{content}</{tag}>")
        elif block.name in _UNLABELLED or block.name == previous:
            style = f' class="{block.name}"' if block.name in ("caption", "table") else ""
            paragraphs.append(f"<p{style}>{content}</p>")
        else:
            label = html.escape(block.name.removeprefix("abstract: "))
            paragraphs.append(f'<p data-label="{label}">{content}</p>')
        previous = block.name
    return f'<div class="text">{"".join(paragraphs)}</div>'


def pair_html(document: Document, evidence: Evidence, pair: Pair, words: Wording) -> str:
    """A list item: the two names and the score, then each distinct passage of evidence."""
    quoted: dict[tuple[tuple[int, int], ...], Passage] = {}
    for passage in pair.passages:
        spans = quote_spans(evidence, _ends(document, passage))
        quoted.setdefault(tuple(spans), passage)
    best, *others = (
        f"<blockquote>{quote_html(document.text, spans, _ends(document, passage))}</blockquote>"
        for spans, passage in quoted.items()
    )
    if others:
        summary = words["more_evidence"].format(count=len(others))
        best += f"<details><summary>{summary}</summary>{''.join(others)}</details>"
    drug, effect = _ends(document, pair.passages[0])
    # The effect keeps the author's words: MeSH files pneumonitis under Pneumonia.
    heading = f"{drug.preferred_name or pair.drug.name} → {full_name_of(document, effect)}"
    notes = [words[effect.assertion]] if effect.assertion in _ASSERTIONS else []
    if pair.type not in (ADVERSE_EFFECT, "CID"):
        notes.append(html.escape(pair.type))
    if pair.whole_document:
        notes.append(words["whole_document"])
    return (
        f'<li data-drug="{pair.drug.number}" data-effect="{pair.effect.number}" '
        f'data-score="{certainty(pair.score):.2f}"><p>{score_html(pair.score)}'
        f"<b>{html.escape(heading)}</b>"
        f"{''.join(f' <small>{note}</small>' for note in notes)}</p>{best}</li>"
    )


def score_html(score: float | None) -> str:
    if score is None:
        return ""
    return f'<span class="score" style="--score:{score:.0%}">{score:.2f}</span> '


def _ends(document: Document, passage: Passage) -> tuple[Mention, Mention]:
    return document.mentions[passage.drug], document.mentions[passage.effect]


def _marks(mention: Mention, attributes: str, words: Wording) -> Iterator[Mark]:
    classes = kind_of(mention)
    if mention.assertion in _ASSERTIONS:
        classes += f" {mention.assertion}"
        attributes += f' data-note="{words[mention.assertion]}"'
    for start, end in mention.fragments or ((mention.start, mention.end),):
        yield Mark(start, end, classes, attributes)
        attributes = ""


def _blocks(document: Document) -> Iterator[Section]:
    """Sections that cover the text exactly once, whatever gaps and overlaps the given ones have."""
    position = 0
    for section in sorted(document.sections, key=lambda section: (section.start, section.end)):
        if section.start > position:
            yield Section("", position, section.start)
            position = section.start
        if section.end > position:
            yield Section(section.name, position, section.end)
            position = section.end
    yield Section("", position, len(document.text))
