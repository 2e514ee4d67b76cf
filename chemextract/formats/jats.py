"""JATS, the XML of PubMed Central: title, abstracts, body, captions and tables; no references."""

from chemextract.document import Document
from chemextract.formats import markup
from chemextract.formats.assembly import iso_date, join_sections, present
from chemextract.formats.markup import Element
from chemextract.formats.passages import inline_text, passages
from chemextract.formats.source import Records, Source

_PLAIN_BLOCKS = (
    "p sec list list-item def-item term def disp-quote disp-formula boxed-text fig fn app ack "
    "glossary notes statement preformat supplementary-material chem-struct-wrap attrib speech "
    "verse-line table-wrap tr sub-article body"
)
_BLOCKS = {
    **dict.fromkeys(_PLAIN_BLOCKS.split(), ""),
    **dict.fromkeys(("td", "th", "entry", "table-wrap-foot"), "table"),
    "caption": "caption",
    "label": "label",
    "title": "heading",
}
_SKIPPED = frozenset(
    ("ref-list", "object-id", "tex-math", "permissions", "sec-meta", "front", "front-stub")
)


def read(source: Source) -> Records:
    return markup.documents(source, lambda article, _: _document(article, source), "article")


def _document(article: Element, source: Source) -> Document:
    front = article.find("front/article-meta")
    front = article.makeelement("none") if front is None else front
    for title in article.iterfind(".//caption/title"):
        title.tag = "p"
    abstract = [
        passage
        for element in front.iterchildren("abstract", "trans-abstract")
        for passage in passages(element, "abstract", _BLOCKS, _SKIPPED)
    ]
    titles = front.xpath("title-group/article-title | title-group/subtitle")
    parts = [*(("title", inline_text(title)) for title in titles), *abstract]
    for part in article.iterchildren("body", "back", "floats-group", "floats-wrap", "sub-article"):
        parts += passages(part, "back" if part.tag == "back" else "body", _BLOCKS, _SKIPPED)
    text, sections = join_sections(parts)
    ids = {item.get("pub-id-type"): inline_text(item) for item in front.iterchildren("article-id")}
    pmcid = ids.get("pmcid") or ids.get("pmc") or ""
    pmcid = pmcid and f"PMC{pmcid.removeprefix('PMC')}"
    dates = [
        iso_date(" ".join(date.findtext(unit) or "" for unit in ("year", "month", "day")))
        for date in front.iterchildren("pub-date")
    ]
    meta = present(
        source=source.name,
        pmid=ids.get("pmid"),
        pmcid=pmcid,
        doi=ids.get("doi"),
        date=max(dates, key=len, default=""),
        journal=inline_text(article.find("front/journal-meta//journal-title")),
        authors=[
            " ".join(inline_text(part) for part in name)
            for name in front.iterfind("contrib-group/contrib[@contrib-type='author']/name")
        ],
        publication_types=[kind] if (kind := article.get("article-type")) else [],
        keywords=[inline_text(keyword) for keyword in front.iterfind("kwd-group/kwd")],
        has_abstract=bool(abstract),
    )
    identifier = pmcid or ids.get("pmid") or ids.get("doi") or source.plain_path.stem
    return Document(text, identifier, meta=meta, sections=sections)
