"""`psycholing run`: execute notebooks, and store their results."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from psycholing.errors import InputError
from psycholing.runs import catalogue, filing, grid, slurm, store
from psycholing.runs.plan import Job, duration, plan
from psycholing.runs.runner import run_jobs

_PARAMETER_FLAGS = ["revision", "device", "dtype", "encoding", "verbatim"]
_SBATCH_NAMES = {
    "partition": "partition",
    "gpus": "gpus-per-node",
    "cpus": "cpus-per-task",
    "memory": "mem",
    "time": "time",
}


def main(args: Namespace) -> None:
    if bool(args.experiments) == args.all:
        raise InputError(f"Name the experiments to run ({', '.join(catalogue.studies())}), or give --all.")
    catalogue.require_studies(args.experiments)
    executor = _executor(args)
    options = {name: value for name in _PARAMETER_FLAGS if (value := getattr(args, name))}
    overrides = dict(args.parameters) | options
    models = args.model + ([overrides.pop("model")] if "model" in overrides else [])

    jobs = []
    for experiment in args.experiments or catalogue.studies():
        jobs += plan(experiment, models, args.variant, overrides, args.full)
    if not jobs:
        raise InputError("The book has no run of that variant. Name a model for it with --model.")
    if not args.dry_run:
        filing.prepare(args.results)
    planned = jobs
    if args.resume or executor:
        jobs = grid.still_to_do(jobs, args.results, args.force)

    if args.dry_run:
        for job in jobs:
            print(_as_command(job, overrides, args))
        print(_total_time(jobs), file=sys.stderr)
        return
    try:
        if executor and jobs:
            grid.run_grid(jobs, args.results, executor, cache=not args.no_cache)
        else:
            run_jobs(jobs, args.results, cache=not args.no_cache)
    except InputError:  # Some runs failed, and the others still have their results.
        _print_headlines(planned, args.results)
        raise
    _print_headlines(planned, args.results)


def _total_time(jobs: Sequence[Job]) -> str:
    known = [job.minutes for job in jobs if job.minutes]
    if not known:
        return f"{len(jobs)} run(s), with no estimate of their time."
    others = f", and {len(jobs) - len(known)} with no estimate" if len(known) < len(jobs) else ""
    return f"{len(known)} run(s) in {duration(sum(known))} at GPT-2's size on two cores{others}."


def _print_headlines(jobs: Sequence[Job], results: Path) -> None:
    """Of each stored run that a test of the front page rests on, over all the items of that run."""
    lines = []
    for job in jobs:
        for test in catalogue.study(job.experiment).tests:
            if job.variant == test.variant:
                with suppress(store.DamageError, InputError):  # It failed, is still in a queue, or lacks a table.
                    run = store.read_intact(job.folder(results))
                    values = test.of_run(run.label, {name: run.table(name) for name in test.tables})
                    lines += [test.in_words(values, model) for model in values.models]
    if lines:
        print(f"Now in {results}, with 95% intervals:", *dict.fromkeys(lines), sep="\n  ", file=sys.stderr)


def _executor(args: Namespace) -> grid.Executor | None:
    """None for the default: one run after another."""
    flags = [flag for flag in (*_SBATCH_NAMES, "slurm", "tasks") if getattr(args, flag) is not None]
    if flags and args.executor != "slurm":
        raise InputError(f"--{flags[0]} is for --executor slurm.")
    if not args.jobs and not args.executor:
        return None
    if args.executor == "slurm" and not args.dry_run:
        slurm.require_slurm()
    options = {name: str(value) for flag, name in _SBATCH_NAMES.items() if (value := getattr(args, flag))}
    return grid.Executor(args.executor == "slurm", args.jobs, args.tasks, options | (args.slurm or {}))


def _as_command(job: Job, overrides: dict[str, str], args: Namespace) -> str:
    words = ["psycholing", "run", job.experiment]
    if job.listed_as:
        words.append(f"--variant={job.listed_as}")
    words.append(f"--model={job.model}")
    for name, value in overrides.items():
        words += ["-p", name, str(value)]
    if args.full:
        words.append("--full")
    if args.no_cache:
        words.append("--no-cache")
    return shlex.join([*words, f"--results={args.results}"])
