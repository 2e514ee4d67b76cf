"""Running a sweep's commands side by side, each on its own cores or GPU."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

_POLL_SECONDS = 0.1


def side_by_side(
    commands: Mapping[Path, Sequence[str]], workers: int, gpus: Sequence[str] = ()
) -> Iterator[tuple[Path, int]]:
    """Starts the commands in order, each with its log. Yields a log and status as each ends."""
    waiting = list(commands)[::-1]
    running: dict[int, tuple[Path, subprocess.Popen[bytes]]] = {}
    try:
        while waiting or running:
            for slot in range(workers):
                if slot not in running and waiting:
                    log = waiting.pop()
                    gpu = gpus[slot % len(gpus)] if gpus else None
                    running[slot] = log, _start(commands[log], log, gpu)
                    _pin(running[slot][1].pid, slot, workers)
            time.sleep(_POLL_SECONDS)
            for slot, (log, process) in list(running.items()):
                if process.poll() is not None:
                    del running[slot]
                    yield log, process.returncode
    finally:
        for _, process in running.values():
            process.kill()
            process.wait()


def _start(command: Sequence[str], log: Path, gpu: str | None) -> "subprocess.Popen[bytes]":
    log.parent.mkdir(parents=True, exist_ok=True)
    # JAX otherwise takes most of a GPU's memory at once, which leaves none for a neighbour.
    environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **os.environ}
    if gpu is not None:
        environment["CUDA_VISIBLE_DEVICES"] = gpu
    with log.open("ab") as stream:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, env=environment
        )


def _pin(pid: int, slot: int, workers: int) -> None:
    """A scan gains nothing from a second core, and loses much by sharing one."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(pid, cores[slot % len(cores) :: workers])
