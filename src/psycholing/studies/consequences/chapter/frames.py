"""The effect of an event in each frame, and what a full stop, distance and a second event each cost."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.designs import crossed
from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import CHANCE, Comparison
from psycholing.report.explorer import as_regions, explore
from psycholing.report.headline import Headline, plot_by_size, size_table
from psycholing.report.models import LADDERS
from psycholing.report.tables import claim, show_table, spread
from psycholing.runs.store import load_table, model_sizes
from psycholing.studies.consequences.analysis import PLAIN
from psycholing.studies.consequences.chapter.stored import LARGEST, POOLED, Effects
from psycholing.studies.consequences.items import FRAMES, KEYS, MAIN, read_sets, stories

_SHOWN = [PLAIN, "three between", "another thing", "denied"]
# By name: the frame without that burden, and the one with it.
_COSTS = {
    "A full stop": ("one sentence", PLAIN),
    "Three sentences": (PLAIN, "three between"),
    "Another thing": (PLAIN, "another thing"),
    "A denial": (PLAIN, "denied"),
}


@dataclass(frozen=True)
class Frames:
    """In the main wording."""

    effects: Effects

    @cached_property
    def rows(self) -> pd.DataFrame:
        rows = self.effects.rows
        return rows[(rows["wording"] == MAIN) & rows["frame"].isin(FRAMES)]

    @cached_property
    def right(self) -> Comparison:
        return Comparison(self.rows, "right", stats.wilson).where(frame=PLAIN)

    def plot(self) -> Figure:
        bits = {frame: self.effects.compared(frame) for frame in _SHOWN}
        panels = [Headline(name.capitalize(), bits[name], "sets", {CHANCE: 0}, "effect (bits)") for name in _SHOWN]
        return plot_by_size(panels, model_sizes())

    def frames_table(self) -> HTML:
        rows = []
        for frame in FRAMES:
            bits, right = self.effects.mean(frame), self.effects.mean(frame, "right")
            kept = float("nan") if frame == PLAIN else self.effects.kept(frame)
            rows.append((frame, cell(bits.n), cell(bits, ".1f"), cell(right, ".0%"), cell(kept, ".0%")))
        table = pd.DataFrame(rows, columns=["Frame", "Sets", "Effect, bits", "Sets above zero", "Kept"])
        note = f"{POOLED} The last column is the effect as a share of that in two sentences."
        return show_table(table, "consequences_frames", note, self.rows)

    def costs_table(self) -> HTML:
        bits = self.rows.pivot_table("bits", ["model", "item"], "frame", sort=False)
        costs = pd.DataFrame({name: bits[without] - bits[burdened] for name, (without, burdened) in _COSTS.items()})
        long = costs.assign(**{"Plain effect": bits[PLAIN]}).melt(var_name="cost", ignore_index=False).reset_index()
        table = spread(stats.by(long.dropna(), ["model", "cost"], stats.t_mean, "value"), "model", "cost", ".1f")
        note = "The bits of effect that each change takes away, with 95% t intervals over sets."
        table = table[["model", "Plain effect", *_COSTS]].rename(columns={"model": "Model"})
        return show_table(table, "consequences_costs", note, self.rows)

    def size_table(self) -> HTML:
        note = "The effect in each family's largest model less that in its smallest, in bits, with 95% t intervals."
        columns = {frame.capitalize(): self.effects.compared(frame) for frame in _SHOWN}
        return size_table(columns, "consequences_size", note, ["+.1f"] * len(columns))

    def explorer(self) -> HTML:
        scores = load_table("consequences", "scores", "builtin")
        cells = crossed.cells(stories(read_sets()).merge(scores, on=KEYS))
        told = ("(told " + cells["order"] + ")").where(cells["order"] != "", "")
        cells["condition"] = ("event " + cells["after"] + ", outcome " + cells["chosen"] + " " + told).str.strip()
        keys = ["frame", "item", "state", "condition"]
        texts = as_regions(cells.drop_duplicates(keys), keys, {"context": "story", "target": "outcome"})
        outcome = self.rows["right"].map({True: "right way", False: "wrong way"})
        outcomes = self.rows[["frame", "model", "item", "bits"]].assign(outcome=outcome)
        return explore("consequences-sets", texts, cells.assign(region="outcome"), outcomes, group="frame")

    def check(self) -> None:
        effects = self.effects
        glass, with_cup = (effects.by_set(frame).loc["1", "bits"] for frame in (PLAIN, "another thing"))
        claim(glass > 1 and with_cup < glass / 2, "the opening example shows the finding")
        for frame in ("another thing", "denied"):
            claim(effects.mean(frame, "right").low > 1 / 2, f"most sets go the right way in the frame {frame}")
        largest = effects.of(LARGEST)
        claim(largest.kept("denied").low > effects.kept("denied").estimate, "the largest copes better with a denial")
        for frame in (PLAIN, "another thing"):
            claim(effects.compared(frame).gaining() == ["GPT-2", "SmolLM2"], f"two families gain in the frame {frame}")
        claim(effects.compared("denied").gaining() == list(LADDERS), "all three gain with a denial")
