"""A second look for watched products, under names that neither the list nor the tagger had.

The tagger leaves out peptides such as ACTH by design and misses the odd name, and a screen that
misses a product cannot be mended by its reader.
"""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import replace

from chemextract.document import DRUG, Document, Mention
from chemextract.formats.assembly import in_text_order
from chemextract.jobs.watchlist import Watchlist
from chemextract.pipeline import Extractor, Settings

_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation.replace("-", ""), " "))
_REMEMBERED_WORDS = 500_000


def with_overlooked(
    documents: Iterable[Document], watchlist: Watchlist, settings: Settings
) -> Iterator[Document]:
    """The documents, those with such a name given its mentions and then related anew."""
    relate = Extractor(replace(settings, steps=("relations",), lexicons=()))
    # Nearly every word has been met before, and is ruled out by one operation on sets.
    innocent: set[str] = set()
    watched: dict[str, dict[str, str]] = {}
    for document in documents:
        names: dict[str, str] = {}
        for word in set(document.text.translate(_PUNCTUATION).split()) - innocent:
            if found := watched.get(word) or _names_in(word, watchlist):
                watched[word] = found
                names.update(found)
            elif len(innocent) < _REMEMBERED_WORDS:
                innocent.add(word)
        if names and (added := tuple(_mentions(document, names, watchlist))):
            completed = replace(document, mentions=document.mentions + added, relations=())
            document = replace(relate(in_text_order(completed)), model=document.model)
        yield document


def _names_in(word: str, watchlist: Watchlist) -> dict[str, str]:
    """Names and their ids: "5-HT" is one, and "ACTH-induced" holds one."""
    if identifier := watchlist.watched_id(word):
        return {word.strip("-"): identifier}
    parts = word.split("-") if "-" in word else ()
    return {part: found for part in parts if (found := watchlist.watched_id(part))}


def _mentions(document: Document, names: dict[str, str], watchlist: Watchlist) -> Iterator[Mention]:
    named = {product for mention in document.mentions for product in watchlist.in_mention(mention)}
    # A document's own definition of a short form counts for more than the index's.
    defined = {pair.short: pair.long for pair in document.abbreviations}
    missing = [
        name
        for name, identifier in names.items()
        if not named.issuperset(products := watchlist.named_in("", (identifier,)))
        and (name not in defined or not set(products).isdisjoint(watchlist.meant_by(defined[name])))
    ]
    if not missing:
        return
    taken = {at for mention in document.mentions for at in range(mention.start, mention.end)}
    choices = "|".join(map(re.escape, sorted(missing, key=len, reverse=True)))
    for match in re.finditer(rf"(?<![^\W_])(?:{choices})(?![^\W_])", document.text):
        if taken.isdisjoint(range(*match.span())):
            yield Mention(*match.span(), match[0], DRUG, ids=(names[match[0]],), linked_by="exact")
