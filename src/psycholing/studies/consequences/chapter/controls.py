"""Whether the findings hold in other wordings, and in frames that test other explanations."""

from dataclasses import dataclass

import pandas as pd
from IPython.display import HTML

from psycholing.report.cells import cell
from psycholing.report.tables import claim, show_table
from psycholing.studies.consequences.analysis import PLAIN
from psycholing.studies.consequences.chapter.stored import LARGEST, POOLED, Effects
from psycholing.studies.consequences.items import WORDINGS, read_sets, stories

# By frame, what a reader who follows the thing would keep.
_FOLLOWING = {"other noticed": "all", "wrong thing": "none", "almost": "little", "set apart": "all"}


@dataclass(frozen=True)
class Controls:
    effects: Effects

    def wordings_table(self) -> HTML:
        rows = []
        for name, wording in WORDINGS.items():
            shares = [self.effects.kept(PLAIN, name, of="one sentence")]
            shares += [self.effects.kept(frame, name) for frame in ("another thing", "denied")]
            words = f"{wording.who} … {wording.then.format(thing='the glass')}"
            rows.append([words, cell(self.effects.mean(PLAIN, wording=name), ".1f"), *(cell(s, ".0%") for s in shares)])
        table = pd.DataFrame(rows, columns=["Wording", "Plain effect, bits", "Full stop", "Another thing", "Denial"])
        note = f"The share of the effect that each change keeps. {POOLED}"
        return show_table(table, "consequences_wordings", note, self.effects.rows)

    def table(self) -> HTML:
        examples = stories(read_sets().head(1), "controls").groupby("frame")["context_a"].first()
        rows = [(examples[frame], ideal, cell(self.effects.kept(frame), ".0%")) for frame, ideal in _FOLLOWING.items()]
        table = pd.DataFrame(rows, columns=["Before the outcome", "Following the glass would keep", "The models keep"])
        note = f"The share of the plain effect. The last frame is also told in the other order. {POOLED}"
        return show_table(table, "consequences_controls", note, self.effects.rows)

    def check(self) -> None:
        another = self.effects.across_wordings("another thing")
        claim(another.index[another["low"] <= 0].tolist() == ["we"], "another thing leaves nothing in one wording")
        apart = self.effects.kept("set apart")
        claim(apart.low < 1 / 2 < apart.high, "set apart, the rival event leaves about half")
        claim(self.effects.kept("other noticed").low > 2 * another["high"].max(), "a mere second clause costs far less")
        claim(self.effects.kept("almost").low > 0, "an event that almost happens counts")
        wrong = self.effects.kept("wrong thing", of="other noticed")
        claim(1 / 2 < wrong.low < wrong.high < 1, "the wrong thing keeps most of the effect, but not all")
        largest = self.effects.of(LARGEST).across_wordings("another thing")
        claim(largest["low"].min() > 0 and largest["high"].max() < 1 / 2, "the largest keeps some, but under half")
