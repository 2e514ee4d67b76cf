"""A run's training data, and the batches of each of its epochs."""

from collections.abc import Iterator, Sequence

import numpy as np
from ml_collections import ConfigDict

from chemextract.errors import UsageError
from chemextract.experiments.tagger_data import listed_names
from chemextract.experiments.tagger_setup import unknown_rates, with_vocabularies
from chemextract.tagger.encoding import Encoder
from chemextract.tagger.examples import (
    Batch,
    Epoch,
    Source,
    hide_matches,
    join_examples,
    make_examples,
)
from chemextract.tagger.forms import FormDescriber
from chemextract.tagger.spec import Spec
from chemextract.tagger.swapping import reads_as_text, swap_names, swappable_sentences


class TrainingData:
    """The encoded corpora. An epoch depends on the seed and its number alone, so runs resume."""

    def __init__(self, config: ConfigDict, sources: Sequence[Source], outline: Spec) -> None:
        self._config = config
        self._encoder = Encoder(outline)
        self._examples = join_examples(
            [make_examples(source, outline, self._encoder, config.empty_rate) for source in sources]
        )
        if not (self._examples.tags > 0).any():
            raise UsageError(f"config.train={config.train}: no mention here covers any text.")
        self.spec = with_vocabularies(outline, self._encoder, self._examples, config.min_count)
        self._describer = FormDescriber(self.spec)
        self._table = self._describer.describe(self._encoder.forms)
        self._names: dict[str, list[list[str]]] = {}
        for head, name_list in config.swaps:
            names = filter(reads_as_text, listed_names(name_list, config.data_dir))
            self._names.setdefault(head, []).append(list(dict.fromkeys(names)))
            if not self._names[head][-1]:
                raise UsageError(f"{name_list}: no name here is fit to swap into a sentence.")
        self._swappable = [
            swappable_sentences(source, list(self._names), outline.language)
            for source in sources
            if self._names.keys() & source.taught
        ]

    def epoch(self, number: int) -> tuple[int, Iterator[Batch]]:
        """How many batches the epoch has, and the batches."""
        config, examples, table = self._config, self._examples, self._table
        rng = np.random.default_rng([config.seed, number])
        shape = (config.batch_rows, self.spec.row_length)
        size = (examples.lengths + 1) @ examples.rates / np.prod(shape)
        times = max(config.min_batches / size, 1.0)
        parts = [examples.repeated(times)]
        if self._swappable:
            encoder = self._encoder.copy()
            for source in self._swappable:
                rate = config.swap_rate * times
                swapped = swap_names(source, self._names, rate, config.swap_capitals, rng)
                parts.append(make_examples(swapped, self.spec, encoder, 1.0))
            table = self._describer.describe(encoder.forms)
        mixed = hide_matches(join_examples(parts), config.match_dropout, rng)
        epoch = Epoch.draw(mixed, table, shape, rng)
        rates = unknown_rates(table, examples, config.unknown_weight)
        return len(epoch.grids), epoch.batches(rates, rng)
