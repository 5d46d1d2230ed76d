"""Make sure that this machine has a Chromium that starts: one that is there, else Playwright's, else the system's.

`make` calls this. The library itself never installs anything.
"""

import asyncio
import os
import shutil
import subprocess
import sys

from skidpad.browser import process
from skidpad.browser.locate import SETTING, find_chromium
from skidpad.core.errors import BadInputError, EnvError

PLAYWRIGHT = (sys.executable, "-m", "playwright")
SUDO = () if os.geteuid() == 0 else ("sudo",)
APT = (*SUDO, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-q", "--no-install-recommends")
SYSTEM_PACKAGES = {
    "apt-get": [(*APT, "chromium-headless-shell", "fonts-liberation"), (*APT, "chromium", "fonts-liberation")],
    "dnf": [(*SUDO, "dnf", "install", "-y", "chromium")],
    "pacman": [(*SUDO, "pacman", "-S", "--noconfirm", "chromium")],
    "apk": [(*SUDO, "apk", "add", "chromium")],
    "brew": [("brew", "install", "--cask", "chromium")],
}


async def start_and_end() -> None:
    await (await process.start(find_chromium(), ["--no-startup-window"])).end()


def problem() -> str | None:
    try:
        asyncio.run(start_and_end())
    except (BadInputError, EnvError) as error:
        return str(error)
    return None


def succeeds(*command: str) -> bool:
    print("+", *command, flush=True)
    try:
        done = subprocess.run(command, check=False, capture_output=True, text=True, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        print(" ", error)
        return False
    if done.returncode:
        print(" ", next((line for line in (done.stderr + done.stdout).splitlines() if line.strip()), "It failed."))
    return done.returncode == 0


def install() -> None:
    if succeeds(*PLAYWRIGHT, "install", "chromium-headless-shell"):
        if problem():  # it is there, and lacks system libraries
            succeeds(*PLAYWRIGHT, "install-deps", "chromium-headless-shell")
        if not problem():
            return
    manager = next(filter(shutil.which, SYSTEM_PACKAGES), None)
    if manager == "apt-get":
        succeeds(*SUDO, "apt-get", "update")
    for command in SYSTEM_PACKAGES.get(manager or "", []):
        if succeeds(*command):
            return


if __name__ == "__main__":
    if problem() and SETTING not in os.environ:
        print("There is no Chromium here yet, so one will be installed.")
        install()
    sys.exit(problem())
