import os
import subprocess
import sys

import pytest

from chemextract.runner.cores import one_core_each

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux pins processes")


@pytest.mark.parametrize(
    "allowed, expected", [({4, 6}, [{4}, {6}, {4, 6}]), ({0, 1, 2}, [None, None, None])]
)
def test_processes_are_pinned_only_while_they_fill_every_core(allowed, expected, monkeypatch):
    pinned = {}
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: allowed)
    monkeypatch.setattr(os, "sched_setaffinity", pinned.__setitem__)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as worker, one_core_each([worker.pid]):
        during = [pinned.get(os.getpid()), pinned.get(worker.pid)]
    assert [*during, pinned.get(os.getpid())] == expected
