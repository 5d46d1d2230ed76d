"""Where downloads and indexes are kept between runs."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Whatever is in it can be made again. It may not exist yet."""
    if chosen := os.environ.get("SKIDPAD_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "skidpad").absolute()
