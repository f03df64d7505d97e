"""The built site as a reader meets it. After `make book`, run these with PSYCHOLING_SITE=_build/html."""

import json
import os
import re
from collections import Counter
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlparse

import pandas as pd
import pybtex.database
import pytest
import yaml
from bs4 import BeautifulSoup
from conftest import ROOT
from playwright.sync_api import expect

from psycholing.runs import catalogue

SITE = Path(os.environ.get("PSYCHOLING_SITE", "")).resolve()
PAGES = [f"{name}.html" for name in re.findall(r"(?:file|root): ([\w/]+)", (ROOT / "_toc.yml").read_text("utf-8"))]
CONFIG = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
CHAPTERS = [f"book/{study}.html" for study in catalogue.studies() if (ROOT / f"book/{study}.md").exists()]
MOST_BYTES = 1_500_000  # Uncompressed, with an empty cache.
PHONE, A4_TEXT = {"width": 390, "height": 800}, {"width": 720, "height": 1000}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("PSYCHOLING_SITE" not in os.environ, reason="needs the built site's folder in PSYCHOLING_SITE"),
]

BYTES_LOADED = "performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
OPEN_FOLDS = "document.querySelectorAll('article details').forEach(fold => fold.open = true)"
CUT_OFF = """[...document.querySelectorAll("article table")]
    .filter(table => table.checkVisibility() && table.getBoundingClientRect().right > innerWidth + 1)
    .map(table => table.rows[0].innerText)"""
# The menus that are narrower than their longest choice needs.
CLIPPED = """menus => menus.filter(menu => {
    const whole = menu.cloneNode(true);
    whole.style.cssText = "position: absolute; width: auto; max-width: none";
    menu.after(whole);
    const needed = whole.offsetWidth;
    whole.remove();
    return menu.offsetWidth < needed;
}).map(menu => menu.name)"""
# Each figure as the theme filters it: the colour of its corner, and the range from its darkest to its lightest red.
FIGURES = """images => images.map(image => {
    const {naturalWidth: width, naturalHeight: height} = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.filter = getComputedStyle(image).filter;
    canvas.drawImage(image, 0, 0);
    const pixels = canvas.getImageData(0, 0, width, height).data;
    let darkest = 255;
    for (let at = 0; at < pixels.length; at += 4) darkest = Math.min(darkest, pixels[at]);
    const ground = Math.min(...pixels.slice(0, 4));
    return {alt: image.alt, ground, contrast: pixels[0] - darkest, scale: image.width / width};
})"""


@cache
def parsed(path):
    return BeautifulSoup((SITE / path).read_text("utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).select("[id]")} | {""}


def target_of(path, link):
    """The file that a link on the page `path` leads to."""
    address = unquote(urlparse(link["href"]).path)
    return ((SITE / path).parent / address).resolve() if address else SITE / path


@pytest.fixture(scope="module")
def site(serve):
    return serve(SITE)


def search(site, page, words):
    """The links to the results."""
    page.goto(f"{site}/book/index.html")
    page.keyboard.press("Control+k")
    page.keyboard.type(f"{words}\n")
    return page.locator("#search-results li > a")


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_light_and_fits_a_desktop_paper_and_a_phone(site, page, path):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}/{path}")
    page.evaluate("document.fonts.ready")
    assert 100_000 < page.evaluate(BYTES_LOADED) < MOST_BYTES
    for explorer in page.locator(".explorer:visible").all():
        explorer.scroll_into_view_if_needed()
        expect(explorer.locator(".item").first).to_be_visible()
        assert explorer.locator("select").evaluate_all(CLIPPED) == []

    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("section.fold > details:not([open])").count() == 0
    assert page.evaluate(CUT_OFF) == []

    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    page.evaluate(OPEN_FOLDS)
    for screen in ({"width": 1280, "height": 800}, PHONE):
        page.set_viewport_size(screen)
        assert page.evaluate(SIDEWAYS) == 0, screen
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    for figure in page.locator("article .cell_output img").evaluate_all(FIGURES):
        # Black labels need a light ground. At 160 dots an inch, 10 points must come to 8 pixels or more.
        assert figure["ground"] >= 200 and figure["contrast"] >= 100 and figure["scale"] * 160 * 10 / 72 >= 8, figure


@pytest.mark.parametrize("path", PAGES)
def test_a_pages_links_lead_somewhere(path):
    for link in parsed(path).select("a[href]"):
        address = urlparse(link["href"])
        if not address.scheme:
            target = target_of(path, link)
            assert target.is_file(), link["href"]
            name = target.relative_to(SITE).as_posix()
            assert name not in PAGES or address.fragment in anchors(name), link["href"]


@pytest.mark.parametrize("path", PAGES)
def test_an_anchor_names_one_place(path):
    ids = Counter(tag["id"] for tag in parsed(path).select("article [id]"))
    assert [name for name, uses in ids.items() if uses > 1] == []


@pytest.mark.parametrize("path", PAGES)
def test_figures_have_alt_text_and_a_caption(path):
    for image in parsed(path).select("article img"):
        assert len(image["alt"].split()) > 5
        assert image.find_parent("figure").figcaption.text.strip()


@pytest.mark.parametrize("path", CHAPTERS)
def test_a_chapters_downloads_are_numbers(path):
    links = parsed(path).select(".report-table a[download]")
    assert links
    for link in links:
        table = pd.read_csv(target_of(path, link))
        texts = table.select_dtypes(exclude="number").astype(str).to_numpy().flat
        assert [text for text in texts if re.fullmatch(r"[-+]?[\d.]+(%|%? \[.*\])", str(text))] == [], link["download"]
        if "estimate" in table:
            assert all(table[column].dtype.kind in "if" for column in ("estimate", "low", "high")), link["download"]


@pytest.mark.parametrize("path", CHAPTERS)
def test_a_chapter_leads_to_its_runs_and_its_items(path):
    records = parsed(path).select('details.evidence a[href$="run.json"]')
    assert records
    for link in records:
        record = json.loads(target_of(path, link).read_text("utf-8"))
        assert f"--variant {record['variant']} --model {record['model']}" in link.find_parent("tr").text
    own_pages = [page for page in PAGES if page.startswith(path.removesuffix(".html"))]
    assert any(parsed(page).select(".explorer") for page in own_pages)


@pytest.mark.parametrize("words", ["center embedding", "centre embedding"])
def test_search_puts_the_chapter_among_its_first_results(site, page, words):
    search(site, page, words)
    expect(page.locator('#search-results li:nth-child(-n + 5) a[href*="book/center_embedding"]').first).to_be_visible()


def test_a_wide_table_keeps_its_header_and_first_column_in_view(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/book/provenance.html")
    fold = page.locator("details.runs", has_text="en-foils")
    fold.locator("summary").first.click()
    box = fold.locator(".scroll")
    assert min(box.evaluate("box => (box.scrollTo(300, 300), [box.scrollLeft, box.scrollTop])")) == 300
    corner = box.bounding_box()
    assert box.locator("thead th").last.bounding_box()["y"] == pytest.approx(corner["y"], abs=2)
    assert box.locator("tbody td:first-child").last.bounding_box()["x"] == pytest.approx(corner["x"], abs=2)


def test_the_scoreboard_hides_no_verdict_in_its_box(site, page):
    page.goto(f"{site}/book/index.html")
    assert page.locator("#scoreboard .scroll").evaluate("box => box.scrollHeight - box.clientHeight") == 0


def test_a_link_opens_a_fold(site, page):
    page.goto(f"{site}/book/methods.html")
    expect(page.locator("#methods-statistics li").first).to_be_hidden()
    page.goto(f"{site}/book/methods.html#methods-statistics")
    expect(page.locator("#methods-statistics li").first).to_be_in_viewport()


def test_the_explorer_loads_a_set_on_demand_and_survives_back(site, page):
    loaded = []
    page.on("request", lambda request: "/_data/" in request.url and loaded.append(request.url))
    page.goto(f"{site}/book/blimp.html")
    assert loaded == []
    explorer = page.locator(".explorer").first
    explorer.scroll_into_view_if_needed()
    first_item, menu = explorer.locator(".item").first, explorer.locator('select[name="group"]')
    before, chosen = first_item.text_content(), menu.input_value()
    menu.select_option(index=1)
    expect(first_item).not_to_have_text(before)
    page.go_back()
    expect(first_item).to_have_text(before)
    expect(menu).to_have_value(chosen)
    assert len(loaded) == 2


def test_references_are_labelled_by_author_and_year():
    labels = [label.text.strip("[]") for label in parsed("book/references.html").select(".citation .label")]
    assert "Marvin and Linzen (2018)" in labels
    assert all(re.fullmatch(r"[^{}\\]+ \((\d{4}|n\.d\.)[a-z]?\)", label) for label in labels)


@pytest.mark.parametrize("words", ["cite", "bibtex"])
def test_search_finds_a_citation_to_copy_with_the_version(site, page, words):
    search(site, page, words).first.click()
    block = page.locator(".highlight", has_text="@misc")
    expect(block.locator(".copybtn")).to_be_attached()
    [entry] = pybtex.database.parse_string(block.locator("pre").text_content(), "bibtex").entries.values()
    assert entry.fields["note"] == f"Version {version('psycholing')}"
    assert [author.rich_last_names[0].render_as("text") for author in entry.persons["author"]] == [CONFIG["author"]]
    assert entry.fields.get("url", "") == CONFIG["repository"]["url"]


@pytest.mark.parametrize("code", ["npi_src_any", "adjunct_island"])
def test_search_for_a_code_leads_to_its_items_and_scores(site, page, code):
    search(site, page, code).first.click()
    explorer = page.locator(".explorer")
    expect(explorer.get_by_text(code)).to_be_in_viewport()
    expect(explorer.locator(".results tr", has_text="Pythia-70M")).to_contain_text("%")


def test_search_opens_the_fold_that_holds_the_words(site, page):
    search(site, page, "McNemar").and_(page.locator('[href^="book/methods"]')).click()
    expect(page.locator("#methods-statistics .highlighted").first).to_be_in_viewport()


def test_search_scrolls_to_words_that_are_in_no_fold(site, page):
    search(site, page, "dropout").and_(page.locator('[href="book/grammar_frames.html"]')).click()
    expect(page.locator("article .highlighted:visible").first).to_be_in_viewport()


@pytest.mark.parametrize("path", [path for path in PAGES if path.startswith("notebooks/")])
def test_a_notebook_has_a_model_to_change_and_says_how_to_run_it(path):
    assert parsed(path).select_one(".tag_parameters").text.count("\nmodel = ") == 1
    note = parsed(path).select_one(".run-notebook")
    assert "Colab" in note.text and target_of(path, note.select_one("a[download]")).suffix == ".ipynb"
    assert ("pip install" in note.text and "REPOSITORY" in note.text) == (not CONFIG["repository"]["url"])


@pytest.mark.parametrize(
    ("chapter", "fold"),
    [("syntaxgym", None), ("syntaxgym", "syntaxgym-published-tables"), ("center_embedding", "embedding-new-items")],
)
def test_back_and_reload_return_to_the_same_place_in_an_explorer(site, page, chapter, fold):
    page.goto(f"{site}/book/{chapter}.html")
    if fold:
        page.locator(f"#{fold} summary").first.click()
    for explorer in page.locator(".explorer:visible").all():
        explorer.scroll_into_view_if_needed()
        expect(explorer.locator(".item").first).to_be_visible()
    scores = page.locator(".explorer").last.locator(".results")
    scores.evaluate("table => table.scrollIntoView({block: 'center', behavior: 'instant'})")
    place = scores.bounding_box()["y"]
    for leave_and_return in (page.reload, lambda: (page.goto(f"{site}/book/glossary.html"), page.go_back())):
        leave_and_return()
        expect(scores).to_be_in_viewport()
        assert scores.bounding_box()["y"] == pytest.approx(place, abs=20)


def test_the_grammars_explorer_shows_a_wrong_output_under_the_right_one(site, page):
    page.goto(f"{site}/book/grammar_frames.html?grammar-translations.group=T1#grammar-translations")
    compared = page.locator("#grammar-translations .compared").first
    expect(compared.locator(".condition")).to_have_text("right translationmodel's output")
    expect(compared.locator("mark").first).to_be_visible()


def test_paper_gets_dark_text_and_the_highlights(site, page):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}/book/syntaxgym_suites.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    colour = page.locator("article dd").first.evaluate("text => getComputedStyle(text).color")
    assert max(map(int, re.findall(r"\d+", colour))) < 80
    expect(page.locator("article mark").first).to_have_css("print-color-adjust", "exact")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_panels_link_brings_the_same_number_into_view(site, page):
    front = "book/index.html"
    values = pd.read_csv(target_of(front, parsed(front).select_one('a[download="phenomena.csv"]')))
    of_gpt2 = values[values.iloc[:, 0] == "GPT-2"].set_index("measure")["estimate"]
    links = [link for link in parsed(front).select("article td a") if link.text in of_gpt2]
    assert {link.text for link in links} == set(of_gpt2.index)
    for link in links:
        page.goto(f"{site}/book/{link['href']}")
        number = "|".join(re.escape(format(of_gpt2[link.text], spec)) for spec in (".0%", ".1%", ".3f", ".4f"))
        rows = page.locator(".report-table tr", has=page.get_by_text("GPT-2", exact=True))
        cells = rows.get_by_role("cell", name=re.compile(f"^({number})"))
        expect(cells.first, link.text).to_be_in_viewport()


def test_the_readmes_findings_are_those_of_the_front_page():
    findings = (ROOT / "README.md").read_text("utf-8").partition("## Findings")[2].partition("The site's")[0]
    front = " ".join(parsed("book/index.html").select_one("article").get_text().replace("’", "'").split())
    headlines = re.findall(r"\*\*(.+?)\*\*", findings)
    figures = re.findall(r"[\d.]+%? to [\d.]*\d%?|\d+%", findings)
    assert len(headlines) == 4 and len(figures) > 4
    assert [words for words in headlines + figures if words not in front] == []


def test_the_evidence_says_what_a_runs_name_and_columns_mean(site, page):
    page.goto(f"{site}/book/reading_times.html")
    fold = page.locator("details.evidence", has=page.get_by_text("gains.csv", exact=True)).first
    for summary in fold.locator("summary").all():
        summary.click()
    record = json.loads(page.request.get(fold.locator("a").first.evaluate("link => link.href")).text())
    for name in (record["variant"], *record["tables"]["gains"]):
        meaning = fold.locator("dt", has=page.get_by_text(name, exact=True)).first.locator("+ dd")
        expect(meaning).to_be_visible()
        expect(meaning).not_to_be_empty()


@pytest.mark.parametrize("path", PAGES)
def test_differences_are_in_points_and_no_zero_has_a_minus_sign(path):
    article = parsed(path).select_one("article.bd-article")
    assert re.findall(r"(?<!\w)\+[\d.]+%", article.get_text(" ")) == []
    for table in article.select("table"):
        assert re.findall(r"(?<![\w.])[-−]0(?:\.0+)?(?![\w.])", table.get_text(" ")) == []
        for place, heading in enumerate(table.select("thead th"), 1):
            if re.match(r"(?i)(our )?(gain|lead|difference|change|points)\b", heading.text):
                assert "%" not in "".join(cell.text for cell in table.select(f"td:nth-child({place})")), heading.text
