"""The values that the package carries for `psycholing evaluate`, against `results/`."""

import pandas as pd
import pytest
from conftest import ROOT

from psycholing.overview import reference
from psycholing.overview.phenomena import Phenomena
from psycholing.report.models import BOOK
from psycholing.runs.catalogue import headline_tests
from tools.reference import from_results

each_test = pytest.mark.parametrize("test", headline_tests(), ids=lambda test: test.name)


@pytest.fixture(scope="module")
def front_page():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        yield Phenomena().headlines


def test_there_is_a_small_file_for_each_panel_and_no_other(front_page):
    files = set(reference.FOLDER.glob("*.parquet"))
    assert list(front_page) == [test.name for test in headline_tests()]
    assert files == {reference.path_of(test) for test in headline_tests()}, "Run `make reference`."
    assert sum(file.stat().st_size for file in files) < 3_000_000


@each_test
def test_the_file_is_in_step_with_the_results(test, front_page):
    carried, current = reference.read(test), from_results(test, front_page[test.name])
    pd.testing.assert_frame_equal(carried, current, check_dtype=False, obj="Run `make reference`. The file")
    assert carried.attrs == current.attrs, "Run `make reference`."


@each_test
def test_the_panel_shows_what_the_test_declares(test, front_page):
    shown, declared = front_page[test.name].comparison, test.stored()
    same_items = declared.rows.set_index(list(shown.item)).index.isin(shown.rows.set_index(list(shown.item)).index)
    for model in BOOK:
        assert declared.where(same_items).score(model) == pytest.approx(shown.score(model)), model


@each_test
def test_the_file_holds_ids_and_no_sentences(test):
    cells = reference.read(test).drop(columns=["model", "role"]).astype(str).stack()
    assert cells.str.split().str.len().max() <= 3
