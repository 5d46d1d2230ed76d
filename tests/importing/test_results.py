import asyncio

import pytest

import skidpad
from skidpad import rerunning
from skidpad.core.errors import BadInputError
from skidpad.core.shrink_options import ShrinkOptions
from skidpad.importing.results import import_results
from skidpad.store.folder import RunFolder


@pytest.fixture
def imported(tmp_path):
    def load(text):
        (tmp_path / "results.csv").write_text(text)
        import_results(tmp_path / "results.csv", tmp_path / "run")
        return RunFolder(tmp_path / "run")

    return load


def test_repeated_rows_are_successive_rollouts(imported):
    folder = imported("task,passed\n007,yes\n7,no\n007,no\n7,no\n")
    report, manifest = skidpad.report(folder.path), folder.manifest()
    assert [(row.task, row.rollout) for row in report.results] == [("007", 0), ("007", 1), ("7", 0), ("7", 1)]
    assert (report.success_rate, report.score, report.pass_at_k) == (0.25, 0.25, {"1": 0.25, "2": 0.5})
    assert (list(report.buckets), report.failure_counts) == (["clean"], {"WRONG_ANSWER": 3})
    assert (manifest.imported, manifest.rules.name, manifest.rules.rollouts) == (True, "imported", 2)


@pytest.mark.parametrize("labels", ["0 1 2", "1 2 3", "1.0 9 10", "a b c", "1.1 1.10 1.2"])
def test_rollouts_may_have_any_labels_and_a_gap_is_kept(imported, labels):
    first, second, third = labels.split()
    folder = imported(f"task,rollout,passed\na,{third},1\na,{first},1\na,{second},1\nb,{third},1\n")
    assert [result.rollout for result in folder.results] == [2, 0, 1, 2]


def test_labels_that_no_two_tasks_share_are_counted_for_each(imported):
    folder = imported("task,rollout,passed\na,w,1\na,x,1\nb,y,1\nb,z,1\n")
    assert [result.rollout for result in folder.results] == [0, 1, 0, 1]


def test_other_columns_are_tags_and_some_fill_fields(imported):
    a, b, c = imported(
        "Task,Passed,Bucket,Score,Group,Variant,Site,Recovery,Tag,Locale\n"
        "a,yes,Slow Network,0.9,g,3G,shop,0.5,smoke,de\n"
        "a,no,SLOW network,,,,,,timeout,\n"
        "a,,,1,,,,1,ENV_ERROR,\n"
    ).results
    assert (a.bucket, a.entry, b.bucket, b.rollout, c.bucket) == (*["slow network"] * 3, 1, "clean")
    assert (a.score, a.group, a.variant, a.site, a.recovery, a.tag) == (0.9, "g", "3G", "shop", 0.5, None)
    assert a.tags == {"group": "g", "variant": "3G", "site": "shop", "recovery": "0.5", "tag": "smoke", "locale": "de"}
    assert (b.score, b.recovery, b.tag) == (0, None, "TIMEOUT")
    assert (c.our_error, c.score, c.recovery) == (True, None, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task,rollout,passed\na,1,1\nb,1,1\na,1.0,0\n", r"results.csv:4: .*'rollout'.* at .*results.csv:2 already"),
        ("task,rollout,passed\na,1,1\na,,1\n", r"results.csv:3: the column 'rollout' is blank"),
        ("task,passed\na,1\n,1\n", r"results.csv:3: the column 'task' is blank"),
        ("task,passed\na,1\nb,\n", r"results.csv:3: the column 'passed' is blank"),
        ("task,passed,tag\na,1,TIMEOUT\n", r"results.csv:2: the column 'tag' .* but the row passed"),
        pytest.param("task,passed\n" + "a,1\n" * 1001, r"results.csv:1002: .* 1,000 rollouts", id="rollouts"),
    ],
)
def test_a_bad_table_writes_nothing(imported, tmp_path, text, message):
    with pytest.raises(BadInputError, match=message):
        imported(text)
    assert not (tmp_path / "run").exists()


def test_nothing_changes_an_imported_run(imported):
    folder = imported("task,passed\na,no\n")
    before = {path: path.read_bytes() for path in folder.path.iterdir()}
    for attempt in (
        lambda: skidpad.grade(folder.path),
        lambda: skidpad.run("recovery", "idle", skidpad.Options(out=folder.path, limit=1)),
        lambda: asyncio.run(rerunning.shrink(folder.path, folder.latest()[0].episode, ShrinkOptions())),
    ):
        with pytest.raises(BadInputError, match="was imported from a table of results, so it has no episodes"):
            attempt()
    with pytest.raises(BadInputError, match="holds a run already"):
        imported("task,passed\nb,yes\n")
    assert {path: path.read_bytes() for path in folder.path.iterdir()} == before
