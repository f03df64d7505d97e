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
# # PreTENS, for one model
#
# *Anna draws flowers, for example tulips* makes sense. *Anna draws tulips, for example flowers* does not,
# though its grammar is the same: *for example* presupposes that the second noun is a kind of the first.
# Can a language model tell the two apart? Two parameters say how we find out.
#
# | `style` | The model |
# |---|---|
# | `"cloze"`, `"mcqa"` | sees solved examples and then the sentence, as in the study that we re-test |
# | `"question"` | is asked outright, through its chat template if it has one |
# | `"plain"` | only gives the bare sentence a probability |
# | `"short"` | does the same while seeing only two words at a time, as a baseline |
# | `"trained"` | is an encoder, and is fine-tuned on the training sentences |
#
# With `design = "sentences"` each sentence is judged alone. With `design = "pairs"` it is compared with its
# mirror image, as above. The defaults follow the study that we re-test. For the book's main test, set
# `design = "pairs"`, `style = "plain"` and `language = "en"`.
#
# `design = "foils"` is the control for that test. It swaps each member for one of another category, as in *flowers,
# for example bees*, so that neither order makes sense. A pair then counts as right if the model still puts the category
# where it belongs. Only a noun's last word is swapped, so read the sentences if yours have compounds or articles.
# The designs `"controls"` and `"unrelated"` have the chapter's further English pairs, which are built in.
#
# To test another model, change `model` below and run all the cells. For your own sentences, set `stimuli`
# to a file with the columns `text` and `label` (1 if it makes sense, else 0), such as JSON Lines or Parquet.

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
# @markdown A Hugging Face name, or a folder. A masked model needs style "plain".
model = "openai-community/gpt2"  # @param {type:"string"}
# @markdown "builtin", "published", or the path of your own test sentences.
# @markdown In Colab, "upload" asks for a file from your computer.
stimuli = "builtin"  # @param ["builtin", "published", "upload"] {allow-input:true}
# @markdown A file of demonstrations. Without one, your own test sentences serve as each other's.
train = ""  # @param ["", "upload"] {allow-input:true}
# @markdown "sentences", "pairs", "foils", "controls" or "unrelated".
design = "sentences"  # @param ["sentences", "pairs", "foils", "controls", "unrelated"]
# @markdown "it", "en" or "fr".
language = "it"  # @param ["it", "en", "fr"]
# @markdown How the model is tested: see the table above.
style = "cloze"  # @param ["cloze", "mcqa", "question", "plain", "short", "trained"]
shots = 15  # @param {type:"integer"}
# @markdown How many times to draw the demonstrations, or to train.
seeds = 3  # @param {type:"integer"}
# @markdown Sentences for each construction and label. None takes them all, as "trained" always does.
sample = 25  # @param {type:"raw"}
# @markdown For your own files: their encoding, if that is not UTF-8, such as cp1252.
encoding = ""  # @param {type:"string"}
# @markdown Score your files' text exactly as it stands, with any marks and invisible characters.
verbatim = False  # @param {type:"boolean"}
# @markdown A branch, tag or commit of the model, in quotation marks. None is the newest.
revision = None  # @param {type:"raw"}
# @markdown None takes a GPU if there is one. Otherwise such as "cpu", in quotation marks.
device = None  # @param {type:"raw"}
dtype = "float32"  # @param ["float32", "bfloat16", "float16"]
# @markdown The folder that the tables are saved in.
output = "output/pretens"  # @param {type:"string"}

# %% tags=["hide-cell"]
# @title Ask for a file, if a parameter says "upload"
from psycholing.stimuli.upload import uploaded

stimuli = uploaded(stimuli, "stimuli")
train = uploaded(train, "train")

# %%
import numpy as np
from IPython.display import display

from psycholing import signature
from psycholing.report import stats
from psycholing.report.tables import offer
from psycholing.runs.store import as_stored, save_run
from psycholing.studies.pretens import STUDY
from psycholing.studies.pretens.analysis import measures, pairs
from psycholing.studies.pretens.analysis.plots import one_run
from psycholing.studies.pretens.items import with_text

given = STUDY.parameters.among(globals())

# %% [markdown]
# ## Stimuli
#
# The built-in sentences are generated from a model-written taxonomy, labelled by rule, and not normed with
# people. `"published"` downloads those of SemEval-2022 Task 3 instead. In a sample of sentences, `weight` is the
# number of test sentences that each row stands for.

# %%
materials = STUDY.load(given)
print(f"Scoring {len(materials.sample)} sentences.")
materials.sample.groupby(["construction", "label"]).head(1)

# %% [markdown]
# Before asking a model, see how far one gets without reading the nouns at all. On matched pairs, these rules
# would get nowhere: both sentences of a pair have the same construction.

# %%
if design == "sentences":
    display(measures.baselines(materials.pool, materials.test).query("metric == 'accuracy'").round(3))

# %% [markdown]
# ## Scoring
#
# The demonstrations are drawn once for each seed, so the model reads them once for all the sentences. Each
# prompt is scored with both answers. A question goes through the chat template, if the model has one.
# With `style = "plain"` we score the bare sentences instead, and for
# the published set also those that people have rated.

# %%
if materials.prompts:
    prompt = materials.prompts[0]
    print("...", prompt.before_answer(materials.sample["text"].iloc[0])[-220:], prompt.answers, "\n")
if style != "trained":
    scorer = given.scorer()
    tables = STUDY.score(scorer, materials, given)
    scores = tables["scores"]
    print(signature(scores))
    if unread := scores.isna().any(axis=1).sum():
        print(f"The model can't read {unread} of these {len(scores)} texts. They count as neither right nor wrong.")

# %% [markdown]
# With `style = "trained"` there are no scores, but the predictions of the fine-tuned encoder and of a classifier
# that only counts word sequences (n-grams).

# %%
if style == "trained":
    from psycholing.studies.pretens.training import train_and_predict

    tables = train_and_predict(materials, given)
    scores = tables["predictions"]

# %% [markdown]
# ## Analysis
#
# A sentence's *evidence* says how strongly the model takes it to make sense. After a prompt, that is the surprisal
# of "no" less that of "yes". With no prompt it is the sentence's log-probability, and a classifier gives it directly.
# Here it is for the test sentences, under the first seed.

# %%
first = as_stored(scores).dropna()
for column, wanted in {"system": "encoder", "split": "test", "seed": 0}.items():
    if column in first:
        first = first[first[column] == wanted]
if style in ("plain", "short"):
    first["evidence"] = -first["surprisal"]
elif style != "trained":
    first["evidence"] = first["no_surprisal"] - first["yes_surprisal"]
first = materials.sample.merge(first[["item", "evidence"]], on="item")

# %% [markdown]
# To see knowledge of the nouns, we compare sentences of one construction. A matched pair is right if its sensible
# sentence leads by over 0.001 bits. For single sentences we take the AUC: the chance that a sensible one has more
# evidence than a senseless one, which follows from their ranks. Either way, chance is 0.5. We work it out here,
# and check it against the package's `summarise`, whose source `STUDY.summarise??` shows.

# %%
tables |= STUDY.summarise(tables, materials, given)
if "pair" in first:
    evidence = first.pivot(index="pair", columns="role", values="evidence").dropna()
    by_hand = (evidence["good"] - evidence["bad"] > 0.001).mean()
    assert np.isclose(by_hand, pairs.judge(tables["pairs"]).query("seed == 0")["right"].mean())
    print(f"Pairs right: {by_hand:.1%} of {len(evidence)}")
else:
    first["rank"] = first.groupby("construction")["evidence"].rank()
    sensible = first.query("label == 1").groupby("construction")["rank"]
    senseless = first.query("label == 0").groupby("construction").size()
    by_hand = ((sensible.mean() - (sensible.size() + 1) / 2) / senseless).mean()
    assert np.allclose(by_hand, tables["auc"].query("construction == 'all' and seed == 0")["estimate"].tail(1))
    print(f"Mean AUC within constructions: {by_hand:.3f}")

# %% mystnb={"figure": {"caption": "Sensible against senseless sentences in each construction, with 95% intervals."}, "image": {"alt": "Dots and intervals for each construction and seed, beside a line at chance."}}
one_run(tables)

# %% [markdown]
# The study that we re-test reports accuracy, which also rewards knowing which constructions usually make sense.
# It takes the answer whose whole prompt has the lower `perplexity`. The answers differ in length, so
# that is not the same as taking the one with the higher `probability`. The `calibrated` rule also removes the
# model's general liking for one answer. `share_yes` shows when a rule gives nearly every sentence one label.
# For a trained classifier, `unseen` constructions are those that training lacks.

# %%
if style == "trained":
    display(tables["metrics"].pivot(index=["system", "seed", "part"], columns="metric", values="estimate").round(3))
elif "metrics" in tables:
    overall = tables["metrics"].query("construction == 'all'")
    display(overall.pivot(index=["rule", "seed"], columns="metric", values="estimate").round(3))

# %% [markdown]
# Each design needs a control. A shorter sentence is a more probable one, so for single sentences we show the AUC
# of length alone. In matched pairs a model may just like one order of the nouns. *Generally* and *in particular*
# want opposite orders, so that liking cancels in the sum of their gaps, the interaction (in bits).

# %%
if "length_auc" in tables:
    display(tables["length_auc"].head(3).round(3))
elif design in ("pairs", "foils") and style != "trained":
    crossed = pairs.crossed(pairs.judge(tables["pairs"]))
    display(stats.by(crossed, "seed", stats.mean, "interaction").round(2))

# %% [markdown]
# Where rated sentences were scored, we correlate their log-probability with the ratings.

# %%
if "correlations" in tables:
    display(tables["correlations"].round(3))

# %% [markdown]
# ## Save
#
# The tables go to the folder `output`, with a record of how they were made. The book's chapter on PreTENS
# uses `stimuli = "published"`: set that to compare with it. To add a model to the chapter, run
# `psycholing run pretens --model NAME`.

# %%
save_run(output, tables, stimuli=materials.table, settings=scores.attrs)
offer(with_text(scores, materials, given), "pretens.csv")

# %% [markdown]
# ## Exercises
#
# Add a code cell for each. The solutions need a causal model. They use the built-in English sentences, whatever
# `stimuli` is. If your own file has matched pairs, leave `stimuli` and `language` out of `replace` to use those.
#
# **1. Does the model know more than it says?** Take the built-in English matched pairs, and use no prompt. In each
# construction, how often is the sensible sentence the more probable one?
#
# <details>
# <summary>Solution</summary>
#
# ```python
# from dataclasses import replace
#
# plain = replace(given, stimuli="builtin", language="en", design="pairs", style="plain", sample=None)
# reader, matched = plain.scorer(), STUDY.load(plain)
#
#
# def share_right(asked):
#     summaries = STUDY.summarise(STUDY.score(reader, matched, asked), matched, asked)
#     return pairs.judge(summaries["pairs"]).groupby("construction")["right"].mean().round(2)
#
#
# print(share_right(plain))
# ```
#
# Only `generally` wants the member first. A model that fails there alone may just like to put the category first.
#
# </details>
#
# **2. Does it need to see both nouns?** Score the same pairs with two words of context, so that the model never
# sees the first noun when it scores the second.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# print(share_right(replace(plain, style="short")))
# ```
#
# Whatever accuracy is left can't come from knowing that one noun is a kind of the other.
#
# </details>
#
# **3. Does it know which category?** Compare *tulips* with *hammers* after *Anna draws flowers, for example*, and
# again after *Anna draws tools, for example*.
#
# <details>
# <summary>Solution</summary>
#
# ```python
# for category in ["flowers", "tools"]:
#     prefix = f"Anna draws {category}, for example"
#     bits = reader.continuations(prefix, ["tulips", "hammers"], separator=" ")["surprisal"]
#     print(f"After {category}, tulips lead by {bits[1] - bits[0]:.1f} bits")
# ```
#
# The lead should change its sign. That could also be a liking for related words, so try *instead of* in place of
# *for example*: there the unrelated noun is the sensible one.
#
# </details>
