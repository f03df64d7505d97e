"""Faster or more exact ways to do what a model asks of torch.

Products on the CPU go through the oneDNN library that torch ships. It reads the model's own weights,
so there is no second copy of them, however large the model.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from transformers.pytorch_utils import Conv1D

HALVES = (torch.float16, torch.bfloat16)
# oneDNN keeps a kernel of most of a megabyte for each number of rows that it meets, so we round those up.
ROWS_STEP = 8
# So many nodes of a prefix tree attend together, to just the nodes that any of them can see.
ATTENTION_ROWS = 64


class Replacements(TorchFunctionMode):
    """Within this context, the functions of this module stand in for torch's."""

    def __init__(self, centre_keys: bool) -> None:
        super().__init__()
        self.centre_keys = centre_keys
        self.positions = np.arange(0)  # Of this pass's tokens, in their texts.
        self.table: dict[Callable[..., Any], Callable[..., Any]] = {
            functional.linear: linear,
            torch.addmm: _addmm,
            functional.scaled_dot_product_attention: self._attention,
        }

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.table.get(function, function)(*args, **(kwargs or {}))

    def _attention(self, query: Any, key: Any, value: Any, attn_mask: Any = None, *rest: Any, **options: Any) -> Any:
        if self.centre_keys:  # Softmax ignores whatever all keys share, but rounding doesn't.
            key = key - key.mean(2, keepdim=True)
        attend = functional.scaled_dot_product_attention
        if not _is_tree_mask(attn_mask, query, key):
            return attend(query, key, value, attn_mask, *rest, **options)
        parts = []
        for queries, mask in zip(query.split(ATTENTION_ROWS, 2), attn_mask.split(ATTENTION_ROWS, 2), strict=True):
            seen = (mask.amax((0, 1, 2)) > torch.finfo(mask.dtype).min).nonzero()[:, 0]
            keys, values = key.index_select(2, seen), value.index_select(2, seen)
            parts.append(attend(queries, keys, values, mask.index_select(3, seen), *rest, **options))
        return torch.cat(parts, 2)


def _is_tree_mask(mask: torch.Tensor | None, query: torch.Tensor, key: torch.Tensor) -> bool:
    if mask is None or not mask.is_cpu or not mask.is_floating_point():
        return False
    return mask.shape == (1, 1, query.shape[-2], key.shape[-2])


def linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if input.dtype == torch.float32 and weight.dtype in HALVES:
        # A slab at a time, so that the copy is small. For a few rows it has to stay in the processor's cache.
        size = 2**19 if weight.is_cpu and input.numel() < 2**19 else 2**22
        output = torch.cat([linear(input, slab.float()) for slab in weight.split(size // weight.shape[1] or 1)], -1)
        return output if bias is None else output.add_(bias)
    plain = type(weight) in (torch.Tensor, torch.nn.Parameter) and weight.dim() == 2 and weight.is_contiguous()
    if plain and weight.is_cpu and input.dtype == weight.dtype and input.numel():
        if _onednn_works(input.dtype):
            return _onednn_linear(input, weight, bias)
        if input.dtype in HALVES:  # The processor lacks such products, and torch's own stand-in is very slow.
            return linear(input.float(), weight, bias).to(input.dtype)
    return functional.linear(input, weight, bias)


def gelu(input: torch.Tensor) -> torch.Tensor:
    """GPT-2's activation, which transformers spells in eight operations. Here tanh(u) is 2 sigmoid(2u) - 1."""
    scale = 2 * math.sqrt(2 / math.pi)
    inner = torch.addcmul(input.new_tensor(scale), input, input, value=0.044715 * scale)
    return inner.mul_(input).sigmoid_().mul_(input)


def lay_out(model: Any) -> None:
    """GPT-2 stores its weights transposed. Turn them in memory, keeping their shape, so that `linear` serves."""
    for layer in model.modules():
        if type(layer) is Conv1D:
            layer.weight.data = layer.weight.data.T.contiguous().T


def _addmm(bias: torch.Tensor, rows: torch.Tensor, weight: torch.Tensor, **options: Any) -> torch.Tensor:
    if options or bias.shape != weight.shape[1:]:
        return torch.addmm(bias, rows, weight, **options)
    return linear(rows, weight.T, bias)


def _onednn_linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    rows = input.reshape(-1, input.shape[-1])
    count = len(rows)
    if missing := -count % ROWS_STEP:
        rows = functional.pad(rows, (0, 0, 0, missing))
    result = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return result[:count].view(*input.shape[:-1], len(weight))


@cache
def _onednn_works(dtype: torch.dtype) -> bool:
    """This operator is not a public part of torch, so try it before relying on it."""
    weight, rows = torch.arange(512).view(32, 16) % 5, torch.arange(48).view(3, 16) % 3  # Exact in any precision.
    try:
        result = _onednn_linear(rows.to(dtype), weight.to(dtype), None)
    except (AttributeError, RuntimeError, TypeError):
        return False
    return torch.equal(result.long(), rows @ weight.T) and "AVX" in torch.backends.cpu.get_cpu_capability()
