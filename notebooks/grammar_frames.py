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
# # Grammar frames

# %% tags=["parameters"]
model = "openai-community/gpt2"
stimuli = "builtin"
revision = None
device = None
dtype = "float32"
output = "grammar_frames-run"
training = "ce-rb"
seed = 0
layers = 2
width = 128
heads = 8
steps = 3000
batch = 32
rate = 0.002

# %%
import pandas as pd

import psycholing
from psycholing.experiments import grammar_frames as experiment
from psycholing.report import grammar_frames as report
from psycholing.report import store
from psycholing.stimuli import grammar

tables, used, settings = {}, [], {}

# %%
if training != "none":
    network = experiment.new_network(layers, width, heads, seed, device)
    data = grammar.dataset(training, steps * batch, seed)
    tables["curves"] = experiment.train(network, data, steps, rate)
    tables["predictions"] = experiment.predict(network, data)
    tables["metrics"] = report.metrics(tables["predictions"])
    used.append(data)
    settings |= experiment.describe(network, data)

# %%
store.save_run(output, tables, stimuli=pd.concat(used), settings=settings)
