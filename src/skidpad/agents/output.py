"""What an agent's process prints."""

import os
from typing import IO

from skidpad.core.session import Session

LONGEST_OUTPUT = 2**20


def take_output(file: IO[bytes], session: Session) -> str:
    """Move the end of the file into the episode's log, and return it."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - LONGEST_OUTPUT))
    text = file.read(LONGEST_OUTPUT).decode(errors="replace")
    file.truncate(0)
    if text:
        session.log(text)
    return text
