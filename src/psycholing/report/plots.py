"""Line and bar plots of surprisal: word by word, region by region, and against reading time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from psycholing.errors import InputError
from psycholing.report import models, stats
from psycholing.report.style import MARKERS, PALETTE, new_figure, plain
from psycholing.stimuli.suite import Suite

_WORDS_A_LINE, _MOST_LINES = 14, 30


def plot_words(scores: pd.DataFrame) -> Figure:
    """A bar for each row of `Scorer.words`, `tokens` or `segments`. Each text starts a new line."""
    texts = scores.groupby((scores["position"] == 1).cumsum())
    lines = [
        text.iloc[start : start + _WORDS_A_LINE] for _, text in texts for start in range(0, len(text), _WORDS_A_LINE)
    ]
    if not 0 < len(lines) <= _MOST_LINES:
        raise InputError(
            f"A plot holds 1 to {_MOST_LINES} lines of {_WORDS_A_LINE} words, not {len(lines)}. Plot fewer texts."
        )
    figure, axes = new_figure(len(lines), height=0.4 + 1.35 * len(lines), sharex=False)
    for axis, line in zip(axes, lines, strict=True):
        bars = axis.bar(range(len(line)), line["surprisal"].fillna(0), color=PALETTE[0], width=0.7)
        axis.bar_label(
            bars,
            ["–" if np.isnan(value) else f"{value:.1f}" for value in line["surprisal"]],
            fontsize="small",
        )
        axis.set_xticks(range(len(line)), [plain(text.strip()) for text in line["text"]])
        if line["text"].str.len().max() * max(map(len, lines)) > 90:
            for word in axis.get_xticklabels():
                word.set(rotation=30, horizontalalignment="right")
        axis.set_xlim(-0.6, max(map(len, lines)) - 0.4)
        axis.margins(y=0.2)
    figure.supylabel(f"Surprisal ({scores.attrs.get('unit', 'bits')})", fontsize="medium")
    return figure


def plot_regions(scores: pd.DataFrame, suites: Sequence[Suite]) -> Figure:
    """Mean surprisal by region and condition, with intervals over items. A panel for each suite."""
    figure, axes = new_figure(1, len(suites), sharex=False)
    for axis, suite in zip(axes, suites, strict=True):
        means = stats.by(scores[scores["suite"] == suite.name], ["condition", "region"], stats.mean, "surprisal")
        for number, (condition, line) in enumerate(means.groupby("condition", sort=False)):
            x = line["region"].map(list(suite.regions).index) + 0.08 * number
            colour = PALETTE[number % len(PALETTE)]
            axis.plot(
                x,
                line["estimate"],
                marker=MARKERS[number % len(MARKERS)],
                color=colour,
                label=plain(condition),
            )
            axis.vlines(x, line["low"], line["high"], color=colour)
        axis.set_xticks(range(len(suite.regions)), map(plain, suite.regions.values()), rotation=30, ha="right")
        axis.set_title(plain(suite.name))
    axes[0].set_ylabel("Mean surprisal (bits)")
    axes[0].legend(frameon=False)
    return figure


def plot_curves(curves: pd.DataFrame) -> Figure:
    """The slowdown in reading (`estimate, low, high`) against `bits` of surprisal. A line for each model."""
    figure, (axis,) = new_figure()
    labels = curves["model"].map(models.full_name).map(models.label)
    for number, (name, line) in enumerate(curves.groupby(labels, sort=False)):
        colour, marker = models.colour(name), MARKERS[number % len(MARKERS)]
        axis.plot(line["bits"], line["estimate"], marker=marker, markersize=4, color=colour, label=plain(name))
        axis.fill_between(line["bits"], line["low"], line["high"], color=colour, alpha=0.1, linewidth=0)
    axis.set(xlabel="Surprisal (bits)", ylabel="Slowdown over four words (ms)")
    axis.legend(frameon=False)
    return figure
