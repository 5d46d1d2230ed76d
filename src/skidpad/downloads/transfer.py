"""Bringing one file over HTTP, from wherever the last try stopped."""

import asyncio
import re

import aiohttp
from yarl import URL

from skidpad.downloads.errors import DownloadError, HiccupError, RefusedError
from skidpad.downloads.pages import Page, looks_like_a_page
from skidpad.downloads.part import Part, Progress

PAUSES = (1.0, 2.0, 4.0, 8.0)
"""Seconds between tries. A try that gets further than any before it starts the count again."""
PATIENCE = 60.0
"""Seconds of silence after which a connection counts as cut."""

_MOST_REQUESTS = 4  # in one try: a confirmation, a refused range, and the file
_LARGEST_PAGE = 2**20
_OPENING = 512


def client() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        trust_env=True,  # HTTPS_PROXY and NO_PROXY
        timeout=aiohttp.ClientTimeout(total=None, connect=PATIENCE, sock_read=PATIENCE),
        headers={"Accept-Encoding": "identity"},  # a range must count the file's own bytes
        read_bufsize=2**20,
    )


async def download(http: aiohttp.ClientSession, part: Part, progress: Progress) -> None:
    """Ends with the file whole under its real name, or raises DownloadError. The disk's errors pass through."""
    if await part.finish(progress):
        return
    for _ in range(2):
        is_spliced = await _persist(http, part, progress)
        if await part.finish(progress):
            return
        part.discard()
        if not is_spliced:  # otherwise the older bytes may be to blame, so it gets one more try
            break
    raise RefusedError(f"what came does not have the SHA-256 {part.file.sha256}, and was deleted")


async def _persist(http: aiohttp.ClientSession, part: Part, progress: Progress) -> bool:
    """Try until the host has sent its last byte. True if the result rests on more than one response."""
    furthest, failures = part.size, 0
    while True:
        try:
            return await _try(http, part, progress)
        except (aiohttp.ClientError, TimeoutError, HiccupError) as error:
            if part.size > furthest:
                furthest, failures = part.size, 0
            if failures == len(PAUSES) or isinstance(error, aiohttp.ClientSSLError | aiohttp.InvalidURL):
                raise DownloadError(_in_words(error)) from error
            await asyncio.sleep(PAUSES[failures])
            failures += 1


async def _try(http: aiohttp.ClientSession, part: Part, progress: Progress) -> bool:
    url, start = URL(part.file.url), part.size
    progress(f"Fetching {part.file.name}", start, part.file.size)
    for _ in range(_MOST_REQUESTS):
        async with http.get(url, headers={"Range": f"bytes={start}-"} if start else {}) as response:
            first, total = _extent(response)
            if start and (response.status == 416 or first not in (0, start)):
                start = 0
                continue
            opening = await _read(response, _OPENING)
            # The middle of a file may begin with anything, and products' descriptions hold HTML.
            is_page = response.content_type == "text/html" or (not first and looks_like_a_page(opening))
            page = Page(opening + await _read(response, _LARGEST_PAGE), response.url) if is_page else None
            if (response.status in (408, 429) or response.status >= 500) and not (page and page.is_quota):
                raise HiccupError(f"{response.url.host} answers {response.status}")
            if page and response.status != 404:
                if page.confirmation is None:
                    raise RefusedError(page.complaint)
                url, start = page.confirmation, part.size
                continue
            if response.status not in (200, 206) or first not in (0, start):
                raise RefusedError(f"{response.url.host} answers {response.status}")
            if None not in (total, part.file.size) and total != part.file.size:
                raise RefusedError(f"the host's file has changed: it has {total:,} bytes, not {part.file.size:,}")
            if not first:  # a host may ignore the range
                part.discard()
            await _receive(response, opening, part, part.file.size or total, progress)
            return bool(first)
    raise RefusedError(f"{url.host} keeps asking for a confirmation")


async def _receive(
    response: aiohttp.ClientResponse, block: bytes, part: Part, total: int | None, progress: Progress
) -> None:
    done = part.size
    while block:
        done += len(block)
        if total is not None and done > total:
            part.discard()
            raise RefusedError(f"the host's file has changed: it has more than {total:,} bytes")
        part.append(block)
        progress(f"Fetching {part.file.name}", done, total)
        block = await response.content.readany()
    if total is not None and done < total:
        raise HiccupError("the connection was cut")


def _extent(response: aiohttp.ClientResponse) -> tuple[int | None, int | None]:
    """Where in the file the body begins, and the file's size. None for what the host does not say."""
    if response.status != 206:
        return 0, None if "Content-Encoding" in response.headers else response.content_length
    said = re.fullmatch(r"bytes (\d{1,18})-\d+/(?:(\d{1,18})|\*)", response.headers.get("Content-Range", ""))
    return (int(said[1]), int(said[2]) if said[2] else None) if said else (None, None)


async def _read(response: aiohttp.ClientResponse, most: int) -> bytes:
    try:
        return await response.content.readexactly(most)
    except asyncio.IncompleteReadError as short:
        return short.partial


def _in_words(error: Exception) -> str:
    """aiohttp's own messages quote whole addresses, and a proxy's may hold a password."""
    match error:
        case HiccupError():
            return str(error)
        case aiohttp.ClientHttpProxyError():
            return f"the proxy answers {error.status}"
        case aiohttp.ClientProxyConnectionError():
            return f"the proxy {error.host}:{error.port} cannot be reached"
        case aiohttp.InvalidURL():
            return "the address of a proxy or of a redirect is not valid"
        case aiohttp.ClientSSLError():
            return f"{error.host} failed the TLS check (SSL_CERT_FILE can name your network's own authority)"
        case aiohttp.ClientConnectorError():
            return f"{error.host} cannot be reached (HTTPS_PROXY can name a proxy)"
        case aiohttp.TooManyRedirects():
            return "the host redirects in a circle"
        case TimeoutError():
            return f"the host was silent for {PATIENCE:g} seconds"
    return "the connection was cut"
