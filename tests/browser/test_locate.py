import pytest

from skidpad import BadInputError
from skidpad.browser.locate import find_chromium


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.delenv("SKIDPAD_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "cache"))

    def make(name):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o755)
        return path

    return make


def test_each_better_browser_is_preferred_to_those_before_it(install, monkeypatch):
    for name in (
        "cache/chromium-1200/chrome-linux64/chrome",
        "bin/chromium",
        "cache/chromium_headless_shell-999/chrome-linux/headless_shell",
        "cache/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
        "bin/chromium-headless-shell",
    ):
        path = install(name)
        assert find_chromium() == path

    monkeypatch.setenv("SKIDPAD_CHROMIUM", str(mine := install("opt/mine")))
    assert find_chromium() == mine


def test_a_wrong_setting_is_not_passed_over(install, monkeypatch):
    install("bin/chromium")
    monkeypatch.setenv("SKIDPAD_CHROMIUM", "/no/such/browser")
    with pytest.raises(BadInputError, match="SKIDPAD_CHROMIUM is '/no/such/browser'"):
        find_chromium()
