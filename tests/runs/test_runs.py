"""`psycholing run`, the results store and `psycholing verify`."""

import json
import os
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_notebook
from suites import small_suite

from psycholing import InputError
from psycholing.cli import main
from psycholing.commands import run as run_command
from psycholing.errors import FLAGS
from psycholing.runs import catalogue, runner, store
from psycholing.runs.plan import plan
from psycholing.scoring.source import edition


@pytest.fixture(scope="module")
def stored(tiny, tmp_path_factory):
    """A store after a real run, through papermill, with the published data out of reach."""
    folder = tmp_path_factory.mktemp("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PSYCHOLING_DATA_MIRROR", str(folder / "empty"))
        patch.setenv("PSYCHOLING_CACHE", str(folder / "cache"))
        chosen = ["--variant=published", "--variant=builtin", f"--model={tiny('gpt2')}"]
        status = main(["run", "center_embedding", *chosen, f"--results={folder / 'results'}"])
    assert status == 2
    return folder / "results"


@pytest.fixture
def results(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "results")


@pytest.mark.slow
def test_a_variant_without_its_data_leaves_nothing_and_stops_nothing(results):
    (run,) = store.find_runs(results=results)
    assert run.record["variant"] == "builtin" and [path.name for path in results.iterdir()] == ["center_embedding"]
    assert len(run.table("outcomes")) == 64 and run.record["settings"]["bos"] is False
    assert run.record["settings"]["revision_hash"] and run.record["seconds"] > 0


@pytest.mark.parametrize(
    "dtype, shift, status",
    [
        ("float32", 0, 0),
        ("float32", 0.04, 0),
        ("float32", 0.06, 1),
        ("float32", float("nan"), 1),
        ("bfloat16", 0.5, 0),
        ("bfloat16", 1.5, 1),
    ],
)
@pytest.mark.slow
def test_verify_catches_a_changed_score(cli, results, dtype, shift, status):
    (run,) = store.find_runs(results=results)
    run.settings.update(dtype=dtype, edition=edition(dtype))
    scores = run.table("scores")
    scores.loc[2, "surprisal"] += shift  # In a region that no summary reads.
    scores.to_csv(run.folder / "scores.csv", index=False)
    store.write_record(run.folder, run.record | {"tables_sha256": {}})  # Only the model can tell now.
    assert cli("verify", "--results", results, "--items", 100)[0] == status


@pytest.mark.slow
def test_verify_fails_when_it_must_skip_everything(cli, results):
    (run,) = store.find_runs(results=results)
    run.record["settings"]["revision_hash"] = "files-of-other-weights"
    store.write_record(run.folder, run.record)
    status, _, messages = cli("verify", "--results", results)
    assert status == 2 and "have changed since the run" in messages and "Nothing was checked" in messages


@pytest.mark.slow
def test_a_users_suite_gets_a_variant_of_its_own(cli, tiny, results, write):
    file = write("my suite.json", json.dumps(small_suite()))
    assert cli("run", "center_embedding", "--model", tiny("gpt2"), "-p", "stimuli", file, "--results", results)[0] == 0
    builtin, custom = store.find_runs(results=results)
    assert custom.record["variant"].startswith("custom-my_suite-") and len(builtin.table("outcomes")) == 64
    assert cli("verify", "--results", results)[0] == 0


def test_plans(write):
    def variants(experiment, models=("gpt2",), **overrides):
        return [job.variant for job in plan(experiment, models, [], overrides, full=False)]

    assert variants("syntaxgym", models=()) == ["baselines"] + ["published"] * 11
    assert variants("syntaxgym", revision="step1000") == ["baselines", "published"]
    assert variants("center_embedding", stimuli="published") == ["published"]
    assert [name[:-9] for name in variants("syntaxgym", dtype="float16")] == ["custom-published"] * 2
    edits = [variants("center_embedding", stimuli=str(write("mine.json", content))) for content in ("a", "b", "a")]
    assert edits[0] == edits[2] != edits[1]
    folders = [variants("syntaxgym", stimuli=str(write("mine.json", content).parent)) for content in "aba"]
    assert folders[0] == folders[2] != folders[1]
    assert "it-cloze-15-whole" in variants("pretens")
    assert "it-cloze-15-whole" not in variants("pretens", sample="2") + variants(
        "pretens", stimuli="published", seeds="1"
    )
    assert variants("grammar_frames") == ["agreement", "short-context"]
    assert variants("pretens", stimuli="published", shots="0") == ["it-cloze-0"]
    (job,) = plan("pretens", ["gpt2"], ["it-cloze-15"], {}, full=True)
    assert (job.parameters["model"], job.parameters["sample"]) == ("openai-community/gpt2", None)
    with pytest.raises(InputError, match="takes a value like 15"):
        variants("pretens", shots="many")


def test_cheap_variants_come_first_and_each_says_how_much_is_to_come(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "run_job", lambda *_: runner.Outcome(True, "done"))
    *_, messages = cli("run", "pretens", "--model", "gpt2", "--results", tmp_path)
    own, to_come = np.array(re.findall(r"about ([\d.]+) min of ([\d.]+) to come", messages), float).T
    assert len(own) == messages.count("done") and list(own) == sorted(own)
    assert to_come == pytest.approx(own[::-1].cumsum()[::-1])
    assert "it-cloze-15-whole" not in messages.splitlines()[0]


def test_a_smaller_or_failed_run_never_replaces_a_fuller_one(tmp_path, monkeypatch):
    def notebook(_, parameters, cache):
        table = pd.DataFrame({"sample": [str(parameters["sample"])]})
        store.save_run(parameters["output"], {"made": table}, stimuli=table, settings={})
        if parameters["device"] == "broken":
            raise InputError("failed after saving")
        return new_notebook()

    def stored_after(**overrides):
        runner.run_jobs(plan("pretens", ["gpt2"], ["it-cloze-15"], overrides, full=False), tmp_path)
        return store.find_runs(results=tmp_path)[0].table("made")["sample"][0]

    monkeypatch.setattr(runner, "execute", notebook)
    assert [stored_after(sample=size) for size in ("5", "3", "9")] == ["5", "5", "9"]
    with pytest.raises(InputError, match="failed after saving"):
        stored_after(sample="20", device="broken")
    assert [stored_after(sample=size) for size in ("1", "all", "500")] == ["9", "None", "None"]


def test_a_model_may_have_its_own_sample_and_trains_only_when_asked():
    jobs = plan("blimp", [], ["published"], {}, full=False) + plan("blimp", ["new"], ["published"], {}, full=False)
    samples = {job.parameters["model"]: job.parameters["sample"] for job in jobs}
    assert samples["openai-community/gpt2"] is None and samples["FacebookAI/roberta-base"] == 20
    assert samples["EleutherAI/pythia-70m"] == samples["new"] == 200
    assert {job.parameters["losses"] for job in plan("trip", ["new"], [], {}, full=False)} == {"none"}
    (job,) = plan("trip", ["xlnet/xlnet-base-cased"], ["official-no-state"], {}, full=False)
    assert (job.parameters["model"], job.parameters["split"]) == ("xlnet/xlnet-base-cased", "official")


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(["--all"], marks=pytest.mark.slow),
        ["blimp", "--model", "my $(model); it's", "--full", "--dtype", "float16", "--results", "a b"],
        ["pretens", "-p", "stimuli", "my file.csv", "-p", "shots", "2"],
    ],
)
def test_the_commands_of_a_dry_run_do_the_same_runs_one_each(cli, monkeypatch, arguments):
    calls = []
    monkeypatch.setattr(
        run_command, "run_jobs", lambda jobs, results, **_: calls.append([(job, results) for job in jobs])
    )
    status, commands, _ = cli("run", *arguments, "--dry-run")
    assert status == 0 and commands and not calls
    for command in [["psycholing", "run", *arguments], *map(shlex.split, commands.splitlines())]:
        assert cli(*command[1:])[0] == 0
    assert calls[1:] == [[call] for call in calls[0]]


@pytest.mark.parametrize("place", ["results", "results/blimp"])
def test_a_folder_that_cant_be_written_is_named_before_any_work(cli, tmp_path, monkeypatch, place):
    (tmp_path / "results/blimp").mkdir(parents=True)
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path / place)  # Root may write anywhere.
    monkeypatch.setattr(runner, "execute", lambda *_, **__: pytest.fail("The notebook ran."))
    status, _, messages = cli("run", "blimp", "--model=gpt2", "--results", tmp_path / "results")
    assert status == 2 and f"Can't write to {tmp_path / place}. Name another folder with --results." in messages


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--jobs=1"]])
def test_a_users_file_is_read_in_its_encoding_and_its_notes_are_shown_and_kept(cli, tiny, write, tmp_path, flags):
    file = write("a.csv", "My pairs\ngood,bad\nThe café is open.,The café are open.\n".encode("cp1252"))
    command = ["run", "blimp", "--model", tiny("gpt2"), "-p", "stimuli", file, "--results", tmp_path / "r", *flags]
    status, _, messages = cli(*command, "--encoding=cp1252")
    (run,) = store.find_runs(results=tmp_path / "r")
    (note,) = [note for note in run.record["notes"] if "the header is row 2" in note]
    assert status == 0 and f"Note: {note}" in messages and run.settings["parameter_count"] > 1000


@pytest.mark.slow
def test_run_advises_no_flag_that_it_lacks(cli, tiny, write, tmp_path):
    file = write("a.csv", "Fine,Odd\nDogs bark.,Dogs barks.\n")
    assert "--column" in cli("pairs", file, "--model", tiny("gpt2"))[2]
    status, _, messages = cli("run", "blimp", "--model", tiny("gpt2"), "-p", "stimuli", file, "--results", tmp_path)
    assert status == 2 and "needs a header row with the columns good, bad" in messages and "--column" not in messages


@pytest.mark.parametrize(
    "content, advice, mended",
    [
        (
            "context,good,bad\nA dog came.,It ran.,It run.\n",
            "rename it",
            "scene,good,bad\nA dog came.,It ran.,It run.\n",
        ),
        (
            'good,bad\nIt ran.,"It run.\nWe go.,We goes."\n',
            "double",
            'good,bad\nIt ran.,"""It run."\nWe go.,"We goes."""\n',
        ),
        ("text\nIt ran.\nIt run.\n", "need the columns good, bad", "good,bad\nIt ran.,It run.\n"),
    ],
)
def test_what_a_flag_settles_for_a_command_has_a_remedy_in_the_file(write, content, advice, mended):
    study = catalogue.study("blimp")
    with pytest.raises(InputError) as refusal:
        study.load(study.parameters(stimuli=str(write("a.csv", content))))
    for_run, _, flags = str(refusal.value).partition(FLAGS)
    assert advice in for_run and "--" not in for_run and "--" in flags
    assert len(study.load(study.parameters(stimuli=str(write("a.csv", mended)))).table) == mended.count("\n") - 1


def test_tables_keep_their_types(tmp_path):
    table = pd.DataFrame({"item": ["007", "NA", ""], "n": [1, 2, 3], "ok": [True, False, True], "x": [0.5, None, 2.0]})
    store.save_run(tmp_path, {"table": table}, stimuli=table, settings={})
    run = store.Run(tmp_path, json.loads((tmp_path / "run.json").read_text()))
    pd.testing.assert_frame_equal(run.table("table"), table)


@pytest.mark.slow
def test_a_newer_format_is_refused(results):
    (run,) = store.find_runs(results=results)
    store.write_record(run.folder, run.record | {"format": store.FORMAT + 1})
    with pytest.raises(InputError, match="newer psycholing"):
        store.find_runs(results=results)


@pytest.mark.parametrize("study", catalogue.studies())
def test_all_items_make_no_run_that_the_book_would_not_read(study):
    variants = [job.variant for job in plan(study, ["new"], [], {}, full=True)]
    assert variants and set(variants) <= set(catalogue.variants(study))
