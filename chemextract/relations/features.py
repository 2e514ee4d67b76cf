"""The features of Miura et al. (2011), Table 2, argument structure, and a control."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from chemextract.document import Document, Mention, Span
from chemextract.relations import syntax
from chemextract.relations.candidates import Candidate, sentence_of
from chemextract.relations.labels import Labels, mentions_of
from chemextract.relations.syntax import Tree

_DEPTHS = (1, 2, 4)


@dataclass(frozen=True)
class Argument:
    """A mention in the tree of its sentence, which starts at `offset`."""

    mention: Mention
    tree: Tree
    offset: int

    def span(self, offset: int) -> Span:
        return self.mention.start - offset, self.mention.end - offset

    @functools.cached_property
    def path(self) -> list[int]:
        return self.tree.path_from(self.span(self.offset))

    @functools.cached_property
    def path_lemmas(self) -> list[str]:
        return self.tree.lemmas_of(self.path)


@dataclass(frozen=True)
class Pair:
    """A candidate with all that its features look at: `a` is the drug and `b` the effect."""

    a: Argument
    b: Argument
    sentence_distance: int
    between: Sequence[str]
    other_drugs: Sequence[Argument]
    other_effects: Sequence[Argument]

    @property
    def in_order(self) -> tuple[Argument, Argument]:
        return _in_order(self.a, self.b)


def pairs_of(
    document: Document,
    candidates: Sequence[Candidate],
    sentences: Sequence[Span],
    trees: dict[int, Tree],
    labels: Labels,
) -> Iterator[Pair]:
    """`trees` has the tree of every sentence that a candidate spans."""
    starts = [start for start, _ in sentences]
    arguments: dict[int, Argument] = {}
    by_sentence: dict[int, list[Argument]] = {sentence: [] for sentence in trees}
    for index in mentions_of(document, labels.drug) + mentions_of(document, labels.effect):
        mention = document.mentions[index]
        sentence = sentence_of(mention, starts)
        if sentence in trees:
            arguments[index] = Argument(mention, trees[sentence], starts[sentence])
            by_sentence[sentence].append(arguments[index])
    for candidate in candidates:
        a, b = arguments[candidate.drug], arguments[candidate.effect]
        first, second = _in_order(a, b)
        lemmas = [lemma for sentence in candidate.sentences for lemma in trees[sentence].lemmas]
        after_first = first.tree.morphemes(first.span(first.offset)).stop
        from_end = len(second.tree.lemmas) - second.tree.morphemes(second.span(second.offset)).start
        others = [
            other
            for sentence in {candidate.drug_sentence, candidate.effect_sentence}
            for other in by_sentence[sentence]
            if other is not a and other is not b
        ]
        yield Pair(
            a,
            b,
            candidate.sentence_distance,
            lemmas[after_first : len(lemmas) - from_end],
            [other for other in others if other.mention.type in labels.drug],
            [other for other in others if other.mention.type in labels.effect],
        )


def _in_order(a: Argument, b: Argument) -> tuple[Argument, Argument]:
    return (a, b) if a.mention.start <= b.mention.start else (b, a)


def _bucket(distance: int) -> list[str]:
    """Powers of two: a raw distance would swamp the other features in a cubic kernel."""
    return [str(max(distance, 0).bit_length())]


def _character_distance(pair: Pair) -> list[str]:
    first, second = pair.in_order
    return _bucket(second.mention.start - first.mention.end)


def _subtypes(pair: Pair) -> list[str]:
    a, b = pair.a.mention, pair.b.mention
    return [f"a {a.subtype or a.type}", f"b {b.subtype or b.type}"]


def _shortest_path(pair: Pair) -> list[str]:
    first, second = pair.in_order
    tree = first.tree
    if pair.sentence_distance:
        tree = syntax.join(tree, second.tree, second.offset - first.offset)
    path = syntax.shortest_path(tree, first.span(first.offset), second.span(first.offset))
    return tree.lemmas_of(path)


def _cut_paths(argument: Argument) -> list[str]:
    return [
        f"{depth} {lemma}"
        for depth in _DEPTHS
        for lemma in argument.tree.lemmas_of(argument.path[: depth + 1])
    ]


def _paths(arguments: Sequence[Argument]) -> list[str]:
    return [lemma for argument in arguments for lemma in argument.path_lemmas]


def _own_chunks(pair: Pair) -> list[str]:
    sides = {"a": pair.a, "b": pair.b}
    return [f"{side} {x}" for side, one in sides.items() for x in one.tree.lemmas_of(one.path[:1])]


def _argument_structure(argument: Argument) -> list[str]:
    chunk, role = syntax.governor(argument.tree, argument.span(argument.offset))
    verb = "" if chunk is None else argument.tree.verbs[chunk]
    return [f"verb {verb}", f"role {role}", f"both {verb} {role}"]


FEATURES: dict[str, Callable[[Pair], Iterable[str]]] = {
    "character_distance": _character_distance,
    "morpheme_distance": lambda pair: _bucket(len(pair.between)),
    "sentence_distance": lambda pair: _bucket(pair.sentence_distance),
    "order": lambda pair: ["drug first"] if pair.in_order[0] is pair.a else [],
    "subtypes": _subtypes,
    "between": lambda pair: pair.between,
    "shortest_path": _shortest_path,
    "path_a": lambda pair: pair.a.path_lemmas,
    "path_b": lambda pair: pair.b.path_lemmas,
    "cut_paths_a": lambda pair: _cut_paths(pair.a),
    "cut_paths_b": lambda pair: _cut_paths(pair.b),
    "other_paths_a": lambda pair: _paths(pair.other_drugs),
    "other_paths_b": lambda pair: _paths(pair.other_effects),
    "own_chunks": _own_chunks,
    "arguments_a": lambda pair: _argument_structure(pair.a),
    "arguments_b": lambda pair: _argument_structure(pair.b),
}

_BASIC = (
    "character_distance",
    "morpheme_distance",
    "sentence_distance",
    "order",
    "subtypes",
    "between",
)
_AB_PATH = (*_BASIC, "path_a", "path_b")
_AB_PATH2 = (*_AB_PATH, "cut_paths_a", "cut_paths_b", "other_paths_a", "other_paths_b")

FEATURE_SETS = {
    "basic": _BASIC,
    "s-path": (*_BASIC, "shortest_path"),
    "ab-path": _AB_PATH,
    "ab-path2": _AB_PATH2,
    "arguments": (*_AB_PATH2, "arguments_a", "arguments_b"),
    # A control. Every path starts at the mention itself, so paths bring names as well as syntax.
    "names": (*_BASIC, "own_chunks"),
}


def describe(pair: Pair, feature_set: str) -> set[str]:
    """The binary features that are on for a pair, each named with its family."""
    return {f"{name}={x}" for name in FEATURE_SETS[feature_set] for x in FEATURES[name](pair)}
