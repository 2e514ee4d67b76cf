"""The sentences that show a mention or a relation."""

from collections.abc import Sequence

from chemextract.document import Mention, Span
from chemextract.formats.evidence import Evidence
from chemextract.report.concepts import kind_of
from chemextract.report.highlight import Mark, marked_text

_GAP = " … "


def quote_spans(evidence: Evidence, mentions: Sequence[Mention]) -> list[Span]:
    """The mentions' sentences in order. Those that touch are joined."""
    spans: list[Span] = []
    for mention in sorted(mentions, key=lambda mention: mention.start):
        start, end = evidence.of_mention(mention)
        if spans and start <= spans[-1][1] + 1:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def quote_text(text: str, spans: Sequence[Span]) -> str:
    return _GAP.join(" ".join(text[start:end].split()) for start, end in spans)


def quote_html(text: str, spans: Sequence[Span], mentions: Sequence[Mention]) -> str:
    marks = [Mark(mention.start, mention.end, kind_of(mention)) for mention in mentions]
    return _GAP.join(marked_text(text, span, marks) for span in spans)
