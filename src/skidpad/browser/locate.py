"""Finding a Chromium."""

import os
import re
import shutil
from pathlib import Path

from skidpad.core.errors import BadInputError

SETTING = "SKIDPAD_CHROMIUM"

# The headless shell opens a context three times as fast as the full browser, in a third of the memory.
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "headless_shell")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAC_APPS = ("Chromium", "Google Chrome")


def find_chromium() -> Path:
    """The one that the setting names; else a headless shell, else a full browser, from PATH or Playwright's cache."""
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(os.path.expanduser(chosen)):  # noqa: PTH111 - a bare name is looked up on PATH
            return Path(found)
        raise BadInputError(f"{SETTING} is {chosen!r}, which is not a program. Point it at a Chromium, or unset it.")

    candidates = [
        *map(shutil.which, _SHELLS),
        *_from_playwright("chromium_headless_shell-*", [f"*/{name}" for name in _SHELLS]),
        *map(shutil.which, _BROWSERS),
        *_from_playwright("chromium-*", ["*/chrome", "*/*.app/Contents/MacOS/*"]),
        *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS),
    ]
    for candidate in candidates:
        if candidate and os.access(candidate, os.X_OK):
            return Path(candidate)
    raise BadInputError(
        "No Chromium was found on PATH or in Playwright's cache. Run `playwright install chromium-headless-shell`, "
        f"install your system's chromium package, or set {SETTING} to the browser's path."
    )


def _from_playwright(builds: str, programs: list[str]) -> list[Path]:
    """Playwright's own copies, the newest first."""
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        caches = [Path(chosen)]
    else:
        usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        caches = [usual / "ms-playwright", Path.home() / "Library/Caches/ms-playwright"]
    folders = [folder for cache in caches for folder in cache.glob(builds)]
    folders.sort(key=lambda folder: int(re.sub(r"\D", "", folder.name) or 0), reverse=True)
    return [path for folder in folders for program in programs for path in folder.glob(program)]
