"""How many streams a machine can run, and the settings that give each a core of its own."""

import atexit
import contextlib
import gc
import importlib.util
import os
import sys
from collections.abc import Collection, Iterator, Sequence

# A scan gains nothing from a second thread, and idle threads take time from the other streams.
ONE_THREAD = {
    "PJRT_NPROC": "1",
    "JAX_CPU_ENABLE_ASYNC_DISPATCH": "false",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_MEMORY_A_STREAM = 1 << 30


def dedicate_process() -> None:
    """Tunes a process that is one stream of several. Once JAX is imported, it is too late."""
    if "jax" in sys.modules:
        return
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    # Documents hold no cycles, and each full collection walks all of JAX: on exit, for 0.2 s.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)


def stream_count() -> int:
    """One for each core that this process or its container may use, as far as memory allows."""
    if _has_accelerator():
        return 1
    import joblib
    import psutil

    return max(1, min(joblib.cpu_count(), psutil.virtual_memory().available // _MEMORY_A_STREAM))


@contextlib.contextmanager
def one_core_each(workers: Sequence[int]) -> Iterator[None]:
    """On Linux, pins this process and these others, if together they fill every allowed core.

    XLA hands work between threads, which otherwise wake on a core that another stream is using.
    With cores to spare the system places them better, as it knows of other programs.
    """
    allowed = os.sched_getaffinity(0) if sys.platform == "linux" else set[int]()
    if len(allowed) != len(workers) + 1:
        yield
        return
    for process, core in zip([os.getpid(), *workers], sorted(allowed), strict=True):
        _pin(process, {core})
    try:
        yield
    finally:
        _pin(os.getpid(), allowed)


def _pin(process: int, cores: Collection[int]) -> None:
    # A thread may end meanwhile, and a sandbox may forbid this; either costs only speed.
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{process}/task"):
            with contextlib.suppress(OSError):
                os.sched_setaffinity(int(thread), cores)


def _has_accelerator() -> bool:
    """Processes cannot share a GPU or TPU: each would claim most of its memory."""
    if not any(map(importlib.util.find_spec, ["jax_plugins", "libtpu"])):
        return False
    import jax

    return jax.default_backend() != "cpu"
