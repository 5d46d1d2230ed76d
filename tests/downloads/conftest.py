import asyncio
import hashlib
import random

import pytest
from aiohttp import web

from skidpad.downloads import sets, transfer

CONTENT = random.Random(0).randbytes(200_000)


@pytest.fixture(autouse=True)
def _apart(monkeypatch, tmp_path):
    """No real address in the table, no proxy, no real cache and no pauses."""
    monkeypatch.setattr(sets, "DATA_SETS", ())
    monkeypatch.setattr(transfer, "PAUSES", (0, 0))
    monkeypatch.setenv("SKIDPAD_CACHE", str(tmp_path / "cache"))
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


class Host:
    """Serves one file. Each of `cuts` is how many bytes a response gets through before its connection drops."""

    def __init__(self):
        self.content = self.pinned = CONTENT
        self.honours_range = True
        self.hangs = False
        self.cuts = []
        self.starts = []
        self.server = None

    async def handle(self, request):
        self.starts.append(request.http_range.start or 0)
        start, size = self.starts[-1] * self.honours_range, len(self.content)
        if start >= size:
            return web.Response(status=416)
        extent = {"Content-Range": f"bytes {start}-{size - 1}/{size}"} if start else {}
        response = web.StreamResponse(status=206 if start else 200, headers=extent)
        response.content_length = size - start
        await response.prepare(request)
        if not self.cuts:
            await response.write(self.content[start:])
            return response
        await response.write(self.content[start : start + self.cuts.pop(0)])
        if self.hangs:
            await asyncio.Event().wait()
        await asyncio.sleep(0.05)
        request.transport.close()
        return response

    def offers(self, name="mugs", file="mugs.json", **fields):
        """Add a data set to the table."""
        usual = {"url": f"{self.server.url}/file", "sha256": hashlib.sha256(self.pinned).hexdigest()}
        files = (sets.File(file, **usual | {"size": len(self.pinned)} | fields),)
        sets.DATA_SETS += (sets.DataSet(name, "Some mugs", files, "look at {folder}", if_refused="Ask the potter."),)
        return sets.DATA_SETS[-1]


@pytest.fixture
async def host(serve):
    host = Host()
    host.server = await serve({"/file": host.handle})
    return host


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def held(out):
    return lambda: {path.name: path.read_bytes() for path in out.iterdir()}
