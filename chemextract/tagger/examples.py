"""Labelled documents to an epoch's training batches."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemextract.document import Document
from chemextract.tagger import tags
from chemextract.tagger.batching import lay_out, padded, round_up
from chemextract.tagger.encoding import Encoder, without_matches
from chemextract.tagger.forms import FormBatch, FormTable
from chemextract.tagger.hashing import Indices, ranges
from chemextract.tagger.spec import Spec

UNLABELLED = -1


@dataclass(frozen=True)
class Source:
    """A labelled corpus. It teaches only the heads that `heads` maps its labels to."""

    name: str
    documents: Sequence[Document]
    heads: Mapping[str, tuple[str, ...]]
    # How often a sentence is seen in an epoch, on average.
    rate: float = 1.0

    @property
    def taught(self) -> set[str]:
        return {head for heads in self.heads.values() for head in heads}


@dataclass(frozen=True)
class Examples:
    """Units with their tags, in pieces: sentences, or parts of those too long for a row."""

    forms: Indices
    flags: NDArray[np.int32]
    tags: NDArray[np.int8]  # [units, heads]
    subtypes: NDArray[np.int8]
    lengths: Indices
    rates: NDArray[np.float64]

    def repeated(self, times: float) -> "Examples":
        return dataclasses.replace(self, rates=self.rates * times)


class Batch(NamedTuple):
    table: FormBatch
    forms: Any  # [time, rows], indices into `table`
    flags: Any  # [time, rows]
    mask: Any  # [time, rows]
    tags: Any  # [time, heads, rows]
    subtypes: Any  # [time, rows]


def make_examples(source: Source, spec: Spec, encoder: Encoder, empty_rate: float) -> Examples:
    """A gold span that cuts a unit is widened to it. Of overlapping spans the longer is kept.

    `empty_rate` thins out the sentences that have no mention.
    """
    units = encoder.encode(source.documents)
    numbers = {head.name: number for number, head in enumerate(spec.heads)}
    labels = np.full((len(units.forms), len(numbers)), UNLABELLED, np.int8)
    labels[:, [numbers[head] for head in source.taught]] = tags.OUTSIDE
    subtypes = np.full(len(units.forms), UNLABELLED, np.int8)
    gold = [
        (offset + m.start, offset + m.end, numbers[head], m.subtype)
        for offset, document in zip(units.documents.tolist(), source.documents, strict=True)
        for m in sorted(document.mentions, key=lambda m: m.start - m.end)
        for head in source.heads.get(m.type, ())
        if m.end > m.start
    ]
    firsts = np.searchsorted(units.ends, [span[0] for span in gold], side="right").tolist()
    stops = np.searchsorted(units.starts, [span[1] for span in gold]).tolist()
    for first, stop, (_, _, head, subtype) in zip(firsts, stops, gold, strict=True):
        if 0 < stop - first <= spec.row_length and not labels[first:stop, head].any():
            labels[first:stop, head] = tags.INSIDE
            labels[first, head] = tags.BEGIN
            labels[stop - 1, head] = tags.END if stop - first > 1 else tags.SINGLE
            if subtype in spec.subtypes:
                subtypes[first:stop] = spec.subtypes.index(subtype)

    edges = _piece_edges(units.sentences, labels, spec.row_length)
    tagged = np.append(0, np.cumsum((labels > tags.OUTSIDE).any(axis=1)))
    rates = source.rate * np.where(np.diff(tagged[edges]) > 0, 1.0, empty_rate)
    return Examples(units.forms, units.flags, labels, subtypes, np.diff(edges), rates)


def _piece_edges(sentences: Indices, labels: NDArray[np.int8], width: int) -> Indices:
    """Cuts that leave every mention whole and every piece within `width`."""
    continues = np.append(np.isin(labels, (tags.INSIDE, tags.END)).any(axis=1), False)
    edges = [0]
    for stop in sentences[1:][~continues[sentences[1:]]].tolist():
        while stop - edges[-1] > width:
            start = edges[-1]
            free = np.flatnonzero(~continues[start + 1 : start + width + 1])
            if not len(free):
                # Mentions of different heads chain up beyond a row, so no legal cut exists.
                labels[start:stop] = UNLABELLED
                continues[start:stop] = False
                continue
            edges.append(start + 1 + int(free[-1]))
        edges.append(stop)
    return np.array(edges)


def join_examples(parts: Sequence[Examples]) -> Examples:
    fields = dataclasses.fields(Examples)
    return Examples(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields))


@dataclass(frozen=True)
class Epoch:
    """One pass over the examples, in batches that all have one shape."""

    examples: Examples
    table: FormTable
    # [batches, time, rows]: indices of units, and -1 in gaps.
    grids: Indices

    @classmethod
    def draw(
        cls, examples: Examples, table: FormTable, shape: tuple[int, int], rng: np.random.Generator
    ) -> "Epoch":
        rows, width = shape
        copies = (examples.rates + rng.random(len(examples.rates))).astype(int)
        pieces = rng.permutation(np.repeat(np.arange(len(copies)), copies))
        starts = np.cumsum(examples.lengths) - examples.lengths
        grid, _ = lay_out(starts[pieces], examples.lengths[pieces], width)
        grid = padded(rng.permutation(grid), round_up(len(grid), rows), -1)
        return cls(examples, table, grid.reshape(-1, rows, width).transpose(0, 2, 1))

    def batches(
        self, unknown_rates: NDArray[np.float64], rng: np.random.Generator
    ) -> Iterator[Batch]:
        """`unknown_rates[form]` is the chance that its unit and word ids are hidden in a batch."""
        examples, table = self.examples, self.table
        distinct = [np.unique(examples.forms[grid], return_inverse=True) for grid in self.grids]
        spellings = [table.spell(chosen) for chosen, _ in distinct]
        # Coarse steps, so that most epochs share one compiled program.
        forms = round_up(max(len(chosen) for chosen, _ in distinct), 256)
        rows = round_up(max(len(characters) for characters, _ in spellings), 32)
        for grid, (chosen, inverse), spelling in zip(self.grids, distinct, spellings, strict=True):
            batch = table.batch(chosen, spelling, forms, rows)
            batch.ids[: len(chosen), :2] *= rng.random((len(chosen), 2)) >= unknown_rates[chosen]
            mask = grid >= 0
            yield Batch(
                batch,
                inverse.reshape(grid.shape).astype(np.int32),
                examples.flags[grid],
                mask,
                np.where(mask[..., None], examples.tags[grid], UNLABELLED).transpose(0, 2, 1),
                np.where(mask, examples.subtypes[grid], UNLABELLED),
            )


def hide_matches(examples: Examples, rate: float, rng: np.random.Generator) -> Examples:
    """Clears the match features of some pieces, so that names outside the lists are learned too."""
    hidden = np.flatnonzero(rng.random(len(examples.lengths)) < rate)
    starts = np.cumsum(examples.lengths) - examples.lengths
    units = ranges(starts[hidden], examples.lengths[hidden])
    flags = examples.flags.copy()
    flags[units] = without_matches(flags[units])
    return dataclasses.replace(examples, flags=flags)
