"""A suite that is made of others."""

import pytest

from skidpad.core.errors import BadInputError
from skidpad.core.options import Options
from skidpad.suites.planner import plan
from skidpad.suites.suite import load_suite


def part(name, count, more=""):
    tasks = ", ".join(f"{{id: {name}{n}, goal: Go., expect: {{url: /}}}}" for n in range(count))
    return f"site: {{url: 'http://{name}.test'}}\ntasks: [{tasks}]\n{more}"


@pytest.fixture
def load(tmp_path):
    (tmp_path / "sites").mkdir()
    (tmp_path / "sites/a.yaml").write_text(part("a", 3))
    (tmp_path / "sites/b.yaml").write_text(part("b", 1, "faults: [drift]"))
    (tmp_path / "wrong.yaml").write_text(part("c", 1, "faults: [dirft]"))

    def load(text):
        (tmp_path / "all.yaml").write_text(text)
        return load_suite(tmp_path / "all.yaml")

    return load


def test_tasks_alternate_and_a_part_keeps_its_own_faults(load):
    suite = load("include: [sites/a.yaml, sites/b.yaml]\nfaults: [modal]")
    assert (suite.name, [task.id for task in suite.tasks]) == ("all", ["a0", "b0", "a1", "a2"])
    assert [task.tags["site"] for task in suite.tasks] == ["a", "b", "a", "a"]
    planned = [(spec.task.id, spec.bucket) for spec in plan(suite, "a", Options(limit=2))]
    assert planned == [("a0", "clean"), ("a0", "modal"), ("b0", "clean"), ("b0", "drift")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("include: sites/a.yaml", r"all.yaml:1: include: a list is expected"),
        ("include: [a.yaml]", r"all.yaml:1: include\[0\]: there is no file .*relative to the suite"),
        ("include: [all.yaml]", r"include\[0\]: all.yaml has an `include` of its own"),
        ("include: [sites/a.yaml, sites/a.yaml]", r"include\[1\]: sites/a.yaml has a task 'a0' too"),
        ("include: [sites/a.yaml]\ntasks: []", r"all.yaml:2: tasks: .*Move this"),
        ("include: [sites/a.yaml]\nfaults: [login]", r"all.yaml:2: faults\[0\]: for sites/a.yaml, .*session_cookie"),
        ("include: [wrong.yaml]", r"wrong.yaml:3: faults\[0\]: .*Did you mean 'drift'"),
    ],
)
def test_a_mistake_is_placed_in_its_own_file(load, text, message):
    with pytest.raises(BadInputError, match=message):
        load(text)
