"""A frozen encoder's vectors for sentences and for pairs of them. Each is computed once, and kept on disk."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from psycholing.errors import InputError
from psycholing.scoring.cache import Store
from psycholing.scoring.engine.loading import load_encoder
from psycholing.studies.trip.items.stories import mention
from psycholing.studies.trip.training.batching import Texts, batches
from psycholing.studies.trip.training.network import encoder_settings

DEPTHS = (0.5, 0.75, 1.0)  # The layers that are kept, as shares of the encoder's depth.
_VERSION = 1  # Raise this when a change to the code changes what is stored.


class FrozenEncoder:
    """Gives a vector for each link or mention. `inputs` defines both."""

    def __init__(self, model: str, *, revision: str | None = None, device: str | None = None) -> None:
        loaded = load_encoder(str(model), revision, device)
        if loaded.model.config.is_encoder_decoder:
            raise InputError(f"{model} is an encoder-decoder model. Choose an encoder.")
        self.loaded, self.model, self.tokenizer = loaded, loaded.model.eval(), loaded.tokenizer
        for module in self.model.modules():
            if hasattr(module, "pos_ebd_size"):
                module.register_forward_pre_hook(_only_near_distances, with_kwargs=True)
        self.settings = encoder_settings(model, loaded, "float32")
        self.store = Store("vectors", f"{_VERSION}|{loaded.revision_hash}")

    def links(self, links: Sequence[tuple[str, str]]) -> np.ndarray:
        """Two sentences are read together: their classification token and their mean, at each of the `DEPTHS`."""
        return np.array(self._cached(links), np.float32).reshape(len(links), -1)

    def mentions(self, mentions: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each (entity, sentence): the mean of the entity's tokens and of all, at the first of the `DEPTHS`."""
        vectors = []
        for (entity, sentence), tokens in zip(mentions, self._cached([(text,) for _, text in mentions]), strict=True):
            start, end = mention(entity, sentence) or (0, len(sentence))
            spans = self.tokenizer(sentence, return_offsets_mapping=True)["offset_mapping"]
            inside = [first < end and last > start for first, last in spans]
            vectors.append([tokens[inside, 0].mean(0, np.float32), tokens[:, 0].mean(0, np.float32)])
        return np.array(vectors).reshape(len(mentions), -1)

    def _cached(self, inputs: Sequence[Texts]) -> list[np.ndarray]:
        keys = {texts: json.dumps(texts).encode() for texts in inputs}
        stored = self.store.get(list(keys.values()))
        for batch, tokens in batches([texts for texts, key in keys.items() if key not in stored], self.loaded):
            encoded = zip(batch, self._encode(batch, tokens), strict=True)
            new = {keys[texts]: vectors.astype("<f2").tobytes() for texts, vectors in encoded}
            self.store.put(new)  # Batch by batch, so that a run that is cut off resumes.
            stored |= new
        shape = (-1, len(DEPTHS), self.model.config.hidden_size)
        return [np.frombuffer(stored[keys[texts]], "<f2").reshape(shape) for texts in inputs]

    @torch.no_grad()
    def _encode(self, inputs: Sequence[Texts], batch: Any) -> list[np.ndarray]:
        """A sentence keeps a row for each token, and two sentences keep the two parts of a link."""
        layers = self.model(**batch, output_hidden_states=True).hidden_states
        kept = torch.stack([layers[round(depth * (len(layers) - 1))] for depth in DEPTHS], 2)
        found = []
        for row, texts in enumerate(inputs):
            vectors = kept[row, batch["attention_mask"][row].bool()]
            if len(texts) == 2:
                classification = kept[row, batch["input_ids"][row] == self.tokenizer.cls_token_id][0]
                vectors = torch.stack([classification, vectors.mean(0)])
            found.append(vectors.cpu().numpy())
        return found


def _only_near_distances(attention: Any, arguments: tuple, options: dict[str, Any]) -> tuple[tuple, dict[str, Any]]:
    """DeBERTa attends to 512 relative distances, however short the text. Dropping those unused halves its time."""
    distances = options["rel_embeddings"]
    middle = len(distances) // 2
    attention.pos_ebd_size = reach = min(arguments[0].shape[1], middle)
    return arguments, options | {"rel_embeddings": distances[middle - reach : middle + reach]}
