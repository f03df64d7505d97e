"""How many examples from T1 a learner needs, and whether they carry over to T3."""

from functools import cached_property
from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import Comparison
from psycholing.report.explorer import by_condition, explore
from psycholing.report.style import MARKERS, PALETTE, add_legend, new_figure, styled
from psycholing.report.tables import claim, show_table
from psycholing.runs.store import Run, find_runs
from psycholing.studies.grammar_frames.analysis import coinciding_rules
from psycholing.studies.grammar_frames.analysis.plots import label_axes
from psycholing.studies.grammar_frames.chapter.stored import Learners
from psycholing.studies.grammar_frames.items.enumeration import TIERS, frame_by_id
from psycholing.studies.grammar_frames.items.probes import DOSES

CE, RB, SOURCE = "Copies centre-embedded", "Copies right-branching", "The source's recipe"
PROMPTED = "SmolLM2-135M, prompted"
_PANELS = {"T1": "The kind taught:\ndogs that like birds …", "T3": "A kind not taught:\ndogs that birds like …"}


class Doses(Learners):
    """A *learner* is a kind of network, or a pretrained model. Each of its seeds has examples of its own."""

    GROUP = "learner"
    VARIANTS = {CE: "dose-ce-seed*", RB: "dose-rb-seed*", SOURCE: "dose-source-seed*"}

    @cached_property
    def runs(self) -> dict[str, list[Run]]:
        found = super().runs
        for run in find_runs("grammar_frames", "in-context-seed*"):
            found.setdefault(f"{run.label}, prompted", []).append(run)
        return found

    def of(self, *learners: str) -> pd.DataFrame:
        return self.counts[self.counts["learner"].isin(learners)]

    def on(self, tier: str, dose: int, *learners: str) -> pd.Series:
        """Exact match by learner and seed: of these, or else of the networks that differ only in what they copy."""
        counts = self.of(*learners or (CE, RB))
        return counts[(counts["tier"] == tier) & (counts["dose"] == dose)].set_index(["learner", "seed"])["accuracy"]

    def learnt(self, tier: str) -> pd.Series:
        """After the largest dose, among the networks that then get most of T1 right."""
        return self.on(tier, max(DOSES))[self.on("T1", max(DOSES)) > 0.5]

    def copying_effect(self, tier: str, dose: int) -> stats.Estimate:
        """By how much copying centre-embedded sentences beats right-branching ones, paired by seed."""
        rows = self.on(tier, dose).rename_axis(["model", "item"]).reset_index()
        return Comparison(rows, "accuracy", stats.t_mean).difference(CE, RB)

    @cached_property
    def fit(self) -> pd.DataFrame:
        """For each network and dose, how many of its own examples it translates correctly."""
        return self.stack("fit")

    def fitted(self, up_to: int) -> float:
        fit = self.fit[self.fit["dose"] <= up_to]
        return fit["correct"].sum() / fit["dose"].sum()

    @cached_property
    def wrong(self) -> pd.Series:
        """The networks' wrong outputs on T3, at all doses: how many follow a `shortcut`, and how many `none`."""
        totals = self.of(*self.VARIANTS).query("tier == 'T3'")[["n", "hierarchical", "none"]].sum()
        return pd.Series({"shortcut": totals["n"] - totals["hierarchical"] - totals["none"], "none": totals["none"]})

    @styled()
    def plot(self) -> Figure:
        """A line for each network, in the colour of its kind."""
        figure, axes = new_figure(1, 2, height=3.5)
        looks: dict[str, dict[str, Any]] = {
            learner: {"color": PALETTE[place], "marker": MARKERS[place], "markersize": 3.5, "linewidth": 1.1}
            for place, learner in enumerate(self.VARIANTS)
        }
        counts = self.of(*self.VARIANTS)
        for axis, (tier, title) in zip(axes, _PANELS.items(), strict=True):
            for (learner, _), line in counts[counts["tier"] == tier].groupby(["learner", "seed"]):
                axis.plot(line["dose"].map(DOSES.index), line["accuracy"], **looks[learner])
            axis.set_title(title)
            axis.set_xticks(range(len(DOSES)), list(map(str, DOSES)))
        label_axes(figure, axes[0], "Examples like “dogs that like birds chase cats”")
        add_legend(figure, [Line2D([], [], label=learner, **look) for learner, look in looks.items()])
        return figure

    def table(self) -> HTML:
        means = self.counts.pivot_table("accuracy", ["learner", "dose"], "tier", sort=False)
        table = means.index.to_frame(index=False).set_axis(["Learner", "Examples"], axis=1)
        table.insert(1, "Seeds", [len(self.runs[learner]) for learner in table["Learner"]])
        table = table.assign(**{tier: formatted(means[tier], ".0%") for tier in TIERS})
        return show_table(table, "grammar_doses", "Exact match on each test set, as a mean over seeds.")

    def rules_table(self, tier: str) -> HTML:
        counts = self.counts[self.counts["tier"] == tier]
        table = counts[["learner", "seed", "dose"]].set_axis(["Learner", "Seed", "Examples"], axis=1)
        table = table.assign(**{name.capitalize(): counts[rule] for name, rule in coinciding_rules(tier).items()})
        note = f"The {tier} outputs that follow each rule. Rules that give the same output there share a column."
        return show_table(table, f"grammar_dose_rules_{tier.lower()}", note)

    def explorer(self) -> HTML:
        """For seed 0, which all learners share. Each of them at each dose is a model of the explorer."""
        outputs = self.stack("predictions", seed=0).query("dose in [0, 64, 256]")
        frames, sources = list(map(frame_by_id, outputs["frame"])), outputs["source"].str.split()
        right = [" ".join(frame.apply("hierarchical", words)) for frame, words in zip(frames, sources, strict=True)]
        outputs = outputs.assign(
            tier=[frame.tier for frame in frames],
            item=outputs.groupby("source", sort=False).ngroup() + 1,
            target=right,
            model=outputs["learner"] + ", " + outputs["dose"].astype(str) + " examples",
            outcome=(outputs["output"] == right).map({True: "correct", False: "wrong"}),
        )
        sentences = outputs.drop_duplicates("item").sort_values(["tier", "item"], ignore_index=True)
        texts = by_condition(sentences, ["tier", "item"], {"source": "sentence", "target": "right translation"}, "text")
        outcomes = outputs[["tier", "item", "output", "model", "outcome"]]
        return explore("grammar-translations", texts, None, outcomes, group="tier")

    def check(self) -> None:
        claim(all(len(self.runs[learner]) == 3 for learner in self.VARIANTS), "each kind of network has three seeds")
        claim(self.fitted(64) > 0.98, "the networks learn their own examples")
        few = self.of(*self.VARIANTS, PROMPTED).query("tier == 'T1' and dose <= 16")
        claim(few["accuracy"].max() < 0.05, "sixteen examples do next to nothing")

        on_t1, on_t3 = self.on("T1", 256), self.on("T3", 256)
        claim((on_t1 <= 0.5).sum() == 1, "with 256 examples, all networks but one learn T1")
        worst, own = on_t1.idxmin(), self.fit.query("dose == 256").set_index(["learner", "seed"])["correct"]
        claim(self.on("T2", 0)[worst] < 0.05 and own[worst] < 128, "that one fails on T2 and on its examples")
        claim(0.1 < on_t3.median() < 0.5 and on_t3.max() - on_t3.min() > 0.3, "the examples carry over to T3 unevenly")
        claim({worst, on_t3.idxmax()} <= {*self.on("T3", 256, RB).index}, "the worst and best copied right-branching")
        effects = [self.copying_effect(tier, dose) for tier in ("T1", "T3") for dose in (64, 256)]
        claim(all(effect.low < 0 < effect.high for effect in effects), "the kind of copying has no clear effect")
        claim(self.wrong["shortcut"] < 0.01 * self.wrong.sum(), "wrong outputs follow no shortcut")

        claim(self.on("T1", 64, SOURCE).min() > self.on("T1", 64).max(), "the source's recipe learns T1 sooner")
        claim((self.on("T1", 256, SOURCE) <= 0.5).sum() == 1, "one of its networks fails with 256 examples")
        before, between, after = (self.on("T2", dose, SOURCE) for dose in (0, 64, 256))
        claim((between < before / 2).all(), "64 examples cost each of them over half of T2")
        claim((after > 0.5).sum() == 2 and after.min() < 0.01, "with 256, two keep most of T2, and one none")
        claim(self.of(PROMPTED)["accuracy"].max() < 0.2, "the prompted model fails on every tier")
