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
# # Consequences, for one model
#
# After *Ines shattered the glass*, she may sweep it up, but she can't drink from it. Does a model expect the right one?
# And does it follow what happened to the glass, or does *shattered* just go with *swept*?
#
# To test another model, change `model` below and run all the cells. To test your own stories, set `stimuli`.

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
# @markdown Any causal model: a Hugging Face name, or a folder.
model = "openai-community/gpt2"  # @param {type:"string"}
# @markdown "builtin", or the path of your own table of events and outcomes.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "upload"] {allow-input:true}
# @markdown "main" has every frame in one wording. "reworded" has four of the frames in three other wordings.
# @markdown "controls" has four more frames, such as one in which the event happens only to the other thing.
design = "main"  # @param ["main", "reworded", "controls"]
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
output = "output/consequences"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")

# %%
import numpy as np
import pandas as pd

from psycholing import signature
from psycholing.designs.crossed import score_crossed
from psycholing.report.style import plot_estimates
from psycholing.report.tables import offer
from psycholing.runs.store import save_run
from psycholing.studies.consequences import STUDY
from psycholing.studies.consequences.analysis import effects
from psycholing.studies.consequences.items import read_sets, stories

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## One set, step by step
#
# A set has a thing, two events, and the outcome that suits each. Every phrase says *it* once, where the thing goes.
# Both events must also suit the `other` thing. Put your own words here.

# %%
my_words = {"thing": "glass", "other": "cup"}
my_words |= {"event_a": "shattered it", "outcome_a": "swept it up"}
my_words |= {"event_b": "rinsed it", "outcome_b": "drank from it"}
my_stories = stories(read_sets(pd.DataFrame([my_words])))
for frame, context in my_stories[["frame", "context_a"]].to_numpy():
    print(f"{frame}: {context} …")

# %% [markdown]
# Each of those contexts has a twin, in which the two events change places. We score both outcomes after both, in bits.
# The column `ab_surprisal` is for outcome b after event a.

# %%
scorer = given.scorer()
my_scores = score_crossed(scorer, my_stories)
my_scores.set_index(["frame", "order"]).filter(like="surprisal").round(2)

# %% [markdown]
# To compare the two outcomes after one event would mostly show which is shorter, or has the commoner words. So we add
# the two mismatches, and take away the two matches. Every word then counts once on each side. Where a frame tells of
# both events, we average over which of them is told last. A model that only associates words then scores zero.

# %%
mismatches = my_scores["ab_surprisal"] + my_scores["ba_surprisal"]
matches = my_scores["aa_surprisal"] + my_scores["bb_surprisal"]
bits = (mismatches - matches).groupby(my_scores["frame"], sort=False).mean().dropna()
assert np.allclose(bits, effects(my_scores)["bits"])  # `effects??` shows the package's own source.
bits.round(2)

# %% [markdown]
# ## Stimuli
#
# One set proves little. `"builtin"` has 72, over nine kinds of physical state. They are model-written, and not normed
# with people. A table of your own (CSV, TSV or Excel) has a row for each set, in English and in the past tense. Keep an
# event's words out of the outcomes, as a model expects any word that it has just seen.
#
# | Columns | Example | |
# |---|---|---|
# | `thing` | door | needed |
# | `event_a`, `outcome_a`, `event_b`, `outcome_b` | opened it, walked through it, shut it, bolted it | needed |
# | `other` | gate | adds the frame with another thing |
# | `reversible` | yes | says that each event undoes the other, and adds the frame for that |
# | `state`, `item` | open, door-1 | name its kind and the set |

# %%
items = STUDY.load(given)
print(f"{items.table['item'].nunique()} sets, in {len(items.table):,} rows")

# %% [markdown]
# ## Scoring
#
# The signature records the conventions, to quote beside the numbers.

# %%
tables = STUDY.score(scorer, items, given)
print(signature(tables["scores"]))

# %% [markdown]
# ## Analysis
#
# For each frame we give the mean effect in bits, and the share of sets in which it is above zero, where guessing gives
# a half. The 95% intervals are over sets, and `n` counts those that the model could read.

# %%
tables |= STUDY.summarise(tables, items, given)
summary = tables["summary"]
summary.round(2)

# %% mystnb={"figure": {"caption": "How far an event favours its own outcome in each frame, with 95% intervals over sets."}, "image": {"alt": "A row for each frame, with a dot for the effect in bits and a line at zero."}}
in_bits = summary[summary["measure"] == "bits"]
plot_estimates(in_bits, "Effect (bits)", row="frame", series="wording", baselines={"no effect": 0})

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. The book's chapter on consequences has the
# same estimates for GPT-2: yours should agree. To add a model to that chapter, run `psycholing run consequences --model
# NAME`.

# %%
save_run(output, tables, stimuli=items.table, settings=tables["scores"].attrs)
offer(summary, "consequences.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions use the names that the cells above define.
#
# **1. Which event was told last?** The column `recency` of `effects` is the effect where the deciding event is told
# last, less that where it is told first. In which frames does the order matter?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# by_frame = effects(tables["scores"]).groupby("frame", sort=False)[["bits", "recency"]]
# print(by_frame.mean().dropna().round(2))
# ```
#
# Where `recency` is more than twice `bits`, the model goes the wrong way when the deciding event is told first. A test
# with only one of the orders would then give the opposite verdict from a test with the other.
#
# </details>
#
# **2. The naive test.** In two sentences, how often is outcome a the less surprising after event a, and outcome b after
# event b? Why is that so much lower than the share of sets above?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# plain = tables["scores"].query("frame == 'two sentences'")
# after_a = plain["aa_surprisal"] < plain["ab_surprisal"]
# after_b = plain["bb_surprisal"] < plain["ba_surprisal"]
# print(f"Both: {(after_a & after_b).mean():.0%}. Just one: {(after_a != after_b).mean():.0%}.")
# ```
#
# Mostly one outcome wins after both events, as it is shorter or commoner. The event shifts the odds, but seldom far
# enough to reverse them.
#
# </details>
