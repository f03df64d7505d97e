"""What a causal model expects next, for norming stimuli: entropy, rank and the likeliest words."""

import heapq
import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import pandas as pd
import torch
from tqdm import tqdm

from psycholing.errors import InputError
from psycholing.scoring.causal import CausalEngine
from psycholing.scoring.pipeline import require_finite, require_texts
from psycholing.scoring.scorer import Scorer
from psycholing.scoring.texts import Texts, as_texts, as_whole_texts

# The search for whole words ends here even if the model spreads its bets too thin to settle it.
MOST_STEPS_A_WORD = 40


def next_token(
    scorer: Scorer, prefixes: Texts, targets: Texts | None = None, *, bos: bool = True, nats: bool = False
) -> pd.DataFrame:
    """The `entropy` of the token after each prefix.

    Given the next word of each, also its corrected `surprisal` and the `rank` of its first token
    among all tokens (1 is the likeliest).
    """
    predictor = _Predictor(scorer, prefixes, bos)
    table = pd.DataFrame({"item": range(1, len(predictor.prefixes) + 1), "prefix": predictor.prefixes})
    if targets is not None:
        words = [word.strip() for word in as_texts(targets)]
        scored = scorer.continuations(predictor.prefixes, words, separator=" ", bos=bos, nats=nats)
    entropies, ranks = [], []
    for index, ids in enumerate(predictor.contexts()):
        log_probs = predictor.log_probs(ids)
        entropies.append(float(torch.special.entr(log_probs.exp()).sum()) / (1 if nats else math.log(2)))
        if targets is not None:
            first = predictor.encode(scored["scored"][index])[-scored["tokens"][index]]
            ranks.append(int((log_probs > log_probs[first]).sum()) + 1)
    table["entropy"] = entropies
    if targets is not None:
        table = table.assign(target=words, surprisal=scored["surprisal"], rank=ranks)
    table.attrs = scorer._describe(bos, None if targets is None else True, nats)
    return table


def completions(scorer: Scorer, prefixes: Texts, *, top: int = 5, bos: bool = True) -> pd.DataFrame:
    """The `top` likeliest whole words after each prefix and a space, each with its `probability`.

    A word is a run of letters and digits, of any number of tokens. Its probability includes that no
    letter or digit follows, so `cat` doesn't collect the mass of `cattle`.
    """
    if top < 1:
        raise InputError(f"The number of completions must be 1 or more, not {top}.")
    predictor = _Predictor(scorer, prefixes, bos)
    rows = [
        (index + 1, predictor.prefixes[index], rank, word, probability)
        for index, ids in enumerate(predictor.contexts())
        for rank, (word, probability) in enumerate(islice(predictor.likeliest_words(ids, top), top), 1)
    ]
    table = pd.DataFrame(rows, columns=["item", "prefix", "rank", "word", "probability"])
    table.attrs = scorer._describe(bos, None, nats=False) | {"unit": None}
    return table


class _Predictor:
    def __init__(self, scorer: Scorer, prefixes: Texts, bos: bool) -> None:
        scorer.require_causal("predicting the next word")
        # A space at the end belongs to the next word's token, and would rule every such token out.
        self.prefixes = as_whole_texts(prefixes)
        require_texts(self.prefixes)
        self.pipeline = scorer._pipeline
        assert isinstance(self.pipeline.engine, CausalEngine)
        self.engine = self.pipeline.engine
        self.opening = self.engine.opening(bos)

    def encode(self, text: str) -> list[int]:
        return self.engine.tokenizer(text, add_special_tokens=False, verbose=False).input_ids

    def contexts(self) -> Iterator[list[int]]:
        for prefix in tqdm(self.prefixes, "Predicting", delay=3, disable=not self.pipeline.progress):
            yield self.encode(prefix)

    def log_probs(self, ids: list[int]) -> torch.Tensor:
        """After `ids`, or as much of their end as fits the context."""
        seen = self.opening + ids[len(self.opening) - self.engine.context :]
        logits = self.engine.logits([seen])[0, -1].cpu().double()
        require_finite(bool(logits.isfinite().all()), self.pipeline.loaded)
        return logits.log_softmax(0)

    @cached_property
    def word_pieces(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Which tokens can open a word, and which carry one on. Part of a character may be a letter."""
        tokenizer, spaced = self.engine.tokenizer, torch.from_numpy(self.engine.head.spaced)
        known = range(min(len(tokenizer), len(spaced)))
        spelt = [text.lstrip(" ").replace("\ufffd", "a") for text in tokenizer.batch_decode([[i] for i in known])]
        letters = torch.zeros_like(spaced)
        letters[: len(spelt)] = torch.tensor([text.isalnum() or not text for text in spelt])
        return letters & spaced, letters & ~spaced

    def likeliest_words(self, ids: list[int], top: int) -> Iterator[tuple[str, float]]:
        """Best-first search: a word's beginning is at least as likely as the word, so none is missed."""
        tokenizer, (opens, continues) = self.engine.tokenizer, self.word_pieces
        steps = MOST_STEPS_A_WORD * top
        queue: list[tuple[float, bool, list[int]]] = [(0.0, False, [])]
        while queue and steps:
            cost, complete, pieces = heapq.heappop(queue)
            if complete:
                word = tokenizer.decode(pieces).strip()
                if word.isalnum():  # Bytes can add up to a symbol, or to no character at all.
                    yield word, math.exp(-cost)
                continue
            log_probs = self.log_probs(ids + pieces)
            if pieces:
                heapq.heappush(queue, (cost - float(log_probs[~continues].logsumexp(0)), True, pieces))
            best = log_probs.masked_fill(~(continues if pieces else opens), -math.inf).topk(min(steps, len(opens)))
            for value, token in zip(best.values.tolist(), best.indices.tolist(), strict=True):
                heapq.heappush(queue, (cost - value, False, [*pieces, token]))
            steps -= 1
