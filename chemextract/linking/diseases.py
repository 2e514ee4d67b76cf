"""Links a disease name: as it stands, by its words, part by part, and last by likeness."""

import re
from collections.abc import Collection

from chemextract.lexicon.keys import name_key
from chemextract.linking.chemicals import acronym_key, is_acronym
from chemextract.linking.index import Hit, Index, Space
from chemextract.linking.similar import SimilarNames
from chemextract.linking.words import words_key

# A likeness is accepted when it is at least this likely to be right.
LEAST_PROBABILITY = 0.4
_LONGEST_NAME = 200
_CONJUNCTION = re.compile(
    r"-?(?:,?\s+(?:and\s*/\s*or|and|or|&)\s+|,\s+|(?<=\w{3})\s*/\s*(?=\w{3}))"
)
# Words that say how bad or how lasting a disease is, and not which one it is.
_MODIFIERS = re.compile(
    r"\A(?:(?:severe|mild|moderate|marked|profound|serious|fatal|life.threatening|refractory"
    r"|intractable|recurrent|persistent|transient|(?:ir)?reversible|a?symptomatic|worsening"
    r"|bilateral|unilateral|new.onset|grade [1-5IV]+),?\s+)+",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r".*\b(?:of|in|to)\s+(?:the\s+)?")


def link_known(index: Index, name: str, with_chemicals: bool = True) -> Hit | None:
    """`with_chemicals` says that the document names a chemical.

    The annotated abstracts all do, and there "hepatitis" is as a rule drug-induced liver injury.
    Elsewhere a name that is a MeSH heading gets that heading.
    """
    if not with_chemicals and (concepts := index.heading(Space.DISEASE, name_key(name))):
        return Hit(concepts, "exact")
    if is_acronym(name) and (concepts := index.get(Space.DISEASE_ACRONYM, acronym_key(name))):
        return Hit(concepts, "exact")
    if concepts := index.get(Space.DISEASE, name_key(name)):
        return Hit(concepts, "exact")
    if len(name) <= 3 or len(name) > _LONGEST_NAME:
        return None
    for variant in dict.fromkeys((name, _MODIFIERS.sub("", name))):
        if concepts := index.get(Space.DISEASE_WORDS, words_key(variant)):
            return Hit(concepts, "variant")
    return None


def link_unknown(
    index: Index, similar: SimilarNames, name: str, context: Collection[int]
) -> Hit | None:
    """For a name that `link_known` lacks. `context` is the document's other diseases."""

    def link(part: str) -> tuple[int, ...]:
        if hit := link_known(index, part):
            return hit.concepts
        guess = similar.best(part, context)
        return (guess[0],) if guess and guess[1] >= LEAST_PROBABILITY else ()

    if len(name) > _LONGEST_NAME or (is_acronym(name) and len(name) <= 5):
        return None
    if (parts := split_composite(index, name)) and all(found := [link(part) for part in parts]):
        return Hit(tuple(dict.fromkeys(c for concepts in found for c in concepts)), "composite")
    return Hit(concepts, "fuzzy") if (concepts := link(name)) else None


def split_composite(index: Index, name: str) -> list[str]:
    """The names in "renal and hepatic failure" or "cancer of the breast or ovary", each whole."""
    parts = [part for part in _CONJUNCTION.split(name) if part.strip()]
    if len(parts) < 2:
        return []
    if shared := _PREPOSITION.match(parts[0]):
        return [parts[0], *(shared[0] + part for part in parts[1:])]
    first, last = parts[0].split(), parts[-1].split()
    # Each way to share the last part's end, or the first part's beginning, or nothing.
    readings = [
        [*(f"{part} {' '.join(last[cut:])}" for part in parts[:-1]), parts[-1]]
        for cut in range(1, len(last))
    ]
    readings += [
        [parts[0], *(f"{' '.join(first[:cut])} {part}" for part in parts[1:])]
        for cut in range(len(first) - 1, 0, -1)
    ]
    readings.append(parts)
    return max(readings, key=lambda names: sum(bool(link_known(index, one)) for one in names))
