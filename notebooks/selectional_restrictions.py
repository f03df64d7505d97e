# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Selectional restrictions, for one model
#
# *Drink* takes a liquid, and *scold* takes someone who can listen. Is a language model more surprised by a
# word that breaks such a restriction than by one that keeps it? And is that because it knows the
# restriction, or because it likes words that go with the topic?
#
# To test another model, change `model` below and run all the cells. For your own items, set `stimuli` to
# a file with the columns `prefix`, `expected` and `anomalous`, and perhaps `item` and `kind`. Whole sentences
# under `good` and `bad` work too.

# %% tags=["hide-cell"]
# @title Set-up: install psycholing where it is missing, as in Colab
from importlib.util import find_spec

# The project's git address, and the commit of the package that the book was built from.
REPOSITORY = ""
COMMIT = ""
if find_spec("psycholing") is None:
    import subprocess
    import sys

    if not REPOSITORY:
        raise RuntimeError("psycholing is not installed. Set REPOSITORY in this cell to its git address.")
    package = f"git+{REPOSITORY}@{COMMIT}" if COMMIT else f"git+{REPOSITORY}"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", package]
    if (installed := subprocess.run(pip, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"pip could not install {package}:\n{installed.stderr}")

# %% tags=["parameters"]
# @title Parameters
# @markdown A causal or masked model: a Hugging Face name, or a folder.
model = "openai-community/gpt2"  # @param {type:"string"}
# @markdown "builtin", "published" (DTFit and EventsAdapt), "roles" (rated completions), "dtfit" (just their objects),
# @markdown "role-nouns" (after only their sentences' nouns), or your own file.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "published", "roles", "dtfit", "role-nouns", "upload"] {allow-input:true}
# @markdown Completions always get the baselines. For whole sentences they take longer, and need this.
sentence_baselines = False  # @param {type:"boolean"}
# @markdown For your own file: its encoding, if that is not UTF-8, such as cp1251.
encoding = ""  # @param {type:"string"}
# @markdown Score your file's text exactly as it stands, with any marks and invisible characters.
verbatim = False  # @param {type:"boolean"}
# @markdown A branch, tag or commit of the model, in quotation marks. None is the newest.
revision = None  # @param {type:"raw"}
# @markdown None takes a GPU if there is one. Otherwise such as "cpu", in quotation marks.
device = None  # @param {type:"raw"}
dtype = "float32"  # @param ["float32", "bfloat16", "float16"]
# @markdown The folder that the tables are saved in.
output = "output/selectional_restrictions"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")

# %%
import numpy as np
from IPython.display import display

from psycholing import signature
from psycholing.report import stats
from psycholing.report.style import plot_estimates
from psycholing.report.tables import offer
from psycholing.runs.store import save_run
from psycholing.studies.selectional_restrictions import STUDY, analysis
from psycholing.studies.selectional_restrictions.items import with_text

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## Stimuli
#
# The built-in items are model-written, and not normed with people. They come in three sets:
#
# - `pairs`: 12 simple pairs, as in the study that we re-test.
# - `crossed`: 150 sets of two contexts and two targets. Each target is expected once and anomalous once.
# - `association`: 30 items with two violations each, one related to the topic and one not.
#
# Here are the first rows of each set.

# %%
texts = STUDY.load(given)
items = texts.table
items.groupby("set").head(4)

# %% [markdown]
# ## Scoring
#
# A completion is scored whole, however many tokens it has, and with the word-boundary correction. A masked
# model gives its pseudo-likelihood instead. The `published` sets are scored as whole sentences.
#
# A model must beat two baselines. One knows only how common each word is in English. The other is the model
# itself, shown only the last one, two or four words before the one that it scores. That needs a causal model.

# %%
scorer = given.scorer()
tables = STUDY.score(scorer, texts, given)
scores = tables["scores"]
print(signature(scores))
scores.head(4)

# %% [markdown]
# ## Analysis
#
# The *gap* of a pair is the surprisal of the anomalous word less that of the expected one. We put the two side by
# side, and subtract.

# %%
by_role = scores.pivot_table("surprisal", ["set", "kind", "unit", "item", "frame"], "role", sort=False)
gap = by_role["anomalous"] - by_role["expected"]
by_role.assign(gap=gap).head(4).round(2)

# %% [markdown]
# Pairs that share their words form one `unit`, so we average within units, and then over them. The package's
# `summarise` must give the same means. It adds a 95% interval, the effect size `d`, and a permutation `p`, corrected
# for the number of rows. `STUDY.summarise??` and `analysis.paired_tests??` show their source.

# %%
tables |= STUDY.summarise(tables, texts, given)
mean_gap = gap.dropna().groupby(["set", "kind", "unit"]).mean().groupby(["set", "kind"]).mean()
assert np.allclose(mean_gap, tables["tests"].sort_values(["set", "kind"])["estimate"], atol=0.001)
tables["tests"].round(3)

# %% [markdown]
# Accuracy is the share of pairs with a positive gap. Chance is 0.5.

# %%
pairs = analysis.gaps(scores)
if unread := (scores["role"] == "expected").sum() - len(pairs):
    print(f"Pairs left out, as the model can't read their text: {unread}")
stats.by(pairs, ["set", "kind"], analysis.accuracy, "right", "unit").round(3)

# %% [markdown]
# A simple gap can come from the anomalous word being rarer or longer. In a crossed set that helps one half
# as much as it hurts the other, so the sum of the two gaps, the interaction, is free of it. A model that
# ignored the context would never get both halves right.

# %%
sets = analysis.crossed_sets(pairs)
if len(sets):
    display(stats.by(sets, "kind", stats.mean, "interaction").round(2))
    display(stats.by(sets, "kind", stats.wilson, "both_right").round(3))

# %% [markdown]
# Here is the accuracy of the baselines, with a tie counted as half right. If the model used only nearby words,
# its accuracy would stop rising early.

# %%
by_context = analysis.gaps_by_context(scores)
by_context.pivot_table("credit", ["set", "kind"], "context", sort=False).round(2)

# %% [markdown]
# In the figure, a model that knows the restriction puts `expected` far to the left of `anomalous`. If it went
# by topic alone, the `associated` violation would sit beside `expected`.

# %% mystnb={"figure": {"caption": "Mean surprisal of each completion. Sets of under five items have no interval."}, "image": {"alt": "For each kind of item, dots for the expected and the anomalous completion."}}
means = stats.by(analysis.readable(scores), ["set", "kind", "role"], stats.mean, "surprisal", "unit")
means["items"] = means["set"] + ": " + means["kind"]
plot_estimates(means, "Mean surprisal (bits), with its 95% interval", row="items", series="role")

# %% [markdown]
# The `roles` and DTFit come with people's ratings. If they were loaded, we correlate with those.

# %%
if "rating" in items:
    display(tables["correlations"].round(3))

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. The book's chapter on
# selectional restrictions has the accuracy by kind for each of its models, GPT-2 among them: yours should
# agree. To add a model to that chapter, run `psycholing run selectional_restrictions --model NAME`.

# %%
save_run(output, tables, stimuli=items, settings=scores.attrs)
offer(with_text(scores, texts, given), "selectional_restrictions.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions use the names that the cells above define. The second needs the
# built-in items, and the others work with your own too.
#
# **1. Where does the model go wrong?** List the five pairs with the lowest gaps, with their words.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# sentences = items.assign(text=items["prefix"] + " " + items["target"])
# words = sentences.pivot(index=["set", "item", "frame"], columns="role", values="text").reset_index()
# worst = pairs.nsmallest(5, "gap")[["set", "item", "frame", "gap"]].merge(words)
# print(worst[["expected", "anomalous", "gap"]].round(1).to_string())
# ```
#
# Read each one. Is the model at fault, or is the anomalous word just much commoner than the expected one?
#
# </details>
#
# **2. Does frequency leak into the gap?** In the crossed sets, correlate the model's gaps with those of word
# frequency alone. Then find what frequency alone contributes to the interaction.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# halves = by_context.query("set == 'crossed'").pivot(index=["item", "frame"], columns="context", values="gap")
# print("Correlation:", round(halves["whole context"].corr(halves["word frequency"]), 2))
# print("Largest interaction:", halves["word frequency"].groupby("item").sum().abs().max())
# ```
#
# A positive correlation means that single gaps partly measure frequency. In the interaction it cancels exactly.
#
# </details>
#
# **3. Can the context lift a restriction?** Score *apple* and *chair* after *The child ate the*, and again after
# a sentence that makes the chair edible.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# for story in ["", "All the furniture was made of chocolate. "]:
#     bits = scorer.continuations(story + "The child ate the", ["apple", "chair"], separator=" ")["surprisal"]
#     print(f"{bits[1] - bits[0]:5.1f} bits after {story!r}")
# ```
#
# If the gap shrinks, the story has changed what the model expects. But *furniture* may prime *chair* whatever it is
# made of, so try *made of oak* as a control.
#
# </details>
