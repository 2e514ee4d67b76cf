"""A second look for watched products, under names that neither the list nor the tagger had.

The tagger leaves out peptides such as ACTH by design, and may see only the disease in "hepatitis B
vaccine". A screen that misses a product cannot be mended by its reader.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from chemextract.document import DRUG, Document
from chemextract.jobs.watchlist import Watchlist, words_of
from chemextract.lexicon.user import Term, UserLexicon
from chemextract.linking import Linker
from chemextract.pipeline import Extractor, Settings

_REMEMBERED_WORDS = 500_000
_LONGEST_PHRASE = 4


def with_overlooked(
    documents: Iterable[Document], watchlist: Watchlist, settings: Settings
) -> Iterator[Document]:
    """The documents, those with such a name given its mentions and then related anew."""
    relate = Extractor(replace(settings, steps=("relations",), lexicons=()))
    # Nearly every word has been met before, and is ruled out by one operation on sets.
    innocent: set[str] = set()
    for document in documents:
        words = words_of(document.text)
        names, clues = {}, set()
        for word in set(words) - innocent:
            found = watchlist.names_in(word)
            names.update(found)
            if watchlist.is_clue(word):
                clues.add(word)
            elif not found and len(innocent) < _REMEMBERED_WORDS:
                innocent.add(word)
        for phrase in _phrases(words, clues) if clues else ():
            if identifier := watchlist.id_of(phrase):
                names[phrase] = identifier
        if names and (terms := _missing(document, names, watchlist)):
            lexicon = UserLexicon(terms)
            [completed] = Linker(None, user_lexicon=lexicon).link(lexicon.find([document]))
            document = replace(relate(completed), model=document.model)
        yield document


def _phrases(words: Sequence[str], clues: Set[str]) -> set[str]:
    """The runs of several words that hold a clue."""
    return {
        " ".join(words[start : start + length])
        for at, word in enumerate(words)
        if word in clues
        for length in range(2, _LONGEST_PHRASE + 1)
        for start in range(max(at - length + 1, 0), at + 1)
    }


def _missing(document: Document, names: dict[str, str], watchlist: Watchlist) -> list[Term]:
    """Those of the names, given with their ids, whose products the mentions do not have yet."""
    named = watchlist.mentions_in(document)
    defined = {pair.short: pair.long for pair in document.abbreviations}
    terms = []
    for name, identifier in sorted(names.items()):
        products = set(watchlist.with_id(identifier)) - named.keys()
        # A document's own definition of a short form counts for more than the index's.
        if name in defined:
            products &= set(watchlist.named_by(defined[name]))
        if products:
            terms.append(Term(name, identifier, min(product.name for product in products), DRUG))
    return terms
