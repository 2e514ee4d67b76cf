"""A sweep's grid of runs, and the record that each finished run leaves.

Records are kept apart from the workdirs, one folder a run. Jobs can then write them at the same
time, and a sweep can go on from them alone on another machine.
"""

import base64
import itertools
import json
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from ml_collections import ConfigDict

from chemextract.errors import UsageError
from chemextract.experiments.workdir import claim, write_json
from chemextract.scoring import Score

FORMAT_VERSION = 1
_FILE = "results.json"

Record = dict[str, Any]


@dataclass(frozen=True)
class Run:
    row: str
    # Settings and their values as typed.
    overrides: tuple[tuple[str, str], ...]
    seed: int

    @property
    def label(self) -> str:
        """What runs that differ only in their seed share."""
        return " ".join([self.row, *(f"{key}={value}" for key, value in self.overrides)])

    @property
    def name(self) -> str:
        """A folder name, whatever the values hold."""
        return "_".join(
            quote(part, safe="=") for part in [*self.label.split(" "), f"seed{self.seed}"]
        )


def grid(
    rows: Sequence[str],
    varied: Mapping[str, Sequence[str]],
    seeds: Sequence[int],
    reseeded: Collection[str] = (),
) -> list[Run]:
    """All runs of the first seed, then of the next. If `reseeded` names rows, only they go on."""
    settings = list(
        itertools.product(*([(key, v) for v in values] for key, values in varied.items()))
    )
    runs = (
        Run(row, overrides, seed)
        for seed, row, overrides in itertools.product(seeds, rows, settings)
        if seed == seeds[0] or not reseeded or row in reseeded
    )
    return list(dict.fromkeys(runs))


def write_record(results: Path, run: Run, config: ConfigDict, record: Record) -> None:
    claim(results / run.name, config)
    write_json(results / run.name / _FILE, {"format_version": FORMAT_VERSION} | record)


def read_record(results: Path, run: Run, config: ConfigDict, test: str) -> Record | None:
    """None if the run has not finished. A record made with other settings is refused."""
    path = results / run.name / _FILE
    if not path.exists():
        return None
    try:
        record = json.loads(path.read_bytes())
        version, tested_on = record["format_version"], record["test"]
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path}: damaged; delete it, and the run is scored again.") from error
    if version > FORMAT_VERSION:
        raise UsageError(f"{path}: a later chemextract wrote this; upgrade chemextract.")
    if tested_on != test:
        raise UsageError(f"{path}: scored on {tested_on}, not {test}; give another --results.")
    claim(path.parent, config)
    return record


def pack_scores(scores: Sequence[Score]) -> str:
    """Each document's counts, which a paired bootstrap needs, in a few kilobytes."""
    counts = np.array([(s.correct, s.predicted, s.gold) for s in scores], "<u4")
    return base64.b64encode(zlib.compress(counts.tobytes(), 9)).decode()


def unpack_scores(packed: str) -> list[Score]:
    counts = np.frombuffer(zlib.decompress(base64.b64decode(packed)), "<u4")
    return [Score(*row) for row in counts.reshape(-1, 3).tolist()]
