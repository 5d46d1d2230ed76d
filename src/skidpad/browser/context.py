"""One episode's tabs, cookies and injected scripts."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field

from skidpad.browser.cdp import CdpError, Connection, Params
from skidpad.browser.scripts import WORLD
from skidpad.browser.tab import Emulation, Tab


@dataclass(eq=False)
class InitScript:
    source: str
    isolated: bool
    installed: dict[Tab, asyncio.Future[Params]] = field(default_factory=dict)


class Context:
    def __init__(self, connection: Connection, name: str, emulation: Emulation, user_agent: str) -> None:
        self._connection = connection
        self._name = name
        self._user_agent = user_agent
        self._scripts: list[InitScript] = []
        self._active: Tab | None = None
        self.emulation = emulation
        self.tabs: list[Tab] = []
        self.listeners: list[Callable[[str], None]] = []
        """Called with what our scripts pass to `skidpadReport`."""

    async def active(self) -> Tab:
        """The tab in front. A tab that a page opens comes to the front, as it does for a person."""
        return self._active or await self.new_tab()

    async def new_tab(self) -> Tab:
        made = await self._connection.send(
            "Target.createTarget", {"url": "about:blank", "browserContextId": self._name}
        )
        tab = next(tab for tab in self.tabs if tab.id == made["targetId"])  # it attaches before the reply
        await tab.call("Page.getFrameTree")  # once this is answered, so is all that set the tab up
        tab.activity.expect_nothing()
        return tab

    def switch_to(self, tab: Tab) -> None:
        self._active = tab
        tab.send("Page.bringToFront")

    async def close_tab(self, tab: Tab) -> None:
        await self._connection.send("Target.closeTarget", {"targetId": tab.id})
        self.release(tab.session)

    async def settle(self) -> None:
        """Wait until the tab in front has finished reacting, following it if another comes to the front."""
        settled: list[Tab] = []
        while (tab := await self.active()) not in settled and len(settled) < 4:
            await tab.settle()
            settled.append(tab)

    async def titles(self) -> dict[str, str]:
        """By tab id. The browser itself knows them, so a busy or frozen tab costs nothing."""
        targets = await self._connection.send("Target.getTargets")
        return {target["targetId"]: target["title"] for target in targets["targetInfos"]}

    async def add_script(self, source: str, *, isolated: bool = True) -> InitScript:
        """Run the script in every frame now, and at the start of every later document."""
        script = InitScript(source, isolated)
        self._scripts.append(script)
        for tab in list(self.tabs):
            await tab.attempt(self._install(script, tab))
        return script

    def remove_script(self, script: InitScript) -> None:
        if script not in self._scripts:
            return
        self._scripts.remove(script)
        for tab, installed in script.installed.items():

            def remove(done: asyncio.Future[Params], tab: Tab = tab) -> None:
                with contextlib.suppress(Exception, asyncio.CancelledError):  # then it was never installed
                    tab.send("Page.removeScriptToEvaluateOnNewDocument", done.result())

            installed.add_done_callback(remove)

    async def cookies(self) -> list[Params]:
        found = await self._connection.send("Storage.getCookies", {"browserContextId": self._name})
        return list(found["cookies"])

    async def set_cookies(self, url: str, cookies: dict[str, str]) -> None:
        entries = [{"name": name, "value": value, "url": url, "path": "/"} for name, value in cookies.items()]
        await self._connection.send("Storage.setCookies", {"cookies": entries, "browserContextId": self._name})

    def adopt(self, session: str, target: Params) -> None:
        """Take over a new tab, which is paused until it has been set up."""
        tab = Tab(self._connection, session, target["targetId"], self._report)
        tab.prepare(self.emulation, self._user_agent)
        for script in self._scripts:
            self._install(script, tab)
        tab.send("Runtime.runIfWaitingForDebugger")
        self.tabs.append(tab)
        self._active = tab

    def release(self, session: str) -> None:
        for tab in [tab for tab in self.tabs if tab.session == session]:
            self.tabs.remove(tab)
            tab.activity.expect_nothing()
            if self._active is tab:
                self._active = self.tabs[-1] if self.tabs else None

    def forget_tabs(self) -> None:
        for tab in list(self.tabs):
            self._connection.abandon(tab.session, CdpError("The tab has closed."))
            self.release(tab.session)

    def _install(self, script: InitScript, tab: Tab) -> asyncio.Future[Params]:
        params = {"source": script.source, "runImmediately": True} | ({"worldName": WORLD} if script.isolated else {})
        script.installed[tab] = tab.send("Page.addScriptToEvaluateOnNewDocument", params)
        return script.installed[tab]

    def _report(self, message: str) -> None:
        for listener in self.listeners:
            listener(message)
