"""Mentions scored on exact spans and types. Gold and predicted documents pair up by position."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chemextract.document import Document, Mention
from chemextract.scoring.counts import Score

MentionKey = tuple[int, int, str]


def mention_key(mention: Mention) -> MentionKey:
    """What must be equal for a match. A discontinuous mention counts by its outer edges."""
    return mention.start, mention.end, mention.type


def mention_keys(document: Document) -> set[MentionKey]:
    return set(map(mention_key, document.mentions))


def score_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> list[Score]:
    return [
        Score.of(mention_keys(truth), mention_keys(guess))
        for truth, guess in zip(gold, predicted, strict=True)
    ]


def score_mentions(gold: Iterable[Document], predicted: Iterable[Document]) -> Score:
    """Micro-averaged over all mentions of all types."""
    return sum(score_documents(gold, predicted), Score())


def score_by_type(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(Score)
    for truth, guess in zip(gold, predicted, strict=True):
        wanted, found = mention_keys(truth), mention_keys(guess)
        for key in wanted | found:
            scores[key[2]] += Score(key in wanted and key in found, key in found, key in wanted)
    return dict(sorted(scores.items()))


def mention_types(documents: Iterable[Document]) -> set[str]:
    return {mention.type for document in documents for mention in document.mentions}


def rename_types(documents: Iterable[Document], names: Mapping[str, str]) -> list[Document]:
    """Merges types of mention or relation: `{"Drug": "Chemical"}` scores drugs as chemicals."""

    def renamed(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(replace(x, type=names[x.type]) if x.type in names else x for x in items)

    return [
        replace(item, mentions=renamed(item.mentions), relations=renamed(item.relations))
        for item in documents
    ]


def keep_types(documents: Iterable[Document], types: Iterable[str]) -> list[Document]:
    """Drops mentions of other types, and the relations that join them."""
    kept_types = set(types)
    results = []
    for document in documents:
        kept = [i for i, mention in enumerate(document.mentions) if mention.type in kept_types]
        place = {old: new for new, old in enumerate(kept)}
        relations = tuple(
            replace(relation, drug=place[relation.drug], effect=place[relation.effect])
            for relation in document.relations
            if relation.drug in place and relation.effect in place
        )
        mentions = tuple(document.mentions[i] for i in kept)
        results.append(replace(document, mentions=mentions, relations=relations))
    return results


def name_hashes(names: Iterable[str]) -> np.ndarray:
    """Sorted distinct 32-bit hashes, by which a model knows its training names but holds none."""
    return np.unique(np.fromiter(map(_name_hash, names), np.uint32))


def _name_hash(name: str) -> int:
    key = " ".join(name.casefold().split()).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(key, digest_size=4).digest(), "little")


def score_unseen(
    gold: Iterable[Document], predicted: Iterable[Document], seen: np.ndarray
) -> Score:
    """The score on names that are not among `seen`, which `name_hashes` made. Case is ignored."""
    known = set(seen.tolist())

    def unseen(document: Document) -> Document:
        mentions = (m for m in document.mentions if _name_hash(m.text) not in known)
        return Document(document.text, mentions=tuple(mentions))

    return score_mentions(map(unseen, gold), map(unseen, predicted))


@dataclass(frozen=True, slots=True)
class Mistake:
    """A gold mention that was not found, a wrong prediction, or two that overlap."""

    kind: str  # "missed", "spurious", "boundary" or "type"
    document: Document
    gold: Mention | None
    predicted: Mention | None


def list_mistakes(gold: Sequence[Document], predicted: Sequence[Document]) -> Iterator[Mistake]:
    """Every unmatched mention once, in text order; a near miss is one entry with both sides."""
    for truth, guess in zip(gold, predicted, strict=True):
        missed, wrong = _unmatched(truth, guess), _unmatched(guess, truth)
        while missed and wrong:
            wanted, found = missed[-1], wrong[-1]
            if wanted.end <= found.start:
                yield Mistake("missed", truth, missed.pop(), None)
            elif found.end <= wanted.start:
                yield Mistake("spurious", truth, None, wrong.pop())
            else:
                same_span = (wanted.start, wanted.end) == (found.start, found.end)
                yield Mistake("type" if same_span else "boundary", truth, missed.pop(), wrong.pop())
        yield from (Mistake("missed", truth, mention, None) for mention in reversed(missed))
        yield from (Mistake("spurious", truth, None, mention) for mention in reversed(wrong))


def _unmatched(document: Document, other: Document) -> list[Mention]:
    """Last in the text first."""
    by_key = {mention_key(mention): mention for mention in document.mentions}
    return [by_key[key] for key in sorted(by_key.keys() - mention_keys(other), reverse=True)]
