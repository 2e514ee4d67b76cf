"""Relations and links scored against gold ones. Documents pair up by position."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from chemextract.document import Document, Relation, Span
from chemextract.scoring.counts import Score
from chemextract.scoring.mentions import mention_key
from chemextract.text.sentences import sentence_spans

# How PubTator's gold marks a mention that has no concept.
NO_ID = "-1"
DISTANCES = ("same sentence", "adjacent sentences", "further apart")

PairKey = tuple[str, Span, Span]


def _pair_key(document: Document, relation: Relation) -> PairKey:
    drug, effect = document.mentions[relation.drug], document.mentions[relation.effect]
    return relation.type, (drug.start, drug.end), (effect.start, effect.end)


def _pair_keys(document: Document) -> set[PairKey]:
    return {_pair_key(document, relation) for relation in document.relations}


def score_relations(gold: Iterable[Document], predicted: Iterable[Document]) -> Score:
    """A relation is right when its type and the spans of both its mentions are."""
    pairs = zip(gold, predicted, strict=True)
    return sum((Score.of(_pair_keys(truth), _pair_keys(guess)) for truth, guess in pairs), Score())


def score_relations_by_distance(
    gold: Iterable[Document], predicted: Iterable[Document], language: str = "en"
) -> dict[str, Score]:
    """`score_relations` for each of `DISTANCES`, measured on the gold text for both sides."""
    scores = dict.fromkeys(DISTANCES, Score())
    for truth, guess in zip(gold, predicted, strict=True):
        wanted, found = _pair_keys(truth), _pair_keys(guess)
        starts = [start for start, _ in sentence_spans(truth, language)]
        for key in wanted | found:
            distance = abs(bisect_right(starts, key[1][0]) - bisect_right(starts, key[2][0]))
            scores[DISTANCES[min(distance, 2)]] += Score.of(wanted & {key}, found & {key})
    return scores


def plain_id(identifier: str, renamed: Mapping[str, str]) -> str:
    """An id without the "MESH:" that some files write and others omit, and as it is today."""
    bare = identifier.removeprefix("MESH:")
    return renamed.get(bare, bare)


def concept_pairs(document: Document, renamed: Mapping[str, str]) -> set[tuple[str, str]]:
    """A document's related ids: those that it lists, or else those of its related mentions."""
    pairs = [(relation.drug, relation.effect) for relation in document.concept_relations]
    if not pairs:
        for relation in document.relations:
            drug, effect = document.mentions[relation.drug], document.mentions[relation.effect]
            pairs += product(drug.ids, effect.ids)
    plain = {(plain_id(drug, renamed), plain_id(effect, renamed)) for drug, effect in pairs}
    return {pair for pair in plain if NO_ID not in pair}


def score_concept_relations(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    renamed: Mapping[str, str] | None = None,
) -> Score:
    """Pairs of ids for each document, as BC5CDR scores them. `renamed` maps retired bare ids."""
    renamed = renamed or {}
    scores = (
        Score.of(concept_pairs(truth, renamed), concept_pairs(guess, renamed))
        for truth, guess in zip(gold, predicted, strict=True)
    )
    return sum(scores, Score())


def score_links(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    renamed: Mapping[str, str] | None = None,
) -> dict[str, Score]:
    """By type, how many gold mentions that were found and have ids got exactly those ids.

    `recall` is the linking accuracy, and `precision` that of the links which were made. Predicted
    ids from a vocabulary that the gold mention does not use, such as PubChem's, are left aside.
    """
    scores: dict[str, Score] = defaultdict(Score)
    for truth, guess in zip(gold, predicted, strict=True):
        for kind, wanted, given in _linked(truth, guess, renamed or {}):
            vocabularies = set(map(_vocabulary, wanted))
            comparable = {name for name in given if _vocabulary(name) in vocabularies}
            scores[kind] += Score(int(comparable == wanted), int(bool(comparable)), 1)
    return dict(sorted(scores.items()))


def _linked(
    truth: Document, guess: Document, renamed: Mapping[str, str]
) -> Iterator[tuple[str, set[str], set[str]]]:
    found = {mention_key(mention): mention for mention in guess.mentions}
    for mention in truth.mentions:
        wanted = {plain_id(name, renamed) for name in mention.ids} - {NO_ID}
        if wanted and (match := found.get(mention_key(mention))):
            yield mention.type, wanted, {plain_id(name, renamed) for name in match.ids} - {NO_ID}


def _vocabulary(identifier: str) -> str:
    return identifier.rpartition(":")[0]
