"""Dependency trees over chunks: bunsetsu in Japanese, tokens in English."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chemextract.document import Span

ROOT = -1


@dataclass(frozen=True)
class Tree:
    """One sentence. The first three fields have an entry a morpheme, the rest an entry a chunk."""

    starts: Sequence[int]
    lemmas: Sequence[str]
    chunks: Sequence[int]
    heads: Sequence[int]
    # What a chunk is to its head: a dependency label, or a case particle.
    roles: Sequence[str]
    # The lemma of the chunk's verb, or "".
    verbs: Sequence[str]

    def morphemes(self, span: Span) -> range:
        """The morphemes that a span of the sentence touches: at least one."""
        first = max(bisect.bisect_right(self.starts, span[0]) - 1, 0)
        return range(first, max(bisect.bisect_left(self.starts, span[1]), first + 1))

    def path_to_root(self, chunk: int) -> list[int]:
        path = [chunk]
        while self.heads[path[-1]] != ROOT:
            path.append(self.heads[path[-1]])
        return path

    def path_from(self, span: Span) -> list[int]:
        """The chunks from a mention's highest chunk up to the root."""
        paths = (self.path_to_root(self.chunks[i]) for i in reversed(self.morphemes(span)))
        return min(paths, key=len)

    def lemmas_of(self, chunks: Sequence[int]) -> list[str]:
        """In the order of the text."""
        wanted = set(chunks)
        return [x for x, chunk in zip(self.lemmas, self.chunks, strict=True) if chunk in wanted]


# All that the features ask of a parser: one tree for each sentence.
Parser = Callable[[Sequence[str]], list[Tree]]


def join(first: Tree, second: Tree, offset: int) -> Tree:
    """One tree for two, the first root hung on the second. `offset` is where the second starts."""
    shift = len(first.heads)
    root = shift + second.heads.index(ROOT)
    return Tree(
        starts=[*first.starts, *(start + offset for start in second.starts)],
        lemmas=[*first.lemmas, *second.lemmas],
        chunks=[*first.chunks, *(chunk + shift for chunk in second.chunks)],
        heads=[
            *(root if head == ROOT else head for head in first.heads),
            *(ROOT if head == ROOT else head + shift for head in second.heads),
        ],
        roles=[*first.roles, *second.roles],
        verbs=[*first.verbs, *second.verbs],
    )


def shortest_path(tree: Tree, a: Span, b: Span) -> list[int]:
    """The chunks from each mention up to where the two paths meet, that chunk included."""
    from_a, from_b = tree.path_from(a), tree.path_from(b)
    on_b = set(from_b)
    below = list(itertools.takewhile(lambda chunk: chunk not in on_b, from_a))
    return below + from_b[: from_b.index(from_a[len(below)]) + 1]


def governor(tree: Tree, span: Span) -> tuple[int | None, str]:
    """The nearest verb chunk above a mention, and the role of the branch that holds the mention."""
    path = tree.path_from(span)
    for below, above in itertools.pairwise(path):
        if tree.verbs[above]:
            return above, tree.roles[below]
    return None, tree.roles[path[0]]
