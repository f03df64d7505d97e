"""What an encoder knows before we train anything: its own verdict that one sentence contradicts another."""

from collections.abc import Sequence

import pandas as pd
import torch

from psycholing.errors import InputError
from psycholing.scoring.engine.loading import Loaded, load_encoder
from psycholing.studies.trip.analysis.metrics import as_text, choose
from psycholing.studies.trip.items import Stories
from psycholing.studies.trip.items.parameters import VERDICT_RULES
from psycholing.studies.trip.items.stories import Story, links
from psycholing.studies.trip.training.batching import Texts, batches
from psycholing.studies.trip.training.network import encoder_settings


def verdicts(stories: Stories) -> pd.DataFrame:
    """Predictions that reject the story with the strongest contradiction, and flag its two sentences.

    One rule looks at any two sentences. The other is told where the stories differ, as the trained heads are.
    """
    given, pairs = stories.given, stories.splits.test
    loaded = load_encoder(given.model, given.revision, given.device, classifier=True)
    texts = {_texts(story, link) for pair in pairs for story in pair.stories for link in links(story)}
    odds = _contradiction(loaded, sorted(texts))

    rows = []
    for pair in pairs:
        every = links(pair.implausible)
        differing = [link for link in every if {*link} & {*pair.differing}] or every
        for rule, candidates in zip(VERDICT_RULES, [every, differing], strict=True):
            first, second = (max((odds[_texts(story, link)], link) for link in candidates) for story in pair.stories)
            rows.append((pair.item, rule, choose(first[0], second[0]), as_text(max(first, second)[1])))
    table = pd.DataFrame(rows, columns=["item", "rule", "choice", "flagged"])
    table.attrs = encoder_settings(given.model, loaded, "float32")
    return table


def _texts(story: Story, link: tuple[int, ...]) -> Texts:
    return tuple(story.sentences[place] for place in link)


@torch.no_grad()
def _contradiction(loaded: Loaded, texts: Sequence[Texts]) -> dict[Texts, float]:
    """Its log-odds, with the earlier sentence as the premise."""
    names = [name.lower() for _, name in sorted(loaded.model.config.id2label.items())]
    if "contradiction" not in names:
        raise InputError(f"This classifier has no label 'contradiction', only {', '.join(names)}. Choose an NLI model.")
    is_contradiction = torch.tensor([name == "contradiction" for name in names])
    odds: dict[Texts, float] = {}
    for batch, tokens in batches(texts, loaded):
        logits = loaded.model(**tokens).logits.cpu()
        log_odds = logits[:, is_contradiction].logsumexp(1) - logits[:, ~is_contradiction].logsumexp(1)
        odds.update(zip(batch, log_odds.tolist(), strict=True))
    return odds
