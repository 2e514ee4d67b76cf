"""The watched products, and which of them a name stands for.

A row too many costs its reader a glance and a missed one may cost a report, so doubt is settled
in favour of listing.
"""

import functools
import string
from collections import defaultdict

from chemextract.document import Document, Mention
from chemextract.jobs.products import Product, product_of
from chemextract.lexicon.keys import name_key
from chemextract.lexicon.user import Term, UserLexicon
from chemextract.linking import Linker
from chemextract.linking.chemicals import acronym_key, is_acronym
from chemextract.linking.index import Index, Source, Space
from chemextract.linking.structures import StructureFinder
from chemextract.store import Model

# A shorter word is more often a code, an element or plain English than a medicine.
_SHORTEST_WORD, _SHORTEST_ACRONYM = 5, 3
_SHORTEST_CLUE, _LONGEST_PLAIN_WORD = 6, 11
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation.replace("-", ""), " "))


def words_of(text: str) -> list[str]:
    """Hyphens stay, as in "5-HT"."""
    return text.translate(_PUNCTUATION).split()


class Watchlist:
    """Rows of the list that share a preferred name or an id are one product."""

    def __init__(self, lexicon: UserLexicon, model: Model) -> None:
        self._lexicon, self._index = lexicon, Index.load(model)
        # This linker knows the index only, so that a user's own codes do not hide MeSH's.
        self._linker = Linker(self._index)
        self._structures = StructureFinder.load(model, opsin=False)
        grouped = defaultdict(list)
        for term in lexicon.terms:
            grouped[_product_key(term)].append(term)
        self._by_key = {key: product_of(terms, self._linker) for key, terms in grouped.items()}
        self.products = tuple(self._by_key.values())
        self._by_id: dict[str, list[Product]] = defaultdict(list)
        self._by_skeleton: dict[str, list[Product]] = defaultdict(list)
        for product in self.products:
            for identifier in product.ids + product.related_ids:
                self._by_id[identifier].append(product)
            if skeleton := self._skeleton(product.name, product.ids):
                self._by_skeleton[skeleton].append(product)
        self._all_names = " ".join(item.name.lower() for item in self.products if item.ids)
        self.named_by = functools.lru_cache(maxsize=1 << 16)(self._named_by)

    def mentions_in(self, document: Document) -> dict[Product, list[int]]:
        """The products in a document, each with the indices of its mentions."""
        defined = {pair.short: pair.long for pair in document.abbreviations}
        named = defaultdict(list)
        for index, mention in enumerate(document.mentions):
            products = self.named_by(mention.text, mention.ids)
            if mention.text in defined:
                products += self.named_by(defined[mention.text], mention.ids)
            for product in dict.fromkeys(products) if products else ():
                named[product].append(index)
        return named

    def is_itself(self, product: Product, mention: Mention) -> bool:
        """As against a longer name that holds it, an ingredient or a parent."""
        return not set(mention.ids).isdisjoint(product.ids) or any(
            self._by_key[_product_key(term)] is product
            for term in self._lexicon.lookup(mention.text)
        )

    def with_id(self, identifier: str) -> list[Product]:
        return self._by_id.get(identifier, [])

    def names_in(self, word: str) -> dict[str, str]:
        """MeSH's names for products, with their ids: "5-HT" is one, "ACTH-induced" holds one."""
        if identifier := self.id_of(word):
            return {word.strip("-"): identifier}
        parts = word.split("-") if "-" in word else ()
        return {part: found for part in parts if (found := self.id_of(part))}

    def is_clue(self, word: str) -> bool:
        """Whether a product's name holds the word, as its other names then may."""
        return len(word) >= _SHORTEST_CLUE and word.lower() in self._all_names

    def id_of(self, word: str) -> str | None:
        """The id of a product for which the index has this word or phrase."""
        short = len(word) >= _SHORTEST_ACRONYM and not word.islower() and is_acronym(word)
        if not short and len(word) < _SHORTEST_WORD:
            return None
        # Nothing says that the word is a name at all, and Control and Progress are brands.
        worst = Source.ENTRY_TERM if len(word) <= _LONGEST_PLAIN_WORD else Source.ANNOTATED_ONCE
        concepts = self._index.get(Space.CHEMICAL_ACRONYM, acronym_key(word)) if short else ()
        concepts = concepts or self._index.get(Space.CHEMICAL, name_key(word), worst)
        identifier = self._index.describe(concepts[0])[0] if len(concepts) == 1 else None
        return identifier if identifier in self._by_id else None

    def _named_by(self, name: str, ids: tuple[str, ...] = ()) -> tuple[Product, ...]:
        """The products that a name is, or holds, as "nab-paclitaxel" holds Taxol."""
        terms = [*self._lexicon.lookup(name)]
        terms += (term for *_, found in self._lexicon.matches(Document(name)) for term in found)
        products = [self._by_key[_product_key(term)] for term in terms]
        if not ids and not is_acronym(name):
            link = self._linker.link_name(name)
            ids = link.ids if link else ()
        # A name that MeSH lacks may still be known to PubChem.
        if not ids and len(name) > _SHORTEST_ACRONYM:
            products += self._by_skeleton.get(self._skeleton(name), ())
        # What a lone acronym means was settled in its context, by the steps before.
        words = (word for word in words_of(name) if word != name or not is_acronym(name))
        ids += tuple(one for word in words for one in self.names_in(word).values())
        products += (product for one in ids for product in self.with_id(one))
        return tuple(dict.fromkeys(products))

    def _skeleton(self, name: str, ids: tuple[str, ...] = ()) -> str:
        """The part of the InChIKey that stereoisomers share."""
        [structure] = self._structures.find([(name, ids)])
        return structure.inchikey.partition("-")[0] if structure else ""


def _product_key(term: Term) -> str:
    return name_key(term.preferred_name or term.name)
