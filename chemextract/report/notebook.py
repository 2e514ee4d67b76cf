"""A document's view in a notebook. It has no script, which notebooks would strip."""

import html

from chemextract.document import Document, Mention
from chemextract.report.article import article_html
from chemextract.report.concepts import Concept, tally
from chemextract.report.page import asset
from chemextract.report.wording import wording
from chemextract.text.script import language_of


def notebook_html(document: Document) -> str:
    words = wording(language_of(document.text))
    article = article_html(document, tally(document, {}), words, _tooltip)
    return f'<div class="chemextract"><style>{asset("document.css")}</style>{article}</div>'


def _tooltip(mention: Mention, concept: Concept) -> str:
    score = None if mention.score is None else f"{mention.score:.2f}"
    facts = filter(None, [mention.type, concept.preferred_name, *mention.ids, score])
    return f' title="{html.escape(" · ".join(facts))}"'
