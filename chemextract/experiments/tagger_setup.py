"""From a config and its corpora to a tagger's spec and starting weights."""

import collections
import dataclasses
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict
from numpy.typing import NDArray

from chemextract import store, subwords
from chemextract.errors import UsageError
from chemextract.experiments.subword_config import learn_segmenter
from chemextract.experiments.tagger_data import listed_names
from chemextract.tagger.encoding import Encoder
from chemextract.tagger.examples import Examples, Source
from chemextract.tagger.forms import FormTable, split_forms
from chemextract.tagger.matching import build_filter
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Head, Sizes, Spec, Weights, load_tagger
from chemextract.tagger.vectors import Vectors, fold
from chemextract.text.script import language_of

# Shorter names match by chance; longer ones span more units than a match may.
_MATCHED_LENGTHS = range(2, 60)
_MOST_SUBTYPES = 100


def outline_spec(config: ConfigDict, sources: Sequence[Source], workdir: Path) -> Spec:
    """A spec that can encode text. Unless it is fine-tuned, its vocabularies are still empty."""
    heads, subtypes = _heads(config, sources)
    task: dict[str, Any] = {
        "heads": heads,
        "subtypes": subtypes,
        "threshold": config.threshold or None,
    }
    if config.init_from:
        return dataclasses.replace(load_tagger(store.open_model(config.init_from))[0], **task)
    documents = [document for source in sources for document in source.documents]
    language = config.language
    if language == "auto":
        language = language_of("\n".join(document.text[:500] for document in documents[:1000]))
    lists = [
        (name for name in listed_names(source, config.data_dir) if len(name) in _MATCHED_LENGTHS)
        for source in config.name_lists
    ]
    return Spec(
        language=language,
        sizes=Sizes(**config.sizes.to_dict()),
        units=(),
        words=(),
        characters="",
        row_length=config.row_length,
        name_lists=len(lists),
        name_filter=build_filter(lists) if lists else None,
        vectors=_read_vectors(config.vectors) if config.vectors else None,
        segmenter=_segmenter(config, documents, language, workdir),
        **task,
    )


def _heads(
    config: ConfigDict, sources: Sequence[Source]
) -> tuple[tuple[Head, ...], tuple[str, ...]]:
    pairs = {
        (head, mention.subtype)
        for source in sources
        for document in source.documents
        for mention in document.mentions
        for head in source.heads.get(mention.type, ())
        if config.subtypes and mention.subtype and head not in config.fallback_heads
    }
    subtypes = tuple(sorted({subtype for _, subtype in pairs}))
    if len(subtypes) > _MOST_SUBTYPES:
        pairs, subtypes = set(), ()
    types, subtyped = dict(config.head_types), {head for head, _ in pairs}
    names = sorted({head for source in sources for head in source.taught})
    heads = (Head(n, types.get(n, n), n in config.fallback_heads, n in subtyped) for n in names)
    return tuple(heads), subtypes


def _read_vectors(path: str) -> Vectors:
    try:
        return Vectors(**np.load(Path(path).expanduser(), allow_pickle=False))
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise UsageError(
            f"{path}: missing, or not a file of word vectors; see docs/training.md."
        ) from error


def _segmenter(
    config: ConfigDict, documents: Sequence, language: str, workdir: Path
) -> subwords.Segmenter:
    """Learns the segmenter once and keeps it: unigram training does not repeat itself exactly."""
    folder = workdir / "checkpoints" / "segmenter"
    if jax.process_index() == 0 and not (folder / store.MANIFEST).exists():
        learned = learn_segmenter(config.subwords, documents, config.data_dir)
        store.save_part(folder, "files", language, learned.files())
    if jax.process_count() > 1:
        from jax.experimental import multihost_utils

        multihost_utils.sync_global_devices("segmenter")
    kept = store.open_model(folder)
    return subwords.load({name: kept.read_bytes("files", name) for name in kept.parts["files"]})


def with_vocabularies(spec: Spec, encoder: Encoder, examples: Examples, min_count: int) -> Spec:
    """Adds the corpus's units, words and characters to those that the spec has."""
    counts = np.bincount(examples.forms, minlength=len(encoder.forms)).tolist()
    units, words = split_forms(encoder.forms, spec.joint)
    tallies: list[collections.Counter[str]] = [collections.Counter() for _ in range(3)]
    for unit, word, count in zip(units, words, counts, strict=True):
        tallies[0][fold(unit)] += count
        tallies[1][fold(word)] += count
        for character in unit:
            tallies[2][character] += count

    def extended(known: Sequence[str], tally: collections.Counter[str], least: int) -> tuple:
        common = (key for key, count in tally.most_common() if count >= least)
        return tuple(dict.fromkeys([*known, *common]))

    return dataclasses.replace(
        spec,
        units=extended(spec.units, tallies[0], min_count),
        words=extended(spec.words, tallies[1], min_count) if spec.sizes.word else (),
        # The rarest characters train the entry for unknown ones.
        characters="".join(extended(spec.characters, tallies[2], 2)),
    )


def unknown_rates(table: FormTable, examples: Examples, weight: float) -> NDArray[np.float64]:
    """For each form, how often training hides its unit id and its word id."""
    form_counts = np.bincount(examples.forms, minlength=len(table.ids))
    counts = np.stack([np.bincount(ids, form_counts)[ids] for ids in table.ids.T[:2]], axis=1)
    return weight / (weight + np.maximum(counts, 1))


def starting_weights(config: ConfigDict, spec: Spec) -> Weights:
    """Random weights, overlaid with those of the model to fine-tune."""
    network = Network.of(spec)
    initialise = jax.jit(lambda key: network.init(key, method=lambda bound: bound.weights))
    weights = {k: np.array(w) for k, w in initialise(jax.random.key(config.seed))["params"].items()}
    if not config.init_from:
        return weights
    base, learned = load_tagger(store.open_model(config.init_from))
    for name in weights.keys() - {"emissions", "transitions", "subtypes"}:
        # Embeddings may have gained rows.
        weights[name][: len(learned[name])] = learned[name]
    # A corpus labelled "Drug" goes on from the head that gave that type, whatever its name.
    known = {head.type: n for n, head in enumerate(base.heads)}
    known |= {head.name: n for n, head in enumerate(base.heads)}
    for number, head in enumerate(spec.heads):
        if head.name in known:
            weights["emissions"][:, number] = learned["emissions"][:, known[head.name]]
            weights["transitions"][..., number] = learned["transitions"][..., known[head.name]]
    if spec.subtypes and spec.subtypes == base.subtypes:
        weights["subtypes"] = learned["subtypes"]
    return weights
