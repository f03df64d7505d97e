"""Running a model that may be the caller's own: whatever a pass needs is set for that pass, and put back after."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from transformers.activations import NewGELUActivation

from psycholing.scoring.engine import architecture, kernels
from psycholing.scoring.engine.half import HalfPrecision


class Network:
    states = torch.float32  # What passes from layer to layer, whatever the weights are stored in.

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.model = model
        centre_keys = architecture.has_huge_keys(model.config)
        half = dtype in kernels.HALVES
        self.arithmetic = HalfPrecision(centre_keys, dtype) if half else kernels.Replacements(centre_keys)
        self._no_cache = {"use_cache": False} if "use_cache" in inspect.signature(model.forward).parameters else {}

    @property
    def on_cpu(self) -> bool:
        return self.model.device.type == "cpu"

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.long, device=self.model.device)

    def logits(self, sequences: Sequence[np.ndarray], sources: Sequence[np.ndarray] = ()) -> torch.Tensor:
        """The model's own forward pass. Sequences are padded on the right, where a causal model doesn't look."""
        ids, _ = self._padded(sequences)
        if sources:
            source_ids, visible = self._padded(sources)
            inputs = {"input_ids": source_ids, "attention_mask": visible, "decoder_input_ids": ids}
        else:
            inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        with self.scoring(positions=np.indices(ids.shape)[1]):
            output = self.model(**inputs, **self._no_cache)
        return output.logits if hasattr(output, "logits") else output[0]

    @contextmanager
    def scoring(self, positions: ArrayLike = ()) -> Iterator[None]:
        """For one pass, whose tokens stand at these `positions` in their texts. Only half precision needs them."""
        self.arithmetic.positions = np.asarray(positions)
        # Not inference mode: a table that a model builds and keeps during a pass would be unfit for training.
        with torch.no_grad(), ExitStack() as undo:
            for module in self.model.modules():
                if module.training:
                    module.training = False
                    undo.callback(setattr, module, "training", True)
                if type(module) is NewGELUActivation and "forward" not in vars(module):
                    module.forward = kernels.gelu
                    undo.callback(delattr, module, "forward")
            config = self.model.config
            if architecture.caps_attention(config) and config._attn_implementation != "eager":
                undo.callback(self.model.set_attn_implementation, config._attn_implementation)
                self.model.set_attn_implementation("eager")
            undo.enter_context(self.arithmetic)
            yield

    def _padded(self, sequences: Sequence[np.ndarray]) -> tuple[torch.Tensor, torch.Tensor]:
        lengths = np.array([len(ids) for ids in sequences])
        filled = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(filled.shape, dtype=np.int64)
        ids[filled] = np.concatenate(sequences)
        return self.tensor(ids), self.tensor(filled)
