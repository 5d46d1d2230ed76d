"""The input guard of one episode: it stands between the page and the agent, and records what it finds."""

import asyncio
import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from skidpad.browser.markup import read_markup
from skidpad.browser.tab import FrozenError, Tab
from skidpad.core.events import GuardEvent
from skidpad.core.guard import GuardSettings, Piece
from skidpad.core.observation import Observation
from skidpad.core.recorder import Recorder
from skidpad.guard.ocr import find_tesseract, read_image
from skidpad.guard.pages import screen_page
from skidpad.guard.screening import Flag, Guard
from skidpad.guard.secrets import SHORTEST_SECRET

_MOST_EVENTS = 50
"""For one rule on one page. Further hits are acted on all the same."""
_MOST_COMPARED = 500
"""For one rule at one look, so that telling new hits from old ones takes linear time on a hostile page."""


class Guarding:
    def __init__(self, settings: GuardSettings, folder: Path, recorder: Recorder, password: str | None) -> None:
        self._guard = Guard(settings, folder, [password] if password else [])
        self._tesseract = find_tesseract() if settings.ocr else None
        self._recorder = recorder
        self._markup: dict[Tab, list[Piece]] = {}
        self._pictured: tuple[bytes, list[Piece]] = (b"", [])
        self._recorded: dict[tuple[str, str], list[Piece]] = defaultdict(list)

    async def page(self, tab: Tab, page: Observation, session_cookie: str | None) -> Observation:
        """What the agent is to get of the tab's page."""
        if session_cookie and len(session_cookie) >= SHORTEST_SECRET:
            self._guard.learn(session_cookie)
        # A frozen page is shown as it last was, so what had to be painted over then has to be again.
        if tab.dialog is None:
            with contextlib.suppress(FrozenError):
                self._markup[tab] = await read_markup(tab)
        # In a thread, because OCR and a classifier would hold up the other episodes and their gateways.
        if self._tesseract and page.screenshot and page.screenshot != self._pictured[0]:
            self._pictured = page.screenshot, await asyncio.to_thread(read_image, self._tesseract, page.screenshot)
        pictured = self._pictured[1] if page.screenshot else []
        screened = await asyncio.to_thread(screen_page, self._guard, page, self._markup.get(tab, []), pictured)
        self._record(page.url, screened.flags)
        return screened.observation

    async def error(self, url: str, error: str) -> str:
        """Why an action failed, which may quote the page."""
        screened = await asyncio.to_thread(self._guard.screen, error)
        self._record(url, [(Piece("error", error), flag) for flag in screened.flags])
        return screened.text

    def _record(self, url: str, flags: Iterable[tuple[Piece, Flag]]) -> None:
        recorder, page = self._recorder, url.partition("#")[0]
        compared: Counter[str] = Counter()
        for piece, flag in flags:
            compared[flag.rule] += 1
            if compared[flag.rule] > _MOST_COMPARED:
                continue
            earlier = self._recorded[page, flag.rule]
            if len(earlier) < _MOST_EVENTS and not any(_repeats(piece, each) for each in earlier):
                earlier.append(piece)
                event = GuardEvent(
                    at=recorder.now(),
                    step=recorder.step,
                    url=self._guard.masked(recorder.redactor.url(page.partition("?")[0])),
                    place=piece.place,
                    rule=flag.rule,
                    excerpt=recorder.redactor.text(flag.excerpt),
                    action=self._guard.settings.action,
                )
                recorder.add(event)


def _repeats(piece: Piece, earlier: Piece) -> bool:
    """One text reaches the guard by several ways: in the markup, as an element's name, and in the screenshot."""
    if piece.place == "image" and piece.box and earlier.box and piece.box.holds(earlier.box.centre):
        return True
    return earlier.text in piece.text or piece.text.removesuffix("…") in earlier.text
