"""Trains a tagger in a workdir, resuming from its last checkpoint."""

import json
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict
from tqdm import tqdm

from chemextract import runtime
from chemextract.atomic import atomic_file
from chemextract.errors import ChemextractError, UsageError
from chemextract.experiments import workdir as workdirs
from chemextract.experiments.tagger_checkpoints import Checkpoints
from chemextract.experiments.tagger_config import check_config
from chemextract.experiments.tagger_data import fingerprint, load_sources
from chemextract.experiments.tagger_development import development_scores, with_evidence
from chemextract.experiments.tagger_epochs import TrainingData
from chemextract.experiments.tagger_optimiser import learning_rate, make_optimiser
from chemextract.experiments.tagger_setup import outline_spec, starting_weights
from chemextract.scoring import name_hashes
from chemextract.tagger.examples import Source
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Spec, Weights, save_tagger
from chemextract.tagger.step import device_mesh, make_step, replicate, starting_state


def train(config: ConfigDict, workdir: Path) -> list[dict[str, Any]]:
    """Leaves the best epoch's model in `workdir`, and returns each epoch's metrics."""
    workdir = Path(workdir)
    check_config(config)
    _join_hosts(config.distributed)
    if config.batch_rows % jax.device_count():
        raise UsageError(f"config.batch_rows must be a multiple of {jax.device_count()} devices.")
    runtime.keep_compilations()
    runtime.keep_freed_memory(of_any_size=True)
    leader = jax.process_index() == 0
    sources, dev = load_sources(config, workdir)
    data = _prepare(config, workdir, sources, dev, leader)
    spec, mesh, optimiser = data.spec, device_mesh(), make_optimiser(config)
    step = make_step(Network.of(spec, config.input_dropout, config.output_dropout), optimiser, mesh)
    best = starting_weights(config, spec)
    state = starting_state(best, optimiser, config.seed)

    with Checkpoints(workdir / "checkpoints") as checkpoints:
        (state, best), history = checkpoints.restore(replicate((state, best), mesh))
        for epoch in range(len(history), config.epochs):
            began = time.perf_counter()
            losses: list[jax.Array] = []
            count, batches = data.epoch(epoch)
            bar = tqdm(batches, f"epoch {epoch + 1}", count, leave=False, disable=_quiet(leader))
            for number, batch in enumerate(bar):
                state, loss = step(
                    state, batch, learning_rate(config, epoch + (number + 0.5) / count)
                )
                # Waiting for the step before keeps one in flight, and the bar truthful.
                jax.block_until_ready(losses[-1:])
                losses.append(loss)
            record = {"epoch": epoch + 1, "loss": float(np.mean(jax.device_get(losses)))}
            if not np.isfinite(record["loss"]):
                raise UsageError("training diverged; lower config.learning_rate in a new workdir.")
            record["seconds"] = round(time.perf_counter() - began, 1)
            weights = jax.tree.map(np.array, state["weights"])
            record.update(development_scores(spec, weights, dev))
            record["best"] = all(record.get("dev_f1", 0) >= r.get("dev_f1", 0) for r in history)
            history.append(record)
            if record["best"]:
                best = replicate(weights, mesh)
            checkpoints.save((state, best), history)
            if leader:
                _report(workdir, history, config.epochs)
                if record["best"]:
                    _export(workdir, spec, weights, sources)
    if leader:
        # Also after a finished run, which may have been killed before it came this far.
        weights = jax.device_get(best)
        spec = with_evidence(spec, weights, dev) if config.document_evidence else spec
        _export(workdir, spec, weights, sources)
        _write_metrics(workdir, history)
        _write_card(workdir, config, spec, history)
    return history


def _prepare(
    config: ConfigDict, workdir: Path, sources: list[Source], dev: list[Source], leader: bool
) -> TrainingData:
    record, checkpoints = workdir / "config.json", workdir / "checkpoints"
    fresh = leader and not record.exists() and not checkpoints.exists()
    if leader:
        workdirs.claim(workdir, config, fingerprint(config, [*sources, *dev]))
    try:
        return TrainingData(config, sources, outline_spec(config, sources, workdir))
    except ChemextractError:
        # A run that never began must not hold its workdir to a mistyped setting.
        if fresh:
            shutil.rmtree(checkpoints, ignore_errors=True)
            record.unlink()
        raise


def _join_hosts(settings: ConfigDict) -> None:
    if jax.distributed.is_initialized():
        return
    if settings.coordinator:
        # The coordinator would otherwise listen on every interface.
        address = settings.coordinator
        jax.distributed.initialize(
            address, settings.processes, settings.process, coordinator_bind_address=address
        )
    elif settings.enabled:
        jax.distributed.initialize()


def _quiet(leader: bool) -> bool:
    return not (leader and sys.stderr.isatty())


def _report(workdir: Path, history: Sequence[dict[str, Any]], epochs: int) -> None:
    _write_metrics(workdir, history)
    record = history[-1]
    score = f", development F1 {100 * record['dev_f1']:.2f}" if "dev_f1" in record else ""
    print(
        f"epoch {record['epoch']}/{epochs}: loss {record['loss']:.2f}{score}, "
        f"{record['seconds']:.0f} s",
        file=sys.stderr,
    )


def _write_metrics(workdir: Path, history: Sequence[dict[str, Any]]) -> None:
    with atomic_file(workdir / "metrics.jsonl") as stream:
        stream.writelines(json.dumps(record).encode() + b"\n" for record in history)


def _export(workdir: Path, spec: Spec, weights: Weights, sources: Sequence[Source]) -> None:
    types = {head.name: head.type for head in spec.heads}
    names = {
        mention.text
        for source in sources
        for document in source.documents
        for mention in document.mentions
        if any(types[head] for head in source.heads.get(mention.type, ()))
    }
    save_tagger(workdir, spec, weights, name_hashes(names))


def _write_card(
    workdir: Path, config: ConfigDict, spec: Spec, history: Sequence[dict[str, Any]]
) -> None:
    """A first model card, for its owner to add to."""
    path = workdir / "MODEL_CARD.md"
    if path.exists():
        return
    kept = [record for record in history if record["best"]][-1]
    score = f"{100 * kept['dev_f1']:.2f}" if "dev_f1" in kept else "not measured"
    corpora = ", ".join(Path(name).name for name in config.train.split(","))
    lines = [
        f"# {workdir.resolve().name}\n",
        f"A chemextract tagger for language `{spec.language}`, trained on {corpora}.\n",
        f"- Types: {', '.join(sorted({head.type for head in spec.heads if head.type}))}",
        f"- Development F1: {score} (epoch {kept['epoch']} of {config.epochs})",
        "- It holds words of the training text: share it only as you would that text.\n",
    ]
    with atomic_file(path) as stream:
        stream.write("\n".join(lines).encode())
