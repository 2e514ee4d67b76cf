"""PubMed and MEDLINE XML: articles, bare citations and book chapters."""

from typing import Any

from chemextract.document import Document
from chemextract.formats import markup
from chemextract.formats.assembly import iso_date, join_sections, present
from chemextract.formats.markup import Element
from chemextract.formats.passages import inline_text
from chemextract.formats.source import Records, Source

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation")
_SETS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet")


def read(source: Source) -> Records:
    return markup.documents(
        source, lambda record, _: _document(record, source.name), *_RECORDS, may_be_empty=_SETS
    )


def _children(element: Element | None) -> dict[str, Element]:
    """The first child of each tag. One pass is several times quicker than a `find` for each."""
    return {} if element is None else {child.tag: child for child in reversed(element)}


def _document(record: Element, source_name: str) -> Document:
    outer = _children(record)
    citation_element = outer.get("MedlineCitation", outer.get("BookDocument", record))
    citation = _children(citation_element)
    article = _children(citation["Article"]) if "Article" in citation else citation
    book, journal = _children(citation.get("Book")), _children(article.get("Journal"))
    title = inline_text(article.get("ArticleTitle", book.get("BookTitle")))
    abstracts = [("abstract", article.get("Abstract"))]
    abstracts += [("other abstract", e) for e in citation_element.iterchildren("OtherAbstract")]
    parts = [
        (f"{name}: {label}" if (label := part.get("Label")) else name, inline_text(part))
        for name, abstract in abstracts
        if abstract is not None
        for part in abstract.iterchildren("AbstractText")
    ]
    text, sections = join_sections(
        [("title", title or inline_text(article.get("VernacularTitle"))), *parts]
    )
    data = _children(outer.get("PubmedData", outer.get("PubmedBookData")))
    ids = {item.get("IdType"): item.text for item in data.get("ArticleIdList", ())}
    locations = citation_element.iter("ELocationID")
    published = _children(journal.get("JournalIssue")).get("PubDate", book.get("PubDate"))
    pmid = inline_text(citation.get("PMID"))
    meta = present(
        source=source_name,
        pmid=pmid,
        pmcid=ids.get("pmc"),
        doi=ids.get("doi") or next((at.text for at in locations if at.get("EIdType") == "doi"), ""),
        date=iso_date(
            " ".join([inline_text(part) for part in (() if published is None else published)])
        ),
        journal=inline_text(journal.get("Title", book.get("BookTitle"))),
        authors=[name for author in article.get("AuthorList", ()) if (name := _author(author))],
        language=inline_text(article.get("Language")),
        publication_types=[inline_text(kind) for kind in citation_element.iter("PublicationType")],
        mesh_headings=[_heading(item) for item in citation.get("MeshHeadingList", ()) if len(item)],
        keywords=[inline_text(keyword) for keyword in citation.get("KeywordList", ())],
        has_abstract=any(text for _, text in parts),
    )
    return Document(text, pmid, meta=meta, sections=sections)


def _author(author: Element) -> str:
    names = author.iterchildren("LastName", "Initials", "CollectiveName")
    return " ".join([inline_text(name) for name in names])


def _heading(heading: Element) -> dict[str, Any]:
    descriptor, *qualifiers = heading
    identifier = descriptor.get("UI")
    return {
        **({"id": f"MESH:{identifier}"} if identifier else {}),
        "name": inline_text(descriptor),
        "qualifiers": [inline_text(qualifier) for qualifier in qualifiers],
        "major": any(part.get("MajorTopicYN") == "Y" for part in heading),
    }
