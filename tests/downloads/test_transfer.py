import pytest
from aiohttp import web

from skidpad.downloads import transfer
from skidpad.downloads.errors import DownloadError, RefusedError
from skidpad.downloads.folder import fill

CONFIRM = """<!DOCTYPE html><html><head><title>Google Drive - Virus scan warning</title></head><body>
<form id="download-form" action="{action}" method="get"><input type="submit" value="Download anyway"/>
<input type="hidden" name="id" value="abc"><input type="hidden" name="confirm" value="t">
<input type="hidden" name="uuid" value="u&amp;1"></form></body></html>"""
QUOTA = """<!DOCTYPE html><html><head><title>Google Drive - Quota exceeded</title></head><body>
<p class="uc-error-subcaption">Too many users have viewed or downloaded this file recently.</p></body></html>"""


def answer(text="", status=200, kind="text/html", **headers):
    async def handle(request):
        return web.Response(text=text, status=status, content_type=kind, headers=headers)

    return handle


async def test_a_cut_connection_is_resumed_for_as_long_as_it_gets_further(host, out, held):
    host.cuts = [10_000] * 4
    await fill(host.offers(), out)
    assert held() == {"mugs.json": host.content}
    assert host.starts == [0, 10_000, 20_000, 30_000, 40_000]


async def test_after_giving_up_the_next_run_goes_on(host, out, held):
    data, host.cuts = host.offers(), [10_000, 0, 0]
    with pytest.raises(DownloadError, match=r"mugs.json: the connection was cut\. Run the same command again"):
        await fill(data, out)
    assert held() == {"mugs.json.part": host.content[:10_000]}
    await fill(data, out)
    assert held() == {"mugs.json": host.content}
    assert host.starts[-1] == 10_000


async def test_a_silent_host_is_asked_again(host, out, held, monkeypatch):
    monkeypatch.setattr(transfer, "PATIENCE", 0.5)
    host.cuts, host.hangs = [10_000], True
    await fill(host.offers(), out)
    assert held() == {"mugs.json": host.content}


async def test_a_host_may_ignore_the_range(host, out, held):
    host.cuts, host.honours_range = [10_000], False
    await fill(host.offers(), out)
    assert held() == {"mugs.json": host.content}
    assert host.starts == [0, 10_000]


@pytest.mark.parametrize("stale", [5_000, 200_000, 300_000])
@pytest.mark.parametrize("size", [200_000, None])
async def test_a_part_of_some_other_file_is_replaced(host, out, held, stale, size):
    (out / "mugs.json.part").write_bytes(b"x" * stale)
    await fill(host.offers(size=size), out)
    assert held() == {"mugs.json": host.content}
    assert host.starts == [stale, 0]


async def test_a_whole_part_needs_no_request(host, out, held):
    (out / "mugs.json.part").write_bytes(host.content)
    await fill(host.offers(), out)
    assert (held(), host.starts) == ({"mugs.json": host.content}, [])


@pytest.mark.parametrize(("size", "said"), [(200_000, "does not have the SHA-256"), (9, "9 bytes, not 200,000")])
async def test_a_changed_file_is_not_kept(host, out, held, size, said):
    host.content = b"y" * size
    with pytest.raises(RefusedError, match=said):
        await fill(host.offers(), out)
    assert (held(), host.starts) == ({}, [0])


async def test_html_in_the_middle_of_a_file_is_data(host, out, held):
    host.content = host.pinned = b'["<html><body>A mug"]'
    (out / "mugs.json.part").write_bytes(b'["')
    await fill(host.offers(), out)
    assert (held(), host.starts) == ({"mugs.json": host.content}, [2])


async def test_drives_confirmation_is_given_again_on_resuming(host, out, held):
    async def drive(request):
        if dict(request.query) == {"id": "abc", "confirm": "t", "uuid": "u&1"}:
            return await host.handle(request)
        return await answer(CONFIRM.format(action=f"{host.server.url}/drive"))(request)

    host.server.pages |= {"/file": answer(status=303, Location="/drive?id=abc"), "/drive": drive}
    host.cuts = [10_000]
    await fill(host.offers(), out)
    assert (held(), host.starts) == ({"mugs.json": host.content}, [0, 10_000])


async def test_a_confirmation_that_leads_elsewhere_is_not_followed(host, serve, out):
    elsewhere = await serve({})
    host.server.pages["/file"] = answer(CONFIRM.format(action=elsewhere.url))
    with pytest.raises(RefusedError, match="sent a web page"):
        await fill(host.offers(), out)
    assert not elsewhere.hits


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (answer(QUOTA), "too many people"),
        (answer(QUOTA, status=403), "too many people"),
        (answer(QUOTA, status=429), "too many people"),
        (answer(QUOTA, kind="application/octet-stream"), "too many people"),
        (answer("<title>Sign in - Google Accounts</title>"), "asks for a sign-in"),
        (answer("<title>Hotel \x1b[31m Wi-Fi</title>"), r"a web page titled 'Hotel \\x1b"),
        (answer(CONFIRM.format(action="/file")), "keeps asking for a confirmation"),
        (answer("<html>Gone", status=404), "answers 404"),
        (answer("Gated", status=401, kind="text/plain"), "answers 401"),
    ],
)
async def test_a_refusal_saves_nothing_keeps_the_part_and_gives_the_manual_steps(host, out, held, reply, said):
    host.server.pages["/file"] = reply
    (out / "mugs.json.part").write_bytes(host.content[:99])
    with pytest.raises(RefusedError, match=said) as refusal:
        await fill(host.offers(size=None), out)
    assert held() == {"mugs.json.part": host.content[:99]}
    for step in (f"mugs.json  {host.server.url}/file", "Ask the potter.", f"in {out}"):
        assert step in str(refusal.value)


async def test_a_broken_host_is_tried_a_few_times(host, out):
    host.server.pages["/file"] = answer(status=503)
    with pytest.raises(DownloadError, match="answers 503"):
        await fill(host.offers(), out)
    assert len(host.server.hits) == 3


async def test_https_proxy_is_used_and_its_password_is_not_shown(host, out, monkeypatch, serve):
    proxy = await serve({})
    monkeypatch.setenv("HTTPS_PROXY", f"http://alice:hunter2@{proxy.host}")
    with pytest.raises(DownloadError, match="the proxy answers 404") as failure:
        await fill(host.offers(url=f"https://{host.server.host}/file"), out)
    assert proxy.hits[0].startswith("CONNECT")
    assert not host.server.hits
    assert "hunter2" not in str(failure.value)
