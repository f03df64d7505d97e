"""Texts to the log-probabilities of their tokens: in blocks, through the cache, with a progress bar."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from psycholing.errors import InputError
from psycholing.scoring.cache import ScoreCache
from psycholing.scoring.causal import CausalEngine
from psycholing.scoring.loading import Loaded
from psycholing.scoring.masked import MaskedEngine
from psycholing.scoring.memory import release_free_memory
from psycholing.scoring.tokens import Tokens, tokenize
from psycholing.scoring.windows import LogProbs, Window

LONGEST_TEXT = 1_000_000
# Characters tokenised and held at a time. It bounds memory; prefixes are shared within a block.
BLOCK = 2_000_000
STEPS_BETWEEN_RELEASES = 2  # Memory that was handed back takes time to get again.
BAR = "Scoring {percentage:3.0f}%|{bar:30}| {elapsed}<{remaining}"


@dataclass
class Pipeline:
    loaded: Loaded
    engine: CausalEngine | MaskedEngine
    cache: ScoreCache | None
    progress: bool

    def run(
        self,
        texts: Sequence[str],
        bos: bool,
        closing: bool,
        first: Callable[[int, Tokens], int] | None = None,
    ) -> Iterator[tuple[int, Tokens, np.ndarray]]:
        """Each text's index, tokens and rows of `LogProbs`, in any order; rows that weren't read are NaN.

        `first` gives the first token of a text that has to be read. `closing` adds a row after the last.
        """
        require_texts(texts)
        with tqdm(
            total=sum(map(len, texts)),
            bar_format=BAR,
            delay=3,
            mininterval=1,
            smoothing=0,
            disable=not self.progress,
        ) as bar:
            for block in _blocks(texts):
                in_block = [texts[index] for index in block]
                tokenised = list(tokenize(self.loaded.tokenizer, in_block))
                self._warn_of_unknown(in_block, tokenised)
                plans = [
                    self.engine.windows(tokens, first(index, tokens) if first else 0, bos, closing)
                    for index, tokens in zip(block, tokenised, strict=True)
                ]
                windows = [window for plan in plans for window in plan]
                scored = iter(self._score(windows, bar, share=sum(map(len, in_block))))
                for index, tokens, plan in zip(block, tokenised, plans, strict=True):
                    rows = np.full((len(tokens.ids) + closing, 3), np.nan)
                    if plan:
                        read = np.concatenate([next(scored) for _ in plan])
                        rows[-len(read) :, : read.shape[1]] = read
                    yield index, tokens, rows

    def _warn_of_unknown(self, texts: Sequence[str], tokenised: Sequence[Tokens]) -> None:
        unknown = self.loaded.tokenizer.unk_token_id
        if unreadable := [text for text, tokens in zip(texts, tokenised, strict=True) if unknown in tokens.ids]:
            warnings.warn(
                f"{len(unreadable)} text(s), such as {unreadable[0][:60]!r}, have characters that this model can't "
                "read. Those get the score of its 'unknown' token, which says nothing about them.",
                stacklevel=2,
            )

    def _score(self, windows: Sequence[Window], bar: tqdm, share: int) -> list[LogProbs]:
        results = self.cache.get(windows) if self.cache else {}
        todo = [index for index in range(len(windows)) if index not in results]
        before = bar.n
        for step, finished in enumerate(self.engine.score([windows[index] for index in todo]) if todo else [], 1):
            require_finite(all(np.isfinite(rows).all() for _, rows in finished), self.loaded)
            results.update({todo[number]: rows for number, rows in finished})
            if self.cache and finished:
                self.cache.put([(windows[todo[number]], rows) for number, rows in finished])
            bar.update(before + share * len(results) // len(windows) - bar.n)
            if step % STEPS_BETWEEN_RELEASES == 0:
                release_free_memory()
        bar.update(before + share - bar.n)
        return [results[index] for index in range(len(windows))]


def require_finite(finite: bool, loaded: Loaded) -> None:
    if not finite:
        dtype = str(loaded.model.dtype).removeprefix("torch.")
        cause = "Its weights may be damaged." if dtype == "float32" else "Half precision overflowed: use float32."
        raise InputError(f"The model gave NaN or infinite scores in {dtype}. {cause}")


def require_texts(texts: Sequence[str]) -> None:
    for number, text in enumerate(texts, 1):
        if not text.strip():
            raise InputError(f"Text {number} is empty.")
        if len(text) > LONGEST_TEXT:
            raise InputError(f"Text {number} has {len(text):,} characters; the limit is {LONGEST_TEXT:,}. Split it.")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"Text {number} has half of a Unicode character at place {error.start + 1}.") from None


def _blocks(texts: Sequence[str]) -> Iterator[list[int]]:
    """Sorted, so that texts with a common beginning meet in one block."""
    block, size = [], 0
    for index in sorted(range(len(texts)), key=texts.__getitem__):
        block.append(index)
        size += len(texts[index]) + 100  # Short texts cost more in bookkeeping than in tokens.
        if size >= BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block
