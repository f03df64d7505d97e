"""The commands that make and check the book's results, and fetch its data."""

import os
import secrets
import shlex
import sys
from argparse import Namespace
from unittest.mock import patch

from psycholing.errors import InputError
from psycholing.experiments import plan
from psycholing.experiments.runner import run_jobs
from psycholing.report import export, store
from psycholing.report.models import full_name
from psycholing.stimuli import downloads


def run(args: Namespace) -> None:
    if bool(args.experiments) == args.all:
        raise InputError(f"Name the experiments to run ({', '.join(plan.EXPERIMENTS)}), or give --all.")
    plan.require_experiments(args.experiments)
    options = {name: value for name in ("revision", "device", "dtype") if (value := getattr(args, name))}
    overrides = dict(args.parameters) | options
    models = args.model + ([overrides.pop("model")] if "model" in overrides else [])
    jobs = [
        job
        for experiment in args.experiments or plan.EXPERIMENTS
        for job in plan.plan(experiment, models, args.variant, overrides, args.full)
    ]
    if not jobs:
        raise InputError("The book has no run of that variant. Name a model for it with --model.")
    if args.dry_run:
        flags = [part for name, value in overrides.items() for part in ("-p", name, value)]
        flags += ["--full"] * args.full + ["--no-cache"] * args.no_cache + [f"--results={args.results}"]
        for job in jobs:
            variant = [f"--variant={job.listed_as}"] if job.listed_as else []
            model = f"--model={job.parameters['model']}"
            print(shlex.join(["psycholing", "run", job.experiment, *variant, model, *flags]))
        return
    with patch.dict(os.environ, {"PSYCHOLING_NO_SCORE_CACHE": "1"} if args.no_cache else {}):
        run_jobs(jobs, args.results, args.resume)


def verify(args: Namespace) -> int:
    plan.require_experiments(args.experiments)
    if args.output:
        export.check_destination(args.output, export.TABLE_SUFFIXES)
    if args.items < 1:
        raise InputError(f"--items must be 1 or more, not {args.items}.")
    models = [full_name(model) for model in args.model]
    runs = [
        run
        for experiment in args.experiments or plan.EXPERIMENTS
        for run in store.find_runs(experiment, results=args.results)
        if not models or run.record["model"] in models
    ]
    if not runs:
        raise InputError(f"Nothing was checked: {args.results} holds no such run. Make one with `psycholing run`.")
    from psycholing.experiments.verify import verify_runs

    seed = secrets.randbelow(1_000_000) if args.seed is None else args.seed
    checks = verify_runs(runs, args.items, seed, args.device)
    export.write_table(checks, args.output)
    counts = checks["status"].value_counts()
    print(
        ", ".join(f"{count} {status}" for status, count in counts.items()),
        f"(--seed {seed})",
        file=sys.stderr,
    )
    if set(counts.index) <= {"skipped"}:
        raise InputError("Nothing was checked: every run had to be skipped.")
    return int("failed" in counts)


def fetch(args: Namespace) -> None:
    names = args.names or [name for name in downloads.REPOSITORIES if name not in downloads.ON_REQUEST]
    wanted = {name: downloads.files_of(name) for name in names}
    failures = []
    for name, paths in wanted.items():
        try:
            for path in paths:
                downloads.fetch(name, path)
        except InputError as error:
            failures.append(str(error))
        else:
            print(f"{name}: {len(paths)} files are in the cache, and match their checksums.", file=sys.stderr)
    if failures:
        raise InputError("\n".join(failures))
