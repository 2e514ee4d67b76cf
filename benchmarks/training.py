"""Training speed against the same model as PyTorch users write it.

    CHEMEXTRACT_DATA=DIR taskset -c 1 python benchmarks/training.py

Needs torch and pytorch-crf. Both sides train the paper's model with AdamW on the same SYMBOL units
of CHEMDNER, in batches of about 100 sentences, on one core, or on the GPU if both see one.
Compilation, warm-up and the sorting of sentences into batches count for neither.
"""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import jax
import numpy as np
import torch
from ml_collections import ConfigDict
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

from chemextract import runtime
from chemextract.experiments.tagger_config import default_config
from chemextract.experiments.tagger_data import load_sources
from chemextract.experiments.tagger_epochs import TrainingData
from chemextract.experiments.tagger_optimiser import make_optimiser
from chemextract.experiments.tagger_setup import outline_spec, starting_weights
from chemextract.tagger import tags
from chemextract.tagger.encoding import Encoder
from chemextract.tagger.examples import Source, make_examples
from chemextract.tagger.forms import FormDescriber
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Spec
from chemextract.tagger.step import device_mesh, make_step, replicate, starting_state

TURNS, BATCHES_A_TURN = 4, 12
DEVICE = "cuda" if torch.cuda.is_available() and jax.default_backend() == "gpu" else "cpu"


class TorchTagger(nn.Module):
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        sizes = spec.sizes
        both = {"bidirectional": True, "batch_first": True}
        self.units = nn.Embedding(len(spec.units) + 1, sizes.unit)
        self.characters = nn.Embedding(len(spec.characters) + 1, sizes.character)
        self.speller = nn.LSTM(sizes.character, sizes.character_lstm // 2, **both)
        self.lstm = nn.LSTM(sizes.unit + sizes.character_lstm, sizes.lstm // 2, **both)
        self.dropout = nn.Dropout(0.5)
        self.emissions = nn.Linear(sizes.lstm, tags.COUNT)
        self.crf = CRF(tags.COUNT, batch_first=True)

    def forward(self, *batch: torch.Tensor) -> torch.Tensor:
        units, characters, spelt, gold, mask = batch
        order = {"batch_first": True, "enforce_sorted": False}
        final = self.speller(
            pack_padded_sequence(self.characters(characters), spelt.cpu(), **order)
        )
        spellings = torch.zeros(*units.shape, 2 * self.speller.hidden_size, device=DEVICE)
        spellings[mask] = torch.cat(tuple(final[1][0]), dim=1)
        inputs = self.dropout(torch.cat([self.units(units), spellings], dim=2))
        # Sorted batches hardly need packing, and a CPU has a faster kernel without it.
        if DEVICE == "cuda":
            packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), **order)
            states = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        else:
            states = self.lstm(inputs)[0]
        return -self.crf(self.emissions(self.dropout(states)), gold, mask)


def torch_trainer(spec: Spec, source: Source) -> Callable[[], int]:
    """A function that trains for a turn, and says on how many units."""
    torch.set_num_threads(1)
    encoder = Encoder(spec)
    examples = make_examples(source, spec, encoder, 1.0)
    table = FormDescriber(spec).describe(encoder.forms)
    sentences = np.split(np.arange(len(examples.forms)), np.cumsum(examples.lengths)[:-1])
    sentences.sort(key=len)

    def padded(rows: list[np.ndarray]) -> torch.Tensor:
        return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True)

    def batch(first: int) -> list[torch.Tensor]:
        chosen = sentences[first : first + 100]
        forms = examples.forms[np.concatenate(chosen)]
        return [
            padded([table.ids[examples.forms[units], 0] for units in chosen]),
            padded([table.characters[table.starts[f] :][: table.lengths[f]] for f in forms]),
            torch.tensor(table.lengths[forms]),
            padded([examples.tags[units, 0] for units in chosen]),
            padded([np.ones(len(units)) for units in chosen]).bool(),
        ]

    firsts = np.random.default_rng(0).permutation(range(0, len(sentences), 100))
    batches = iter([batch(first) for first in firsts[: (TURNS + 1) * BATCHES_A_TURN]])
    model = TorchTagger(spec).to(DEVICE)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)

    def turn() -> int:
        units = 0
        for tensors in itertools.islice(batches, BATCHES_A_TURN):
            optimiser.zero_grad()
            model(*(tensor.to(DEVICE) for tensor in tensors)).backward()
            optimiser.step()
            units += int(tensors[-1].sum())
        model.emissions.bias.sum().item()
        return units

    return turn


def jax_trainer(config: ConfigDict, data: TrainingData) -> Callable[[], int]:
    mesh, optimiser = device_mesh(), make_optimiser(config)
    step = make_step(Network.of(data.spec, 0.5, 0.5), optimiser, mesh)
    state = replicate(starting_state(starting_weights(config, data.spec), optimiser, 0), mesh)
    batches: Iterator = data.epoch(0)[1]

    def turn() -> int:
        nonlocal state
        units = 0
        for batch in itertools.islice(batches, BATCHES_A_TURN):
            state, _ = step(state, batch, 1e-3)
            units += int(batch.mask.sum())
        jax.block_until_ready(state)
        return units

    return turn


def main() -> None:
    runtime.keep_compilations()
    runtime.keep_freed_memory(of_any_size=True)
    config = default_config("symbol")
    config.optimiser = "adamw"
    [source], _ = load_sources(config)
    with tempfile.TemporaryDirectory() as folder:
        data = TrainingData(config, [source], outline_spec(config, [source], Path(folder)))
    trainers = {
        "chemextract": jax_trainer(config, data),
        "PyTorch": torch_trainer(data.spec, source),
    }
    totals = {name: np.zeros(2) for name in trainers}
    for number, (name, turn) in itertools.product(range(TURNS + 1), trainers.items()):
        began = time.perf_counter()
        units = turn()
        totals[name] += np.array([units, time.perf_counter() - began]) * (number > 0)
    ours, theirs = (units / spent for units, spent in totals.values())
    print(f"{DEVICE}: chemextract {ours:,.0f} units/s, PyTorch {theirs:,.0f}: {ours / theirs:.1f}x")


if __name__ == "__main__":
    main()
