"""The scorer: surprisal of tokens, words, segments, sentences and continuations, as tidy tables.

Left out: generation, encoder-decoder models, and anything that knows what an experiment is.
"""

import math
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psycholing.errors import InputError
from psycholing.scoring import kernels, precision
from psycholing.scoring.cache import ScoreCache
from psycholing.scoring.causal import CausalEngine
from psycholing.scoring.loading import load
from psycholing.scoring.masked import PSEUDO_LIKELIHOODS, MaskedEngine
from psycholing.scoring.pipeline import Pipeline
from psycholing.scoring.texts import Texts, as_texts, as_whole_texts, join_continuations
from psycholing.scoring.tokens import WORD, Tokens, crossed_joins, tokenize, unit_edges
from psycholing.scoring.units import METRICS, boundary_correction, unit_surprisals
from psycholing.scoring.windows import TOKEN


class Scorer:
    """A causal or masked model, given by its Hugging Face name or its folder.

    Every method takes one text or many, and returns a table in the input's order whose `item` and
    `position` count from 1, in bits unless `nats`. Its `attrs` hold the settings that made it.
    `context` is the most tokens that the model sees at once; longer texts are scored in windows.
    """

    def __init__(
        self,
        model: str | Path,
        *,
        revision: str | None = None,
        device: str | None = None,
        dtype: str = "float32",
        pll: str = "word-l2r",
        context: int | None = None,
        cache: bool = True,
        progress: bool = True,
        trust_remote_code: bool = False,
    ) -> None:
        if pll not in PSEUDO_LIKELIHOODS:
            raise InputError(f"pll must be {' or '.join(PSEUDO_LIKELIHOODS)}, not {pll!r}.")
        loaded = load(str(model), revision, device, dtype, trust_remote_code)
        if context is not None and not 8 <= context <= loaded.context:
            raise InputError(f"The context of {model} can be 8 to {loaded.context} tokens, not {context}.")
        self.masked, self.context = loaded.masked, context or loaded.context
        self.settings: dict[str, Any] = {
            "model": str(model),
            "revision_hash": loaded.revision_hash,
            "dtype": dtype,
            "device": loaded.model.device.type,
            "pll": pll if self.masked else None,
            "context": self.context,
            "psycholing": version("psycholing"),
        }
        precision.centre_keys(loaded.model)
        kernels.accelerate(loaded.model)
        engine = MaskedEngine(loaded, self.context, pll) if self.masked else CausalEngine(loaded, self.context)
        identity = "|".join(str(self.settings[name]) for name in ("revision_hash", "dtype", "device", "pll"))
        self._pipeline = Pipeline(loaded, engine, ScoreCache(identity) if cache else None, progress)

    def tokens(self, texts: Texts, *, bos: bool = True, nats: bool = False) -> pd.DataFrame:
        """A row for each token. Tokens that each hold part of one character all show that character."""
        texts, lines = as_whole_texts(texts), []
        for index, tokens, rows in self._pipeline.run(texts, bos, closing=False):
            pieces = zip(tokens.ids.tolist(), tokens.spans.tolist(), (-rows[:, TOKEN]).tolist(), strict=True)
            for position, (token_id, (start, stop), surprisal) in enumerate(pieces, 1):
                lines.append((index + 1, position, texts[index][start:stop], surprisal, token_id, start, stop))
        lines.sort()
        table = pd.DataFrame(lines, columns=["item", "position", "text", "surprisal", "token_id", "start", "stop"])
        return self._finish(table, bos, False, nats)

    def words(self, texts: Texts, *, bos: bool = True, boundary: bool = True, nats: bool = False) -> pd.DataFrame:
        """A row for each word, as spelt between spaces. Without `bos` the first word's surprisal is missing."""
        texts = as_whole_texts(texts)
        starts = [[word.start() for word in WORD.finditer(text)] for text in texts]
        table = self._units(texts, starts, bos, boundary, whole=True)
        table.insert(2, "text", [word for text in texts for word in WORD.findall(text)])
        return self._finish(table.drop(columns=["shared_token", "correction"]), bos, boundary, nats)

    def sentences(self, texts: Texts, *, bos: bool = True, boundary: bool = False, nats: bool = False) -> pd.DataFrame:
        """A row for each text: the sum over its tokens, whose number is in `tokens`."""
        texts = as_whole_texts(texts)
        table = self._units(texts, [[0]] * len(texts), bos, boundary)
        table.insert(2, "text", texts)
        return self._finish(table.drop(columns=["shared_token", "correction"]), bos, boundary, nats)

    def segments(
        self,
        segmented: Iterable[Sequence[str]],
        *,
        separator: str = " ",
        bos: bool = True,
        boundary: bool = True,
        metric: str = "sum",
        nats: bool = False,
    ) -> pd.DataFrame:
        """A row for each segment of your own. `scored` is the whole string, joined by `separator`.

        A token that spans a join counts for the segment it starts in, and `shared_token` flags both.
        `correction` is the part of `surprisal` that the boundary correction added.
        """
        given: list[Any] = list(segmented)
        lists = [as_texts(given)] if given and isinstance(given[0], str) else [as_texts(parts) for parts in given]
        if metric not in METRICS or (boundary and metric != "sum" and not self.masked):
            raise InputError(f"The metric is one of {', '.join(METRICS)}; the boundary correction needs sum.")
        texts = [separator.join(parts) for parts in lists]
        starts = [[0, *accumulate(len(part + separator) for part in parts[:-1])] for parts in lists]
        table = self._units(texts, starts, bos, boundary, metric=metric)
        table.insert(2, "text", [part for parts in lists for part in parts])
        table["scored"] = pd.Series(texts, dtype=object).to_numpy()[table["item"] - 1]
        return self._finish(table, bos, boundary, nats, **({} if metric == "sum" else {"metric": metric}))

    def continuations(
        self,
        prefixes: Texts,
        continuations: Texts,
        *,
        separator: str | None = None,
        bos: bool = True,
        boundary: bool = True,
        nats: bool = False,
    ) -> pd.DataFrame:
        """A row for each continuation, given its prefix (or the one prefix). `scored` is the whole string.

        The two are joined as they stand. If neither brings a space, `separator` says what goes between.
        """
        texts, starts = join_continuations(prefixes, continuations, separator)
        table = self._units(texts, [[0, start] for start in starts], bos, boundary, skip_first=True)
        table = table[table["position"] == 2].drop(columns=["position", "correction"]).reset_index(drop=True)
        for index in table.index[table.pop("shared_token")]:
            raise InputError(
                f"One token spans the join of {texts[index][: starts[index]][-40:]!r} and "
                f"{texts[index][starts[index] :][:40]!r}, so the continuation has no score of its own. Move the join."
            )
        table.insert(1, "text", [text[start:].strip() for text, start in zip(texts, starts, strict=True)])
        return self._finish(table.assign(scored=texts), bos, boundary, nats)

    def count_tokens(self, texts: Texts) -> list[int]:
        """The length of each text in tokens, without BOS. Compare it with `context`."""
        return [len(tokens.ids) for tokens in tokenize(self._pipeline.loaded.tokenizer, as_texts(texts))]

    def require_causal(self, purpose: str) -> None:
        """Refuse a masked model where a word's score must depend only on the words before it."""
        if self.masked:
            raise InputError(
                f"{self.settings['model']} is a masked model: it sees the words that follow, so it can't give "
                f"the left-to-right surprisal needed for {purpose}. Use a causal model such as openai-community/gpt2."
            )

    def _units(
        self,
        texts: list[str],
        starts: list[list[int]],
        bos: bool,
        boundary: bool,
        *,
        metric: str = "sum",
        whole: bool = False,
        skip_first: bool = False,
    ) -> pd.DataFrame:
        """Score the units that begin at the characters `starts`, in nats."""
        sizes = np.array([len(units) for units in starts], dtype=np.int64)
        offsets = np.append(0, sizes.cumsum())
        values, moved, counts, shared = (np.zeros(offsets[-1], dtype=kind) for kind in (float, float, np.int64, bool))
        engine = self._pipeline.engine
        corrected = boundary and not self.masked

        def after_first(index: int, tokens: Tokens) -> int:
            return int(unit_edges(texts[index], tokens, starts[index])[1])

        for index, tokens, rows in self._pipeline.run(texts, bos, corrected, after_first if skip_first else None):
            text, place = texts[index], slice(offsets[index], offsets[index + 1])
            edges = unit_edges(text, tokens, starts[index])
            values[place], counts[place] = unit_surprisals(rows, edges, metric, whole)
            crossed = np.array([*crossed_joins(text, tokens, starts[index], edges), False])
            shared[place] = crossed[:-1] | crossed[1:]
            if boundary and isinstance(engine, CausalEngine):
                spaced = engine.head.spaced[tokens.ids]
                moved[place] = boundary_correction(rows, edges, spaced, not text[-1].isspace())
        items = np.repeat(np.arange(1, len(texts) + 1), sizes)
        positions = np.arange(offsets[-1]) - np.repeat(offsets[:-1], sizes) + 1
        return pd.DataFrame(
            {
                "item": items,
                "position": positions,
                "surprisal": values + moved,
                "tokens": counts,
                "shared_token": shared,
                "correction": moved,
            }
        )

    def _finish(self, table: pd.DataFrame, bos: bool, boundary: bool, nats: bool, **more: str) -> pd.DataFrame:
        table[table.columns.intersection(["surprisal", "correction"])] /= 1 if nats else math.log(2)
        table.attrs = self._describe(bos, boundary, nats) | more
        return table

    def _describe(self, bos: bool, boundary: bool | None, nats: bool) -> dict[str, Any]:
        conventions = {"bos": None, "boundary": None} if self.masked else {"bos": bos, "boundary": boundary}
        return self.settings | conventions | {"unit": "nats" if nats else "bits"}
