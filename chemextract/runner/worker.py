"""A worker process: it does the tasks that arrive on standard input, and answers on the output."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import Any, BinaryIO

from chemextract.errors import ChemextractError
from chemextract.runner.cores import dedicate_process


def serve() -> None:
    """Threads attend to the pipes, so that the work never waits for a busy parent."""
    dedicate_process()
    # A library that prints must not write into the answers.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests, answers = queue.SimpleQueue[bytes](), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    threading.Thread(target=_reply, args=(answers, output), daemon=True).start()
    packed_extractor, extractor = requests.get(), None
    while True:
        request = requests.get()
        answer: Any
        try:
            extractor = extractor or pickle.loads(packed_extractor)
            function, task = pickle.loads(request)
            answer = function(extractor, task)
        except (ChemextractError, OSError) as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"in a worker process:\n{traceback.format_exc()}")
        answers.put(pickle.dumps(answer))


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    """Ends the process once the input closes, so that none outlives a parent that was killed."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _reply(answers: queue.SimpleQueue[bytes], output: BinaryIO) -> None:
    try:
        while True:
            output.write(answers.get())
            output.flush()
    finally:
        os._exit(0)
