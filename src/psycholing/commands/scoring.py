"""The commands that score a user's file. Tables go to standard output, and all else to standard error."""

import sys
from argparse import Namespace
from collections.abc import Collection
from math import log
from pathlib import Path
from typing import Any

import pandas as pd

import psycholing
from psycholing.errors import InputError
from psycholing.report import export
from psycholing.report.provenance import signature
from psycholing.stimuli.factorial import read_design
from psycholing.stimuli.suite_files import read_suite
from psycholing.stimuli.tables import PAIR_COLUMNS, carry_columns, read_table


def score(args: Namespace) -> None:
    _check_outputs(args, args.plot)
    if args.unit == "token" and args.boundary:
        raise InputError("The boundary correction applies to words and sentences, not to tokens.")
    table = read_table(args.file)
    column = "text" if "text" in table else "sentence"
    options = _given(args, "bos", "nats") | ({} if args.unit == "token" else _given(args, "boundary"))
    scores = getattr(_scorer(args), f"{args.unit}s")(table[column], **options)
    _finish(
        args,
        carry_columns(scores, table, [column]),
        f"Scored {len(scores):,} {args.unit}(s) in {len(table):,} text(s).",
    )
    if args.plot:
        with export.replacing(args.plot) as draft:
            psycholing.plot_words(scores).savefig(draft)


def pairs(args: Namespace) -> None:
    from psycholing.report.stats import wilson

    _check_outputs(args)
    table = read_table(args.file, PAIR_COLUMNS)
    options = _given(args, "separator", "bos", "boundary", "sample", "seed", "nats")
    scores = psycholing.score_pairs(_scorer(args), table, **options)
    correct, ties = scores["outcome"] == "correct", (scores["outcome"] == "tie").sum()
    _finish(args, scores, f"{correct.sum()} of {len(scores)} correct, {wilson(correct):.1%}; {ties} tied.")


def suite(args: Namespace) -> None:
    from psycholing.report.stats import wilson
    from psycholing.report.suite_view import suite_page

    _check_outputs(args, args.report, [".html", ".htm"])
    items = read_suite(args.file, args.formula)
    if not items.predictions and not args.regions:
        raise InputError(f"{args.file} holds no prediction. Give one with --formula, or ask for --regions.")
    regions, outcomes = psycholing.score_suite(_scorer(args), items, **_given(args, "bos", "boundary", "punctuation"))
    summary = [
        f"Prediction {number}: {passed.sum()} of {len(passed)} items, {wilson(passed):.2%}."
        for number, passed in outcomes.groupby("prediction")["passed"]
    ]
    table = regions.copy() if args.regions else outcomes.copy()
    if args.nats:  # Only what is printed: a formula's constants are in bits.
        table["surprisal" if args.regions else "margin"] *= log(2)
        table.attrs["unit"] = "nats"
    _finish(args, table, "\n".join(summary) or f"Scored {len(items.items)} item(s).")
    if args.report:
        with export.replacing(args.report) as draft:
            draft.write_text(suite_page(items, regions.assign(model=args.model), signature(regions)), "utf-8")


def factorial(args: Namespace) -> None:
    from psycholing.report.tables import formatted

    _check_outputs(args, args.plot)
    design, factors = read_design(args.file, args.factor)
    options = _given(args, "spillover", "bos", "boundary", "nats")
    result = psycholing.score_factorial(_scorer(args), design, factors=factors, **options)
    effects, table = result.effects, getattr(result, args.table)
    summary = [
        f"{effect.region}, {effect.contrast}: {interval}, {effect.n} items"
        for effect, interval in zip(effects.itertuples(), formatted(effects, "+.2f"), strict=True)
    ]
    _finish(args, table, "\n".join(summary))
    if args.plot:
        with export.replacing(args.plot) as draft:
            result.plot().savefig(draft)


def predict(args: Namespace) -> None:
    _check_outputs(args)
    table = read_table(args.file, [["prefix"], ["text"]])
    column = "prefix" if "prefix" in table else "text"
    if "target" in table:
        table = read_table(table, [[column, "target"]])
    scorer = _scorer(args)
    scores = psycholing.next_token(scorer, table[column], table.get("target"), **_given(args, "bos", "nats"))
    if args.top:
        words = psycholing.completions(scorer, table[column], top=args.top, **_given(args, "bos"))
        for rank, ranked in words.set_index("item").groupby("rank"):
            scores[f"word_{rank}"] = scores["item"].map(ranked["word"])
            scores[f"probability_{rank}"] = scores["item"].map(ranked["probability"])
    used = [name for name in (column, "target") if name in table]
    _finish(args, carry_columns(scores, table, used), f"Predicted after {len(table):,} prefix(es).")


def _check_outputs(
    args: Namespace, extra: Path | None = None, suffixes: Collection[str] = export.FIGURE_SUFFIXES
) -> None:
    if args.output:
        export.check_destination(args.output, export.TABLE_SUFFIXES, args.file)
    if extra:
        export.check_destination(extra, suffixes, args.file)


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    """The options that the user set; the others keep the defaults of the function they go to."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _scorer(args: Namespace) -> Any:
    options = _given(args, "revision", "device", "dtype", "pll", "context", "trust_remote_code")
    return psycholing.Scorer(args.model, cache=not args.no_cache, **options)


def _finish(args: Namespace, table: pd.DataFrame, summary: str) -> None:
    export.write_table(table, args.output)
    print(summary, signature(table), sep="\n", file=sys.stderr)
