"""The figures of one trained run of a sweep."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import jax
import numpy as np

from chemextract import scoring, store
from chemextract.document import Document, Mention
from chemextract.experiments.subword_paper import SEEN_NAMES, UNSEEN_NAMES
from chemextract.experiments.sweep import Record, pack_scores
from chemextract.scoring.mentions import mention_key, mention_keys
from chemextract.subwords.pieces import cut_text
from chemextract.tagger.encoding import Encoder, Units
from chemextract.tagger.predict import Tagger
from chemextract.tagger.spec import PART


def measure(workdir: Path, gold: Sequence[Document]) -> Record:
    """Scores the tagger alone, on character offsets and on gold spans widened to its units."""
    model = store.open_model(workdir)
    tagger = Tagger.load(model)
    segmenter = tagger.spec.segmenter
    predicted = scoring.keep_types(tagger.tag(gold), scoring.mention_types(gold))
    units = Encoder(tagger.spec).encode(gold)
    widened, ceiling = widen(gold, units)
    seen = model.read(PART, "seen_names.npz")["hashes"]
    record: Record = {
        "vocabulary": getattr(segmenter, "size", None),
        "units_per_word": len(units.starts) / sum(len(item.text.split()) for item in gold),
        "ceiling": ceiling,
        "unseen_recall": scoring.score_unseen(gold, predicted, seen).recall,
        "names": {
            name: {"cut": cut_text(segmenter, name)} | _found(name, gold, predicted)
            for name in (*SEEN_NAMES, *UNSEEN_NAMES)
        },
        "jax": f"{jax.__version__} {jax.devices()[0].device_kind}",
    }
    for kind, truth in (("exact", gold), ("widened", widened)):
        scores = scoring.score_documents(truth, predicted)
        record[kind] = sum(scores, scoring.Score()).as_dict() | {"documents": pack_scores(scores)}
    return record


def widen(gold: Sequence[Document], units: Units) -> tuple[list[Document], float]:
    """The gold with each span grown to the units that it touches, and the share that fit as it was.

    A span that touches no unit, such as an empty one, stays as it is and is out of reach.
    """
    documents, fitting, total = [], 0, 0
    for document, offset in zip(gold, units.documents.tolist(), strict=True):
        mentions = []
        for start, end, kind in mention_keys(document):
            first = np.searchsorted(units.ends, offset + start, side="right")
            stop = np.searchsorted(units.starts, offset + end)
            if start < end and first < stop:
                span = int(units.starts[first]) - offset, int(units.ends[stop - 1]) - offset
                fitting += span == (start, end)
                start, end = span
            mentions.append(Mention(start, end, document.text[start:end], kind))
        total += len(mentions)
        documents.append(dataclasses.replace(document, mentions=tuple(mentions), relations=()))
    return documents, fitting / total


def _found(name: str, gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, int]:
    hits = [
        mention_key(mention) in mention_keys(guess)
        for truth, guess in zip(gold, predicted, strict=True)
        for mention in truth.mentions
        if mention.text.lower() == name
    ]
    return {"found": sum(hits), "mentions": len(hits)}
