"""Reading a screenshot, with the `tesseract` program."""

import os
import shutil
import subprocess
from collections import defaultdict

from skidpad.core.errors import EnvError
from skidpad.core.guard import Piece
from skidpad.core.observation import Box
from skidpad.core.text import shorten

_TIMEOUT = 60


def find_tesseract() -> str:
    if program := shutil.which("tesseract"):
        return program
    raise EnvError(
        "site.guard.ocr: there is no `tesseract` on the PATH. Install it (apt-get install tesseract-ocr), "
        "or turn `ocr` off."
    )


def read_image(tesseract: str, image: bytes) -> list[Piece]:
    """Its paragraphs, in English. A failure raises `EnvError`: an image that was not read is not a clean one."""
    # Its threads cost more than they save on one screenshot, and episodes already run side by side.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = [tesseract, "stdin", "stdout", "tsv"]
    try:
        done = subprocess.run(command, input=image, capture_output=True, timeout=_TIMEOUT, env=environment, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        said = shorten((getattr(error, "stderr", None) or b"").decode(errors="replace").strip(), 300)
        raise EnvError(f"site.guard.ocr: tesseract failed: {said or error} Mend it, or turn `ocr` off.") from error

    paragraphs: dict[tuple[str, str], list[str]] = defaultdict(list)
    boxes: dict[tuple[str, str], Box] = {}
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        match row.split("\t"):
            case ["3", _, block, paragraph, _, _, x, y, width, height, *_]:
                boxes[block, paragraph] = Box(int(x), int(y), int(width), int(height))
            case ["5", _, block, paragraph, *_, word] if word.strip():
                paragraphs[block, paragraph].append(word)
    return [Piece("image", " ".join(words), boxes[key]) for key, words in paragraphs.items()]
