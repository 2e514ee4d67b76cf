"""HTML: the text that a reader sees, block by block."""

import re

from lxml import etree

from chemextract.document import Document
from chemextract.formats import limits, markup
from chemextract.formats.assembly import iso_date, join_sections, present
from chemextract.formats.passages import inline_text, passages
from chemextract.formats.source import Records, Source

_PLAIN_BLOCKS = (
    "p div li ul ol dl dt dd blockquote pre section article main aside header footer figure table "
    "tr hr address details summary form fieldset legend center body"
)
_BLOCKS = {
    **dict.fromkeys(_PLAIN_BLOCKS.split(), ""),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    **dict.fromkeys(("td", "th"), "table"),
}
_END_OF_PAGE = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
# <rt> and <rp> are the readings printed above Japanese words.
_SKIPPED = frozenset(
    (
        "title",
        "script",
        "style",
        "noscript",
        "template",
        "nav",
        "svg",
        "select",
        "button",
        "rt",
        "rp",
    )
)


def read(source: Source) -> Records:
    page = source.text(limits.MAX_RECORD_SIZE)
    markup.check_size(page, source.name)
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these two tags, but the parser would drop it.
    page = _END_OF_PAGE.sub("", page)
    root = etree.fromstring(page.encode("utf-8", "replace") + b"<p>", parser)
    if markup.is_too_deep(root):
        raise limits.too_deep(source.name)
    parts = passages(root, "body", _BLOCKS, _SKIPPED)
    title = inline_text(root.find("head/title"))
    # Most pages repeat their title as the first heading; it is read once.
    parts = [("title" if text == title else name, text) for name, text in parts]
    if all(name != "title" for name, _ in parts):
        parts.insert(0, ("title", title))
    text, sections = join_sections(parts)
    stated = {tag.get("name", "").lower(): tag.get("content", "") for tag in root.iter("meta")}
    meta = present(
        source=source.name,
        pmid=stated.get("citation_pmid"),
        doi=stated.get("citation_doi"),
        date=iso_date(stated.get("citation_publication_date") or stated.get("citation_date", "")),
        journal=stated.get("citation_journal_title"),
    )
    yield Document(text, source.plain_path.stem, meta=meta, sections=sections)
