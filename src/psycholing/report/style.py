"""The one plot style, and the one figure form that the book repeats: estimates with their intervals."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from psycholing.report import models
from psycholing.report.fonts import with_fonts

# Okabe-Ito, which colour-blind readers can tell apart. For conditions; models have their own colours.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vPX"
# In inches. On a phone, text of 10 points in a figure of this width is about 9 pixels high.
WIDTH = 5.8
_LINE = 72  # The characters that fit across a figure.
_THEME = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper"),
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize", "xtick.labelsize", "ytick.labelsize"], 10),
    **dict.fromkeys(["legend.fontsize", "legend.title_fontsize"], 10),
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "axes.prop_cycle": plt.cycler(color=PALETTE),
    "figure.dpi": 160,
}


@contextmanager
def styled() -> Iterator[None]:
    """Decorates a function that draws. It gets the book's theme, and its caller's theme stays as it was."""
    plt.close(plt.figure())  # A notebook's first figure turns inline display on, which leaving the context would undo.
    with plt.rc_context(_THEME):
        yield


@styled()
def new_figure(
    rows: int = 1,
    columns: int = 1,
    *,
    height: float = 3.2,
    height_ratios: Sequence[float] | None = None,
    sharex: bool = True,
    sharey: bool = True,
) -> tuple[Figure, list[Axes]]:
    """A figure in the book's style, and its axes row by row. A notebook shows it once, when returned."""
    figure, axes = plt.subplots(
        rows,
        columns,
        figsize=(WIDTH, height),
        height_ratios=height_ratios,
        sharex=sharex,
        sharey=sharey,
        squeeze=False,
        layout="constrained",
    )
    plt.close(figure)
    sns.despine(figure)
    return figure, list(axes.flat)


@styled()
def plot_estimates(
    estimates: pd.DataFrame,
    label: str,
    *,
    row: str = "model",
    panel: str | None = None,
    series: str | None = None,
    baselines: Mapping[str, float] | None = None,
    percent: bool = False,
) -> Figure:
    """A dot and its interval for each line of `estimates` (see `stats.by`).

    `row`, `panel` and `series` name the columns that pick the row, the panel and the marker.
    `baselines` are named vertical lines, such as `{"chance": 0.5}`.
    """
    rows = list(estimates[row].unique())
    kinds = list(estimates[series].unique()) if series else [None]
    panels = list(estimates.groupby(panel, sort=False)) if panel else [("", estimates)]
    lines = dict(zip(baselines or {}, ["--", ":", "-."], strict=False))
    colours = {name: _legend_colour(estimates, series, kind, name) for kind, name in enumerate(kinds)} if series else {}
    handles = _legend_handles(colours, lines)
    panel_height = 0.45 + len(rows) * min(0.14 + 0.1 * len(kinds), 0.6)
    figure, axes = _panel_grid(len(panels), panel_height, margin=0.5 + 0.22 * _legend_shape(handles)[0])
    for axis, (title, part) in zip(axes, panels, strict=True):
        for line in part.to_dict("records"):
            kind = kinds.index(line[series]) if series else 0
            y = rows.index(line[row]) + (kind - (len(kinds) - 1) / 2) * 0.7 / len(kinds)
            colour = models.colour(line["model"]) if "model" in line else PALETTE[kind % len(PALETTE)]
            axis.plot([line["low"], line["high"]], [y, y], color=colour, linewidth=1.3)
            axis.plot(line["estimate"], y, **_marker(kind, colour))
        for name, value in (baselines or {}).items():
            axis.axvline(value, color="0.35", linestyle=lines[name], linewidth=0.9, zorder=1)
        axis.set_title(textwrap.fill(str(title), 50 // _panels_across(len(panels))))
        axis.set_yticks(range(len(rows)), [plain(name) for name in rows])
        axis.set_ylim(len(rows) - 0.5, -0.5)
        axis.grid(axis="x", color="0.92")
        if percent:
            axis.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")
    figure.supxlabel(textwrap.fill(label, _LINE), fontsize="medium")
    add_legend(figure, handles)
    return with_fonts(figure)


def add_legend(figure: Figure, handles: Sequence[Artist]) -> None:
    """Above the figure, in as many columns as fit."""
    if handles:
        figure.legend(handles=handles, loc="outside upper center", ncols=_legend_shape(handles)[1], frameon=False)


def plain(text: object) -> str:
    """Users' text as a plot label: two dollar signs would otherwise start a formula."""
    return str(text).replace("$", r"\$")


def _marker(kind: int, colour: str) -> dict:
    face = "white" if kind % 2 else colour
    return {"marker": MARKERS[kind % len(MARKERS)], "color": colour, "markerfacecolor": face, "linestyle": ""}


def _legend_colour(estimates: pd.DataFrame, series: str, kind: int, name: object) -> str:
    """Where colour stands for the model, a series of anything else is grey."""
    if series == "model":
        return models.colour(str(name))
    return "0.25" if "model" in estimates else PALETTE[kind % len(PALETTE)]


def _legend_handles(colours: Mapping[Any, str], lines: Mapping[str, Any]) -> list[Line2D]:
    markers = [
        Line2D([], [], label=plain(name), **_marker(kind, colour))
        for kind, (name, colour) in enumerate(colours.items())
    ]
    return markers + [Line2D([], [], label=name, color="0.35", linestyle=style) for name, style in lines.items()]


def _legend_shape(handles: Sequence[Artist]) -> tuple[int, int]:
    """Rows and columns. A legend fills each column in turn, and a column is as wide as its longest label."""
    widths = [len(str(handle.get_label())) + 6 for handle in handles]  # With the marker and the gaps.
    for columns in range(len(handles), 1, -1):
        if sum(column.max() for column in np.array_split(widths, columns)) <= _LINE:
            return math.ceil(len(handles) / columns), columns
    return len(handles), 1


def _panels_across(count: int) -> int:
    return count if count <= 3 else 2


def _panel_grid(count: int, panel_height: float, margin: float) -> tuple[Figure, list[Axes]]:
    across = _panels_across(count)
    down = math.ceil(count / across)
    figure, axes = new_figure(down, across, height=down * panel_height + margin)
    for spare in axes[count:]:
        spare.remove()
    for axis in axes[:count]:
        axis.tick_params(labelbottom=True)
    return figure, axes[:count]
