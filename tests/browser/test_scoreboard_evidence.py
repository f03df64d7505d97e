"""The front page's scoreboard against the chapters, as built. Run with PSYCHOLING_SITE, as for test_site.py."""

import os
import re
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

PAGES = Path(os.environ.get("PSYCHOLING_SITE", "")) / "book"
# A number that is no part of a name such as GPT-2, with its interval if it has one.
FIGURE = re.compile(r"(?<![\w.-])[-+]?\d+(?:[.,]\d+)*%?(?![\w.]\w|\w)(?: \[[^]]+])?")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("PSYCHOLING_SITE" not in os.environ, reason="needs the built site's folder in PSYCHOLING_SITE"),
]


def parsed(name):
    return BeautifulSoup((PAGES / name).read_text("utf-8"), "html.parser")


def figures(*elements):
    return {figure for element in elements for figure in FIGURE.findall(" ".join(element.get_text(" ").split()))}


def on_arrival(section):
    """What a link to it shows: that opens its own fold, but none inside."""
    for fold in section.select(":scope > :not(details) details, :scope > details details"):
        fold.extract()
    return section


def test_each_figure_stands_identically_in_the_section_that_its_claim_links_to():
    rows = parsed("index.html").select("#scoreboard table")[-1].select("tbody tr")
    assert len(rows) > 10
    missing = {}
    for row in rows:
        claim, _, published, ours, _ = row.select("td")
        page, section = claim.a["href"].split("#")
        there = figures(on_arrival(parsed(page).find(id=section)))
        without_intervals = {figure.split(" [")[0] for figure in there}
        if absent := figures(published, ours) - there - without_intervals:
            missing[claim.text] = absent
    assert missing == {}


def test_the_download_has_both_sides_figures_for_every_claim():
    board = parsed("index.html").select("#scoreboard .report-table")[-1]
    saved = pd.read_csv(PAGES / board.select_one("a[download]")["href"]).set_index("claim")
    assert list(saved.index.unique()) == [link.text for link in board.select("td a")]
    # SyntaxGym's leaderboard gives GPT-2 85.71%, and Ordered Neurons 42.86%.
    nested = saved.filter(like="Nested verbs", axis="index")
    assert nested.index.nunique() == 2 and nested["published"].min() == pytest.approx(0.4286, abs=1e-4)
    assert nested[["published", "ours"]].iloc[0].tolist() == pytest.approx([0.8571, 0.8571], abs=1e-4)
