"""All that defines a tagger apart from its weights, and how both are stored in a model."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemextract import store, subwords
from chemextract.errors import UsageError
from chemextract.tagger.vectors import Vectors

PART = "tagger"
_SEGMENTER = "segmenter/"

# A flat dict of arrays, by parameter name.
Weights = dict[str, Any]


@dataclass(frozen=True)
class Sizes:
    """Widths of the network. An LSTM's size counts both directions."""

    unit: int = 50
    character: int = 30
    character_lstm: int = 50
    lstm: int = 100
    layers: int = 1
    # Above zero, each unit's word is input too.
    word: int = 0
    word_class: int = 0
    # A hidden layer in which the two directions meet before the tags are scored.
    blend: int = 0


@dataclass(frozen=True)
class Head:
    """One CRF over the shared encoder. It finds one label, as some corpora define it."""

    name: str
    # The type of its mentions; empty for a head that only helps in training.
    type: str
    # Whether its mentions are dropped where they overlap those of an ordinary head.
    fallback: bool = False
    # Whether its mentions get one of the spec's subtypes.
    subtyped: bool = False
    # Weights of the document evidence (`evidence.FEATURES`); empty leaves the CRF's probability.
    evidence: tuple[float, ...] = ()


@dataclass(frozen=True)
class Spec:
    """Vocabularies are numbered from 1; 0 is the unknown entry."""

    language: str
    sizes: Sizes
    heads: tuple[Head, ...]
    subtypes: tuple[str, ...]
    units: tuple[str, ...]
    words: tuple[str, ...]
    characters: str
    row_length: int
    # The least probability of a mention; None takes the mentions of the best path.
    threshold: float | None
    name_lists: int
    segmenter: subwords.Segmenter
    name_filter: NDArray[np.uint8] | None = None
    vectors: Vectors | None = None

    @property
    def joint(self) -> bool:
        return bool(self.sizes.word or self.sizes.word_class)


_IN_OWN_FILES = ("segmenter", "name_filter", "vectors")


def save_tagger(folder: Path, spec: Spec, weights: Weights, seen_names: NDArray) -> None:
    plain = dataclasses.asdict(dataclasses.replace(spec, **dict.fromkeys(_IN_OWN_FILES)))  # type: ignore[arg-type]
    files = {
        "spec.json": {key: value for key, value in plain.items() if key not in _IN_OWN_FILES},
        "weights.npz": {name: np.asarray(array, np.float16) for name, array in weights.items()},
        "seen_names.npz": {"hashes": seen_names},
        **{_SEGMENTER + name: data for name, data in spec.segmenter.files().items()},
    }
    if spec.name_filter is not None:
        files["name_filter.npz"] = {"bits": spec.name_filter}
    if spec.vectors is not None:
        files["vectors.npz"] = spec.vectors.arrays
    store.save_part(folder, PART, spec.language, files, compress=True)


def load_tagger(model: store.Model) -> tuple[Spec, Weights]:
    if PART not in model.parts:
        raise UsageError(f"{model.folder}: this model has no tagger; give one that has.")
    plain = model.read(PART, "spec.json")
    segmenter_files = {
        name.removeprefix(_SEGMENTER): model.read_bytes(PART, name)
        for name in model.parts[PART]
        if name.startswith(_SEGMENTER)
    }
    plain.update({key: tuple(plain[key]) for key in ("subtypes", "units", "words")})
    plain.update(
        sizes=Sizes(**plain["sizes"]),
        heads=tuple(Head(**{**h, "evidence": tuple(h["evidence"])}) for h in plain["heads"]),
        segmenter=subwords.load(segmenter_files),
    )
    if model.has(PART, "name_filter.npz"):
        plain["name_filter"] = model.read(PART, "name_filter.npz")["bits"]
    if model.has(PART, "vectors.npz"):
        plain["vectors"] = Vectors(**model.read(PART, "vectors.npz"))
    halves = model.read(PART, "weights.npz")
    return Spec(**plain), {name: array.astype(np.float32) for name, array in halves.items()}
