"""MedTxt's inline XML: `<article>` elements whose text carries the labels as tags."""

from chemextract.document import DISEASE, DRUG, Document, Mention
from chemextract.formats import markup
from chemextract.formats.assembly import in_text_order, present
from chemextract.formats.source import Records, Source

# The other tags (anatomy, times, tests, procedures) only contribute their text.
_TYPES = {"d": DISEASE, "m-key": DRUG}
_ASSERTIONS = {"negative": "denied", "suspicious": "suspected"}


def read(source: Source) -> Records:
    return markup.documents(source, lambda article, _: _document(article), "article")


def _document(article: markup.Element) -> Document:
    pieces: list[str] = []
    labelled: list[tuple[int, int, str, str | None]] = []

    def walk(element: markup.Element, start: int) -> int:
        pieces.append(element.text or "")
        end = start + len(pieces[-1])
        for child in element:
            end = walk(child, end)
            pieces.append(child.tail or "")
            end += len(pieces[-1])
        if element.tag in _TYPES and end > start:
            assertion = _ASSERTIONS.get(element.get("certainty", ""))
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
