"""How far half precision moves a sentence from its float32 score: the table in the manual's Models page.

    python benchmarks/precision.py openai-community/gpt2 EleutherAI/pythia-160m

On the CPU the products are rounded as hardware rounds them, so the result doesn't depend on whether this processor has
them. With `--device cuda` they are the GPU's own. Float32 on the CPU is the reference for both.
"""

import argparse
import gc
from unittest.mock import patch

import numpy as np
import torch
import workloads

from psycholing import Scorer
from psycholing.scoring.engine import calibration, kernels
from psycholing.stimuli.samples import seeded_order

COLUMNS = ["Model", "Precision", "Sentences", "Mean error", "Largest", "Layers' weights in rounded products"]
_linear = kernels.linear


def rounded_linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """A half-precision product sums in float32, and rounds the sum."""
    return _linear(input.float(), weight, bias).to(input.dtype)


def sample(size: int) -> list[str]:
    """Half from SyntaxGym, and half from ten of BLiMP's paradigms."""
    sets = [workloads.syntaxgym(), workloads.blimp(paradigms=10)]
    return [texts[index] for texts in sets for index in seeded_order(len(texts), 0)[: size // 2]]


def row(model: str, dtype: str, device: str, texts: list[str]) -> list[str]:
    exact = Scorer(model, device="cpu", progress=False).sentences(texts)["surprisal"]
    gc.collect()  # Large models fit only one at a time.
    linear = rounded_linear if device == "cpu" else _linear
    with patch.object(kernels, "linear", linear), patch.object(calibration, "has_fast_products"):
        scorer = Scorer(model, dtype=dtype, device=device, cache=False, progress=False)
        errors = (scorer.sentences(texts)["surprisal"] - exact).abs().to_numpy()
    network = scorer._pipeline.engine.network
    weights = calibration.layer_weights(network.model).values()
    rounded = np.average([network.arithmetic.rounds(w) for w in weights], weights=[w.numel() for w in weights])
    mean = f"{errors.mean():.3f} ± {1.96 * errors.std(ddof=1) / len(errors) ** 0.5:.3f}"
    return [model.split("/")[-1], dtype, str(len(texts)), mean, f"{errors.max():.2f}", f"{rounded:.0%}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--dtype", nargs="+", choices=["bfloat16", "float16"], default=["bfloat16"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--sentences", type=int, default=200)
    args = parser.parse_args()
    texts = sample(args.sentences)
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for model in args.models:
        for dtype in args.dtype:
            print(f"| {' | '.join(row(model, dtype, args.device, texts))} |", flush=True)
