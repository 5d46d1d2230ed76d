import asyncio
import logging

from aiohttp import web

from skidpad.core.loopback import short_lived_runner


async def test_a_request_that_ends_as_the_wait_for_it_does_is_no_error_and_a_real_one_still_is(caplog):
    begun, release = asyncio.Event(), asyncio.Event()

    async def handle(request):
        if request.path == "/broken":
            raise asyncio.InvalidStateError
        begun.set()
        await release.wait()
        return web.Response()

    (app := web.Application()).router.add_get("/{_}", handle)
    runner = short_lived_runner(app, 60)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    reader, writer = await asyncio.open_connection(*runner.addresses[0])
    writer.write(b"GET /slow HTTP/1.1\r\nHost: x\r\n\r\n")
    await begun.wait()

    # What the time-out does, a moment before the handler returns.
    (connection,) = runner.server.connections
    connection._handler_waiter = asyncio.get_running_loop().create_future()
    connection._handler_waiter.cancel()
    release.set()
    await reader.read()
    writer.close()
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    reader, writer = await asyncio.open_connection(*runner.addresses[0])
    writer.write(b"GET /broken HTTP/1.1\r\nHost: x\r\n\r\n")
    assert b"500" in await reader.readline()
    writer.close()
    await runner.cleanup()
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [asyncio.InvalidStateError]
