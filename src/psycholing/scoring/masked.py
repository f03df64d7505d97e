"""Masked models: pseudo-log-likelihood, from one masked copy of the text for each token.

`original` masks the token alone (Salazar et al. 2020). `word-l2r` also masks the later pieces of
its word (Kauf & Ivanova 2023), which would otherwise give a rare word away.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np
import torch

from psycholing.scoring.loading import Loaded
from psycholing.scoring.tokens import Tokens
from psycholing.scoring.windows import Finished, Window, spans

PSEUDO_LIKELIHOODS = ["word-l2r", "original"]


class MaskedEngine:
    def __init__(self, loaded: Loaded, context: int, pll: str) -> None:
        self.model, self.mask_id, self.pll = loaded.model, loaded.tokenizer.mask_token_id, pll
        example = loaded.tokenizer("a", return_special_tokens_mask=True)
        plain = np.flatnonzero(np.array(example.special_tokens_mask) == 0)
        self.before, self.after = example.input_ids[: plain[0]], example.input_ids[plain[-1] + 1 :]
        self.size = context - len(self.before) - len(self.after)
        self.batch_tokens = 1024 if self.model.device.type == "cpu" else 16384

    def windows(self, tokens: Tokens, first: int, bos: bool, closing: bool) -> list[Window]:
        """The model's own special tokens always frame a window, so `bos` and `closing` change nothing."""
        words = tokens.words if self.pll == "word-l2r" else np.arange(len(tokens.ids), dtype=np.int32)
        windows = []
        for left, right, start, stop in spans(len(tokens.ids), first, self.size, lookahead=self.size // 4):
            ids = np.concatenate([self.before, tokens.ids[left:right], self.after]).astype(np.int32)
            framed = np.pad(words[left:right], (len(self.before), len(self.after)), constant_values=-2)
            shift = len(self.before) - left
            windows.append(Window(ids, start + shift, stop + shift, framed))
        return windows

    def score(self, windows: Sequence[Window]) -> Iterator[Finished]:
        """Copies of one length share a batch, so there is no padding, and memory doesn't grow with the text."""
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].ids))
        partial: dict[int, list[float]] = {}
        for length, alike in groupby(order, key=lambda index: len(windows[index].ids)):
            copies = ((i, place) for i in alike for place in range(windows[i].start, windows[i].stop))
            while batch := list(islice(copies, max(1, self.batch_tokens // length))):
                finished = []
                values = self._read([(windows[index], place) for index, place in batch])
                for (index, place), value in zip(batch, values, strict=True):
                    partial.setdefault(index, []).append(value)
                    if place == windows[index].stop - 1:
                        finished.append((index, np.array(partial.pop(index), dtype=np.float32)[:, None]))
                yield finished

    @torch.inference_mode()
    def _read(self, copies: Sequence[tuple[Window, int]]) -> list[float]:
        ids = np.stack([window.ids for window, _ in copies]).astype(np.int64)
        words = np.stack([np.asarray(window.words) for window, _ in copies])
        rows, places = np.arange(len(copies)), np.array([place for _, place in copies])
        hidden = (words == words[rows, places, None]) & (np.arange(ids.shape[1]) >= places[:, None])
        inputs = torch.tensor(np.where(hidden, self.mask_id, ids), device=self.model.device)

        # The output layer is a third of the work, and only one place in each copy is read.
        layer = self.model.get_output_embeddings()
        with layer.register_forward_pre_hook(lambda _, states: states[0][rows, places][:, None]):
            logits = self.model(input_ids=inputs, attention_mask=torch.ones_like(inputs)).logits
        logits = logits[:, 0] if logits.shape[1] == 1 else logits[rows, places]
        return logits.float().log_softmax(1)[rows, ids[rows, places]].tolist()
