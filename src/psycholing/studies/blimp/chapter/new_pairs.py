"""The two-word baseline on new pairs: those that test our predictions, and those written to overturn them."""

from dataclasses import replace

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import SHORT_CONTEXT, Comparison, with_two_words
from psycholing.report.tables import claim, show_table
from psycholing.runs.store import load_table
from psycholing.studies.blimp.analysis import TEST, with_paradigms
from psycholing.studies.blimp.items import FRAMES, Parameters, load

WHOLE = "GPT-2"


class NewPairs:
    def __init__(self) -> None:
        self._pairs = pd.concat([_items("fresh", "frame"), _items("controls", "set")], ignore_index=True)
        self.sets: dict[str, Comparison] = {}
        for variant, pairs in self._pairs.groupby("variant", sort=False):
            scored = _scored(str(variant))
            for name, items in pairs.groupby("set", sort=False)["item"]:
                self.sets[str(name)] = scored.where(scored.rows["item"].isin(items))

    @property
    def in_frames(self) -> pd.DataFrame:
        """The baseline's score on the fresh pairs, by frame."""
        return pd.DataFrame([self.sets[frame].score(SHORT_CONTEXT) for frame in FRAMES])

    def share(self, name: str) -> stats.Estimate:
        """The baseline's lead over chance, as a share of the whole model's."""
        leads = self.sets[name].rows.pivot_table("correct", "paradigm", "model") - 1 / 2
        return stats.ratio(leads[SHORT_CONTEXT], leads[WHOLE])

    def table(self) -> HTML:
        agreement = self._pairs[self._pairs["paradigm"] == "regular_plural_subject_verb_agreement_1"]
        examples = agreement.groupby("set")["good"].first()
        rows = [
            {
                "Set": f"fresh, {name}" if name in FRAMES else name,
                "A good sentence": examples[name],
                "Pairs": cell(scored.size),
                "GPT-2": cell(scored.score(WHOLE), ".0%"),
                "With two words": cell(scored.score(SHORT_CONTEXT), ".0%"),
            }
            for name, scored in self.sets.items()
        ]
        note = (
            "The pairs are model-written, and not normed with people. The 95% intervals are from resampling patterns."
        )
        return show_table(pd.DataFrame(rows), "blimp_new_pairs", note)

    def check(self) -> None:
        for name in [*FRAMES, "plain", "words in front"]:
            scored = self.sets[name]
            claim(scored.score(SHORT_CONTEXT).low > 1 / 2, f"two words are clearly above chance: {name}")
            claim(0.4 < self.share(name).estimate < 0.65, f"they give about half of the lead: {name}")
            claim(scored.ahead_of(SHORT_CONTEXT) == [WHOLE], f"the whole model is clearly ahead: {name}")
        plain, between = self.sets["plain"], self.sets["words between"]
        claim(self.share("words between").estimate < 1 / 3, "words between leave less than a third of the lead")
        claim(abs(plain.score(WHOLE).estimate - between.score(WHOLE).estimate) < 0.01, "they spare the whole model")
        claim(self.sets["misleading"].score(SHORT_CONTEXT).high < 1 / 2, "two words can be led below chance")
        claim(not self.sets["short"].ahead_of(SHORT_CONTEXT), "and can come close to the whole model")


def _items(variant: str, group: str) -> pd.DataFrame:
    pairs = load(Parameters(stimuli=variant)).table
    return pairs.assign(variant=variant, set=pairs[group])


def _scored(variant: str) -> Comparison:
    """GPT-2 beside its own two-word baseline."""
    scores, paradigms, baselines = (load_table("blimp", name, variant) for name in ("scores", "paradigms", "baselines"))
    two_words = with_two_words(with_paradigms(baselines, paradigms).query("baseline != 'word frequency'"))
    # Near the ceiling, a t interval would pass 100%.
    both = replace(TEST.compare(scores, paradigms), estimator=stats.mean).beside(two_words)
    return both.where(both.rows["model"].isin([WHOLE, SHORT_CONTEXT]))
