"""The cluster scripts, run against stand-ins that only record how they were called."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

LAUNCH = Path(__file__).parents[1] / "launch"
AWKWARD = "--workdir=my runs; $(touch hit)"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts need bash")


@pytest.fixture
def launch(tmp_path):
    """Runs a script, and returns the arguments of each call that it made to a stand-in."""
    replies = {
        "sbatch": "'77;cluster'",
        "a-sweep": r"'0\tfinished\ta\n1\twaiting\tb\n2\twaiting\tc\n'",
        **dict.fromkeys(["srun", "gcloud", "git"], "''"),
    }
    for name, reply in replies.items():
        script = f"#!/bin/sh\nprintf '%s\\0' {name} \"$@\" END >> calls\nprintf {reply}\n"
        (tmp_path / name).write_text(script, "utf-8")
        (tmp_path / name).chmod(0o755)

    def run(script, *args, **variables):
        environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", **variables}
        subprocess.run(["bash", LAUNCH / script, *args], cwd=tmp_path, env=environment, check=True)
        calls = (tmp_path / "calls").read_text("utf-8").split("\0END\0")[:-1]
        return [call.split("\0") for call in calls]

    return run


def test_only_the_waiting_runs_are_submitted_and_the_report_follows_them(launch):
    _, array, report = launch("sweep_slurm.sh", "a-sweep", AWKWARD)
    assert "--array=1,2" in array
    assert "--dependency=afterany:77" in report
    assert array[-2:] == report[-2:] == ["a-sweep", AWKWARD]


@pytest.mark.parametrize(("task", "flag"), [("0", "--index=0"), ("", "--list")])
def test_an_array_task_does_its_own_run(launch, task, flag):
    assert launch("sweep_task.sbatch", "a-sweep", SLURM_ARRAY_TASK_ID=task) == [["a-sweep", flag]]


@pytest.mark.parametrize(
    ("tasks", "last"), [("1", AWKWARD), ("8", "--config.distributed.enabled=true")]
)
def test_several_slurm_tasks_train_together(launch, tasks, last):
    [call] = launch("train_slurm.sbatch", AWKWARD, SLURM_NTASKS=tasks)
    assert call[-1] == last


def test_flags_reach_a_tpu_vm_as_text(launch):
    *_, ssh = launch("train_tpu.sh", "vm", "zone", AWKWARD)
    assert shlex.split(ssh[-1].splitlines()[-1])[-2:] == ["train", AWKWARD]
