"""The fast path: every distinct prefix goes through the model once.

Sorted sequences spell out their prefix tree depth first. The nodes are fed in that order, a chunk
at a time, with their depth as position and a mask that shows each node only its ancestors. Between
chunks the key-value cache keeps the path to the latest node, which is how a long shared prompt is
computed once.
"""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from psycholing.scoring.engine.head import Head
from psycholing.scoring.engine.network import Network
from psycholing.scoring.tokens import Ids
from psycholing.scoring.windows import COLUMNS, Finished, Window


def score_tree(network: Network, head: Head, windows: Sequence[Window], chunk: int) -> Iterator[Finished]:
    order = sorted(range(len(windows)), key=lambda index: windows[index].ids.tobytes())
    ordered = [windows[index] for index in order]
    # A last token that predicts nothing that is read is no node.
    tokens, depths, paths = build_tree([window.ids[: window.stop - 1] for window in ordered])

    # A read is a node and a token that follows it. Sequences share most of them.
    keys = [path[window.start - 1 :] * head.width + window.targets for window, path in zip(ordered, paths, strict=True)]
    reads = np.unique(np.concatenate(keys))
    nodes, targets = np.divmod(reads, head.width)
    values = np.empty((len(reads), len(COLUMNS)), dtype=np.float32)

    ready, layer = 0, network.model.get_output_embeddings()
    for first, hidden in _hidden_states(network, tokens, depths, chunk):
        stop = first + len(hidden)
        low, high = np.searchsorted(nodes, [first, stop])
        if high > low:
            rows, row_of_read = np.unique(nodes[low:high] - first, return_inverse=True)
            values[low:high] = head.read(layer, hidden[rows], row_of_read, targets[low:high])
        finished = []
        while ready < len(order) and paths[ready][-1] < stop:
            finished.append((order[ready], values[np.searchsorted(reads, keys[ready])]))
            ready += 1
        yield finished


def build_tree(sequences: Sequence[Ids]) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The token and depth of each node, and the nodes of each sequence. Neighbours share prefixes."""
    tokens, depths, paths = [], [], []
    previous, path, size = sequences[0][:0], np.arange(0), 0
    for ids in sequences:
        common = min(len(ids), len(previous))
        shared = int(np.append(ids[:common] != previous[:common], True).argmax())
        path = np.concatenate([path[:shared], np.arange(size, size + len(ids) - shared)])
        tokens.append(ids[shared:])
        depths.append(np.arange(shared, len(ids)))
        paths.append(path)
        previous, size = ids, size + len(ids) - shared
    return np.concatenate(tokens).astype(np.int64), np.concatenate(depths), paths


class _PathCache(DynamicCache):
    """Once a layer has its keys and values, it keeps only the columns in `path`. The rest would fill the memory."""

    path: torch.Tensor

    def update(self, keys: torch.Tensor, values: torch.Tensor, layer_idx: int, *rest: Any, **options: Any) -> Any:
        keys, values = super().update(keys, values, layer_idx, *rest, **options)
        layer = self.layers[layer_idx]
        layer.keys, layer.values = keys[:, :, self.path], values[:, :, self.path]
        return keys, values


def _hidden_states(
    network: Network, tokens: np.ndarray, depths: np.ndarray, chunk: int
) -> Iterator[tuple[int, torch.Tensor]]:
    """The last layer's state at each node, a chunk at a time, with the number of the chunk's first node."""
    model = network.model
    cache, columns = _PathCache(), np.zeros(depths.max() + 1, dtype=np.int64)
    # transformers renamed this argument during version 5.
    cache_argument = "cache" if "cache" in inspect.signature(model.base_model.forward).parameters else "past_key_values"
    for first in range(0, len(tokens), chunk):
        chunk_depths = depths[first : first + chunk]
        # `columns[d]` is where the cache holds the latest node of depth d: the ancestor of what follows.
        kept = int(chunk_depths[0])
        columns[:kept] = np.arange(kept)

        hidden_from = np.ones((len(chunk_depths), kept + len(chunk_depths)), dtype=bool)
        for row, depth in enumerate(chunk_depths):
            columns[depth] = kept + row
            hidden_from[row, columns[: depth + 1]] = False
        mask = torch.from_numpy(hidden_from).to(model.device, network.states) * torch.finfo(network.states).min
        next_depth = depths[first + chunk] if first + chunk < len(depths) else 0
        cache.path = network.tensor(columns[:next_depth])

        with network.scoring(chunk_depths):
            output = model.base_model(
                input_ids=network.tensor(tokens[None, first : first + chunk]),
                position_ids=network.tensor(chunk_depths[None]),
                attention_mask=mask[None, None],
                use_cache=True,
                **{cache_argument: cache},
            )
        yield first, output.last_hidden_state[0]
