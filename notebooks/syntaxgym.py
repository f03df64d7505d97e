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
# # SyntaxGym, for one model
#
# A SyntaxGym suite predicts where a model should be surprised, and counts the items for which it is. But
# surprisal depends on three small choices: whether the text starts with the beginning-of-text token (BOS),
# whether punctuation is attached to its word, and whether a word pays for its own boundary. How much of a
# score is down to those? We score each suite in all eight ways.
#
# To test another model, change `model` below and run all the cells.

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
# @markdown "builtin", "published", the path of your own suite, or a folder of JSON suites.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "published", "upload"] {allow-input:true}
# @markdown The prediction, for a suite of your own that has none.
formula = ""  # @param {type:"string"}
# @markdown Items for each suite. None takes them all.
sample = None  # @param {type:"raw"}
# @markdown Without this, only the recommended convention is scored: BOS, and attached punctuation.
all_conventions = True  # @param {type:"boolean"}
# @markdown Also score word frequency alone, and the model with only two words of context.
baselines = False  # @param {type:"boolean"}
# @markdown A few published sentences have a doubled space. Keep it, as the published scores did.
stray_spaces = True  # @param {type:"boolean"}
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
output = "output/syntaxgym"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")

# %%
import numpy as np

from psycholing import signature
from psycholing.report import stats
from psycholing.report.style import plot_estimates
from psycholing.report.tables import offer
from psycholing.runs.store import save_run
from psycholing.studies.syntaxgym import STUDY, analysis
from psycholing.studies.syntaxgym.items import designs

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## Stimuli
#
# The built-in suites are our centre-embedding items, which are model-written and not normed with people.
# `"published"` downloads the 34 suites of Hu et al. (2020). BOS matters most where the conditions differ in
# their first word, and attaching matters only where a region starts with punctuation.

# %%
items = STUDY.load(given)
designs(items.suites)[["suite", "first_word_varies", "has_punctuation"]]

# %% [markdown]
# ## Scoring
#
# `scores` has a row for each region that a prediction reads, and a column for each convention. The published
# one has no BOS, a space before punctuation and no correction. The others are named for what they change.
# With `baselines`, there are two more columns: `frequency` and `short_context`.

# %%
scorer = given.scorer(progress=False)
tables = STUDY.score(scorer, items, given)
scores = tables["scores"]
print(signature(scores))
scores.head(4).round(2)

# %% [markdown]
# ## Analysis
#
# As in the published scores, an item passes if its suite's first prediction holds. A tie fails, and a
# baseline often ties. (The book's chapter is kinder to the baselines, and breaks their ties at random.)

# %%
tables |= STUDY.summarise(tables, items, given)
passes = analysis.first_predictions(tables["outcomes"])
if unread := sum(len(suite.items) for suite in items.suites) - passes.groupby(["suite", "item"]).ngroups:
    print(f"Items left out, as the model can't read their text: {unread}")
passes.pivot_table("passed", "suite", "convention", sort=False).round(2)

# %% [markdown]
# A prediction is only arithmetic on `scores`. That of the built-in suites says that the two verbs together are less
# surprising in the plausible order. We work it out for one convention, and check it against the package's
# `summarise`, whose source `STUDY.summarise??` shows.

# %%
if stimuli == "builtin":
    verbs = scores.pivot_table("bos_attached_surprisal", ["suite", "item"], "condition", aggfunc="sum")
    verbs["passed"] = verbs["plaus"] < verbs["implaus"]
    assert verbs["passed"].tolist() == tables["outcomes"]["bos_attached"].tolist()
    print(verbs.head().round(2))

# %% [markdown]
# The overall score is the mean over suites. The package adds a 95% interval, from resampling each suite's items.

# %% mystnb={"figure": {"caption": "The overall score under each convention, with 95% intervals."}, "image": {"alt": "A dot and an interval for each of the eight conventions."}}
counted = analysis.counted(passes)  # The published score leaves out three suites.
by_suite = counted.pivot_table("passed", "suite", "convention", sort=False)
overall = stats.by(counted, "convention", analysis.suite_mean, "passed", "suite")
assert np.allclose(by_suite.mean(), overall["estimate"])
plot_estimates(overall, "Mean accuracy over suites", row="convention", percent=True)

# %% [markdown]
# On the published suites we can also count the items on which this model agrees with each published one.

# %%
if "published" in tables:
    print(tables["published"].groupby("published_model")[["same", "items"]].sum())

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. The book's chapter on SyntaxGym
# uses `stimuli = "published"`: set that to compare with it. To add a model to the chapter, run
# `psycholing run syntaxgym --model NAME`.

# %%
save_run(output, tables, stimuli=items.table, settings=scores.attrs)
outcomes = tables["outcomes"]  # The published sentences are not ours to hand on.
offer(outcomes if stimuli == "published" else items.with_texts(outcomes), "syntaxgym.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions use the names that the cells above define, and work with your own suites too.
#
# **1. Does the model use its first word?** *Ever* needs a negative word before it. Measure how much an opening
# *No* lowers its surprisal, with and without BOS.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# openings = ["No baker that the guests thanked has", "The baker that the guests thanked has"]
# for bos in (False, True):
#     after_no, after_the = scorer.continuations(openings, ["ever", "ever"], separator=" ", bos=bos)["surprisal"]
#     print(f"bos={bos}: No lowers it by {after_the - after_no:.1f} bits")
# ```
#
# If the effect is smaller without BOS, a suite that varies the first word will underrate this model.
#
# </details>
#
# **2. Which items hang on a convention?** Count, for each suite, the items whose outcome is not the same under
# all the ways in which they were scored.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# unsettled = passes.groupby(["suite", "item"])["passed"].nunique() > 1
# print(unsettled.groupby("suite").agg(["sum", "size"]))
# ```
#
# `sum` of the suite's `size` items pass under one convention and fail under another. A difference between two
# papers that is smaller than this share may come from their tools alone.
#
# </details>
#
# **3. Beat the baselines.** Score word frequency and two words of context on five items of each suite.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# from dataclasses import replace
#
# asked = replace(given, sample=5, all_conventions=False, baselines=True)
# few = STUDY.load(asked)
# rivals = STUDY.summarise(STUDY.score(scorer, few, asked), few, asked)
# judged = analysis.first_predictions(rivals["outcomes"])
# print(judged.pivot_table("passed", "suite", "convention"))
# ```
#
# `bos_attached` is the whole model. Where `short_context` comes close to it, the suite can be passed from
# neighbouring words, and says little about structure.
#
# </details>
