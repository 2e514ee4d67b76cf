"""MedTxt's inline XML: `<article>` elements whose text carries the labels as tags."""

from typing import Any

from chemextract.document import DISEASE, DRUG, Document, Mention
from chemextract.errors import InputError
from chemextract.formats import markup
from chemextract.formats.assembly import in_text_order, present
from chemextract.formats.source import Records, Source

# The other tags (anatomy, times, tests, procedures) only contribute their text.
_TYPES = {"d": DISEASE, "m-key": DRUG}
_ASSERTIONS = {"negative": "denied", "suspicious": "suspected"}


def read(source: Source) -> Records:
    for article in markup.records(source, "article"):
        yield article if isinstance(article, InputError) else _document(article)


def _document(article: Any) -> Document:
    pieces: list[str] = []
    labelled: list[tuple[int, int, str, str | None]] = []

    def walk(element: Any, start: int) -> int:
        end = start
        # A comment or a processing instruction has no tag name, and its text is not the report's.
        if isinstance(element.tag, str):
            pieces.append(element.text or "")
            end += len(pieces[-1])
            for child in element:
                end = walk(child, end)
                pieces.append(child.tail or "")
                end += len(pieces[-1])
        if element.tag in _TYPES and end > start:
            assertion = _ASSERTIONS.get(element.get("certainty"))
            labelled.append((start, end, _TYPES[element.tag], assertion))
        return end

    # The line break after the opening tag is layout.
    article.text = (article.text or "").removeprefix("\n")
    walk(article, 0)
    text = "".join(pieces)
    mentions = tuple(
        Mention(start, end, text[start:end], type_, assertion=assertion)
        for start, end, type_, assertion in labelled
    )
    # The title is unlabelled, so in the text its names would count as false finds.
    meta = present(title=article.get("title"))
    return in_text_order(Document(text, article.get("id", ""), mentions, meta=meta))
