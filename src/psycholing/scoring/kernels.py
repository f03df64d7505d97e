"""Faster float32 matrix products on the CPU, through the oneDNN library that torch ships.

Weights are laid out for the kernel once, not at every call, and GPT-2's activation, which
transformers spells in eight operations, is folded into the product before it. The arithmetic stays
float32. Anywhere else (a GPU, half precision, a build without oneDNN) nothing is changed.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

Product = Callable[[torch.Tensor], torch.Tensor]
# The laid-out weights are a second copy, which a larger model may have no room for.
MOST_PARAMETERS = 1_000_000_000
# oneDNN keeps a kernel of most of a megabyte for each number of rows that it meets, so we round those up.
ROWS_STEP = 8


def product(weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool = False) -> Product:
    """`x @ weight.T + bias` as a function of `x`. Only oneDNN can apply `gelu` as well."""
    if not _suits(weight):
        return partial(torch.nn.functional.linear, weight=weight, bias=bias)
    return _onednn_product(weight, bias, gelu)


def accelerate(model: Any) -> None:
    if not _suits(next(model.parameters())) or model.num_parameters() > MOST_PARAMETERS:
        return
    head = model.get_output_embeddings()
    for parent in list(model.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) in (torch.nn.Linear, Conv1D) and layer is not head:
                gelu = name == "c_fc" and isinstance(getattr(parent, "act", None), NewGELUActivation)
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                layer.forward = product(weight, layer.bias, gelu)
                if gelu:
                    parent.act = torch.nn.Identity()
    _release_unused_weights(model)


def _release_unused_weights(model: Any) -> None:
    """Nothing reads a Conv1D's weight any more. Some architectures do read a Linear's, so those stay."""
    if layers := [layer for layer in model.modules() if type(layer) is Conv1D]:
        for layer in layers:
            layer.weight = None
        for parameter in model.parameters():  # The checkpoint stays mapped while any tensor points into it.
            parameter.data = parameter.data.clone()


def _onednn_product(weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> Product:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 256)
    activation: tuple[str, list[float], str] = ("gelu", [], "tanh") if gelu else ("none", [], "")

    def multiply(x: torch.Tensor) -> torch.Tensor:
        rows = x.reshape(-1, x.shape[-1])
        count = len(rows)
        if missing := -count % ROWS_STEP:
            rows = torch.nn.functional.pad(rows, (0, 0, 0, missing))
        result = torch.ops.mkldnn._linear_pointwise(rows, packed, bias, *activation)
        return result[:count].view(*x.shape[:-1], result.shape[-1])

    return multiply


def _suits(weight: torch.Tensor) -> bool:
    return weight.device.type == "cpu" and weight.dtype == torch.float32 and _onednn_works()


@cache
def _onednn_works() -> bool:
    """These operators are not a public part of torch, so try them before relying on them."""
    weight, x = torch.linspace(-1, 1, 512).view(32, 16), torch.linspace(-1, 1, 48).view(3, 16)
    try:
        result = _onednn_product(weight, None, gelu=True)(x)
    except (AttributeError, RuntimeError, TypeError):
        return False
    exact = torch.allclose(result, torch.nn.functional.gelu(x @ weight.T, approximate="tanh"), atol=1e-5)
    return exact and torch.backends.cpu.get_cpu_capability().startswith("AVX")
