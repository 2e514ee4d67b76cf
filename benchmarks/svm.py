"""The JAX SVM against LIBSVM and ThunderSVM on BC5CDR's +AB.PATH2 pairs: speed, agreement, memory.

    taskset -c 0 python benchmarks/svm.py --workdir=runs/svm-benchmark

Each measurement has a fresh process. The peers take nearly all of the time.
Needs Linux, the corpora in CHEMEXTRACT_DATA, and the extras syntax, libsvm and thundersvm.
"""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from absl import app, flags
from scipy import sparse

WORKDIR = flags.DEFINE_string("workdir", None, "Keeps parses and feature matrices.", required=True)
PAIRS = flags.DEFINE_integer("pairs", 24_000, "Pairs to fit; the rest are the unseen ones.")
MANY_PAIRS = flags.DEFINE_integer("many_pairs", 100_000, "Pairs for the second memory figure.")
CLOCK = flags.DEFINE_enum("clock", "cpu", ["cpu", "wall"], "Use wall for several cores or a GPU.")
LIBSVM_PROBABILITIES = flags.DEFINE_bool(
    "libsvm_probabilities",
    True,
    "Time LIBSVM's fit with probabilities. That is its plain fit and five more, so without this "
    "the plain fit serves as a lower bound.",
)

BC5CDR = "bc5cdr:train,bc5cdr:dev"
# BC5CDR alone has 88,000 pairs at any distance.
MORE_CORPORA = f"{BC5CDR},phaedra:train,phaedra:dev"
PREDICTED = 5_000
# Enough for the peers to keep every kernel row that they compute.
PEER_CACHE_MB = 4096


@dataclass(frozen=True)
class Job:
    data: Path
    pairs: int
    clock: Callable[[], float]
    probabilities: bool = False

    def load(self) -> tuple[sparse.csr_matrix, np.ndarray, np.ndarray]:
        arrays = np.load(self.data.with_suffix(".labels.npz"))
        return sparse.csr_matrix(sparse.load_npz(self.data)), arrays["labels"], arrays["groups"]

    def timed(self, work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
        start = self.clock()
        result = work(*arguments)
        return result, self.clock() - start


@dataclass(frozen=True)
class Result:
    fit_seconds: float
    predict_seconds: float
    peak_gb: float
    vectors: sparse.csr_array
    weights: np.ndarray
    decisions: np.ndarray


def encode(workdir: Path, corpora: str, distance: int) -> Path:
    from chemextract.experiments import relation_config, relation_corpus

    path = workdir / f"distance{distance}.npz"
    if not path.exists():
        config = relation_config.default_config("ab-path2")
        config.max_distance = distance
        documents = relation_corpus.load_documents(corpora, config)
        examples = relation_corpus.encode_pairs(documents, config, workdir).examples
        np.savez(path.with_suffix(".labels.npz"), labels=examples.labels, groups=examples.groups)
        sparse.save_npz(path, examples.features, compressed=False)
    return path


def peak_gb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def run_jax(job: Job, compilations: str) -> Result:
    import jax

    from chemextract import svm

    jax.config.update("jax_compilation_cache_dir", compilations)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    rows, labels, groups = job.load()
    seen, settings = slice(job.pairs), svm.Settings(probabilities=job.probabilities)
    machine, fitting = job.timed(svm.fit, rows[seen], labels[seen], settings, groups[seen])
    decisions, predicting = job.timed(machine.decision_values, rows[-PREDICTED:])
    return Result(fitting, predicting, peak_gb(), machine.vectors, machine.weights, decisions)


def run_peer(job: Job, name: str) -> Result:
    rows, labels, _ = job.load()
    if name == "LIBSVM":
        from sklearn.svm import SVC

        options = {"kernel": "poly", "cache_size": PEER_CACHE_MB}
        options |= {"probability": True, "random_state": 0} if job.probabilities else {}
    else:
        from thundersvm import SVC

        from chemextract.svm.adapters import THUNDERSVM_POSITIVE

        options = {"kernel": "polynomial", "max_mem_size": PEER_CACHE_MB}
        labels = labels * THUNDERSVM_POSITIVE
    peer, seen = SVC(degree=3, gamma=1.0, coef0=1.0, C=1.0, **options), rows[: job.pairs]
    _, fitting = job.timed(peer.fit, seen, labels[: job.pairs])
    weights = sparse.csr_array(peer.dual_coef_).toarray()[0]
    decisions, predicting = np.zeros(0), 0.0
    if not job.probabilities:
        decisions, predicting = job.timed(peer.decision_function, rows[-PREDICTED:])
    return Result(fitting, predicting, peak_gb(), seen[peer.support_], weights, decisions)


def dual_objective(result: Result) -> float:
    """Computed by SciPy alone, so that it does not rest on the code under test."""
    vectors, weights = result.vectors.astype(float), result.weights
    square = sum(
        weights[at : at + 500] @ ((vectors[at : at + 500] @ vectors.T).toarray() + 1) ** 3 @ weights
        for at in range(0, len(weights), 500)
    )
    return np.abs(weights).sum() - square / 2


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def report(name: str, result: Result) -> Result:
    print(
        f"{name:<52} fit {result.fit_seconds:7.2f} s  predict {result.predict_seconds:6.3f} s  "
        f"peak {result.peak_gb:.2f} GB  {len(result.weights):,} vectors",
        flush=True,
    )
    return result


def print_agreement(job: Job, ours: Result, theirs: Result) -> None:
    from sklearn.metrics import f1_score

    labels = job.load()[1][job.pairs :][-PREDICTED:]
    found, wanted = (result.decisions[-len(labels) :] > 0 for result in (ours, theirs))
    print(
        f"JAX and LIBSVM: dual objective {dual_objective(ours):.7f} and "
        f"{dual_objective(theirs):.7f}; on {len(labels):,} unseen pairs, "
        f"{np.mean(found == wanted):.2%} equal predictions, "
        f"F {f1_score(labels, found):.4f} and {f1_score(labels, wanted):.4f}; "
        f"decision values within {np.abs(ours.decisions - theirs.decisions).max():.4f}",
        flush=True,
    )


def main(_: list[str]) -> None:
    workdir = Path(WORKDIR.value)
    workdir.mkdir(parents=True, exist_ok=True)
    clock = {"cpu": time.process_time, "wall": time.perf_counter}[CLOCK.value]
    near, far = apart(encode, workdir, BC5CDR, 1), apart(encode, workdir, MORE_CORPORA, -1)
    plain, calibrated = (Job(near, PAIRS.value, clock, wanted) for wanted in (False, True))
    many = Job(far, min(MANY_PAIRS.value, sparse.load_npz(far).shape[0]), clock, True)

    ours = {}
    for job, name in ((plain, "plain"), (calibrated, "probabilities")):
        with tempfile.TemporaryDirectory() as compilations:
            for run in ("first run", "later run"):
                ours[name, run] = report(f"JAX, {name}, {run}", apart(run_jax, job, compilations))
    with tempfile.TemporaryDirectory() as compilations:
        report(f"JAX, probabilities, {many.pairs:,} pairs", apart(run_jax, many, compilations))
    peers = [report(name, apart(run_peer, plain, name)) for name in ("ThunderSVM", "LIBSVM")]
    print_agreement(plain, ours["plain", "later run"], peers[-1])
    slowest, bound = peers[-1], "over "
    if LIBSVM_PROBABILITIES.value:
        slowest, bound = report("LIBSVM, probabilities", apart(run_peer, calibrated, "LIBSVM")), ""

    for run in ("first run", "later run"):
        fitting = min(peer.fit_seconds for peer in peers) / ours["plain", run].fit_seconds
        predicting = (
            min(peer.predict_seconds for peer in peers) / ours["plain", run].predict_seconds
        )
        calibrating = slowest.fit_seconds / ours["probabilities", run].fit_seconds
        print(
            f"{run}: fit with probabilities {bound}{calibrating:.0f}x LIBSVM; "
            f"plain fit {fitting:.1f}x and prediction {predicting:.1f}x the faster peer"
        )


if __name__ == "__main__":
    app.run(main)
