"""Less rounding error in Pythia's attention.

In its last layers the keys share a huge common part, and attention logits pass 100,000, where
float32 has two decimals left. Softmax ignores whatever all keys share, so taking out their mean
changes nothing but the error, which falls from about 0.01 nats a token at worst to about 0.001.
"""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface


def centre_keys(model: Any) -> None:
    if model.config.model_type == "gpt_neox":
        AttentionInterface.register("centred_sdpa", _centred_attention)
        AttentionMaskInterface.register("centred_sdpa", AttentionMaskInterface()["sdpa"])
        model.set_attn_implementation("centred_sdpa")


def _centred_attention(module: Any, query: torch.Tensor, key: torch.Tensor, *rest: Any, **options: Any) -> Any:
    return AttentionInterface()["sdpa"](module, query, key - key.mean(2, keepdim=True), *rest, **options)
