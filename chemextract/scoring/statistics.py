"""How far to trust a score: calibration, and the paired bootstrap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from chemextract.document import Document
from chemextract.scoring.counts import Score
from chemextract.scoring.mentions import mention_key, mention_keys


def calibration_error(probabilities: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """The expected gap between probability and share correct, over bins of equal width."""
    claimed = np.asarray(probabilities, float)
    places = np.clip((claimed * bins).astype(int), 0, bins - 1)
    gaps = np.bincount(places, claimed - np.asarray(correct, float), bins)
    return float(np.abs(gaps).sum() / max(claimed.size, 1))


def mention_calibration_error(
    gold: Iterable[Document], predicted: Iterable[Document]
) -> float | None:
    """`calibration_error` of the predicted mentions' scores; None if they have none."""
    scores, correct = [], []
    for truth, guess in zip(gold, predicted, strict=True):
        wanted = mention_keys(truth)
        for mention in guess.mentions:
            if mention.score is not None:
                scores.append(mention.score)
                correct.append(mention_key(mention) in wanted)
    return calibration_error(scores, correct) if scores else None


@dataclass(frozen=True, slots=True)
class Comparison:
    """The first system's F1 less the second's, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float
    samples: int


def paired_bootstrap(
    first: Sequence[Score], second: Sequence[Score], samples: int = 10_000, seed: int = 0
) -> Comparison:
    """Resamples documents, the same ones for both systems. Takes `score_documents` of each."""
    counts = np.array(
        [
            (2 * a.correct, 2 * b.correct, a.predicted + a.gold, b.predicted + b.gold)
            for a, b in zip(first, second, strict=True)
        ],
        float,
    )
    random, size = np.random.default_rng(seed), len(counts)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    totals = np.array([counts.sum(0), *(times @ counts for times in draws)])
    f1 = totals[:, :2] / np.maximum(totals[:, 2:], 1)
    observed, resampled = f1[0, 0] - f1[0, 1], f1[1:, 0] - f1[1:, 1]
    low, high = np.quantile(resampled, [0.025, 0.975])
    against = min(np.sum(resampled <= 0), np.sum(resampled >= 0))
    p_value = min(1.0, 2 * (int(against) + 1) / (samples + 1))
    return Comparison(float(observed), float(low), float(high), p_value, samples)
