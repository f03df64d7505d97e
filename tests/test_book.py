"""The site, built from a copy of the project with no data, no model and no torch, and read in a browser."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright
from suites import small_suite

from psycholing import read_suite
from psycholing.report import store

CHAPTER = "_build/html/book/center_embedding.html"
# Loaded by every Python of the build, the chapters' kernels among them.
GUARD = """
import sys

def refuse(event, arguments):
    if event == "import" and arguments[0] in ("torch", "transformers"):
        raise RuntimeError(f"The build imported {arguments[0]}")
    if event == "socket.getaddrinfo" and arguments[0] not in (None, "", "localhost", "127.0.0.1"):
        raise RuntimeError(f"The build asked for {arguments[0]}")

sys.addaudithook(refuse)
"""


def copy_project(folder, toc=None):
    for name in ("book", "notebooks", "results"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, folder)
    if toc:
        (folder / "_toc.yml").write_text(toc)
    (folder / ".guard").mkdir()
    (folder / ".guard/sitecustomize.py").write_text(GUARD)
    return folder


def build(folder, *flags):
    bare = {
        "PYTHONPATH": str(folder / ".guard"),
        "PSYCHOLING_CACHE": str(folder / ".empty"),
        "PSYCHOLING_DATA_MIRROR": "",
    }
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ".", *flags]
    return subprocess.run(command, cwd=folder, env=os.environ | bare, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("site"))
    result = build(folder, "--warningiserror", "--nitpick", "--keep-going")
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return folder


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that must end with no script error, and with no request for anything but a local file."""
    page, problems = browser.new_page(), []
    page.route(lambda url: url.startswith("http"), lambda route: (problems.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("requestfailed", lambda request: problems.append(request.url))
    yield page
    page.close()
    assert problems == []


def test_without_data_the_chapter_says_how_to_fetch_it(site):
    chapter = (site / CHAPTER).read_text("utf-8")
    assert "psycholing data fetch syntaxgym" in chapter and "85.71%" in chapter


def test_every_page_loads_by_itself_and_fits_a_phone(site, page):
    pages = [path for folder in ("book", "notebooks") for path in (site / "_build/html" / folder).rglob("*.html")]
    assert len(pages) == (ROOT / "_toc.yml").read_text().count("file:") + 1
    page.set_viewport_size({"width": 390, "height": 800})
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name


def test_the_suite_view(site, page):
    page.goto((site / CHAPTER).as_uri())
    view = page.locator(".suite-view").nth(2)
    term = view.locator('.formula .term[data-condition="implaus"][data-region="7"]')
    for reach in (term.hover, term.focus):
        reach()
        expect(view.locator('.items tr[data-condition="implaus"] td[data-region="7"].lit')).to_have_count(32)
        expect(view.locator(".items .lit")).to_have_count(32)
        page.mouse.move(0, 0)

    stored = store.load_table("center_embedding", "scores", "builtin").query("suite == 'builtin_embed_mod'")
    view.get_by_label("Model").select_option(label="Pythia-70M")
    view.locator('select[name="item"]').select_option("5")
    expected = stored.query("model == 'Pythia-70M' and item == 5")["surprisal"]
    expect(view.locator(".values td")).to_have_text([f"{value:.2f}" for value in expected])

    def download(name):
        with page.expect_download() as pending:
            view.locator(f'[data-file="{name}"]').click()
        return pending.value.path()

    for table in (pd.read_csv(download("regions.csv")), pd.read_json(download("regions.json"))):
        assert table["surprisal"].tolist() == pytest.approx(stored["surprisal"].tolist())
    passed = store.load_table("center_embedding", "outcomes", "builtin").query("suite == 'builtin_embed_mod'")["passed"]
    assert pd.read_csv(download("predictions.csv"))["passed"].tolist() == passed.tolist()
    assert len(read_suite(shutil.copy(download("suite.json"), site / "downloaded.json")).items) == 32


def test_a_report_shows_markup_as_text(cli, tiny, write, tmp_path, page):
    text = '</script><b id="made">&amp; "x"</b>'
    suite = small_suite(text) | {"meta": {"name": text, "reference": text}}
    suite["region_meta"]["4"] = text
    file = write("a.json", json.dumps(suite).replace("clash", "<i id=made>'"))
    assert cli("suite", file, "--model", tiny("gpt2"), "--report", tmp_path / "page.html")[0] == 0
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator(".items td").first).to_have_text(f"The {text}")
    expect(page.locator(".values thead th").nth(3)).to_have_text(text)
    expect(page.locator("#made")).to_have_count(0)


def test_a_rebuild_follows_the_results(cli, tiny, tmp_path):
    """A seventh model appears with no edit; results that contradict the text fail a plain build."""
    folder = copy_project(tmp_path, toc="format: jb-book\nroot: book/center_embedding\n")
    name = tiny("llama").name
    assert build(folder).returncode == 0 and name not in (folder / CHAPTER).read_text("utf-8")

    assert (
        cli(
            "run", "center_embedding", "--variant", "builtin", "--model", tiny("llama"), "--results", folder / "results"
        )[0]
        == 0
    )
    assert build(folder).returncode == 0
    tables = (folder / CHAPTER).read_text("utf-8").split('class="report-table"')[1:]
    assert [name in table.split("</table>")[0] for table in tables] == [
        False,
        True,
        True,
    ]  # The first is of published items.

    outcomes = folder / "results/center_embedding/openai-community--gpt2/published/outcomes.csv"
    outcomes.write_text(outcomes.read_text().replace("False", "True"))
    result = build(folder)
    assert result.returncode != 0 and "GPT-2 reproduces the published figure" in result.stdout + result.stderr
