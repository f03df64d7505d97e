"""What `--executor slurm` asks of Slurm's commands, with stand-ins that follow their manuals."""

import json
import os
import sys

import pytest

from psycholing.runs import slurm, tasks
from psycholing.runs.plan import plan

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are scripts")
SBATCH = """
import re
script = Path(sys.argv[-1]).read_text()
array = re.search(r"--array=0-(\\d+)", script)
count = int(array[1]) + 1 if array else 1
if count > int(os.environ.get("LIMIT", 1000)):
    sys.exit("sbatch: error: QOSMaxSubmitJobPerUserLimit")
cluster = re.search(r"--clusters=(\\S+)", script)
ids = [f"7_{number}" for number in range(count)] if array else ["7"]
variables = sorted(name for name in os.environ if name.startswith("SBATCH_"))
QUEUE.write_text(json.dumps({"ids": ids, "cluster": cluster and cluster[1], "variables": variables}))
print("Submitted batch job 7")
"""
SQUEUE = """
queue = json.loads(QUEUE.read_text())
asked = next((word.partition("=")[2] for word in sys.argv if word.startswith("--clusters=")), None)
if asked:
    print("CLUSTER:", asked)
if asked == queue["cluster"] and "SQUEUE_PARTITION" not in os.environ:
    print(*(f"{job} {os.environ.get('STATE', 'PENDING')}" for job in queue["ids"]), sep="\\n")
"""
VARIANTS = ["published", "baselines"]
RUN = ["run", "blimp", *(f"--variant={v}" for v in VARIANTS), *(f"--model=lab/{m}" for m in "abc"), "--executor=slurm"]


@pytest.fixture
def queue(tmp_path, monkeypatch):
    """What was last submitted."""
    start = f"#!{sys.executable}\nimport json, os, sys\nfrom pathlib import Path\n"
    start += f"QUEUE = Path({str(tmp_path)!r}, 'q')\n"
    for name, code in {"sbatch": SBATCH, "squeue": SQUEUE, "srun": ""}.items():
        (tmp_path / name).write_text(start + code)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: json.loads((tmp_path / "q").read_text())


def interrupt_at_the_second_look(monkeypatch):
    pauses = iter([None])

    def sleep(_):
        if next(pauses, "no more"):
            raise KeyboardInterrupt

    monkeypatch.setattr(slurm, "time", type("Clock", (), {"sleep": staticmethod(sleep)}))


@pytest.mark.parametrize("flags, variable", [(["--slurm=clusters=far"], "UNRELATED"), ([], "SQUEUE_PARTITION")])
def test_live_jobs_are_neither_reported_dead_nor_submitted_twice(cli, queue, tmp_path, monkeypatch, flags, variable):
    monkeypatch.setenv(variable, "elsewhere")
    interrupt_at_the_second_look(monkeypatch)
    status, _, messages = cli(*RUN, *flags, "--results", tmp_path / "results")
    assert status == 130 and "failed" not in messages
    status, _, messages = cli(*RUN, "--results", tmp_path / "results")
    assert status == 0 and "0 to do, 0 up to date, 6 still in Slurm job 7" in messages


def test_a_flag_beats_its_variable_and_other_variables_stay(cli, queue, tmp_path, monkeypatch):
    for name in ("PARTITION", "TIMELIMIT", "MEM_PER_CPU", "OUTPUT", "ACCOUNT"):
        monkeypatch.setenv(f"SBATCH_{name}", "1")
    monkeypatch.setenv("STATE", "COMPLETED")
    assert cli(*RUN, "--partition=gpu", "--time=5", "--memory=2G", "--results", tmp_path / "results")[0] == 0
    assert queue()["variables"] == ["SBATCH_ACCOUNT"]


@pytest.mark.parametrize("limit, flags, jobs", [(4, [], 3), (1, [], 1), (9, ["--tasks=2"], 2), (9, [], 6)])
def test_runs_share_as_many_jobs_as_may_be_queued(cli, queue, tmp_path, monkeypatch, limit, flags, jobs):
    monkeypatch.setenv("LIMIT", str(limit))
    monkeypatch.setenv("STATE", "COMPLETED")
    status, _, messages = cli(*RUN, *flags, "--results", tmp_path / "results")
    assert status == 0 and len(queue()["ids"]) == jobs and "[6/6]" in messages


def test_a_job_takes_the_runs_of_one_model(tmp_path):
    written = tasks.write_tasks(plan("blimp", [*"abc"], VARIANTS, {}, full=False), tmp_path, cache=True)
    models = [[task.job.parameters["model"] for task in batch] for batch in slurm.batches(written, 3)]
    assert models == [["a", "a"], ["b", "b"], ["c", "c"]]
