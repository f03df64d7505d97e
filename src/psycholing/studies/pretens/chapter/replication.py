"""The source's prompts: our accuracy beside the published, the rules that choose an answer, and the AUC."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import cell, formatted
from psycholing.report.models import SIX, of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, spread
from psycholing.report.verdicts import NOT_RERUN, NOT_TESTABLE, Row, as_text, redrawn_study
from psycholing.studies.pretens.chapter.stored import NO_PROMPT, SOURCE, WHOLE, Stored, cell_sizes, show
from psycholing.studies.pretens.items.wording import named

# Accuracy in percent with 15-shot cloze prompts, from the sapienzanlp/pretens card, and our reading of each name.
PUBLISHED = {
    "Llama-3-8B": (72.34, "meta-llama/Meta-Llama-3-8B"),
    "Mistral-7B": (66.5, "mistralai/Mistral-7B-v0.1"),
    "ANITA": (66.1, "swap-uniba/LLaMAntino-3-ANITA-8B-Inst-DPO-ITA"),
    "Llama-3-8B-IT": (65.58, "meta-llama/Meta-Llama-3-8B-Instruct"),
    "ZEFIRO": (62, "mii-community/zefiro-7b-base-ITA"),
    "QWEN2-1.5B": (56.47, "Qwen/Qwen2-1.5B"),
    "Gemma-2B": (53.5, "google/gemma-2b"),
}
LIKE_SIZED = ["Pythia-1.4B", "SmolLM2-1.7B"]  # Ours that are the size of the last two.
_SHARES = [percent / 100 for percent, _ in PUBLISHED.values()]
_CELLS = {name: cell(percent / 100, ".2%") for name, (percent, _) in PUBLISHED.items()}
_METRICS = {"metric": {"macro_f1": "macro-F1", "share_yes": "called sensible"}}


@dataclass(frozen=True)
class Replication:
    stored: Stored

    @cached_property
    def sampled(self) -> pd.DataFrame:
        """The metrics of the sampled runs, over all constructions."""
        return self.stored.metrics.query("construction == 'all' and not whole")

    def in_source_setting(self, rule: str, metric: str = "accuracy") -> pd.DataFrame:
        """A row for each of the book's models that ran it, and each seed."""
        return of_book(self.sampled).query("variant == @SOURCE and rule == @rule and metric == @metric")

    @cached_property
    def like_sized(self) -> pd.DataFrame:
        return self.in_source_setting("perplexity").query("model in @LIKE_SIZED")

    def one_answer(self, rule: str = "perplexity") -> pd.Series:
        """For each of those runs, whether over 95% of the sentences get the same label."""
        return ~self.in_source_setting(rule, "share_yes")["estimate"].between(0.05, 0.95)

    @cached_property
    def mean_accuracy(self) -> stats.Estimate:
        """By the source's rule, with the interval over the models."""
        runs = self.in_source_setting("perplexity")
        return stats.t_mean(runs["estimate"], runs["model"])

    @cached_property
    def first_draw(self) -> pd.DataFrame:
        """The source's setting and rule, with a `row` for each model on the sample and then on the whole test set."""
        rows = _first_draw(self.stored.metrics).query("construction == 'all' and rule == 'perplexity'")
        return rows.assign(row=rows["model"].where(~rows["whole"], rows["model"] + ", whole test set"))

    @cached_property
    def prompted_areas(self) -> pd.DataFrame:
        areas = of_book(self.stored.mean_areas)
        return areas[(areas["prompt"] != NO_PROMPT) & ~areas["whole"]]

    @cached_property
    def whole_and_sample(self) -> pd.DataFrame:
        """Each `measure`, for the models that read the whole test set."""
        accuracy = self.stored.metrics.query("metric == 'accuracy' and construction == 'all'")
        accuracy = accuracy.assign(measure="accuracy, " + accuracy["rule"])
        rows = _first_draw(pd.concat([accuracy, self.stored.mean_areas.assign(measure="mean AUC")], ignore_index=True))
        return rows[rows["model"].isin(rows.loc[rows["whole"], "model"])].sort_values("model", kind="stable")

    def on_whole(self, model: str, measure: str) -> stats.Estimate:
        return stats.pick(self.whole_and_sample, model=model, whole=True, measure=measure)

    def published_range(self) -> str:
        return as_text(_CELLS)

    def plot(self) -> Figure:
        published = pd.DataFrame({"model": list(PUBLISHED), "estimate": _SHARES})
        published["row"] = published["model"] + " (published)"
        rows = pd.concat([self.first_draw.query("metric == 'accuracy'"), published])
        lines = {"commoner answer": self.stored.majority.estimate, "construction alone": self.stored.shortcut.estimate}
        return plot_estimates(rows, "Accuracy", row="row", baselines=lines, percent=True)

    def plot_rules(self) -> Figure:
        rows = self.sampled.query("metric == 'accuracy' and variant == @SOURCE")
        rows = rows.assign(draw="seed " + rows["seed"].astype(str))
        majority = {"commoner answer": self.stored.majority.estimate}
        return plot_estimates(rows, "Accuracy", panel="rule", series="draw", baselines=majority, percent=True)

    def table(self) -> HTML:
        table = spread(self.first_draw.replace(_METRICS), ["row", "n"], "metric", ".1%")
        note = "Italian, 15-shot cloze, seed 0. Macro-F1 balances misses and false alarms for each label."
        return show(table.rename(columns={"row": "model"}), "accuracy", note, self.first_draw)

    def published_table(self) -> HTML:
        rows = [(name, _CELLS[name], NOT_RERUN, model) for name, (_, model) in PUBLISHED.items()]
        note = (
            "Published figures, from the source's data set card. To rerun one: psycholing run pretens --variant "
            "it-cloze-15-whole --model NAME. The source gives only short names, so NAME is our reading of each."
        )
        return show(pd.DataFrame(rows, columns=["Model", "Published accuracy", "Here", "NAME"]), "published", note)

    def rule_table(self) -> HTML:
        table = spread(self.sampled.replace(_METRICS), ["model", "language", "prompt", "seed", "rule"], "metric", ".0%")
        note = f"With 95% intervals from a bootstrap within construction and label. {cell_sizes(self.sampled)}"
        return show(table, "rules", note, self.sampled)

    def construction_table(self) -> HTML:
        rows = _first_draw(self.stored.metrics).query("construction != 'all' and not whole")
        note = f"Accuracy in Italian, 15-shot cloze, seed 0, by perplexity. {cell_sizes(rows)}"
        return show(spread(named(rows), "construction", "model", ".0%"), "constructions", note, rows)

    def area_table(self) -> HTML:
        rows = self.stored.mean_areas.query("not whole")
        table = rows[["model", "language", "prompt", "seed"]].assign(**{"mean AUC": formatted(rows, ".2f")})
        note = "The mean over the ten constructions, with Student's 95% interval over them."
        return show(table, "auc", note, self.stored.areas)

    def whole_table(self) -> HTML:
        rows = self.whole_and_sample.replace({"variant": {SOURCE: "sample", WHOLE: "whole test set"}})
        note = (
            "Italian, 15-shot cloze, seed 0. The 95% intervals are over sentences for accuracy, "
            "and over constructions for the AUC. The sample's vanish where a model always gives one answer."
        )
        table = spread(rows, ["model", "measure"], "variant", ".3f")
        return show(table, "whole", note, self.stored.metrics.query("whole"))

    def scoreboard(self) -> Iterator[Row]:
        whole, section = self.first_draw.query("whole and metric == 'accuracy'"), "pretens-replication"
        left = dict(_CELLS)
        for name, (percent, model) in PUBLISHED.items():
            if model in set(whole["model"]):
                rerun, verdict = redrawn_study(stats.pick(whole, model=model), percent / 100)
                yield Row(f"{name} judges PreTENS sentences", left.pop(name), rerun, verdict, section)
        if left:
            judge = f"{len(left)} models of 1.5B to 8B parameters judge PreTENS sentences (ours: others, up to 1.7B)"
            yield Row(judge, left, cell(self.mean_accuracy, ".1%"), NOT_TESTABLE, section)

    def check(self) -> None:
        majority, shortcut = self.stored.majority.estimate, self.stored.shortcut.estimate
        accuracy = self.in_source_setting("perplexity")
        claim(set(accuracy["model"]) == {*SIX, *LIKE_SIZED}, "the source's setting was run for eight models")
        claim(self.like_sized["estimate"].max() < majority + 0.001, "the two largest never beat the commoner answer")
        claim(self.mean_accuracy.low < majority, "they do no better than the commoner answer")
        claim(accuracy["estimate"].max() < majority + 0.05, "the best is only a few points above it")
        claim(accuracy.groupby("model")["estimate"].mean().idxmax() == "SmolLM2-360M", "it is SmolLM2-360M")
        claim(shortcut > max(_SHARES), "the construction alone beats the source's seven models")
        says_no = self.in_source_setting("perplexity", "share_yes")["estimate"] < 0.05
        claim(says_no.mean() > 0.5, "by perplexity, most runs say no to nearly every sentence")
        claim(self.one_answer("probability").mean() > 1 / 3, "by probability too, many runs favour one answer")
        calibrated = self.in_source_setting("calibrated")
        claim(calibrated["estimate"].max() < shortcut, "calibration never reaches the shortcut")
        claim(self.prompted_areas["estimate"].between(0.35, 0.65).all(), "no prompt takes the AUC far from chance")
        whole, area = (self.on_whole("SmolLM2-360M", measure) for measure in ("accuracy, calibrated", "mean AUC"))
        claim(min(_SHARES) < whole.estimate < max(_SHARES), "calibrated, SmolLM2-360M is among the source's models")
        claim(area.low < 0.5 < area.high, "within a construction, the same scores are at chance")


def _first_draw(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["variant"].isin([SOURCE, WHOLE]) & (rows["seed"] == 0)]
