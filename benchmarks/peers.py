"""The other tools, each as a function from one batch of texts to their surprisals in nats."""

import logging
from collections.abc import Callable

Peer = Callable[[list[str]], list[float]]


def minicons(name: str, dtype: str, device: str) -> Peer:
    from minicons.scorer import IncrementalLMScorer

    logging.disable(logging.WARNING)
    scorer = IncrementalLMScorer(name, device, dtype=dtype)
    return lambda texts: scorer.sequence_score(texts, lambda tokens: -tokens.float().sum().item(), bos_token=True)


def lm_eval(name: str, dtype: str, device: str) -> Peer:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    logging.disable(logging.WARNING)
    harness = HFLM(name, device=device, dtype=dtype)

    def score(texts: list[str]) -> list[float]:
        harness.batch_size_per_gpu = len(texts)
        requests = [Instance("loglikelihood", {}, ("", text), index) for index, text in enumerate(texts)]
        return [-log_probability for log_probability, _ in harness.loglikelihood(requests, disable_tqdm=True)]

    return score


PEERS = {"minicons": minicons, "lm-eval": lm_eval}
