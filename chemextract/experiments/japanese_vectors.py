"""The Japanese tagger's word vectors: GiNZA's (chiVe), made small enough to ship.

GiNZA has 20,000 vectors, and points 460,000 rarer words at the nearest of them. Kept here are the
commonest words and those rarer ones that lie near the names of diseases and drugs.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from importlib import resources
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chemextract.errors import UsageError
from chemextract.tagger.vectors import Vectors, fold
from chemextract.text import japanese
from chemextract.text.normalise import normalise

WIDTH, COMMON_WORDS, MEDICAL_WORDS = 56, 20_000, 25_000


def _ginza_vectors() -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each word's row, commonest words first, and the rows at unit length."""
    try:
        from spacy.strings import hash_string  # type: ignore[attr-defined]
        from spacy.vectors import Vectors as SpacyVectors

        (folder,) = Path(str(resources.files("ja_ginza"))).glob("ja_ginza-*/vocab")
    except ImportError as error:
        raise UsageError(japanese.MISSING_EXTRA) from error
    stored = SpacyVectors().from_disk(folder)
    words = {hash_string(word): word for word in json.loads((folder / "strings.json").read_bytes())}
    rows = {words[key]: row for key, row in stored.key2row.items() if key in words}
    table = stored.data - stored.data.mean(0)
    return rows, table / np.linalg.norm(table, axis=1, keepdims=True)


def _spellings(texts: Sequence[str]) -> dict[str, str]:
    """Each word as written, and the dictionary form under which GiNZA keeps it."""
    return {
        m.surface(): m.normalized_form() for text in texts for *_, m in japanese.morphemes(text)
    }


def _likeness(table: NDArray[np.float32], rows: Collection[int]) -> NDArray[np.float32]:
    """How much each row is like the given ones, by ridge regression, with a spread of one."""
    target = np.zeros(len(table), np.float32)
    target[list(rows)] = 1
    scores = table @ np.linalg.solve(
        table.T @ table + 30 * np.eye(table.shape[1]), table.T @ target
    )
    return (scores / scores.std()).astype(np.float32)


def shrink_vectors(texts: Sequence[str], names: Mapping[str, Sequence[str]]) -> Vectors:
    """`texts` are clinical prose, and `names` lists names by their kind."""
    rows, table = _ginza_vectors()
    clinical = _spellings([*texts, *("。".join(listed) for listed in names.values())])
    for spelling, form in clinical.items():
        if form in rows:
            rows.setdefault(spelling, rows[form])
    known = [word for word in clinical if word in rows]
    likeness = np.stack(
        [_likeness(table, {rows[n] for n in listed if n in rows}) for listed in names.values()], 1
    )

    medical = np.maximum(likeness.max(1), _likeness(table, {rows[word] for word in known}))
    ranked = sorted(rows, key=lambda word: -medical[rows[word]])[: 4 * MEDICAL_WORDS]
    # The tagger only ever looks up Sudachi's shortest units.
    short = [word for word in ranked if len(japanese.split_words(word)[0]) == 1]
    kept = [*known, *list(rows)[:COMMON_WORDS], *short[:MEDICAL_WORDS]]
    chosen = {fold(normalise(word)): rows[word] for word in reversed(kept)}

    # The directions in which clinical words differ matter most.
    sample = table[[rows[word] for word in known]]
    directions = np.linalg.eigh(np.cov(sample.T))[1][:, likeness.shape[1] - WIDTH :]
    reduced = (table - sample.mean(0)) @ directions
    reduced = np.concatenate([reduced / reduced[list(chosen.values())].std(), likeness / 2], axis=1)
    # Japanese words are too short for n-grams: every unlisted word gets the same small vector.
    unlisted = np.tile(np.resize([0.1, -0.1], WIDTH), (2, 1)).astype(np.float32)
    return Vectors.from_floats(list(chosen), reduced[list(chosen.values())], unlisted)
