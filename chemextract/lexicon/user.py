"""A user's own vocabulary, for finding names and for linking them."""

import collections
import dataclasses
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chemextract.document import CHEMICAL, Document, Mention
from chemextract.errors import InputError, UsageError
from chemextract.lexicon.japanese_drugs import short_forms
from chemextract.lexicon.keys import name_key, plain
from chemextract.lexicon.matcher import Matcher
from chemextract.lexicon.term import Term

__all__ = ["Term", "UserLexicon"]

_JAPANESE = re.compile("[ァ-ヺ一-龥ｦ-ﾝ]")
_LONGEST_ACRONYM = 4


class UserLexicon:
    """Terms by name. Case, width, hyphens and spaces do not count, but an acronym's case does."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = tuple(_with_preferred_names(list(dict.fromkeys(terms))))
        self._by_key: dict[str, list[Term]] = collections.defaultdict(list)
        for term in self.terms:
            self._by_key[name_key(term.name)].append(term)
        self._matcher = Matcher(term.name for term in self.terms)
        # In a list typed all in capitals, ZINC is no acronym.
        words = [term.name for term in self.terms if term.name.isalpha() and len(term.name) > 5]
        self._has_acronyms = not words or not all(map(str.isupper, words))

    @classmethod
    def load(cls, paths: Iterable[str | Path], encoding: str | None = None) -> "UserLexicon":
        from chemextract.lexicon.term_reading import read_terms

        try:
            return cls([term for path in paths for term in read_terms(path, encoding)])
        except InputError as error:
            # Going on without the vocabulary would give results that only look complete.
            raise UsageError(str(error)) from error

    def lookup(self, name: str) -> tuple[Term, ...]:
        """The terms of this name. A Japanese product may come with its form and strength."""
        terms = self._exact(name)
        if not terms and _JAPANESE.search(name):
            terms = next(filter(None, map(self._exact, short_forms(name))), ())
        return terms

    def matches(self, document: Document) -> Iterator[tuple[int, int, tuple[Term, ...]]]:
        """The start, end and terms of each name in the text; of two that overlap, the first."""
        edges = sorted(edge for part in document.sections for edge in (part.start, part.end))
        done = 0
        for start, end in self._matcher.spans(document.text):
            if start < done or bisect_right(edges, start) != bisect_left(edges, end):
                continue
            if terms := self._exact(document.text[start:end]):
                done = end
                yield start, end, terms

    def find(self, documents: Sequence[Document]) -> list[Document]:
        """Adds the vocabulary's names to the mentions, in place of those that they overlap.

        A longer mention that holds the name is kept: "4-hydroxy-warfarin" is not warfarin.
        """
        return list(map(self._find, documents))

    def _exact(self, name: str) -> tuple[Term, ...]:
        terms = self._by_key.get(name_key(name), ())
        if terms and not plain(name).isupper():
            return tuple(term for term in terms if not self._is_acronym(term.name))
        return tuple(terms)

    def _is_acronym(self, name: str) -> bool:
        longest = _LONGEST_ACRONYM if self._has_acronyms else _LONGEST_ACRONYM - 1
        return len(name) <= longest and name.isalpha() and name.isupper()

    def _find(self, document: Document) -> Document:
        if not (matches := list(self.matches(document))):
            return document
        starts, ends = [match[0] for match in matches], [match[1] for match in matches]
        types = [next((term.type for term in terms if term.type), None) for *_, terms in matches]
        kept: dict[int, Mention] = {}
        inherited: dict[int, str] = {}
        covered: set[int] = set()
        for number, mention in enumerate(document.mentions):
            first, last = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
            if first == last:
                kept[number] = mention
            elif mention.start <= starts[first] and ends[last - 1] <= mention.end:
                covered.update(range(first, last))
                whole = (mention.start, mention.end) == (starts[first], ends[first])
                kept[number] = _retyped(mention, types[first]) if whole else mention
            else:
                inherited.update(dict.fromkeys(range(first, last), mention.type))
        for at, (start, end, _) in enumerate(matches):
            if at not in covered:
                kind = types[at] or inherited.get(at, CHEMICAL)
                kept[-1 - at] = Mention(start, end, document.text[start:end], kind, score=1.0)
        return _with_mentions(document, kept)


def _retyped(mention: Mention, kind: str | None) -> Mention:
    if kind in (None, mention.type):
        return mention
    return dataclasses.replace(mention, type=kind or mention.type, subtype=None)


def _with_mentions(document: Document, mentions: dict[int, Mention]) -> Document:
    """`mentions` is keyed by old position, so that relations between survivors can follow them."""
    order = sorted(mentions, key=lambda old: (mentions[old].start, mentions[old].end))
    moved = {old: new for new, old in enumerate(order)}
    relations = tuple(
        dataclasses.replace(relation, drug=moved[relation.drug], effect=moved[relation.effect])
        for relation in document.relations
        if relation.drug in moved and relation.effect in moved
    )
    ordered = tuple(mentions[old] for old in order)
    return dataclasses.replace(document, mentions=ordered, relations=relations)


def _with_preferred_names(terms: list[Term]) -> Iterator[Term]:
    """Names that share an id share a preferred name: the one given, or else the first name."""
    preferred: dict[str | None, str] = {}
    for term in sorted(terms, key=lambda term: term.preferred_name is None):
        preferred.setdefault(term.id, term.preferred_name or term.name)
    for term in terms:
        named = term.preferred_name or not term.id
        yield term if named else dataclasses.replace(term, preferred_name=preferred[term.id])
