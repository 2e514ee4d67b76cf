import itertools
import operator
import os
import subprocess
import sys
import time

import psutil
import pytest

import chemextract
from chemextract.errors import ChemextractError
from chemextract.runner.pool import Pool

EXTRACTOR = chemextract.load(steps=())
# A worker imports the function that it is to run, and cannot import a test's.
CALL = chemextract.Extractor.__call__


def large(_task):
    return 100_000


def slowly(tasks):
    """Gives a worker the time to start and to take its share."""
    for task in tasks:
        time.sleep(0.005)
        yield task


def test_results_keep_their_order_across_processes():
    texts = [str(number) * (number % 7 * 1000) for number in range(200)]
    with Pool(EXTRACTOR, workers=3) as pool:
        results = [result.text for result in pool.map(CALL, slowly(texts), large)]
        assert len(psutil.Process().children()) >= 2
    assert results == texts


def test_a_small_input_starts_no_worker():
    before = psutil.Process().children()
    with Pool(EXTRACTOR, workers=8) as pool:
        assert len(list(pool.map(CALL, ["urea"] * 50, len))) == 50
        assert psutil.Process().children() == before


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = itertools.count()
    with Pool(EXTRACTOR, workers=2) as pool:
        list(itertools.islice(pool.map(CALL, map(str, numbers), large), 100))
    assert next(numbers) < 120


def test_a_worker_that_is_killed_ends_the_run_with_a_message():
    before = set(psutil.Process().children())

    def tasks():
        for number in range(200):
            if number == 6:
                for worker in set(psutil.Process().children()) - before:
                    worker.kill()
            yield str(number)

    with Pool(EXTRACTOR, workers=2) as pool, pytest.raises(ChemextractError, match="--workers"):
        list(pool.map(CALL, slowly(tasks()), large))


def test_a_fault_in_a_task_reaches_the_caller():
    with Pool(EXTRACTOR, workers=2) as pool, pytest.raises(Exception, match="not subscriptable"):
        list(pool.map(operator.getitem, slowly(range(20)), large))


@pytest.mark.skipif(os.name != "posix", reason="reads a pipe that the worker inherits")
def test_no_worker_outlives_a_parent_that_was_killed():
    program = (
        "import os, chemextract; from chemextract.runner.pool import Pool\n"
        "pool = Pool(chemextract.load(steps=()), 2)\n"
        "list(pool.map(chemextract.Extractor.__call__, ['a'] * 20, lambda _: 10**6))\n"
        "print(len(pool._workers), flush=True); os._exit(0)"
    )
    # Standard error closes only when the worker, which shares it, has ended too.
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (run.stdout, run.stderr) == (b"1\n", b"")
