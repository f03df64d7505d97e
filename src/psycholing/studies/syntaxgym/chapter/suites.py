"""The suites item by item: in the chapter under the recommended convention, and on their own page as published."""

from dataclasses import dataclass
from html import escape
from urllib.parse import quote

import pandas as pd
from IPython.display import HTML

from psycholing.report.explorer.suites import explore_suites
from psycholing.report.provenance import conventions_in
from psycholing.stimuli import downloads
from psycholing.stimuli.suite import KEYS
from psycholing.studies.syntaxgym.analysis import RECOMMENDED, as_regions
from psycholing.studies.syntaxgym.chapter.stored import Stored, as_published, as_recommended
from psycholing.studies.syntaxgym.items import circuit, examples, suite_or_outline

ALL_ITEMS, COMPARED = "suite-items", "syntaxgym-compared"  # The ids of the two explorers.


@dataclass(frozen=True)
class Suites:
    stored: Stored

    def all_items(self) -> HTML:
        """Every region, under the published convention."""
        profiles = as_published("profiles")
        return self._explorer(ALL_ITEMS, as_regions(profiles), conventions_in(profiles))

    def compared(self) -> HTML:
        """The regions that the predictions read, under the recommended convention."""
        scores = as_recommended("scores")
        regions = scores[["model", "suite", *KEYS]].assign(surprisal=scores[f"{RECOMMENDED}_surprisal"])
        return self._explorer(COMPARED, regions, conventions_in(scores))

    def _explorer(self, name: str, regions: pd.DataFrame, signature: str) -> HTML:
        ours, suites = examples(), []
        for code, design in self.stored.designs.loc[ours.index].iterrows():
            own = regions[regions["suite"] == code]
            suite, _ = suite_or_outline(design, own)
            suites.append(suite.subset(own["item"].unique()))
        about = "An example of ours, with the scored words in brackets. Expected: " + ours["expected"]
        about += " Surprising: " + ours["surprising"]
        names, fetch = ours["name"].to_dict(), downloads.to_fetch("syntaxgym")
        return explore_suites(
            name, suites, regions, names=names, about=about.to_dict(), signature=signature, fetch=fetch
        )


def gallery(circuit_name: str) -> HTML:
    """The suites of one circuit, each with our example, and a link to its items."""
    entries = []
    for suite, example in examples().iterrows():
        if circuit(suite) == circuit_name:
            link = f'<a href="?{ALL_ITEMS}.group={quote(example["name"])}#{ALL_ITEMS}">{escape(example["name"])}</a>'
            versions = f"Expected: {_marked(example['expected'])}<br>Surprising: {_marked(example['surprising'])}"
            entries.append(f"<dt>{link}</dt><dd>{versions}</dd>")
    return HTML(f"<dl>{''.join(entries)}</dl>")


def _marked(sentence: str) -> str:
    """As HTML, with its bracketed words highlighted."""
    return "<i>" + escape(sentence).replace("[", "<mark>").replace("]", "</mark>") + "</i>"
