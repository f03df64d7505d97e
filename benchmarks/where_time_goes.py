"""A profile of GPT-2 on the SyntaxGym sentences, and its speed as a share of this machine's matrix-product rate."""

import timeit

import torch
import workloads

from psycholing import Scorer
from psycholing.scoring import kernels


def peak_rate() -> float:
    """Floating-point operations a second, in the fastest large product that torch or oneDNN manages."""
    x, weight = torch.randn(2048, 3072), torch.randn(3072, 3072)
    products = [kernels.product(weight, None), lambda x: x @ weight]
    seconds = min(min(timeit.repeat(lambda p=p: p(x), number=1, repeat=6)) for p in products)
    return 2 * len(x) * weight.numel() / seconds


if __name__ == "__main__":
    texts, scorer = workloads.syntaxgym(), Scorer("openai-community/gpt2", device="cpu", cache=False, progress=False)
    model, nodes = scorer._pipeline.loaded.model, []
    model.get_input_embeddings().register_forward_hook(lambda _, inputs, __: nodes.append(inputs[0].numel()))
    seconds = timeit.timeit(lambda: scorer.sentences(texts), number=1)
    weights = model.config.n_embd * (12 * model.config.n_embd * model.config.n_layer + model.config.vocab_size)
    rate, peak = 2 * weights * sum(nodes) / seconds, peak_rate()
    print(
        f"{sum(nodes):,} prefixes in {seconds:.1f} s: {rate / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s, {rate / peak:.0%}"
    )

    with torch.profiler.profile() as profile:  # Apart, as profiling slows the run.
        seconds = timeit.timeit(lambda: scorer.sentences(sorted(texts)[: len(texts) // 4]), number=1)
    shares = {event.key: event.self_cpu_time_total / 1e6 / seconds for event in profile.key_averages()}
    for name in sorted(shares, key=shares.__getitem__, reverse=True)[:8]:
        print(f"{shares[name]:6.1%}  {name}")
    print(f"{1 - sum(shares.values()):6.1%}  outside torch: tokenising, the tree, masks, tables")
