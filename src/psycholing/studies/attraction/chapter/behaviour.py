"""The subject's help and the other noun's harm, by frame and by cue."""

from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from psycholing.designs import crossed
from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import Comparison
from psycholing.report.explorer import as_regions, explore
from psycholing.report.headline import size_table
from psycholing.report.models import BOOK, of_book
from psycholing.report.stats import Estimate
from psycholing.report.style import PALETTE, add_legend, new_figure, styled
from psycholing.report.tables import claim, show_table, spread
from psycholing.runs.store import load_table
from psycholing.studies.attraction.analysis import effects
from psycholing.studies.attraction.items.sets import FRAMES, KEYS, contrasts, read_sets

# Each wording with the other noun touching the verb, and then parted from it by a word.
PREDICTED = {name: (f"1 + {name}", f"{name} + 1") for name in ("relative", "phrase", "behind", "beside", "with")}
WORDINGS = PREDICTED | {"two clauses": ("two clauses", "two clauses + 1")}
TOUCHING, PARTED = PREDICTED["relative"]
CUES = ["meaning", "number"]
_BY_GAP = {"relative": 0, PARTED: 1, "relative + 3": 3}
_NOUNS = {"help": ("the subject's help", PALETTE[0]), "harm": ("the other noun's harm", PALETTE[1])}
_POOLED = "The mean of the book's models, with 95% t intervals over sets."


class Behaviour:
    def __init__(self) -> None:
        self.scores = load_table("attraction", "scores", "builtin")
        self.effects = effects(self.scores, "model")
        self.effects.attrs = self.scores.attrs

    @cached_property
    def pooled(self) -> pd.DataFrame:
        """By cue, frame and set, the mean of the book's models."""
        return of_book(self.effects).groupby(["cue", "frame", "item"]).mean(numeric_only=True)

    @property
    def sets(self) -> int:
        return self.effects["item"].nunique()

    def bits(self, effect: str, frame: str, cue: str = "meaning") -> Estimate:
        return stats.t_mean(self._of(frame, cue)[effect])

    def share(self, effect: str, frame: str, cue: str = "meaning") -> Estimate:
        """Of the cue's own ceiling."""
        return stats.ratio(self._of(frame, cue)[effect], self._of(frame, cue)["ceiling"])

    def harm_kept(self, frame: str) -> Estimate:
        """As a share of the harm of a singular noun that touches the verb."""
        return stats.ratio(self._of(frame)["harm"], self._of("relative")["harm"])

    def leads(self, frame: str, cue: str = "meaning") -> Comparison:
        return Comparison(self.effects, "lead", stats.t_mean).where(frame=frame, cue=cue)

    def led_by(self, noun: str, frame: str, cue: str = "meaning") -> list[str]:
        """The book's models in which the `"subject"`, or the `"other"` noun, clearly leads."""
        leads = of_book(self.leads(frame, cue).scores())
        return list(leads.loc[leads["low"] > 0 if noun == "subject" else leads["high"] < 0, "model"])

    def one_word(self, wording: str) -> pd.DataFrame:
        """By model, what the word between adds to the lead by meaning."""
        touching, parted = (self.leads(frame).rows.set_index(["model", "item"])["lead"] for frame in WORDINGS[wording])
        return Comparison((parted - touching).reset_index(), "lead", stats.t_mean).scores()

    @styled()
    def plot(self) -> Figure:
        figure, axes = new_figure(1, 2)
        for axis, cue in zip(axes, CUES, strict=True):
            for effect in _NOUNS:
                self._draw(axis, effect, cue)
            axis.set(title=f"By {cue}", xticks=list(_BY_GAP.values()))
            axis.yaxis.set_major_formatter(lambda share, _: f"{share:z.0%}")
        axes[0].set_ylabel("Share of a lone subject's effect")
        figure.supxlabel("Words between the other noun and the verb", fontsize="medium")
        add_legend(figure, [Line2D([], [], label=label, color=colour, marker="o") for label, colour in _NOUNS.values()])
        return figure

    def wordings_table(self) -> HTML:
        rows = [
            {"Before the verb": _example(frame)}
            | {f"By {cue}": cell(self.bits("lead", frame, cue), "+.1f") for cue in CUES}
            for frames in WORDINGS.values()
            for frame in frames
        ]
        note = f"The subject's lead in bits. Below zero, the other noun counts for more. {_POOLED}"
        return show_table(pd.DataFrame(rows), "attraction_wordings", note, self.effects)

    def resemblance_table(self) -> HTML:
        kinds = {"relative": "yes, yes", "plural": "yes, no", PARTED: "no, yes", "plural + 1": "no, no"}
        rows = [
            (_example(frame), *kind.split(", "), cell(self.bits("harm", frame), ".1f"))
            for frame, kind in (kinds | {"possessive": "no, no"}).items()
        ]
        table = pd.DataFrame(rows, columns=["Before “teaches” or “flies”", "Touches", "Could be its subject", "Harm"])
        return show_table(table, "attraction_resemblance", f"By meaning, in bits. {_POOLED}", self.effects)

    def frames_table(self, cue: str) -> HTML:
        frames = self.effects.loc[self.effects["cue"] == cue, "frame"].unique()
        table = pd.DataFrame({"Before the verb": map(_example, frames)})
        for effect in _NOUNS:
            table[effect.capitalize()] = [cell(self.bits(effect, frame, cue), ".1f") for frame in frames]
        table["Ceiling"] = [cell(self.bits("ceiling", frame, cue).estimate, ".1f") for frame in frames]
        for noun, heading in {"subject": "Subject leads", "other": "Other noun leads"}.items():
            table[heading] = [cell(len(self.led_by(noun, frame, cue))) for frame in frames]
        note = f"By {cue}, in bits. {_POOLED} The last two columns count the models with a clear lead."
        return show_table(table, f"attraction_{cue}_frames", note, self.effects)

    def models_table(self) -> HTML:
        stacked = pd.concat(leads.scores().assign(test=name) for name, leads in self._main_leads.items())
        table = spread(stacked, "model", "test", "+.1f").rename(columns={"model": "Model"})
        note = "The subject's lead in the relative clause, in bits, with 95% t intervals over sets."
        return show_table(table, "attraction_models", note, self.effects)

    def size_table(self) -> HTML:
        note = "The lead in each family's largest model less that in its smallest, in bits, with 95% t intervals."
        return size_table(self._main_leads, "attraction_size", note, ["+.1f"] * len(self._main_leads))

    def explorer(self) -> HTML:
        """The two frames of the headline. The stored tables have the others."""
        rows = contrasts(read_sets()).merge(self.scores, on=KEYS)
        rows = rows[rows["frame"].isin([TOUCHING, PARTED])]
        cells = crossed.cells(rows)
        cells["condition"] = cells["varied"] + " " + cells["after"] + ", verb " + cells["chosen"]
        cells, leads = _named(cells), _named(self.effects[self.effects["frame"].isin([TOUCHING, PARTED])])
        keys, outcome = ["test", "item", "condition"], (leads["lead"] > 0).map({True: "subject", False: "other noun"})
        texts = as_regions(cells.drop_duplicates(keys), keys, {"context": "opening", "target": "verb"})
        outcomes = leads[["test", "model", "item", "help", "harm"]].assign(outcome=outcome + " leads")
        return explore("attraction-items", texts, cells.assign(region="verb"), outcomes, group="test")

    def check(self) -> None:
        self._check_meaning()
        self._check_number()
        claim(self.harm_kept("plural").low > 4 / 5, "a plural keeps most of the harm")
        claim(self.harm_kept(PARTED).high < 3 / 4, "an adverb doesn't")
        ceilings = self.bits("ceiling", PARTED).estimate / self.bits("ceiling", TOUCHING).estimate
        claim(ceilings > 3 / 4, "an adverb takes far less from a real subject")

    def _check_meaning(self) -> None:
        example = self.pooled["lead"].xs(("meaning", "1"), level=("cue", "item"))
        claim(example[TOUCHING] < 0 < example[PARTED], "the pilot leads, and then the professor")
        claim(self.led_by("other", TOUCHING) == BOOK, "the touching noun leads in every model")
        claim(not self.leads(TOUCHING).gaining(), "size doesn't narrow its lead")
        for wording, (touching, parted) in WORDINGS.items():
            claim((of_book(self.one_word(wording))["low"] > 0).all(), f"a word helps every model in {wording}")
            claim(self.bits("lead", touching).high < 0, f"the touching noun leads in {wording}")
            claim(self.bits("lead", parted).low > 0 or wording not in PREDICTED, f"the lead changes sign in {wording}")
        claim(abs(self.bits("lead", "two clauses + 1").estimate) < 1, "across two clauses the nouns end about level")
        for first, second in [(PARTED, "relative + 3"), ("relative", "3 + relative"), ("phrase", "3 + phrase")]:
            claim(abs(self.bits("lead", first).estimate - self.bits("lead", second).estimate) < 1, f"{second} is alike")
        for frame in ("clause in commas", "phrase in commas"):
            claim(self.bits("lead", frame).low > 0, f"the subject leads across a {frame}")

    def _check_number(self) -> None:
        predicted = of_book(self.effects).query("cue == 'number' and frame not in @WORDINGS['two clauses']")
        claim((predicted.groupby(["model", "frame"])["lead"].mean() > 0).all(), "by number, the subject leads")
        claim(self.bits("lead", "two clauses", "number").high < self.bits("lead", "relative", "number").low, "it falls")
        claim(self.share("harm", TOUCHING, "number").high < self.share("harm", TOUCHING).low / 3, "number harms little")
        claim(self.share("help", TOUCHING, "number").low < self.share("help", TOUCHING).high, "nor does it help more")

    @cached_property
    def _main_leads(self) -> dict[str, Comparison]:
        places = {"touching": TOUCHING, "parted": PARTED}
        return {f"{cue.capitalize()}, {name}": self.leads(places[name], cue) for cue in CUES for name in places}

    def _of(self, frame: str, cue: str = "meaning") -> pd.DataFrame:
        return self.pooled.xs(cue).xs(frame)

    def _draw(self, axis: Axes, effect: str, cue: str) -> None:
        colour, gaps = _NOUNS[effect][1], list(_BY_GAP.values())
        sums = self.effects[self.effects["cue"] == cue].groupby(["frame", "model"])[[effect, "ceiling"]].sum()
        by_model = (sums[effect] / sums["ceiling"]).unstack("model").loc[list(_BY_GAP)]
        axis.plot(gaps, by_model, color=colour, alpha=0.25, linewidth=0.7)
        means = pd.DataFrame([self.share(effect, frame, cue) for frame in _BY_GAP])
        axis.plot(gaps, means["estimate"], color=colour, marker="o", linewidth=2)
        axis.vlines(gaps, means["low"], means["high"], color=colour, linewidth=2)


def _example(frame: str) -> str:
    return FRAMES[frame].template.format(subject="professor", other="pilot", others="pilots", inner_verb="met")


def _named(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(test="By " + table["cue"] + table["frame"].map({TOUCHING: ", touching", PARTED: ", parted"}))
