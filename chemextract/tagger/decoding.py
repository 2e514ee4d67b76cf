"""Spans of units and their CRF probabilities, from the chances of one head."""

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger import tags
from chemextract.tagger.hashing import Indices, ranges

Chances = NDArray[np.float32]
_SINGLE, _BEGIN, _END_AFTER_BEGIN, _END_AFTER_INSIDE = range(4)
_TINY = 1e-12


def _log_staying(chances: Chances) -> NDArray[np.float64]:
    """Running sum of log P(INSIDE | INSIDE before), up to but not including each unit."""
    staying = np.maximum(1 - chances[:, _END_AFTER_INSIDE].astype(np.float64), _TINY)
    return np.append(0, np.cumsum(np.log(staying)))


def span_probabilities(chances: Chances, firsts: Indices, lasts: Indices) -> NDArray[np.float64]:
    """The summed probability of all paths in which exactly this span is a mention."""
    seconds = np.minimum(firsts + 1, lasts)
    ends_at_once = chances[seconds, _END_AFTER_BEGIN]
    staying = _log_staying(chances)
    through = np.exp(staying[lasts] - staying[np.minimum(seconds + 1, lasts)])
    ends_later = (1 - ends_at_once) * through * chances[lasts, _END_AFTER_INSIDE]
    longer = chances[firsts, _BEGIN] * np.where(lasts == seconds, ends_at_once, ends_later)
    return np.where(firsts == lasts, chances[firsts, _SINGLE], longer).clip(0, 1)


def likely_spans(chances: Chances, sentences: Indices, least: float) -> tuple[Indices, Indices]:
    """First and last units of spans, among them all whose probability is `least` or more."""
    singles = np.flatnonzero(chances[:, _SINGLE] >= least)
    begins = np.flatnonzero(chances[:, _BEGIN] >= least)
    stops = sentences[np.searchsorted(sentences, begins, side="right")]
    # A span can run on only until the chance that it is still open falls below `least`.
    falling = -_log_staying(chances)
    allowance = np.log(chances[begins, _BEGIN] / least)
    reach = np.searchsorted(falling, falling[np.minimum(begins + 2, stops)] + allowance, "right")
    counts = np.minimum(reach, stops) - begins - 1
    firsts, lasts = np.repeat(begins, counts), ranges(begins + 1, counts)
    return np.append(singles, firsts), np.append(singles, lasts)


def path_spans(path: NDArray) -> tuple[Indices, Indices]:
    """First and last units of the mentions on a path of tags."""
    singles = np.flatnonzero(path == tags.SINGLE)
    marks = np.flatnonzero(path != tags.INSIDE)
    whole = (path[marks[:-1]] == tags.BEGIN) & (path[marks[1:]] == tags.END)
    return np.append(singles, marks[:-1][whole]), np.append(singles, marks[1:][whole])
