import json
import shutil
from pathlib import Path

import aiohttp
import pytest

from skidpad.core.errors import BadInputError
from skidpad.core.site import Site
from skidpad.mirror import folder
from skidpad.mirror.folder import checksums, open_mirror
from skidpad.mirror.replay import Replay
from skidpad.mirror.viewing import serve_mirror
from skidpad.mirroring.keeping import require_room
from tests.mirror.traffic import got, mirror_of, said

FIXTURE = Path(__file__).parents[1] / "fixtures/mirror-format-1"


def test_format_1_always_opens():
    assert "Blue Mug" in said(Replay(open_mirror(FIXTURE)), "GET /")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2, "novel": true', "format 2, newer than this Skidpad's 1. Upgrade"),
        ('"body": "', '"body": "../../', r"damaged at visits.0.exchanges.0.body"),
        ('"text/html"', r'"text/html\r\nX: 1"', r"damaged at visits.0.exchanges.0.headers"),
        ("{", "", "mirror.json is damaged"),
    ],
)
def test_a_newer_or_damaged_index_is_refused(tmp_path, old, new, message):
    index = shutil.copytree(FIXTURE, tmp_path / "m") / "mirror.json"
    index.write_text(index.read_text().replace(old, new, 1))
    with pytest.raises(BadInputError, match=message):
        open_mirror(index.parent)


def test_a_body_that_is_a_link_or_was_edited_is_not_served(tmp_path):
    linked, edited = (shutil.copytree(FIXTURE, tmp_path / name) for name in ("linked", "edited"))
    name = "bodies/" + json.loads((FIXTURE / "mirror.json").read_text())["visits"][0]["exchanges"][0]["body"]
    (linked / name).unlink()
    (linked / name).symlink_to(edited / name)
    (edited / name).write_text("Other")
    with pytest.raises(BadInputError, match="is a link"):
        open_mirror(linked)
    with pytest.raises(BadInputError, match="has been changed"):
        said(Replay(open_mirror(edited)), "GET /")


def test_recording_again_adds_and_refreshes_and_leaves_the_suite(tmp_path):
    mirror_of(tmp_path, [got("GET /a", "old"), got("GET /b", "b")])
    (tmp_path / "suite.yaml").write_text("mine")
    before = checksums(Site(mirror="."), tmp_path)
    replay = Replay(mirror_of(tmp_path, [got("GET /a", "new")]))
    assert (said(replay, "GET /a"), said(replay, "GET /b")) == ("new", "b")
    assert (tmp_path / "suite.yaml").read_text() == "mine"
    assert checksums(Site(mirror="."), tmp_path) != before


def test_a_write_that_is_cut_off_leaves_the_old_mirror(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    mirror_of(tmp_path, [got("GET /a", "old")])
    monkeypatch.setattr(folder.os, "fsync", full)
    with pytest.raises(BadInputError, match="No space left"):
        mirror_of(tmp_path, [got("GET /a", "new")])
    assert said(Replay(open_mirror(tmp_path)), "GET /a") == "old"


def test_out_must_be_empty_or_a_mirror_of_the_same_site(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(BadInputError, match="is not a mirror"):
        require_room(tmp_path)
    with pytest.raises(BadInputError, match=r"a mirror of https://shop\.test, not of https://other\.test"):
        require_room(FIXTURE, "https://other.test/")


async def test_in_ones_own_browser_every_host_is_on_loopback():
    async with serve_mirror(open_mirror(FIXTURE), "127.0.0.1:0") as url, aiohttp.ClientSession() as client:
        page = await (await client.get(url)).text()
        style = page.partition('stylesheet href="')[2].partition('"')[0]
        assert style.startswith("http://127.0.0.1:")
        assert "teal" in await (await client.get(style)).text()
        assert (await client.get(f"{url}nowhere")).status == 404
        assert (await client.get(url, headers={"Host": "rebound.test"})).status == 403
