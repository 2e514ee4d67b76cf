"""A watched product, and the ids under which it is looked for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chemextract.lexicon.keys import fold
from chemextract.lexicon.user import Term
from chemextract.linking import Linker
from chemextract.linking.chemicals import without_salt

# "Lipitor 20 mg tablets" is watched as Lipitor.
_STRENGTH = re.compile(r"\s+\d[\d.,/]*\s*(?:[mµμ]?g|mcg|ml|iu|%)(?![a-z]).*", re.IGNORECASE)
_JOINED = r"\s*[/+;]\s*|\s+(?:and|with|plus)\s+"
_LISTED = rf"{_JOINED}|,\s+|\s+\(|\)\Z|\s+(?:drug )?combination"
# These have ids of their own, but a paper says lithium and testosterone.
_ESTER = re.compile(r" (?:carbonate|(?:di)?propionate|decanoate|enanthate|valerate|palmitate)\Z")
_COUNTER_IONS = {"sodium", "potassium", "calcium", "magnesium", "ammonium"}
_SHORTEST_INGREDIENT = 5


@dataclass(frozen=True, eq=False)
class Product:
    """`names` are those of the user's list, and `ids` what the list or the index says it is."""

    name: str
    names: tuple[str, ...]
    ids: tuple[str, ...]
    # Those of a combination's ingredients, and of the parent of a salt or an ester.
    related_ids: tuple[str, ...]


def product_of(terms: Sequence[Term], linker: Linker) -> Product:
    """The product of terms that share a preferred name."""
    name = terms[0].preferred_name or terms[0].name
    names = tuple(dict.fromkeys(term.name for term in terms))
    bare = _STRENGTH.sub("", name)
    own = _ids([bare], linker)
    related = _ids(_ingredients(fold(bare), known=bool(own)), linker)
    # The other names count only if this one is unknown: one may be an ambiguous short form.
    own = own or _ids((_STRENGTH.sub("", other) for other in names), linker)
    ids = dict.fromkeys([*(term.id for term in terms if term.id), *(own or related)])
    return Product(name, names, tuple(ids), tuple(one for one in related if one not in ids))


def _ingredients(name: str, known: bool) -> list[str]:
    # The comma in a known name such as "Heparin, Low-Molecular-Weight" lists nothing.
    parts = re.split(_JOINED if known and "combination" not in name else _LISTED, name)
    salts = [part for part in parts if not part.endswith(("diphosphate", "triphosphate"))]
    parts += [without_salt(part) or _ESTER.sub("", part) for part in salts]
    return [p for p in parts if len(p) >= _SHORTEST_INGREDIENT and p not in _COUNTER_IONS]


def _ids(names: Iterable[str], linker: Linker) -> list[str]:
    links = filter(None, map(linker.link_name, names))
    return list(dict.fromkeys(one for link in links for one in link.ids))
