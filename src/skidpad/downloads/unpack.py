"""Taking one folder out of a zip archive."""

import shutil
import zipfile
from pathlib import Path, PurePosixPath

from skidpad.core.errors import BadInputError
from skidpad.downloads.errors import DownloadError


def unpacked(folder: Path, inner: str) -> Path:
    return folder / PurePosixPath(inner).name


def unpack(archive: Path, inner: str) -> None:
    """Put the archive's folder `inner` beside it, all at once. Only plain files are made, and only in there."""
    target = unpacked(archive.parent, inner)
    with zipfile.ZipFile(archive) as opened:
        members = {
            PurePosixPath(each.filename).relative_to(inner): each
            for each in opened.infolist()
            if not each.is_dir() and PurePosixPath(inner) in PurePosixPath(each.filename).parents
        }
        if not members or any(".." in name.parts for name in members):
            raise DownloadError(f"{archive} does not hold a plain folder {inner}, so nothing was unpacked.")
        if target.exists():
            for name, member in members.items():
                if not (target / name).is_file() or (target / name).read_bytes() != opened.read(member):
                    raise BadInputError(f"{target / name} is missing or changed. Remove {target}, and run this again.")
            return
        staging = target.with_name(f"{target.name}.part")
        shutil.rmtree(staging, ignore_errors=True)
        try:
            for name, member in members.items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).write_bytes(opened.read(member))
            staging.rename(target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
