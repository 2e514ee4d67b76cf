"""Learns the English tagger's word vectors.

    python -m chemextract.experiments.tagger_vectors OUT.npz

fastText vectors are learned on running text and on the lexicons' synonym lists. They are then made
small enough to ship: common words keep their rows, and a small n-gram table is fitted to reproduce
the vectors of all the rest. Needs the `vectors` extra.
"""

import collections
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from chemextract import subwords
from chemextract.atomic import atomic_file
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.experiments.subword_config import subword_config
from chemextract.lexicon import sources
from chemextract.tagger.vectors import Vectors, fold, ngram_slots
from chemextract.text.normalise import normalise
from chemextract.text.sentences import sentence_spans

TEXTS = (
    "unlabelled:abstracts", "unlabelled:patents", "chemdner:train", "chemdner:dev", "drugprot",
    "bc5cdr:train", "bc5cdr:dev", "ncbi-disease:train", "ncbi-disease:dev", "ncbi-disease:test",
    "phaedra:train", "phaedra:dev", "nlm-chem:train",
)  # fmt: skip
KINDS = ("chemical", "drug", "protein", "disease")
WIDTH, EPOCHS, COMMON_WORDS, NGRAM_BITS = 96, 6, 50_000, 16


def _units(lines: Iterable[str]) -> list[list[str]]:
    segmenter = subwords.learn(subword_config("runs"), [])
    split = [normalise(line).split() for line in lines]
    words = list({word for line in split for word in line})
    cut = dict(zip(words, subwords.units(segmenter, words), strict=True))
    folded = {word: [sys.intern(fold(unit)) for unit in units] for word, units in cut.items()}
    return [[unit for word in line for unit in folded[word]] for line in split]


def _sentences(data_dir: str) -> Iterator[str]:
    banned = set(data_path("test_pmids.txt", data_dir).read_text(encoding="utf-8").split())
    for name in TEXTS:
        for document in load_corpus(name, data_dir):
            if document.id not in banned:
                yield from (document.text[start:end] for start, end in sentence_spans(document))


def _fit_ngrams(words: list[str], targets: NDArray[np.float32]) -> NDArray[np.float32]:
    """Ridge regression from each word's mean n-gram to its vector, by conjugate gradients."""
    found, counts = ngram_slots(words, NGRAM_BITS)
    design = scipy.sparse.csr_array(
        (np.repeat(1 / counts, counts).astype(np.float32), found, np.append(0, np.cumsum(counts))),
        shape=(len(words), 1 << NGRAM_BITS),
    )
    ridge = 0.01
    diagonal = (design.power(2).sum(0) + ridge)[:, None]
    residual = design.T @ targets
    table, direction, energy = np.zeros_like(residual), np.zeros_like(residual), np.float32(1)
    for _ in range(25):
        step = residual / diagonal
        previous, energy = energy, (residual * step).sum(0)
        direction = step + energy / previous * direction
        image = design.T @ (design @ direction) + ridge * direction
        length = energy / (direction * image).sum(0)
        table += length * direction
        residual -= length * image
    return table


def learn_vectors(data_dir: str = "") -> Vectors:
    from gensim.models import FastText

    text = _units(_sentences(data_dir))
    folder = data_path("lexicons", data_dir)
    names = {kind: _units(dict.fromkeys(sources.names(kind, folder))) for kind in KINDS}
    counts = collections.Counter(unit for line in text for unit in line)
    in_names = {
        kind: collections.Counter(u.lower() for name in lines for u in name if u.isalpha())
        for kind, lines in names.items()
    }
    # Neighbours in a lexicon are synonyms; their words teach the n-grams of rare chemistry.
    for lines in names.values():
        for start in range(0, len(lines), 12):
            text.append(
                list(dict.fromkeys(u for name in lines[start : start + 12] for u in name if u[3:]))
            )
    np.random.default_rng(0).shuffle(text)  # type: ignore[arg-type]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "text.txt"
        path.write_text("\n".join(map(" ".join, text)), encoding="utf-8")
        learned = FastText(
            corpus_file=str(path), vector_size=WIDTH - len(KINDS), sg=1, window=4, min_count=2,
            sample=1e-4, alpha=0.05, epochs=EPOCHS, min_n=3, max_n=5, bucket=500_000, workers=1,
        ).wv  # fmt: skip

    words = list(learned.index_to_key)
    table = learned.vectors - learned.vectors.mean(0)
    table *= np.sqrt(table.shape[1]) / np.linalg.norm(table, axis=1, keepdims=True)
    # The last columns say how typical a word is of each kind of name.
    typical = [
        [np.log1p(10 * in_names[kind][word.lower()] / (counts[word] + 2) ** 0.5) for kind in KINDS]
        for word in words
    ]
    table = np.concatenate([table, np.array(typical, np.float32)], axis=1)
    order = np.argsort([-counts[word] for word in words], kind="stable")
    common, rest = order[:COMMON_WORDS], order[COMMON_WORDS // 10 :]
    ngrams = _fit_ngrams([words[i] for i in rest], table[rest])
    return Vectors.from_floats([words[i] for i in common], table[common], ngrams)


if __name__ == "__main__":
    arrays = learn_vectors().arrays
    with atomic_file(Path(sys.argv[1])) as stream:
        np.savez(stream, allow_pickle=False, **arrays)
