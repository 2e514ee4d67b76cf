"""A worker process: it does the tasks that arrive on standard input, and answers on the output."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import Any

from chemextract.errors import ChemextractError


def serve() -> None:
    # A library that prints must not write into the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    packed_extractor, extractor = requests.get(), None
    while True:
        request = requests.get()
        answer: Any
        try:
            extractor = extractor or pickle.loads(packed_extractor)
            function, task = pickle.loads(request)
            answer = function(extractor, task)
        except (ChemextractError, OSError, MemoryError) as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"in a worker process:\n{traceback.format_exc()}")
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """Ends the process once the input closes, so that none outlives a parent that was killed."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
