"""A run folder gives back what it was given, and survives a kill."""

import json

import pytest

from skidpad.core.errors import BadInputError
from skidpad.graders.grading import grade
from skidpad.store.folder import RunFolder
from tests.graders.episodes import BUY, Story, episode
from tests.store.runs import manifest

PASSED, FAILED, BROKE = Story().click().end(), Story("modal").quit(), Story().quit("env_error")
BLOB = "ab" * 16 + ".jpg"


def store(folder, *episodes):
    with folder.writing():
        for each in episodes:
            folder.add(each, {}, grade(each))


@pytest.fixture
def folder(tmp_path):
    folder = RunFolder(tmp_path / "run")
    with folder.writing():
        folder.describe(manifest())
    return folder


EPISODES = {
    "passed": PASSED,
    "our error, which has no score": BROKE,
    "every event": Story("login", task=BUY).fault().type("é\n\u2028").wait().ask().pay().escalate(),
    "nulls in the state": Story().end(before={"cart": None}, after={"cart": {"coupon": None, "id": 2**70}}),
    **{
        str(check): episode({"state": {"cart": check}}, before={"cart": []}, after={"cart": []})
        for check in (
            "any",
            {"equals": {"a": None}},
            {"count": {"min": 1}},
            {"changed_by": {"a": 0.1}, "others": "any"},
        )
    },
    **{str(check): episode({"answer": check, "url": "/"}) for check in (False, 0, "12.50", "2027-03-04", ["a"])},
}


@pytest.mark.parametrize("stored", EPISODES.values(), ids=EPISODES)
def test_an_episode_and_its_result_come_back_the_same(folder, stored):
    store(folder, stored)
    again = RunFolder(folder.path)
    assert (again.manifest(), list(again.episodes), again.latest()) == (manifest(), [stored], [grade(stored)])
    assert [each.spec.key for each in again.episodes] == [stored.spec.key]


def test_every_attempt_is_kept_and_the_last_one_counts(folder):
    store(folder, BROKE, FAILED, PASSED.model_copy(update={"attempt": 1}))
    assert len(list(folder.episodes)) == 3
    assert {(result.bucket, result.tag) for result in folder.latest()} == {("clean", None), ("modal", "WRONG_ANSWER")}


@pytest.mark.parametrize("lost", [1, 2, 100])
def test_a_last_line_that_was_cut_off_is_ignored_and_then_written_over(folder, lost):
    store(folder, PASSED, FAILED)
    for path in folder.path.glob("*.jsonl"):
        path.write_bytes(path.read_bytes()[:-lost])
    assert (list(folder.episodes), folder.latest()) == ([PASSED], [grade(PASSED)])
    store(folder, FAILED)
    assert (list(folder.episodes), folder.latest()) == ([PASSED, FAILED], [grade(PASSED), grade(FAILED)])


@pytest.mark.parametrize("damage", [b"{", b"{}", b"[]", b"\xff\x00", b"[" * 5000], ids=lambda damage: repr(damage[:3]))
def test_a_damaged_line_is_named_and_never_skipped(folder, damage):
    store(folder, PASSED)
    path = folder.path / "results.jsonl"
    path.write_bytes(path.read_bytes() + damage + b"\n" + path.read_bytes())
    with pytest.raises(BadInputError, match=r"results\.jsonl:2 .*skidpad grade"):
        folder.latest()


def test_a_rewrite_that_fails_leaves_the_old_results(folder):
    def results():
        yield grade(FAILED)
        raise KeyboardInterrupt

    store(folder, PASSED)
    with pytest.raises(KeyboardInterrupt):
        folder.results.rewrite(results())
    assert folder.latest() == [grade(PASSED)]
    assert {path.name for path in folder.path.iterdir()} == {"run.json", "episodes.jsonl", "results.jsonl"}


@pytest.mark.parametrize(
    ("content", "message"),
    [(json.dumps({"format": 2, "new": 1}), "format 2.*Upgrade")]
    + [(content, r"run\.json is damaged") for content in ("", "[]", "{}", '{"format": "1"}', '{"format": 1}')],
)
def test_a_newer_or_damaged_manifest_is_refused(folder, content, message):
    (folder.path / "run.json").write_text(content)
    with pytest.raises(BadInputError, match=message):
        folder.manifest()


def test_a_second_writer_is_refused_until_the_first_has_ended(folder):
    with folder.writing(), pytest.raises(BadInputError, match="Another Skidpad"):
        store(RunFolder(folder.path), FAILED)
    store(RunFolder(folder.path), PASSED)
    assert list(folder.episodes) == [PASSED]


def test_what_is_not_a_run_is_neither_read_nor_written(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(BadInputError, match="not a run"):
            RunFolder(path).require_usable()
        with pytest.raises(BadInputError, match="skidpad run"):
            RunFolder(path).manifest()


def test_a_blob_is_read_by_its_name_and_by_no_path(folder):
    folder.add(PASSED, {BLOB: b"picture"}, grade(PASSED))
    assert folder.blob(BLOB) == b"picture"
    for name in ("../run.json", f"{BLOB}/../../../run.json", "cd" * 16 + ".jpg"):
        with pytest.raises(BadInputError, match="damaged"):
            folder.blob(name)
