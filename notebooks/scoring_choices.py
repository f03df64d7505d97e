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
# # Scoring choices, for one model
#
# Tools for scoring sentences differ in small ways that easily go unreported. One puts a start token before the text,
# and another doesn't. One adds up the tokens' surprisals, and another averages them. How far does that move a score?
#
# To test another model, change `model` below and run all the cells. To check a result of your own, set `stimuli`.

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
# @markdown "builtin", a run of the book's front page, or the path of your own minimal pairs.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "syntaxgym/published", "blimp/published", "upload"] {allow-input:true}
# @markdown As in that run's own notebook. For BLiMP it is the pairs from each paradigm, and None takes hours.
sample = None  # @param {type:"raw"}
# @markdown For your own file: its encoding, if that is not UTF-8, such as cp1251.
encoding = ""  # @param {type:"string"}
# @markdown Score your file's text exactly as it stands, with any marks and invisible characters.
verbatim = False  # @param {type:"boolean"}
# @markdown A branch, tag or commit of the model, in quotation marks. None is the newest.
revision = None  # @param {type:"raw"}
# @markdown None takes a GPU if there is one. Otherwise such as "cpu", in quotation marks.
device = None  # @param {type:"raw"}
# @markdown Half precision is one of the choices, so this stays as it is.
dtype = "float32"  # @param ["float32"]
# @markdown The folder that the tables are saved in.
output = "output/scoring_choices"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")

# %%
import pandas as pd

from psycholing import signature
from psycholing.report.style import plot_estimates
from psycholing.report.tables import offer
from psycholing.runs.store import save_run
from psycholing.scoring.choices import Rescorer
from psycholing.studies.scoring_choices import STUDY
from psycholing.studies.scoring_choices.items import CHOICES

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## One pair, seven ways
#
# Each choice departs from the book's way of scoring.
#
# | Choice | What it does |
# |---|---|
# | `start` | leaves out the start token, so the first token gets no score |
# | `space` | puts a space before the first word |
# | `boundary` | adds the word-boundary correction, or leaves it out where the book has it |
# | `mean` | divides by the number of tokens |
# | `half` | runs the whole model in bfloat16 |
# | `start_and_mean` | does both of those |
#
# A `Rescorer` answers as a scorer does, but under one choice. Put your own sentences here.

# %%
pair = {"good": "Those actresses admire themselves.", "bad": "That actresses admire themselves."}
scorer = given.scorer()
bits = {name: Rescorer(scorer, choice).sentences(pair.values())["surprisal"] for name, choice in CHOICES.items()}
my_scores = pd.DataFrame(bits).set_axis(pair).T
my_scores.assign(right=my_scores["good"] < my_scores["bad"]).round(2)

# %% [markdown]
# ## Stimuli
#
# `"builtin"` is our test of words that fit a verb. Its items are model-written, and not normed with people. The front
# page's other runs are `center_embedding/swap`, `grammar_frames/agreement`, `pretens/en-pairs`, `trip/stories`,
# `syntaxgym/published`, `blimp/published`, `reading_times/realigned` and `reading_times/devarda`. `"fresh"` has
# model-written pairs in BLiMP's patterns, each one bare and in three frames. `"harder"` has such pairs that
# are long, implausible or have rare words, and `"controls"` has pairs that were written so that a choice would matter.
#
# A table of your own (CSV, TSV or Excel) has the columns `good` and `bad`, or `prefix`, `expected` and `anomalous`.

# %%
items = STUDY.load(given)
print("; ".join(test.name for test in items.tests))

# %% [markdown]
# ## Scoring
#
# The test's own scoring step runs once for each choice. The signature is that of the book's way.

# %%
tables = STUDY.score(scorer, items, given)
print(signature(tables["scores"]))

# %% [markdown]
# ## Analysis
#
# The test's own analysis then gives a `score` for each choice. Its `change` from the book's way is paired, item by
# item, so a small change can be clear even where the scores' own 95% intervals overlap.

# %%
tables |= STUDY.summarise(tables, items, given)
summary = tables["summary"]
summary.set_index(["test", "measure", "choice"]).round(3)

# %% mystnb={"figure": {"caption": "How far each choice moves the score, with 95% intervals."}, "image": {"alt": "A row for each choice, with a dot for the change and a line at zero."}}
changes = summary[summary["measure"] == "change"]
plot_estimates(changes, "Change in score", row="choice", series="test", baselines={"no change": 0})

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. Half precision varies a little between
# machines. The book's chapter on scoring choices has the same changes for GPT-2: yours should agree. To add a model to
# that chapter, run `psycholing run scoring_choices --model NAME`.

# %%
save_run(output, tables, stimuli=items.table, settings=tables["scores"].attrs)
offer(summary, "scoring_choices.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions use the names that the cells above define.
#
# **1. A score can stand still while its items move.** The table `values` has each item's outcome under each choice.
# What share of the items does each choice change?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# values = tables["values"][list(CHOICES)]
# print(values.ne(values["book"], axis="index").mean().round(3))
# ```
#
# That is more than the change in the score, since some items turn right as others turn wrong.
#
# </details>
#
# **2. What does the mean reward?** Score *The children slept* and *The children sleeped*. How much more surprising is
# the second by the sum, and by the mean?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# sentences = ["The children slept.", "The children sleeped."]
# for name in ("book", "mean"):
#     print(Rescorer(scorer, CHOICES[name]).sentences(sentences)[["text", "tokens", "surprisal"]])
# ```
#
# For GPT-2 it is about 40% more by the sum, and only 13% by the mean, since *sleeped* takes an extra token. The later
# pieces of a word are often easy to predict, so the mean favours a sentence whose words are cut into more of them.
#
# </details>
