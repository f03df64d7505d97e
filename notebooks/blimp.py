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
# # BLiMP, for one model
#
# A minimal pair is two sentences that differ in one point of grammar, such as *The otters dive* and
# *The otters dives*. A model passes a pair if it gives the grammatical sentence the higher probability.
# BLiMP (Warstadt et al. 2020) has 67 paradigms of 1,000 such pairs.
#
# To test another model, change `model` below and run all the cells. For your own pairs, set `stimuli` to a
# table with the columns `good` and `bad`, and perhaps `paradigm` and `category`.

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
# @markdown "builtin", "published", "fresh", "controls", or the path of your own pairs.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "published", "fresh", "controls", "upload"] {allow-input:true}
# @markdown Pairs for each paradigm. None takes them all. A masked model is ten times slower: try 20.
sample = 200  # @param {type:"raw"}
# @markdown Also score word frequency alone, and the model with only two words of context.
baselines = False  # @param {type:"boolean"}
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
output = "output/blimp"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")

# %%
from psycholing import signature
from psycholing.report import stats
from psycholing.report.style import plot_estimates
from psycholing.report.tables import offer
from psycholing.runs.store import save_run
from psycholing.studies.blimp import STUDY
from psycholing.studies.blimp.items import with_texts

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## Stimuli
#
# The built-in pairs are the agreement items of our chapter on Grammar V2, cut off after the verb. They are
# generated from a model-written lexicon, and not normed with people. `"published"` downloads BLiMP instead, and
# `"fresh"` has model-written pairs in its 67 patterns, each one bare and in three frames. `"controls"` has
# such pairs that were written to move the two-word baseline.
# A smaller sample always lies inside a larger one, so runs of different sizes share pairs.

# %%
pairs = STUDY.load(given)
print(f"Scoring {len(pairs.table)} of the {pairs.total} pairs. Set sample = None for all.")
pairs.table.groupby("paradigm").head(1).head(10)

# %% [markdown]
# ## Scoring
#
# We sum surprisal over each whole sentence. A masked model gives a pseudo-likelihood instead, with the rest of
# the current word masked too (Kauf & Ivanova 2023). With `baselines`, two rivals score the same pairs: one knows
# only how common each word is, and the other is this model with just two words of context.

# %%
scorer = given.scorer()
tables = STUDY.score(scorer, pairs, given)
scores = tables["scores"]
print(signature(scores))

# %% [markdown]
# ## Analysis
#
# The *gap* is the bad sentence's surprisal less the good one's, and a pair is correct if that is positive. A gap
# within 0.001 bits is a tie, which is counted apart. We work it out here, and check it against the package's
# `summarise`, whose source `STUDY.summarise??` shows.

# %%
tables |= STUDY.summarise(tables, pairs, given)
scored = tables["scores"].merge(pairs.paradigms, on="number")
judged = scored.dropna(subset=["good_surprisal", "bad_surprisal"]).copy()
if unread := len(scored) - len(judged):
    print(f"Pairs left out, as the model can't read their text: {unread}")
gap = judged["bad_surprisal"] - judged["good_surprisal"]
judged["correct"] = gap > 0.001
assert judged["correct"].equals(judged["outcome"] == "correct")
print(f"Accuracy: {stats.wilson(judged['correct']):.1%}")
judged.groupby(["category", "outcome"]).size().unstack(fill_value=0)

# %% [markdown]
# A model that does no better than a baseline shows no knowledge of grammar beyond it. A baseline often can't
# tell the two sentences apart, and then gets half a point.

# %%
if baselines:
    print(stats.by(tables["baselines"].dropna(), "baseline", stats.mean, "correct").round(3))

# %% [markdown]
# A total hides the spread between paradigms. The bars are 95% Wilson intervals.

# %% mystnb={"figure": {"caption": "Accuracy on each paradigm, with 95% Wilson intervals."}, "image": {"alt": "A dot and an interval for each paradigm, beside a line at chance."}}
accuracy = stats.by(judged, "paradigm", stats.wilson, "correct")
plot_estimates(accuracy, "Pairs correct", row="paradigm", baselines={"chance": 0.5}, percent=True)

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. The book's chapter on BLiMP uses
# `stimuli = "published"`: set that to compare with it. To add a model to the chapter, run
# `psycholing run blimp --model NAME`.

# %%
save_run(output, tables, stimuli=pairs.table, settings=scores.attrs)
offer(with_texts(scored.drop(columns="number"), given), "blimp.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions use the names that the cells above define.
#
# **1. Which interval?** The accuracy above treats the pairs as independent. Compute an interval that treats each
# paradigm as one observation. Why do the two differ?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# by_paradigm = judged.groupby("paradigm")["correct"].mean()
# print(f"Over pairs:     {stats.wilson(judged['correct']):.1%}")
# print(f"Over paradigms: {stats.t_mean(by_paradigm):.1%}")
# ```
#
# The first says what other pairs from the same templates would give. The second says what other templates would
# give, and is wide wherever the model finds some paradigms much harder than others.
#
# </details>
#
# **2. How far do two words get you?** Score the baselines on five pairs of each paradigm, and set them beside the
# whole model on the same pairs.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# from dataclasses import replace
#
# asked = replace(given, sample=5, baselines=True)
# few = STUDY.load(asked)
# rivals = STUDY.summarise(STUDY.score(scorer, few, asked), few, asked)
# print(rivals["baselines"].groupby("baseline")["correct"].mean().round(2))
# print("whole model", round((rivals["scores"]["outcome"] == "correct").mean(), 2))
# ```
#
# Only the whole model's lead over the better baseline is evidence that it uses more than neighbouring words.
#
# </details>
#
# **3. Write a trap.** Write a pair in which the noun next to the verb has the wrong number, and a control pair
# without that noun. Does the model's preference shrink?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# subjects = ["The otter", "The otter near the rocks"]
# bits = scorer.sentences([f"{subject} {verb} asleep." for subject in subjects for verb in ("is", "are")])["surprisal"]
# print(f"Control: {bits[1] - bits[0]:+.1f} bits. Trap: {bits[3] - bits[2]:+.1f} bits.")
# ```
#
# A positive number is a preference for the grammatical sentence. One pair proves nothing: write twenty, and give
# the file as `stimuli`.
#
# </details>
