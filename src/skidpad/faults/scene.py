"""The part of a fault that plays out in the page."""

from collections.abc import Callable

from skidpad.browser import scripts
from skidpad.browser.context import Context, InitScript
from skidpad.browser.tab import Tab


class Scene:
    """One of the functions in `skidpad.scenes`, on every page from `begin` until `end`."""

    def __init__(self, context: Context, kind: str, on_report: Callable[[str], None] = lambda _: None) -> None:
        self._context = context
        self._kind = kind
        self._on_report = on_report
        self._script: InitScript | None = None
        self.begun = False
        self.ended = False

    async def begin(self, name: str, *files: str, **plan: object) -> None:
        """`files` are under scripts/. `plan` is what the function is called with."""
        self.begun = True
        self._context.listeners.append(self._listen)
        source = scripts.source(__package__, *(f"scripts/{file}" for file in ("parts.js", *files)))
        self._script = await self._context.add_script(source + scripts.call("stage", self._kind, name, plan))

    def end(self) -> None:
        self.ended = True
        if self._script:
            self._context.remove_script(self._script)
            for tab in self._context.tabs:
                tab.run_later(scripts.call("strike", self._kind))

    def _listen(self, _: Tab, message: str) -> None:
        kind, _space, what = message.partition(" ")
        if kind == self._kind and not self.ended:
            self._on_report(what)
