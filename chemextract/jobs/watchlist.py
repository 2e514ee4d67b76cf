"""The watched products, and which of them a mention names."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from chemextract.document import Document, Mention
from chemextract.lexicon.keys import name_key
from chemextract.lexicon.user import UserLexicon
from chemextract.linking import Linker
from chemextract.linking.chemicals import acronym_key, is_acronym
from chemextract.linking.index import Index, Source, Space

# "Lipitor 20 mg tablets" is watched as Lipitor.
_STRENGTH = re.compile(r"\s+\d[\d.,/]*\s*(?:[mµμ]?g|mcg|ml|iu|%)(?![a-z]).*", re.IGNORECASE)
_COMBINATION = re.compile(r"\s*[/+;]\s*|,\s+|\s+(?:and|with|plus)\s+|\s+\(|\)\Z")
# A shorter word is more often a code, an element or plain English than a medicine.
_SHORTEST_WORD, _SHORTEST_ACRONYM = 6, 3
_WORD = re.compile(f"[A-Za-z]{{{_SHORTEST_WORD},}}")


@dataclass(frozen=True)
class Product:
    """`names` are those of the user's list, and `ids` what the list or the index says it is."""

    name: str
    names: tuple[str, ...]
    ids: tuple[str, ...]


class Watchlist:
    """Rows of the list that share a preferred name or an id are one product."""

    def __init__(self, lexicon: UserLexicon, index: Index) -> None:
        # This linker knows the index only, so that a user's own codes do not hide MeSH's.
        self._lexicon, self._index, self._linker = lexicon, index, Linker(index)
        grouped = defaultdict(list)
        for term in lexicon.terms:
            grouped[name_key(term.preferred_name or term.name)].append(term)
        self._by_key: dict[str, Product] = {}
        self._by_id: dict[str, list[Product]] = defaultdict(list)
        for key, terms in grouped.items():
            names = tuple(dict.fromkeys(term.name for term in terms))
            name = terms[0].preferred_name or terms[0].name
            given = [term.id for term in terms if term.id]
            # The other names count only if this one is unknown: one may be an ambiguous short form.
            linked = [*self._ids_of(name)] or [one for n in names for one in self._ids_of(n)]
            product = Product(name, names, tuple(dict.fromkeys(given + linked)))
            self._by_key[key] = product
            for identifier in product.ids:
                self._by_id[identifier].append(product)
        self.products = tuple(self._by_key.values())
        self.named_in = functools.lru_cache(maxsize=1 << 16)(self._named_in)

    def in_mention(self, mention: Mention) -> tuple[Product, ...]:
        return self.named_in(mention.text, mention.ids)

    def meant_by(self, name: str) -> tuple[Product, ...]:
        """The products in a name that no step has linked."""
        link = self._linker.link_name(name)
        return self.named_in(name, link.ids if link else ())

    def watched_id(self, word: str) -> str | None:
        """The id of a product for which MeSH has this word.

        Nothing says that the word is a name at all, so the index's brand names do not count:
        among them are Control and Progress.
        """
        if len(word) >= _SHORTEST_ACRONYM and is_acronym(word):
            concepts = self._index.get(Space.CHEMICAL_ACRONYM, acronym_key(word))
        elif len(word) >= _SHORTEST_WORD:
            concepts = self._index.get(Space.CHEMICAL, name_key(word), Source.ENTRY_TERM)
        else:
            return None
        identifier = self._index.describe(concepts[0])[0] if len(concepts) == 1 else None
        return identifier if identifier in self._by_id else None

    def _named_in(self, name: str, ids: tuple[str, ...] = ()) -> tuple[Product, ...]:
        """The products that a name is, or holds, as "nab-paclitaxel" holds Taxol."""
        terms = [*self._lexicon.lookup(name)]
        terms += (term for *_, found in self._lexicon.matches(Document(name)) for term in found)
        products = [self._by_key[name_key(term.preferred_name or term.name)] for term in terms]
        ids += tuple(filter(None, map(self.watched_id, _WORD.findall(name))))
        products += (product for one in ids for product in self._by_id.get(one, ()))
        return tuple(dict.fromkeys(products))

    def _ids_of(self, name: str) -> Iterator[str]:
        """A combination is watched in each of its ingredients."""
        name = _STRENGTH.sub("", name)
        parts = [part for part in _COMBINATION.split(name) if _WORD.search(part)]
        for link in filter(None, map(self._linker.link_name, [name, *parts])):
            yield from link.ids
