"""Put en_core_web_sm 3.3.0 in a folder for the tests: conda-forge's build if micromamba is here, else the makers'."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGE = "spacy-model-en_core_web_sm=3.3.0"
MODEL = "en_core_web_sm-3.3.0"


def micromamba(*arguments: str) -> bytes:
    return subprocess.run(["micromamba", *arguments], check=True, stdout=subprocess.PIPE, timeout=300).stdout


def from_conda_forge(folder: Path) -> None:
    # Asked for by name it would bring a Python and spaCy 3.3 along. By address it comes alone.
    found = json.loads(micromamba("search", "--json", "-c", "conda-forge", "--platform", "noarch", PACKAGE))
    package = found["result"]["pkgs"][0]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        prefix = Path(scratch, "env")
        micromamba("create", "-y", "-q", "-p", str(prefix), package["url"])
        next(prefix.rglob(f"en_core_web_sm/{MODEL}")).rename(folder / MODEL)


def main(folder: Path) -> None:
    if not (folder / MODEL).is_dir() and shutil.which("micromamba"):
        try:
            from_conda_forge(folder)
        except (subprocess.SubprocessError, OSError, ValueError, LookupError, StopIteration) as error:
            print(f"micromamba did not deliver {PACKAGE}: {error!r}", file=sys.stderr)
    elif not (folder / MODEL).is_dir():
        subprocess.run([sys.executable, "-m", "skidpad", "data", "get", "webshop-tagger", "--out", folder], check=False)
    if not (folder / MODEL).is_dir():
        print(f"There is no {MODEL} in {folder}, so the tests that need it will be skipped.", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
