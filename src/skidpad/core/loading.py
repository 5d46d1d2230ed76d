"""Finding a user's function by `MODULE:FUNCTION` or `FILE.py:FUNCTION`."""

import hashlib
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from skidpad.core.errors import BadInputError, describe, suggest


def load_function(reference: str, folder: Path) -> Callable[..., Any]:
    """Import the function. Files and modules are looked for in the folder first."""
    source, _, name = reference.rpartition(":")
    if not source or not name:
        raise BadInputError(f"{reference!r} names no function. Write FILE.py:FUNCTION or MODULE:FUNCTION.")
    try:
        module = _from_file(folder / source) if source.endswith(".py") else _from_name(source, folder)
    except BadInputError:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        place = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        raise BadInputError(f"Importing {source} failed{place}: {describe(error)}") from error
    function: object = getattr(module, name, None)
    if not callable(function):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise BadInputError(f"{source} has no function {name!r}. {suggest(name, own)}")
    return function


def _from_name(name: str, folder: Path) -> ModuleType:
    _make_importable(folder)
    return importlib.import_module(name)


def _from_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise BadInputError(f"There is no file {path}. Check the path.")
    path = path.resolve()
    name = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"  # two files may share a stem
    if name not in sys.modules:
        _make_importable(path.parent)
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        assert spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _make_importable(folder: Path) -> None:
    if (entry := str(folder.resolve())) not in sys.path:
        sys.path.insert(0, entry)
