"""For each test, on one axis: how far a choice moves each model, a tenfold size, and the best shortcut."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from psycholing.report.fonts import with_fonts
from psycholing.report.style import MARKERS, PALETTE, add_legend, new_figure, styled
from psycholing.studies.scoring_choices.chapter.stored import SINGLE, Test

_CHOICES: dict[str, dict[str, Any]] = {
    choice: {"color": colour, "marker": marker, "markersize": 4.5, "linestyle": "", "alpha": 0.85}
    for choice, colour, marker in zip(SINGLE, PALETTE, MARKERS, strict=False)
}
_MEDIAN: dict[str, Any] = {"color": "black", "marker": "|", "markersize": 13, "markeredgewidth": 1.6, "linestyle": ""}
_SIZE: dict[str, Any] = {"color": "0.45"}
_SHORTCUT: dict[str, Any] = {"color": "0.82"}


@styled()
def plot(tests: Sequence[Test]) -> Figure:
    shares = [test for test in tests if test.headline.is_share]
    gains = [test for test in tests if not test.headline.is_share]
    rows = [len(shares), len(gains)]
    figure, axes = new_figure(2, height=2 + 0.5 * sum(rows), height_ratios=rows, sharex=False, sharey=False)
    for axis, own, unit in zip(axes, (shares, gains), ("Percentage points", "Nats a word"), strict=True):
        for row, test in enumerate(own):
            _draw(axis, row, test)
        axis.set_yticks(range(len(own)), [test.headline.phenomenon for test in own])
        axis.set_yticks([row + 0.5 for row in range(len(own))], minor=True)
        axis.set(ylim=(len(own) - 0.5, -0.5), xlabel=unit)
        axis.tick_params(axis="y", which="both", length=0)
        axis.grid(axis="y", which="minor", color="0.85")
        axis.axvline(0, color="0.35", linewidth=0.8, zorder=1)
    handles = [Line2D([], [], label=SINGLE[choice], **look) for choice, look in _CHOICES.items()]
    handles.append(Line2D([], [], label="Median model", **_MEDIAN))
    add_legend(figure, [*handles, Patch(label="Tenfold size", **_SIZE), Patch(label="Best shortcut", **_SHORTCUT)])
    return with_fonts(figure)


def _draw(axis: Axes, row: int, test: Test) -> None:
    upper, middle, lower = row - 0.24, row + 0.08, row + 0.3
    for choice, move in test.rescored.moves()[["choice", "move"]].itertuples(index=False):
        axis.plot(test.scale * move, upper, **_CHOICES[choice])
    axis.plot(test.scale * test.rescored.median_move(), upper, **_MEDIAN)
    tenfold = test.tenfold.times(test.scale)
    axis.barh(middle, tenfold.estimate, height=0.2, **_SIZE)
    axis.hlines(middle, tenfold.low, tenfold.high, color="black", linewidth=0.9)
    axis.barh(lower, test.scale * max(test.shortcut_lead, 0), height=0.2, **_SHORTCUT)
