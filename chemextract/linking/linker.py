"""Gives mentions their ids and preferred names."""

import functools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from chemextract.document import CHEMICAL, DISEASE, DRUG, Document, Mention
from chemextract.lexicon.user import UserLexicon
from chemextract.linking import chemicals, diseases, readings
from chemextract.linking.index import PART, Hit, Index, Trait
from chemextract.linking.similar import Arrays, SimilarNames
from chemextract.store import Model

BY_USER = "user lexicon"
# In a longer text, some name or other fits any initials.
_MOST_NAMES = 40


@dataclass(frozen=True, slots=True)
class Link:
    """What a name stands for, and which step said so. `concepts` are the index's own numbers."""

    ids: tuple[str, ...]
    preferred_name: str | None
    linked_by: str
    concepts: tuple[int, ...] = ()

    def by(self, step: str) -> "Link":
        if self.linked_by == BY_USER:
            return self
        return Link(self.ids, self.preferred_name, step, self.concepts)


# A document's links, by name and type.
Links = dict[tuple[str, str], Link | None]


class Linker:
    """Links by a user's lexicon first, and then by the index. Threads may share one."""

    def __init__(
        self,
        index: Index | None,
        read_similar: Callable[[], Arrays] | None = None,
        user_lexicon: UserLexicon | None = None,
    ) -> None:
        self._index, self._read_similar, self._user = index, read_similar, user_lexicon
        self._known = functools.lru_cache(maxsize=1 << 15)(self._look_up)

    @classmethod
    def load(cls, model: Model | None, user_lexicon: UserLexicon | None = None) -> "Linker":
        """`model` has the part "lexicon". Without one, only the user's lexicon links."""
        if model is None:
            return cls(None, None, user_lexicon)
        return cls(Index.load(model), lambda: model.read(PART, "similar.npz"), user_lexicon)

    def link(self, documents: Sequence[Document]) -> list[Document]:
        """Links each mention anew. One that cannot be linked keeps what it came with."""
        return list(map(self._link, documents))

    def link_name(self, name: str, type: str = CHEMICAL) -> Link | None:
        """Links a name that has no document around it."""
        return self._known(name, type, False) or self._guess(name, type, ())

    @functools.cached_property
    def _similar(self) -> SimilarNames | None:
        return SimilarNames(self._read_similar()) if self._read_similar else None

    def _link(self, document: Document) -> Document:
        if not document.mentions:
            return document
        defined = readings.long_forms(document)
        keys = [readings.key_of(document, mention) for mention in document.mentions]
        with_chemicals = any(kind != DISEASE for _, kind in keys)
        links = {key: self._read(*key, defined, with_chemicals) for key in dict.fromkeys(keys)}
        if not all(links.values()):
            self._guess_diseases(links, defined)
        if not all(links.values()):
            self._share_in_brackets(links, document, defined)
            _share_by_initials(links, defined)
        mentions = map(_linked, document.mentions, map(links.__getitem__, keys))
        return replace(document, mentions=tuple(mentions))

    def _read(
        self, name: str, kind: str, defined: readings.Definitions, with_chemicals: bool
    ) -> Link | None:
        options = readings.of(name, defined)
        # A disease's further readings are parts of its name: likeness to the whole comes first.
        for reading in options[:2] if kind == DISEASE else options:
            if link := self._known(reading, kind, with_chemicals):
                return link if reading == name else link.by("abbreviation")
        # A code that the user listed is theirs, even where a text spells it out.
        return None if name in options else self._users(name, kind)

    def _look_up(self, name: str, kind: str, with_chemicals: bool) -> Link | None:
        return self._users(name, kind) or self._indexed(name, kind, with_chemicals)

    def _indexed(self, name: str, kind: str, with_chemicals: bool) -> Link | None:
        if self._index and kind == DISEASE:
            return _described(self._index, diseases.link_known(self._index, name, with_chemicals))
        if self._index and kind in (CHEMICAL, DRUG):
            return _described(self._index, chemicals.link_chemical(self._index, name))
        return None

    def _users(self, name: str, kind: str) -> Link | None:
        if self._user is None:
            return None
        terms = self._user.lookup(name)
        terms = tuple(term for term in terms if term.type == kind) or terms
        ids = tuple(dict.fromkeys(term.id for term in terms if term.id))
        names = list(dict.fromkeys(term.preferred_name for term in terms if term.preferred_name))
        if not ids:
            # The user has said what the name means; the index may know that meaning's id.
            links = filter(None, (self._indexed(meaning, kind, False) for meaning in names))
            ids = tuple(dict.fromkeys(one for link in links for one in link.ids))
        return Link(ids, " | ".join(names), BY_USER) if names else None

    def _guess(self, name: str, kind: str, context: Collection[int]) -> Link | None:
        if kind != DISEASE or not self._index or not self._similar:
            return None
        hit = diseases.link_unknown(self._index, self._similar, name, context)
        return _described(self._index, hit)

    def _guess_diseases(self, links: Links, defined: readings.Definitions) -> None:
        context = {concept for link in links.values() if link for concept in link.concepts}
        for (name, kind), link in links.items():
            if link is None and kind == DISEASE:
                options = dict.fromkeys(readings.of(name, defined))
                guesses = (
                    self._known(option, kind, True) or self._guess(option, kind, context)
                    for option in options
                )
                links[name, kind] = next(filter(None, guesses), None)

    def _share_in_brackets(
        self, links: Links, document: Document, defined: readings.Definitions
    ) -> None:
        """In "tacrolimus (FK 506)", either name that is known gives its id to the other."""
        for pair in readings.appositions(document, defined):
            keys = [readings.key_of(document, mention) for mention in pair]
            for known, unknown in (keys, keys[::-1]):
                link = links[known]
                if link and not links[unknown] and self._vouches(known[0], link):
                    links[unknown] = link.by("apposition")

    def _vouches(self, name: str, link: Link) -> bool:
        """In "statins (SB-1234)" the bracket holds an example, and an acronym proves little."""
        index = self._index
        if index and any(index.has(concept, Trait.FAMILY) for concept in link.concepts):
            return False
        return not (name.isalpha() and chemicals.is_acronym(name))


def _share_by_initials(links: Links, defined: readings.Definitions) -> None:
    """An acronym that is never defined takes the id of the one name that it could stand for."""
    for (name, kind), link in links.items() if len(links) <= _MOST_NAMES else ():
        if link or name in defined or len(name) < 2:
            continue
        if name.isalpha() and chemicals.is_acronym(name):
            meant = {
                other.by("initials")
                for (long, long_kind), other in links.items()
                if other and long_kind == kind and readings.could_stand_for(name, long)
            }
            if len(meant) == 1:
                links[name, kind] = meant.pop()


def _described(index: Index, hit: Hit | None) -> Link | None:
    if hit is None:
        return None
    ids, names = zip(*map(index.describe, hit.concepts), strict=True)
    return Link(ids, " | ".join(names), hit.method, hit.concepts)


def _linked(mention: Mention, link: Link | None) -> Mention:
    if link is None:
        return mention
    # Three times as fast as dataclasses.replace, on the path that every mention takes.
    return Mention(
        mention.start,
        mention.end,
        mention.text,
        mention.type,
        mention.score,
        link.ids,
        mention.subtype,
        mention.fragments,
        mention.assertion,
        link.preferred_name,
        link.linked_by,
    )
