"""A page that orders every 25 ms and as it closes, while the harness is frozen and then killed."""

import asyncio
import os
import signal
import sys

import yaml

from tests.cli.test_commands import descendants, is_running
from tests.gateway.test_ways import until

PAGE = """<script>const order = () => navigator.sendBeacon("/checkout");
setInterval(() => { order(); fetch("/alive") }, 25); onpagehide = order</script>"""


async def test_nothing_arrives(serve, tmp_path):
    server = await serve({"/": PAGE})
    suite = {"site": {"url": server.url}, "tasks": [{"id": "wait", "goal": "Wait.", "expect": {"answer": 1}}]}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump(suite))
    command = (sys.executable, "-m", "skidpad", "run", "suite.yaml", "--agent", "cmd:touch started; sleep 600")
    harness = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    try:
        assert await until((tmp_path / "started").exists, 90)
        server.hits.clear()
        assert await until(lambda: "GET /alive" in server.hits)  # the page is at work, and what is allowed arrives
        started = descendants(harness.pid)
        harness.send_signal(signal.SIGSTOP)
        await asyncio.sleep(0.5)
    finally:
        harness.kill()
        await harness.wait()
    assert await until(lambda: not any(map(is_running, started)))
    assert [hit for hit in server.hits if "checkout" in hit] == []
