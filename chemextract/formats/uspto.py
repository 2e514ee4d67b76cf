"""USPTO grants and applications (XML, 2005 on), singly or as the weekly bulk files."""

from chemextract.document import Document
from chemextract.formats import markup
from chemextract.formats.assembly import iso_date, join_sections, present
from chemextract.formats.markup import Element
from chemextract.formats.passages import inline_text, passages
from chemextract.formats.source import Records, Source

_BLOCKS = {
    **dict.fromkeys(("p", "li", "dt", "dd", "claim", "tables", "maths", "chemistry", "row"), ""),
    "heading": "heading",
    "entry": "table",
    "title": "caption",
}
_PARTS = {"abstract": "abstract", "description": "body", "claims": "claim"}


def read(source: Source) -> Records:
    tags = ("us-patent-grant", "us-patent-application")
    return markup.documents(source, lambda patent, _: _document(patent, source), *tags)


def _document(patent: Element, source: Source) -> Document:
    # A claim is one sentence, however deeply its clauses are nested.
    for clause in patent.iter("claim-text"):
        clause.text, clause.tail = f" {clause.text or ''}", f" {clause.tail or ''}"
    parts = [("title", inline_text(patent.find("*/invention-title")))]
    for part in patent.iterchildren(*_PARTS):
        parts += passages(part, _PARTS[part.tag], _BLOCKS)
    text, sections = join_sections(parts)
    published = {
        field.tag: inline_text(field)
        for field in patent.iterfind("*/publication-reference/document-id/*")
    }
    identifier = "".join(published.get(key, "") for key in ("country", "doc-number", "kind"))
    meta = present(
        source=source.name,
        date=iso_date(published.get("date", "")),
        publication_types=["Patent" if patent.tag.endswith("grant") else "Patent Application"],
        has_abstract=any(name == "abstract" for name, _ in parts),
    )
    return Document(text, identifier or source.plain_path.stem, meta=meta, sections=sections)
