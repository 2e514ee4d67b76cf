"""The report of `extract`: the documents, beside tables of what was found in them."""

import html
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from chemextract.document import Document, Mention
from chemextract.report import drawings
from chemextract.report.article import article_html
from chemextract.report.concepts import Concept, ConceptKey, is_family, tally
from chemextract.report.links import id_links
from chemextract.report.page import data_block, header, slider, write_page
from chemextract.report.wording import Wording, wording
from chemextract.text.script import language_of

# The page speaks the language of its first documents.
_SAMPLE = 20
_TABS = ("chemical", "disease", "pairs", "other")


class Structure(Protocol):
    @property
    def smiles(self) -> str: ...
    @property
    def source(self) -> str: ...


FindStructures = Callable[[Sequence[tuple[str, tuple[str, ...]]]], Sequence[Structure | None]]


def write_report(
    documents: Iterable[Document], path: Path | None, find_structures: FindStructures | None = None
) -> None:
    """Writes the page as the documents arrive; only the distinct names stay in memory.

    `find_structures` takes the (name, ids) of all chemicals at once. With it, and with RDKit
    installed, the page shows their molecules.
    """
    documents = iter(documents)
    first = list(itertools.islice(documents, _SAMPLE))
    language = language_of("".join(document.text[:1000] for document in first))
    words = wording(language)
    body = _body(itertools.chain(first, documents), words, find_structures)
    write_page(path, "extraction", words["report"], language, body)


def _body(
    documents: Iterable[Document], words: Wording, find_structures: FindStructures | None
) -> Iterator[str]:
    sliders = "".join(slider(name, words[name]) for name in ("mention_score", "relation_score"))
    tabs = "".join(
        f'<button role="tab" class="{tab}" data-tab="{tab}"><b></b>{words[tab]}</button>'
        for tab in _TABS
    )
    yield header(words["report"], sliders, words)
    yield (
        f'<div class="panes"><aside><nav role="tablist">{tabs}</nav><div id="index"><table>'
        f'<thead><tr><th id="heading"></th><th>{words["docs"]}</th><th id="measure"></th></tr>'
        f'</thead><tbody></tbody></table><p class="nothing" hidden>{words["nothing"]}</p>'
        f'<button class="more" hidden>{words["more"]}</button></div></aside>\n'
        '<main><section id="choice" hidden><div><h2></h2><p id="ids"></p><p id="spellings"></p>'
        f'<p class="steps"><button id="previous">{words["previous"]}</button>'
        f'<button id="next">{words["next"]}</button><span id="place" role="status"></span>'
        f'<button id="clear">{words["clear"]}</button></p></div>'
        f'<figure><img alt="{words["structure"]}"><figcaption></figcaption></figure></section>\n'
        '<div id="documents"><p id="count" role="status"></p>'
        f'<button id="earlier" hidden>{words["earlier"]}</button>\n'
    )
    concepts: dict[ConceptKey, Concept] = {}
    models: dict[str, None] = {}
    for document in documents:
        yield article_html(document, tally(document, concepts), words, _attributes)
        if document.model:
            models[f"{document.model.name} ({document.model.hash})"] = None
    credit = f"{words['model']}: {html.escape(', '.join(models))}" if models else ""
    yield (
        f'<p class="nothing" hidden>{words["nothing"]}</p><button class="more" hidden>'
        f"{words['more']}</button><footer>{credit}</footer></div></main></div>\n"
        '<div id="tip" role="tooltip" hidden></div>\n'
    )
    pictures = _pictures(concepts.values(), find_structures)
    yield data_block(
        "concepts",
        [
            {
                "kind": concept.kind,
                "name": concept.name,
                "ids": concept.ids,
                "links": id_links(concept.ids),
                "spellings": concept.spellings.most_common(),
                **pictures.get(concept.number, {}),
            }
            for concept in concepts.values()
        ],
    )


def _attributes(mention: Mention, concept: Concept) -> str:
    score = "" if mention.score is None else f' data-s="{mention.score:.2f}"'
    return f' data-c="{concept.number}"{score}'


def _pictures(
    concepts: Iterable[Concept], find_structures: FindStructures | None
) -> dict[int, dict[str, str]]:
    if find_structures is None or not drawings.can_draw():
        return {}
    chemicals = [c for c in concepts if c.kind == "chemical" and not is_family(c.classes)]
    chemicals.sort(key=lambda concept: -concept.spellings.total())
    structures = find_structures([(concept.full_name, concept.ids) for concept in chemicals])
    known = ((c, found) for c, found in zip(chemicals, structures, strict=True) if found)
    return {
        concept.number: {"drawing": picture, "source": structure.source}
        for concept, structure in itertools.islice(known, drawings.MOST_DRAWINGS)
        if (picture := drawings.drawing(structure.smiles))
    }
