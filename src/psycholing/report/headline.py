"""A study's main result in the one form that all studies share: a score against model size, with its rivals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import ceil
from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from psycholing.report import models
from psycholing.report.cells import Cell, cell, formatted
from psycholing.report.comparison import (
    CHANCE,
    FREQUENCY,
    PEOPLE,
    SHORT_CONTEXT,
    Comparison,
    in_points,
    is_share,
    number_format,
)
from psycholing.report.fonts import with_fonts
from psycholing.report.style import MARKERS, add_legend, new_figure, plain, styled
from psycholing.report.tables import show_table

_RIVALS: dict[str, dict[str, Any]] = {
    CHANCE: {"label": "chance", "color": "0.6", "linestyle": "-", "linewidth": 0.8},
    FREQUENCY: {"label": "word frequency", "color": "0.25", "linestyle": ":", "linewidth": 1.4},
    SHORT_CONTEXT: {"label": "GPT-2, two words of context", "color": "0.25", "linestyle": "--", "linewidth": 1.1},
    PEOPLE: {"label": "people", "color": "#B05088", "linestyle": "-.", "linewidth": 1.3},
}
_NEW: dict[str, Any] = {"color": "black", "markerfacecolor": "white", "markersize": 6, "zorder": 3}
_PUBLISHED: dict[str, Any] = {"markerfacecolor": "white", "linestyle": ""}


@dataclass(frozen=True)
class Headline:
    """The `comparison` is on items that every model scored. An accuracy is a share, from 0 to 1."""

    phenomenon: str  # Two or three plain words, for a panel's title.
    comparison: Comparison
    units: str  # What the intervals resample and `n` counts, such as "paradigms".
    levels: Mapping[str, float] = field(default_factory=lambda: {CHANCE: 0.5})  # Rivals that have no rows.
    measure: str = "accuracy"

    @property
    def is_share(self) -> bool:
        return is_share(self.measure)

    @property
    def rivals(self) -> dict[str, float]:
        scored = {name: self.comparison.score(name).estimate for name in _RIVALS if name in self.comparison.roles}
        known = {**self.levels, **scored}
        return {name: known[name] for name in _RIVALS if name in known}

    def cells(self) -> dict[str, Cell]:
        """By name: each model's score with its interval, and each rival's."""
        values = {model: self.comparison.score(model) for model in self.comparison.models} | self.rivals
        return {name: cell(value, number_format(self.measure)) for name, value in values.items()}


def size_table(comparisons: Mapping[str, Comparison], name: str, note: str, specs: Sequence[str] = ()) -> HTML:
    """A row for each step in size, and under each heading a comparison's gains.

    They are percentage points, unless the heading's place in `specs` has a format for the comparison's own unit.
    """
    columns = {}
    for (heading, comparison), spec in zip_longest(comparisons.items(), specs):
        gains = comparison.gains()
        cells = formatted(gains, spec) if spec else formatted(in_points(gains), "+.1f")
        columns[heading] = dict(zip(gains["step"], cells, strict=True))
    table = pd.DataFrame(columns).rename_axis("Step").reset_index()
    return show_table(table, name, note, next(iter(comparisons.values())).rows)


@styled()
def plot_by_size(headlines: Sequence[Headline], sizes: Mapping[str, int]) -> Figure:
    """A panel for each headline, two across: a line for each family, and a mark for any other model.

    `sizes` has each model's number of parameters, as `store.model_sizes` gives them. A published rival that has a size,
    and whose name begins with a family's, is a hollow mark of that family.
    """
    figure, axes = _panels(headlines)
    compared = {model for headline in headlines for model in headline.comparison.models}
    series = models.LADDERS | {model: [model] for model in models.in_order(compared & sizes.keys() - {*models.BOOK})}
    looks = {name: _look(place, members) for place, (name, members) in enumerate(series.items())}
    handles = {name: Line2D([], [], label=plain(name), **look) for name, look in looks.items()}
    for axis, headline in zip(axes, headlines, strict=True):
        scores = headline.comparison.scores()
        for name, members in series.items():
            _draw_series(axis, scores[scores["model"].isin(members)], sizes, looks[name])
        published = scores[(scores["role"] == "published") & scores["model"].isin(sizes)]
        for family in models.LADDERS:
            if len(own := published[published["model"].str.startswith(family)]):
                look, label = looks[family] | _PUBLISHED, f"{family}, published"
                _draw_series(axis, own, sizes, look)
                handles[label] = Line2D([], [], label=label, **look)
        _finish_panel(axis, headline)
        _mark_sizes(axis)
    figure.supxlabel("Parameters (log scale)", fontsize="medium")
    add_legend(figure, [*handles.values(), *_rival_handles(headlines)])
    return with_fonts(figure)


@styled()
def plot_checkpoints(headlines: Sequence[Headline], labels: Mapping[str, str]) -> Figure:
    """The same panels, with a curve over the models that have `labels`, in that order."""
    figure, axes = _panels(headlines)
    places = {model: place for place, model in enumerate(labels)}
    for axis, headline in zip(axes, headlines, strict=True):
        scores = headline.comparison.scores()
        own = scores[scores["model"].isin(places)].sort_values("model", key=lambda names: names.map(places))
        _draw_series(axis, own, places, _NEW | {"marker": "o", "markersize": 4.5})
        of_book = models.of_book(scores)["estimate"]
        band = axis.axhspan(of_book.min(), of_book.max(), color="#DCEBF5", zorder=0, label="the book's models")
        _finish_panel(axis, headline)
        axis.set_xticks(range(len(labels)), map(plain, labels.values()), rotation=90)
        axis.set_xlim(-0.5, len(labels) - 0.5)
        axis.tick_params(labelbottom=axis in axes[-2:])
    figure.set_figheight(figure.get_figheight() + 0.08 * max(map(len, labels.values())))
    add_legend(figure, [band, *_rival_handles(headlines)])
    return with_fonts(figure)


def _panels(headlines: Sequence[Headline]) -> tuple[Figure, list[Axes]]:
    columns = min(len(headlines), 2)
    rows = ceil(len(headlines) / columns)
    figure, axes = new_figure(rows, columns, height=1.3 + 1.8 * rows, sharex=False, sharey=False)
    for axis in axes[len(headlines) :]:
        axis.remove()
    return figure, axes[: len(headlines)]


def _draw_series(axis: Axes, scores: pd.DataFrame, places: Mapping[str, int], look: dict[str, Any]) -> None:
    across = [places[model] for model in scores["model"]]
    axis.plot(across, scores["estimate"], **look)
    axis.vlines(across, scores["low"], scores["high"], color=look["color"], alpha=0.45)


def _finish_panel(axis: Axes, headline: Headline) -> None:
    for name, value in headline.rivals.items():
        axis.axhline(value, zorder=1, **_RIVALS[name])
    axis.set(title=headline.phenomenon, ylabel=headline.measure[0].upper() + headline.measure[1:])
    if headline.is_share:
        axis.set_ylim(min(axis.get_ylim()[0], 0.4), 1.02)
        axis.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")


def _mark_sizes(axis: Axes) -> None:
    axis.set_xscale("log")
    smallest, largest = axis.get_xlim()
    ticks = [1e8, 3e8, 1e9] if largest / smallest < 100 else [10.0**power for power in range(3, 13)]
    axis.set_xticks(ticks, [f"{tick / 1e9:g}B" if tick >= 1e9 else f"{tick / 1e6:g}M" for tick in ticks])
    axis.set_xlim(smallest, largest)
    axis.minorticks_off()


def _rival_handles(headlines: Sequence[Headline]) -> list[Line2D]:
    shown = [name for name in _RIVALS if any(name in headline.rivals for headline in headlines)]
    return [Line2D([], [], **_RIVALS[name]) for name in shown]


def _look(place: int, members: Sequence[str]) -> dict[str, Any]:
    """A family has the colour of its second model, and a model that the book doesn't know stands out."""
    colour = models.colour(members[:2][-1])
    look = {"color": colour, "marker": MARKERS[place % len(MARKERS)], "markersize": 4.5}
    return look | _NEW if colour == models.OTHER_COLOUR else look
