"""Prints the table of the manual's Performance page, which also gives the method. Run it on an idle Linux machine.

    pip install lm-eval accelerate minicons    # They are not dependencies of psycholing.
    python benchmarks/speed.py
    python benchmarks/speed.py --model distilbert/distilgpt2 --texts 8    # A quick trial.

It fails if the tools' scores differ in float32.
"""

import argparse
import math
import platform
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import torch
from peers import PEERS, Peer
from workloads import WORKLOADS

from psycholing import Scorer
from psycholing.report.models import shown_as
from psycholing.scoring.engine.calibration import has_fast_products

COLUMNS = ["Run", "psycholing", *PEERS, "Lead", "Error: ours, theirs"]
BATCH_TEXTS, BATCH_TOKENS = 32, 2048  # A peer's batch has at most so many.
WARM_UP = ["Warm up.", "Warm up too."]


class Timed(NamedTuple):
    nats: np.ndarray  # NaN for the texts for which a peer's time ran out.
    seconds: float  # Scaled to all the texts.
    lengths: np.ndarray  # In tokens.


class Setup(NamedTuple):
    model: str
    dtype: str
    device: str


Workloads = dict[str, list[str]]
Timings = dict[str, Timed]  # By workload.


def time_ours(setup: Setup, workloads: Workloads) -> Timings:
    scorer = Scorer(setup.model, dtype=setup.dtype, device=setup.device, cache=False, progress=False)
    scorer.sentences(WARM_UP)
    timings = {}
    for workload, texts in workloads.items():
        started = perf_counter()
        table = scorer.sentences(texts, nats=True)
        timings[workload] = Timed(table["surprisal"].to_numpy(), perf_counter() - started, table["tokens"].to_numpy())
    return timings


def time_peer(name: str, setup: Setup, workloads: Workloads, ours: Timings, limit: float) -> Timings:
    peer = PEERS[name](*setup)
    peer(WARM_UP)
    return {workload: time_batches(peer, texts, ours[workload].lengths, limit) for workload, texts in workloads.items()}


def time_batches(peer: Peer, texts: list[str], lengths: np.ndarray, limit: float) -> Timed:
    """Batches of like length, in a seeded order, until all are done or `limit` seconds have passed."""
    size = max(1, min(BATCH_TEXTS, BATCH_TOKENS // lengths.max()))
    batches = np.split(np.argsort(lengths, kind="stable"), range(size, len(texts), size))
    nats, started = np.full(len(texts), np.nan), perf_counter()
    for number in np.random.default_rng(0).permutation(len(batches)):
        nats[batches[number]] = peer([texts[index] for index in batches[number]])
        if (seconds := perf_counter() - started) > limit:
            break
    return Timed(nats, seconds * lengths.sum() / lengths[~np.isnan(nats)].sum(), lengths)


def alone(function: Callable[..., Timings], *arguments: Any) -> Timings:
    """In a process of its own, so that no tool inherits another's memory or settings."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def bits_off(run: Timed, exact: Timed) -> float:
    return np.nanmean(np.abs(run.nats - exact.nats)) / math.log(2)


def rows(model: str, device: str, workloads: Workloads, dtypes: list[str], limit: float) -> Iterator[list[str]]:
    exact = alone(time_ours, Setup(model, "float32", device), workloads)
    for dtype in dtypes:
        setup = Setup(model, dtype, device)
        ours = exact if dtype == "float32" else alone(time_ours, setup, workloads)
        theirs = [alone(time_peer, name, setup, workloads, exact, limit) for name in PEERS]
        for workload in workloads:
            own, peers = ours[workload], [timings[workload] for timings in theirs]
            errors = [bits_off(peer, exact[workload]) for peer in peers]
            if dtype == "float32" and max(errors) > 0.02:
                raise SystemExit(f"The scores of {workload} differ by {max(errors):.3f} bits, so times mean nothing.")
            rounded = dtype != "float32"
            speed_up = f" ({exact[workload].seconds / own.seconds:.2f}×)" if rounded else ""
            our_error = f"{bits_off(own, exact[workload]):.3f}" if rounded else "–"
            yield [
                f"{shown_as(model)}, {dtype}, {workload}",
                f"{own.seconds:,.1f} s{speed_up}",
                *(f"{'~' if np.isnan(peer.nats).any() else ''}{peer.seconds:,.0f} s" for peer in peers),
                f"{min(peer.seconds for peer in peers) / own.seconds:.1f}×",
                f"{our_error}, {min(errors):.3f}",
            ]


def machine(device: str) -> str:
    if device != "cpu":
        return torch.cuda.get_device_name(device)
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    products = "has" if has_fast_products(torch.bfloat16) else "has no"
    processor = f"{name[1] if name else platform.machine()}, which {products} bfloat16 products"
    return f"{torch.get_num_threads()} core(s) of {processor}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="openai-community/gpt2", help="a causal model")
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    parser.add_argument("--workload", action="append", choices=WORKLOADS, help="may be repeated; default: all")
    parser.add_argument("--dtype", nargs="+", choices=["float32", "bfloat16"], help="default: what the processor has")
    parser.add_argument("--texts", type=int, help="only the first so many of each workload")
    parser.add_argument("--peer-seconds", type=float, default=30, help="after so long, a peer's time is scaled")
    args = parser.parse_args()
    chosen = {name: WORKLOADS[name]()[: args.texts] for name in args.workload or WORKLOADS}
    # Without such products a peer takes minutes over one batch, and a lead over it would mean nothing.
    has_products = args.device != "cpu" or has_fast_products(torch.bfloat16)
    dtypes = args.dtype or (["float32", "bfloat16"] if has_products else ["float32"])
    packages = ", ".join(f"{package} {version(package)}" for package in ("torch", "transformers", *PEERS))
    print(f"On {machine(args.device)}; {packages}.\n")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for cells in rows(args.model, args.device, chosen, dtypes, args.peer_seconds):
        print(f"| {' | '.join(cells)} |", flush=True)
