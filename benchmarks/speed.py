"""Our scorer beside lm-evaluation-harness and minicons: GPT-2, float32, BOS, no cache. Run it on an idle machine.

    pip install lm-eval accelerate minicons    # They are not dependencies of psycholing.
    python benchmarks/speed.py

Each peer gets the batch size at which it is fastest on a sample, and its texts sorted by length.
Loading a model is not timed; tokenising is. The run fails if the scores differ.
"""

import argparse
import logging
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
import torch
import workloads
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from minicons.scorer import IncrementalLMScorer

from psycholing import Scorer

MODEL = "openai-community/gpt2"
Peer = Callable[[list[str], int], list[float]]


def lm_eval() -> Peer:
    model = HFLM(MODEL, device="cpu", dtype="float32")

    def score(texts: list[str], batch_size: int) -> list[float]:
        model.batch_size_per_gpu = batch_size
        requests = [Instance("loglikelihood", {}, ("", text), index) for index, text in enumerate(texts)]
        return [-log_probability for log_probability, _ in model.loglikelihood(requests, disable_tqdm=True)]

    return score


def minicons() -> Peer:
    model = IncrementalLMScorer(MODEL, "cpu")

    def score(texts: list[str], batch_size: int) -> list[float]:
        order = np.argsort([len(ids) for ids in model.tokenizer(texts).input_ids], kind="stable")
        scores = np.empty(len(texts))
        for start in range(0, len(texts), batch_size):
            batch = order[start : start + batch_size]
            scores[batch] = model.sequence_score([texts[i] for i in batch], lambda x: -x.sum().item(), bos_token=True)
        return scores.tolist()

    return score


def timed(function: Callable[..., object], *arguments: object) -> tuple[float, object]:
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result


def compare(name: str, texts: list[str], scorer: Scorer, peers: dict[str, Peer], long: bool) -> None:
    """With `long` prompts the peers score only the first 10 items, as their cost per item is constant."""
    seconds, ours = timed(lambda: scorer.sentences(texts, nats=True)["surprisal"].to_numpy())
    print(f"{name}: {len(texts):,} texts, psycholing {seconds:.1f} s", flush=True)
    theirs, sizes = (texts[:20], [1, 2, 4]) if long else (texts, [8, 16, 32, 64, 128])
    # Neighbours in length, as in the peers' real batches, so that padding doesn't count against large ones.
    trial = texts[:4] if long else sorted(texts, key=lambda text: scorer.count_tokens(text))[len(texts) // 2 :][:128]
    for peer_name, peer in peers.items():
        peer(trial[:2], 2)
        trials = {size: timed(peer, trial, size)[0] for size in sizes}
        best = min(trials, key=trials.__getitem__)
        peer_seconds, scores = timed(peer, theirs, best)
        difference = np.abs(scores - ours[: len(theirs)]).max()
        ratio = (peer_seconds / len(theirs)) / (seconds / len(texts))
        print(
            f"  {peer_name} {version(peer_name)}, batch {best}: {len(theirs):,} texts, {peer_seconds:.1f} s; "
            f"psycholing is {ratio:.2f}x as fast; scores differ by at most {difference:.5f} nats",
            flush=True,
        )
        if difference > 0.02:
            raise SystemExit("The scores differ, so the times can't be compared.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paradigms", type=int, default=2, help="how many of BLiMP's 67 to score")
    paradigms = parser.parse_args().paradigms
    logging.disable(logging.WARNING)
    print(f"{torch.get_num_threads()} threads, torch {version('torch')}, transformers {version('transformers')}")
    ours, others = (
        Scorer(MODEL, device="cpu", cache=False, progress=False),
        {"lm-eval": lm_eval(), "minicons": minicons()},
    )
    ours.sentences("Warm up.")
    compare("SyntaxGym", workloads.syntaxgym(), ours, others, long=False)
    compare(f"BLiMP, {paradigms} paradigms", workloads.blimp(paradigms), ours, others, long=False)
    compare("PreTENS, 15 shots", workloads.pretens(), ours, others, long=True)
