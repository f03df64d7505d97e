"""Patching and blocked attention, against a plain implementation that makes one change at a time."""

import math

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from tiny_models import CAUSAL, Plain, tiny_model, tiny_tokenizer

from psycholing import InputError, Scorer, plot_trace, trace
from psycholing.designs.tracing import Block, block_attention, count_layers
from psycholing.scoring.engine.patching import Patcher

LAYERS = {"gpt2": "transformer.h", "gpt_neox": "gpt_neox.layers", "llama": "model.layers"}
COLUMNS = ["context_a", "context_b", "target_a", "target_b"]
# Words and targets of one token and of several, and contexts that differ at the first word, the last, or two.
ITEMS = [
    ("The dog that we saw", "The key that we saw", "ran", "was"),
    ("The zq to the dog", "The qx to the key", "are on", "is lost, and"),
    ("J dog", "Q dog", "ran", "nar"),
    ("The dog", "The key", "was on", "was lost"),
]


def items(*rows):
    return pd.DataFrame(rows, columns=COLUMNS)


@pytest.fixture(scope="module", params=LAYERS)
def models(request, tmp_path_factory):
    """With four layers, so that a range of them has layers on both sides."""
    name, folder = request.param, tmp_path_factory.mktemp("deep")
    tokenizer = tiny_tokenizer(CAUSAL[name][0])
    config = tiny_model(name, len(tokenizer)).config
    config.num_hidden_layers = 4
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Scorer(folder, cache=False), Slow(folder, LAYERS[name])


class Slow(Plain):
    def __init__(self, folder, layers):
        super().__init__(folder)
        self.model.set_attn_implementation("eager")
        self.layers = self.model.get_submodule(layers)

    def span(self, context, word):
        """Of a word's tokens, after BOS. One past the last word is whatever follows."""
        words = context.split()
        start, stop = (1 + len(self.ids(" ".join(words[:count]))) for count in (word - 1, word))
        return slice(start, stop if word <= len(words) else None)

    def preference(self, context, *targets):
        first, second = (sum(self.tokens(f"{context} {target}")[len(self.ids(context)) :]) for target in targets)
        return second - first

    def patched(self, a, b, *targets, layer, word):
        kept, span = [], self.span(a, word)
        with self.layers[layer].register_forward_pre_hook(lambda _, inputs: kept.append(inputs[0].clone())):
            self.tokens(a)

        def patch(_, inputs):
            inputs[0][:, span] = kept[0][:, span]

        with self.layers[layer].register_forward_pre_hook(patch):
            return self.preference(b, *targets)

    def blocked(self, block):
        def hide(_, inputs, options):
            mask = options["attention_mask"].clone()
            for reader in block.readers:
                for word in block.hidden:
                    mask[..., self.span(block.context, reader), self.span(block.context, word)] = -math.inf
            return inputs, options | {"attention_mask": mask}

        attentions = [
            part for at in block.layers for part in self.layers[at].children() if "Attention" in repr(type(part))
        ]
        hooks = [attention.register_forward_pre_hook(hide, with_kwargs=True) for attention in attentions]
        preference = self.preference(*block[:3])
        for hook in hooks:
            hook.remove()
        return preference


def test_every_patch_equals_the_plain_one(models):
    scorer, slow = models
    table = trace(scorer, items(*ITEMS))
    assert list(table.columns[:5]) == ["item", "layer", "position", "word", "share"]
    assert len(table) == 4 * sum(len(item[0].split()) for item in ITEMS)
    for item, rows in table.groupby("item"):
        a, b, *targets = ITEMS[item - 1]
        after_a, after_b = slow.preference(a, *targets), slow.preference(b, *targets)
        patched = [slow.patched(a, b, *targets, layer=row.layer, word=row.position) for row in rows.itertuples()]
        restored = np.array(patched) - after_b
        assert rows["word"].tolist() == a.split() * 4
        assert np.allclose(rows[["preference_a", "preference_b"]], [after_a, after_b], atol=1e-3)
        assert np.allclose(rows["restored"], restored, atol=1e-3)
        # A small difference makes a share huge, and its rounding error with it.
        assert np.allclose(rows["share"], restored / (after_a - after_b), atol=2e-3, rtol=2e-3)


def test_every_block_equals_the_plain_one(models):
    scorer, slow = models
    ways = [([5], [2], range(4)), ([5], [2], range(1, 3)), ([3, 4], [1, 2], range(2)), ([5, 6], [2], range(3, 4))]
    ways += [([6], [2, 5], range(1, 4)), ([3], [2], range(0, 4, 2)), ([], [], range(0))]
    blocks = [Block(context, *targets, *way) for way in ways for context, _, *targets in ITEMS[:2]]
    expected = [slow.blocked(block) for block in blocks]
    assert np.allclose(block_attention(scorer, blocks), expected, atol=1e-3)
    assert len(set(np.round(expected[1::2], 2))) == len(ways)


def test_no_block_gives_the_ordinary_score(models):
    scorer, _ = models
    context, _, *targets = ITEMS[1]
    first, second = scorer.continuations(context, targets, boundary=False)["surprisal"]
    assert block_attention(scorer, [Block(context, *targets)]) == pytest.approx([second - first], abs=1e-3)
    assert count_layers(scorer) == 4


def test_chosen_positions_small_passes_and_nats_change_nothing(models, monkeypatch):
    scorer, _ = models
    full = trace(scorer, items(*ITEMS[:2])).query("position in (2, 5)")
    monkeypatch.setattr(scorer._pipeline.engine, "chunk", 1)
    part = trace(scorer, items(*ITEMS[:2]), positions=[-1, 2], nats=True)
    assert part["position"].tolist() == full["position"].tolist()
    assert np.allclose(part["share"], full["share"], atol=1e-3, rtol=1e-2)
    assert np.allclose(part["restored"], full["restored"] * math.log(2), atol=1e-3)


def test_without_bos(models):
    scorer, _ = models
    context, _, *targets = ITEMS[2]
    table = trace(scorer, items(ITEMS[2]), bos=False)
    first, second = scorer.continuations(context, targets, bos=False, boundary=False)["surprisal"]
    assert table["preference_a"][0] == pytest.approx(second - first, abs=1e-3)
    assert table["share"][:2].tolist() == pytest.approx([1, 0], abs=1e-3)


@pytest.mark.parametrize("name", sorted({*CAUSAL, "bert", "t5"}))
def test_just_the_architectures_that_share_prefixes_are_traced(tiny, name):
    scorer, item = Scorer(tiny(name), cache=False), items(("The dog that", "The key that", "ran", "was on"))
    if not getattr(scorer._pipeline.engine, "tree_is_valid", False):
        with pytest.raises(InputError, match=rf"\({name}\) can't be traced"):
            trace(scorer, item)
        return
    table = trace(scorer, item)
    first, second = scorer.continuations("The dog that", ["ran", "was on"], boundary=False)["surprisal"]
    assert table["preference_a"][0] == pytest.approx(second - first, abs=1e-3)
    assert table["share"][:3].tolist() == pytest.approx([0, 1, 0], abs=1e-3)


def test_a_network_whose_layers_pass_on_more_than_their_states_is_refused(tiny):
    scorer, kept = Scorer(tiny("gpt2"), cache=False), []
    first, last = scorer._pipeline.engine.model.transformer.h
    first.register_forward_hook(lambda _layer, _inputs, output: kept.append(output))
    last.register_forward_hook(lambda _layer, _inputs, output: output + kept.pop())
    with pytest.raises(InputError, match="can't be traced"):
        trace(scorer, items(ITEMS[0]))


def test_a_loaded_model_is_left_as_it_was_even_after_an_error(tiny, monkeypatch):
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny("gpt2")).train()
    scorer = Scorer(model, tokenizer=transformers.AutoTokenizer.from_pretrained(tiny("gpt2")))

    def state():
        parts = [(part.training, len(part._forward_pre_hooks), sorted(vars(part))) for part in model.modules()]
        weights = [(weight.tolist(), weight.requires_grad, weight.grad) for weight in model.parameters()]
        return parts, weights, model.config.to_dict(), model.config._attn_implementation, torch.is_grad_enabled()

    def interrupt(*_):
        raise KeyboardInterrupt

    before = state()
    pd.testing.assert_frame_equal(trace(scorer, items(ITEMS[0])), trace(scorer, items(ITEMS[0])))  # No dropout.
    assert state() == before
    monkeypatch.setattr(Patcher, "works", lambda _: True)
    with model.transformer.h[1].register_forward_hook(interrupt), pytest.raises(KeyboardInterrupt):
        trace(scorer, items(ITEMS[0]))
    assert state() == before


@pytest.mark.parametrize(
    "row, message",
    [
        (("The dog", "The zqx", "ran", "was"), "'dog' has 1 token.* 'zqx' has 4"),
        (("The dog", "The key", "was", "was lost"), "don't compete"),
        (("dog " * 200, "dog " * 200, "ran", "was"), "the limit is 170"),
    ],
)
def test_an_item_that_cannot_be_traced_is_named_and_spoils_no_other(scorer, row, message):
    with pytest.raises(InputError, match=message):
        trace(scorer, items(row))
    with pytest.warns(UserWarning, match=f"row 1 can't be traced: .*{message}.*Nor can row.s. 3"):
        table = trace(scorer, items(row, ITEMS[0], row))
    assert table.groupby("item")["share"].count().tolist() == [0, 10, 0]


def test_contexts_that_do_not_differ_have_no_share(scorer):
    table = trace(scorer, items(("The dog", "The dog", "ran", "was on")))
    assert table["share"].isna().all() and np.allclose(table[["restored", "whole"]], 0, atol=1e-5)


@pytest.mark.parametrize(
    "way", [([2], [2], range(1)), ([4], [1], range(1)), ([2], [0], range(1)), ([2], [1], range(3))]
)
def test_an_impossible_block_is_refused(scorer, way):
    with pytest.raises(InputError, match="must"):
        block_attention(scorer, [Block("The dog", "ran", "was", *way)])


def test_the_heat_map_pools_like_items_by_the_size_of_their_difference(scorer):
    other = ("The keys that we saw", "The dog that we saw", "are", "is")
    table = trace(scorer, items(ITEMS[0], other, ITEMS[3]).assign(item=1, cue=["x", "$y$", "x"]))
    pooled, alone, _colour_bar = plot_trace(table).axes
    first, second = (table[start : start + 10].reset_index() for start in (0, 10))
    restored = first["restored"] * np.sign(first["whole"]) + second["restored"] * np.sign(second["whole"])
    expected = restored / (first["whole"].abs() + second["whole"].abs())
    assert np.allclose(pooled.images[0].get_array().T.ravel(), expected)
    assert [label.get_text() for label in alone.get_yticklabels()] == ["The", "dog / key"]
    assert len(plot_trace(table, by="cue").axes) == 4


@pytest.mark.slow
def test_gpt2_moves_number_from_the_subject_to_the_last_word(gpt2):
    item = ("The duck that followed the girl", "The ducks that followed the girl", "was", "were")
    shares = trace(gpt2, items(item), positions=[2, 6]).pivot_table("share", "position", "layer")
    assert shares.loc[2, 2] > 0.9 > 0.1 > shares.loc[2, 11] and shares.loc[6, 2] < 0.1 < 0.9 < shares.loc[6, 11]
