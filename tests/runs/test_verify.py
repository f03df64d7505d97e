"""`psycholing verify` on damaged copies of the book's runs: one of each kind, from every study."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest
from conftest import ROOT

from psycholing.runs import catalogue, store, verify
from psycholing.runs.pending import Inspector

PER_ITEM = {"scores", "predictions"}


def one_of_each_kind():
    """Runs are of a kind if they have the same tables. The smallest stands for them."""
    kinds = {}
    for run in sorted(store.find_runs(results=ROOT / "results"), key=bytes_in):
        kinds.setdefault((run.record["experiment"], *sorted(run.record["tables"])), run)
    return sorted(kinds.values(), key=lambda run: run.folder)


def bytes_in(run):
    return sum(path.stat().st_size for path in run.folder.glob("*.csv"))


def name_of(run):
    return "{experiment}/{variant}".format_map(run.record)


KINDS = one_of_each_kind()
ONE_OF_EACH_STUDY = list({run.record["experiment"]: run for run in sorted(KINDS, key=bytes_in, reverse=True)}.values())


@pytest.fixture(params=KINDS, ids=name_of)
def run(request, tmp_path, monkeypatch):
    """A copy in a store of its own. No model scores it again, so any failure comes from the other checks."""
    study_of, scores = catalogue.study, {}
    if "scores" in request.param.record["tables"]:
        scores["scores"] = request.param.table("scores")
    monkeypatch.setattr(catalogue, "study", lambda name: replace(study_of(name), score=lambda *_: scores))
    monkeypatch.setattr(verify, "_scorer_of", lambda *_: None)
    monkeypatch.setattr(verify, "_compare_scores", lambda *_: "not scored again in this test")
    return store.read_run(shutil.copytree(request.param.folder, tmp_path.joinpath(*request.param.folder.parts[-3:])))


@pytest.fixture
def verdict(cli, run, tmp_path):
    """Verifies the run with one file changed (or, for None, gone), and then puts the file back."""

    def verify_with(name, content):
        path = run.folder / name
        original = path.read_bytes()
        path.unlink() if content is None else path.write_bytes(content)
        status, _, messages = cli("verify", "--results", tmp_path)
        path.write_bytes(original)
        if status == 1 and f"failed: {run.folder}" in messages:
            return "caught"
        return "passed" if status == 0 else messages

    return verify_with


def lines_of(run, table):
    return (run.folder / f"{table}.csv").read_bytes().splitlines(keepends=True)


def test_a_lost_or_unreadable_record_is_caught(verdict):
    for content in (None, b"", b"{", b"{}", b"[1]", b"\xff\xfe"):
        assert verdict("run.json", content) == "caught", content


def test_any_change_to_any_table_is_caught(run, verdict):
    for table in run.record["tables"]:
        header, *rows = lines_of(run, table)
        edited = b"".join([header, *rows[:-1], b"1" + rows[-1]])
        for content in (None, b"", header, b"".join([header, *rows[: len(rows) // 2]]), edited):
            assert verdict(f"{table}.csv", content) == "caught", table


def test_a_damaged_record_is_found_by_its_models_name(cli, run, tmp_path):
    (run.folder / "run.json").unlink()
    assert cli("verify", "--results", tmp_path, "--model", run.record["model"])[0] == 1


@pytest.mark.slow
@pytest.mark.parametrize("run", ONE_OF_EACH_STUDY, ids=name_of, indirect=True)
def test_without_checksums_lost_rows_and_wrong_summaries_are_still_caught(run, verdict, all_third_party):
    """The first release's runs have no checksums."""
    del run.record["tables_sha256"]
    store.write_record(run.folder, run.record)
    per_item = min(PER_ITEM & run.record["tables"].keys())
    header, *rows = lines_of(run, per_item)
    assert verdict(f"{per_item}.csv", b"".join([header, *rows])) == "passed"
    assert verdict(f"{per_item}.csv", b"".join([header, *rows[: len(rows) // 2]])) == "caught"
    assert verdict(f"{per_item}.csv", header) == "caught"

    study = catalogue.study(run.record["experiment"])
    given = study.parameters.among(run.parameters)
    summaries = study.summarise({name: run.table(name) for name in run.record["tables"]}, study.load(given), given)
    for name in summaries.keys() & run.record["tables"].keys() - PER_ITEM - {"profiles", "curves"}:
        table = run.table(name)
        for column in table.select_dtypes(float).dropna(axis=1, how="all").columns[:1]:
            table.loc[table[column].first_valid_index(), column] += 0.009
            assert verdict(f"{name}.csv", table.to_csv(index=False).encode()) == "caught", name


def test_other_line_ends_are_no_damage(run):
    for path in run.folder.glob("*.csv"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert run.checksums.keys() == run.record["tables"].keys() and store.read_intact(run.folder) == run


def test_an_edited_builtin_stimulus_is_caught(cli, tmp_path, monkeypatch):
    from psycholing.studies.center_embedding import items

    place = "center_embedding/openai-community--gpt2/builtin"
    run = store.read_run(shutil.copytree(ROOT / "results" / place, tmp_path / "results" / place))
    assert not Inspector().stimuli_changed(run)

    monkeypatch.setattr(items, "BUILTIN", shutil.copytree(items.BUILTIN, tmp_path / "builtin"))
    table = pd.read_csv(items.BUILTIN / "items.csv")
    table.loc[30, "np_1"] = "zeppelin"
    table.to_csv(items.BUILTIN / "items.csv", index=False)
    status, _, messages = cli("verify", "--results", tmp_path / "results")
    assert status == 1 and f"{run.folder}: its stimuli have changed" in messages
    assert Inspector().stimuli_changed(run)
