"""Causal models: the prefix tree where it is right for the model in hand, padded batches elsewhere."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from psycholing.errors import InputError
from psycholing.scoring.head import Head
from psycholing.scoring.loading import Loaded
from psycholing.scoring.tokens import Tokens
from psycholing.scoring.tree import score_tree
from psycholing.scoring.windows import Finished, LogProbs, Window, spans

_LOCAL_ATTENTION = ["sliding_window", "window_size", "attention_chunk_size"]
_PROBES = ["The dog that we saw ran home.", "The dog that we fed slept.", "The cat sat down.", "We left."]


class CausalEngine:
    def __init__(self, loaded: Loaded, context: int) -> None:
        self.model, self.tokenizer, self.context = loaded.model, loaded.tokenizer, context
        self.head = Head(self.model, self.tokenizer)
        candidates = [self.tokenizer.bos_token_id, self.tokenizer.eos_token_id]
        self.bos_id = next((token for token in candidates if token is not None), None)
        # Attention is dense within a chunk, so the CPU takes the smallest that keeps its products fast.
        self.chunk = 384 if self.model.device.type == "cpu" else 2048
        limits = [getattr(self.model.config, name, None) for name in _LOCAL_ATTENTION]
        self.attention_span = min((limit for limit in limits if limit), default=np.inf)
        self.tree_is_valid = self._probe()

    def opening(self, bos: bool) -> list[int]:
        if bos and self.bos_id is None:
            raise InputError("This model has neither a BOS nor an EOS token. Score with --no-bos (bos=False).")
        return [self.bos_id] if bos and self.bos_id is not None else []

    def windows(self, tokens: Tokens, first: int, bos: bool, closing: bool) -> list[Window]:
        """Windows that read the tokens from `first` on. With `closing`, one more row tells what follows."""
        opening = self.opening(bos)
        ids = np.append(tokens.ids, np.zeros(int(closing), dtype=np.int32))
        windows = []
        for left, right, start, stop in spans(len(ids), max(first, not bos), self.context - bos, lookahead=0):
            seen = np.concatenate([np.array(opening, dtype=np.int32), ids[left:right]])
            windows.append(Window(seen, start - left + bos, stop - left + bos))
        return windows

    def score(self, windows: Sequence[Window]) -> Iterator[Finished]:
        # The tree's mask replaces the model's own, so it serves only where no sliding window would bite.
        longest = max(len(window.ids) for window in windows)
        if self.tree_is_valid and longest + self.chunk <= self.attention_span:
            return score_tree(self.model, self.head, windows, self.chunk)
        return self.score_padded(windows)

    def score_padded(self, windows: Sequence[Window]) -> Iterator[Finished]:
        """Batches of like length through the model's own forward pass. No token can see padding on its right."""
        order = sorted(range(len(windows)), key=lambda index: -len(windows[index].ids))
        done = 0
        while done < len(order):
            batch = order[done : done + max(1, 2 * self.chunk // len(windows[order[done]].ids))]
            logits = self.logits([windows[index].ids[:-1] for index in batch])
            yield [(index, self._read(rows, windows[index])) for index, rows in zip(batch, logits, strict=True)]
            done += len(batch)

    @torch.inference_mode()
    def logits(self, sequences: Sequence[Sequence[int] | np.ndarray]) -> torch.Tensor:
        rows = [torch.tensor(ids, dtype=torch.long, device=self.model.device) for ids in sequences]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        return self.model(input_ids=ids, attention_mask=torch.ones_like(ids), use_cache=False).logits

    def _read(self, logits: torch.Tensor, window: Window) -> LogProbs:
        return self.head.read_logits(logits[window.start - 1 : window.stop - 1], window.ids[window.start :])

    def _probe(self) -> bool:
        """Whether the tree agrees with plain scoring: not so for ALiBi, state spaces or scaled logits."""
        encoded = self.tokenizer(_PROBES, add_special_tokens=False).input_ids
        sequences = [np.array(ids[: self.context], dtype=np.int32) for ids in encoded]
        windows = [Window(ids, 1, len(ids)) for ids in sequences]
        logits = self.logits([ids[:-1] for ids in sequences]).float()
        # Rounding error grows with the logits, and is far larger in half precision.
        tolerance = 2e-4 + 1e-5 * float(logits.abs().max()) if self.model.dtype == torch.float32 else 0.25
        if (logits[0, 0] - logits[2, 0]).abs().max() > 10 * tolerance:  # Both texts begin with "The".
            raise InputError("This model looks at later words but is no masked model, so it gives no surprisal.")
        plain = [self._read(rows, window) for rows, window in zip(logits, windows, strict=True)]
        try:
            fast = [pair for part in score_tree(self.model, self.head, windows, chunk=12) for pair in part]
        except Exception:  # An architecture may reject the mask or the cache in any way at all.
            return False
        return all(np.abs(rows - plain[index]).max() <= tolerance for index, rows in fast)
