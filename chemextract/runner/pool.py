"""One stream of tasks a core. This process is one of them, so a small input starts no other."""

import collections
import contextlib
import dataclasses
import functools
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from chemextract.errors import ChemextractError
from chemextract.pipeline import Extractor
from chemextract.runner import cores

Task = TypeVar("Task")
Result = TypeVar("Result")

# A worker takes about as long to start as this much text takes to do.
_CHARACTERS_A_WORKER = 400_000
_TASKS_AHEAD = 4
# Ctrl-C reaches every process in the terminal; the parent alone acts on it.
_WORKER = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from chemextract.runner.worker import serve; serve()"
)


@dataclasses.dataclass(frozen=True)
class _Job:
    function: Callable[[Extractor, Any], Any]
    task: Any
    future: Future[Any] = dataclasses.field(default_factory=Future)


class Pool:
    """Runs `function(extractor, task)` here and in as many workers as the input turns out to need.

    `workers` counts this process. Without it, there is one for each core that memory allows.
    """

    def __init__(self, extractor: Extractor, workers: int | None = None) -> None:
        self.extractor = extractor
        self._wanted = workers
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._workers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
        self._characters = 0
        self._pinned = contextlib.ExitStack()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._pinned.close()
        for process, _thread in self._workers:
            process.kill()
            self._jobs.put(None)
        for process, thread in self._workers:
            thread.join()
            process.wait()

    @functools.cached_property
    def size(self) -> int:
        # A conversion spends its time reading, which this process does.
        return self._wanted or (cores.stream_count() if self.extractor.settings.steps else 1)

    def map(
        self,
        function: Callable[[Extractor, Task], Result],
        tasks: Iterable[Task],
        characters: Callable[[Task], int],
    ) -> Iterator[Result]:
        """The results in order. Only a few tasks a worker are taken ahead, so memory stays flat."""
        pending: collections.deque[Future[Result]] = collections.deque()
        for task in tasks:
            job = _Job(function, task)
            pending.append(job.future)
            self._jobs.put(job)
            self._characters += characters(task)
            self._grow(len(pending))
            while pending and (pending[0].done() or len(pending) >= self._window):
                yield self._wait(pending.popleft())
        while pending:
            yield self._wait(pending.popleft())

    @property
    def _window(self) -> int:
        # Reading one worker's worth further ahead shows whether that worker is worth starting.
        return _TASKS_AHEAD * (len(self._workers) + 2)

    def _grow(self, waiting: int) -> None:
        streams = len(self._workers) + 1
        needed = waiting > streams and self._characters >= streams * _CHARACTERS_A_WORKER
        if needed and streams < self.size:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**cores.ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
            thread = threading.Thread(target=self._feed, args=(process,), daemon=True)
            self._workers.append((process, thread))
            thread.start()
            if streams + 1 == self.size:
                workers = [process.pid for process, _ in self._workers]
                self._pinned.enter_context(cores.one_core_each(workers))

    def _wait(self, future: Future[Result]) -> Result:
        """Does waiting jobs here until the result is in."""
        while not future.done() and (job := self._next_job()):
            job.future.set_result(job.function(self.extractor, job.task))
        return future.result()

    def _next_job(self) -> _Job | None:
        """A waiting job, if there is one. The None that ends a feeding thread is left for it."""
        with contextlib.suppress(queue.Empty):
            if job := self._jobs.get_nowait():
                return job
            self._jobs.put(None)
        return None

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        """Passes jobs to one worker, and its answers back."""
        assert process.stdin and process.stdout
        requests, sent = process.stdin, collections.deque[_Job]()

        def send(message: object) -> None:
            # Packed twice, so that the worker can take it in before it can unpack it.
            pickle.dump(pickle.dumps(message), requests)
            requests.flush()

        try:
            with requests, process.stdout as answers:
                send(self.extractor)
                while True:
                    # A second job hides the round trip, but near the end another stream is free.
                    takes_more = len(sent) == 1 and self._jobs.qsize() > len(self._workers)
                    job = self._next_job() if takes_more else None
                    if not sent and not (job := self._jobs.get()):
                        return
                    if job:
                        sent.append(job)
                        send((job.function, job.task))
                    elif isinstance(answer := pickle.load(answers), Exception):
                        sent.popleft().future.set_exception(answer)
                    else:
                        sent.popleft().future.set_result(answer)
        except Exception as error:
            died = isinstance(error, OSError | EOFError | pickle.UnpicklingError)
            for job in sent:
                job.future.set_exception(_worker_died() if died else error)


def _worker_died() -> ChemextractError:
    return ChemextractError(
        "a worker process was killed, most likely for lack of memory; "
        "run the command again with fewer --workers."
    )
