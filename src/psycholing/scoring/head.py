"""The output layer of a causal model, applied only where it is read."""

from functools import cached_property
from typing import Any

import numpy as np
import torch

from psycholing.scoring import kernels
from psycholing.scoring.tokens import space_initial
from psycholing.scoring.windows import LogProbs


class Head:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.layer = model.get_output_embeddings()
        self.width = len(self.layer.weight)
        self.spaced, other = space_initial(tokenizer, self.width)
        ends_word = self.spaced.copy()
        if tokenizer.eos_token_id is not None:
            ends_word[tokenizer.eos_token_id] = True
        # Three masses come from one product: everything, `BOUNDARY` and `OPENING`.
        groups = np.stack([np.ones(self.width), ends_word, other])
        self.groups = torch.tensor(groups, dtype=torch.float32, device=model.device)
        # A slab's logits stay in the processor's cache while they are summed; the whole layer's would not.
        self.slab = 4096 if model.device.type == "cpu" else 65536

    @cached_property
    def _slabs(self) -> list[kernels.Product]:
        weights = self.layer.weight.split(self.slab)
        biases = [None] * len(weights) if self.layer.bias is None else self.layer.bias.split(self.slab)
        return [kernels.product(weight, bias) for weight, bias in zip(weights, biases, strict=True)]

    @torch.inference_mode()
    def read(self, hidden: torch.Tensor, rows: np.ndarray, targets: np.ndarray) -> LogProbs:
        """The log-probabilities of `targets`, each after the state `hidden[row]`."""
        chosen = torch.empty(len(rows), device=hidden.device)
        peaks, sums = [], []
        for number, product in enumerate(self._slabs):
            logits, first = product(hidden).float(), number * self.slab
            inside = np.flatnonzero(targets // self.slab == number)
            chosen[inside] = logits[rows[inside], targets[inside] - first]
            peaks.append(logits.amax(1))
            sums.append(self.groups[:, first : first + self.slab] @ _exp(logits.sub_(peaks[-1][:, None])).T)
        # Everything stays relative to the peak: Pythia's logits are near 1000, where float32 is coarse.
        peak = torch.stack(peaks).amax(0)
        masses = (torch.stack(sums) * (torch.stack(peaks) - peak).exp()[:, None]).sum(0)
        return _normalised(chosen - peak[rows], masses[:, rows])

    @torch.inference_mode()
    def read_logits(self, logits: torch.Tensor, targets: np.ndarray) -> LogProbs:
        """The same, from logits that the model's own head has made, one row for each target."""
        logits = logits.float() - logits.amax(1, keepdim=True).float()
        chosen = logits[np.arange(len(targets)), targets]
        return _normalised(chosen, self.groups @ _exp(logits).T)


def _exp(logits: torch.Tensor) -> torch.Tensor:
    # Below this floor a term can't change a sum, and would make subnormal numbers, which are slow.
    return logits.clamp_(min=-80).exp_()


def _normalised(chosen: torch.Tensor, masses: torch.Tensor) -> LogProbs:
    logs = masses.clamp(min=1e-37).log()
    return (torch.stack([chosen, logs[1], logs[2]], 1) - logs[0, :, None]).cpu().numpy()
