"""The mentions of a batch of documents as arrays, their concepts, and the pairs worth judging."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.document import Document
from chemextract.relations.labels import Labels, mentions_of
from chemextract.relations.tokens import Cues, Indices, Outline, outline
from chemextract.text.abbreviations import find_abbreviations
from chemextract.text.normalise import normalise
from chemextract.text.sentences import sentence_spans
from chemextract.text.words import split_words

# Each mention meets this many of the other role on either side, however far away they are.
# That bounds the work for a mention, so that it grows linearly with the document.
REACH = 12
ASSERTIONS = {"denied": 1, "suspected": 2, "historical": 3}
# Stands after each document, as a sentence of its own.
_SEPARATOR = " ¶ "

# A concept's ids, or else its name.
Key = tuple[str, ...] | str


@dataclass(frozen=True)
class Batch:
    """Mentions are numbered through the batch in the order of the text; so are sentences."""

    outline: Outline
    # An entry a mention. `indices` point into its own document's mentions.
    documents: Indices
    indices: Indices
    is_drug: NDArray[np.bool_]
    assertions: Indices
    sentences: Indices
    concepts: Indices
    # An entry a concept; the same id in two documents is two concepts.
    keys: Sequence[Key]
    # An entry a document.
    first_sentences: Indices
    sentence_counts: Indices


def make_batch(documents: Sequence[Document], language: str, labels: Labels, cues: Cues) -> Batch:
    """Every document must have a drug or an effect."""
    rows, word_starts, first_sentences = [], [], []
    keys: list[Key] = []
    sentence_starts: list[int] = []
    offset = 0
    for number, document in enumerate(documents):
        first_sentences.append(len(sentence_starts))
        later = sentence_spans(document, language)[1:]
        end = offset + len(document.text)
        sentence_starts += [offset, *(offset + start for start, _ in later), end + 1]
        word_starts.append(split_words(document.text, language)[1] + offset)
        concepts: dict[tuple[bool, Key], int] = {}
        long_forms = _long_forms(document)
        for is_drug, types in ((True, labels.drug), (False, labels.effect)):
            for index in mentions_of(document, types):
                mention = document.mentions[index]
                key = mention.ids or _name(long_forms.get(mention.text, mention.text))
                concept = concepts.setdefault((is_drug, key), len(keys) + len(concepts))
                assertion = ASSERTIONS.get(mention.assertion or "", 0)
                span = offset + mention.start, offset + mention.end
                rows.append((*span, number, index, is_drug, assertion, concept))
        keys += [key for _, key in concepts]
        offset = end + len(_SEPARATOR)
    table = np.array(rows)
    table = table[np.argsort(table[:, 0], kind="stable")]
    spans, (numbers, indices, roles, assertions, concept_numbers) = table[:, :2], table.T[2:].copy()
    text = "".join(document.text + _SEPARATOR for document in documents)
    starts = np.array(sentence_starts)
    return Batch(
        outline=outline(text, np.concatenate(word_starts), starts, spans, roles == 1, cues),
        documents=numbers,
        indices=indices,
        is_drug=roles == 1,
        assertions=assertions,
        sentences=np.searchsorted(starts, spans[:, 0], side="right") - 1,
        concepts=concept_numbers,
        keys=keys,
        first_sentences=np.array(first_sentences),
        sentence_counts=np.diff([*first_sentences, len(starts)]) - 1,
    )


def _long_forms(document: Document) -> dict[str, str]:
    if all(mention.ids for mention in document.mentions):
        return {}
    found = document.abbreviations or find_abbreviations(document.text)
    return {abbreviation.short: abbreviation.long for abbreviation in found}


def _name(text: str) -> str:
    return " ".join(normalise(text).lower().split())


@dataclass(frozen=True)
class Pairs:
    """Pairs of mentions, sorted so that those of one pair of concepts stand together."""

    drugs: Indices
    effects: Indices
    sentence_distances: Indices
    # The number of each pair's concept pair, and where each concept pair's run starts.
    groups: Indices
    group_starts: Indices


def find_pairs(batch: Batch) -> Pairs:
    """Pairs within reach. Across sentences, only the nearest mentions of two concepts pair up."""
    count = len(batch.concepts)
    by_concept = np.argsort(batch.concepts, kind="stable")
    repeats = batch.concepts[by_concept[1:]] == batch.concepts[by_concept[:-1]]
    next_same, last_same = np.full(count, count), np.full(count, -1)
    next_same[by_concept[:-1][repeats]] = by_concept[1:][repeats]
    last_same[by_concept[1:][repeats]] = by_concept[:-1][repeats]

    codes = []
    for role in (batch.is_drug, ~batch.is_drug):
        own, others = np.flatnonzero(role), np.flatnonzero(~role)
        documents, here = batch.documents[own], np.searchsorted(others, own)
        low = np.maximum(here - REACH, np.searchsorted(batch.documents[others], documents))
        high = np.minimum(here + REACH, np.searchsorted(batch.documents[others], documents + 1))
        rows, places = expand(low, high)
        one, other = own[rows], others[places]
        first, second = np.minimum(one, other), np.maximum(one, other)
        nearest = (next_same[first] > second) & (last_same[second] < first)
        wanted = nearest | (batch.sentences[first] == batch.sentences[second])
        codes.append((first * count + second)[wanted])
    first, second = np.divmod(np.unique(np.concatenate(codes), return_index=True)[0], count)
    drugs = np.where(batch.is_drug[first], first, second)
    effects = first + second - drugs
    concept_pairs = batch.concepts[drugs] * len(batch.keys) + batch.concepts[effects]
    order = np.argsort(concept_pairs, kind="stable")
    opens = np.diff(concept_pairs[order], prepend=-1) != 0
    distances = batch.sentences[second] - batch.sentences[first]
    return Pairs(
        drugs[order], effects[order], distances[order], opens.cumsum() - 1, np.flatnonzero(opens)
    )


def expand(low: Indices, high: Indices) -> tuple[Indices, Indices]:
    """Every number of every range, and beside it the number of its range."""
    lengths = np.maximum(high - low, 0)
    rows = np.repeat(np.arange(len(low)), lengths)
    return rows, np.arange(len(rows)) + (low + lengths - lengths.cumsum())[rows]
