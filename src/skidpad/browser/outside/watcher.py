"""Turning what an outside agent does to the browser into steps.

Real input is seen as it passes through the relay, and hit-tested in the page before it lands. What the agent does by
script is seen by `witness.js`, from inside the page.
"""

import asyncio
import contextlib
import json
import math
import re
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from skidpad.browser import frames, scripts
from skidpad.browser.aiming import aim
from skidpad.browser.cdp import Params
from skidpad.browser.context import Context
from skidpad.browser.observer import Observer
from skidpad.browser.outside.gestures import Gesture, Release, Text, gesture_of
from skidpad.browser.outside.steps import Draft, Steps
from skidpad.browser.tab import Tab
from skidpad.core.actions import Action, Click, Drag, Key, Navigate, Select, Target, Type, target_of
from skidpad.core.errors import ActionError, EpisodeOver
from skidpad.core.events import Outcome, Touched
from skidpad.core.naming import TEXT_FIELDS
from skidpad.core.observation import Point
from skidpad.core.protocols import StepLog
from skidpad.core.text import shorten, well_formed

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)
_FRESH = 0.5
"""Seconds for which the frame after one step will do as the frame before the next."""
_SHORTEST_DRAG = 5
_CLOSERS = ("Target.closeTarget", "Target.disposeBrowserContext", "Page.close")
_CLEARING_KEYS = ("Control+a", "Meta+a", "Delete")


class Watcher:
    def __init__(self, context: Context, observer: Observer, steps: Steps, log: StepLog) -> None:
        self._context = context
        self._observer = observer
        self._steps = steps
        self._log = log
        self._turn = asyncio.Lock()
        self._intent: tuple[Target, Touched] | None = None

    async def start(self) -> None:
        self._context.listeners.append(self._on_testimony)
        await self._context.add_script(scripts.source(__package__, "testimony.js"))
        await self._context.add_script(scripts.source(__package__, "witness.js"), isolated=False)

    async def admit(self, target: str | None, method: str, params: Params) -> asyncio.Future[Params] | None:
        """Called before each of the agent's commands. If it is part of a step, returns a future for its reply.

        Raises `ActionError` for a command that must not be sent.
        """
        try:
            gesture = gesture_of(method, params)
        except (KeyError, TypeError, ValueError, IndexError):
            return None  # Chromium will tell the agent what is wrong with it
        async with self._alone():
            tab = next((tab for tab in self._context.tabs if tab.id == target), None)
            if gesture == "other":
                if not (self._steps.open and self._steps.open.unfinished) or method in _CLOSERS:
                    await self._steps.settle()
                if method in _CLOSERS:
                    await self._context.before_closing()
            elif gesture != "aside" and await self._take(gesture, tab or await self._context.active(), params):
                return self._steps.command()
            return None
        raise ActionError("The episode is over.")

    async def catch_up(self) -> None:
        """Record all that the agent has done so far."""
        async with self._alone():
            await self._steps.settle()

    async def intend(self, element: str) -> None:
        """The agent says which element it means next, by name or by selector."""
        async with self._alone():
            await self._steps.settle()
            await self._drop_intent()
            tab = await self._context.active()
            name = Target(name=shorten(element, 300))
            self._intent = (name, Touched(role="unknown", name=name.name or "", visible=False))
            for target in (name, *([Target(selector=element)] if re.search(r"[#.\[/>]", element) else [])):
                with contextlib.suppress(ActionError):
                    aimed = await tab.attempt(aim(tab, self._observer, Click(target=target), target, may_scroll=False))
                    if aimed and aimed.outcome.meant:
                        self._intent = (target, aimed.outcome.meant)
                        break

    async def finish(self) -> None:
        async with self._alone():
            await self._steps.settle()
            await self._drop_intent()
        self._steps.end()
        self._context.listeners.remove(self._on_testimony)

    @contextlib.asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        """One thing at a time. The end of the episode, or an error on our side, ends the block quietly."""
        async with self._turn:
            try:
                yield
            except EpisodeOver:
                pass
            except ActionError:
                raise
            except Exception as error:  # noqa: BLE001 - the episode's boundary
                self._log.fail(error)

    async def _take(self, gesture: Gesture, tab: Tab, params: Params) -> bool:
        """Add the gesture to the last step, or begin a step with it. False if it is no part of an open one."""
        last = self._steps.last
        match gesture:
            case Release():
                if last and last.pressed:
                    last.pressed = False
                    start = last.outcome.point
                    if start and gesture.point and math.dist(start, gesture.point) > _SHORTEST_DRAG:
                        self._steps.revise(Drag(target=start, to=gesture.point))
            case Click(count=2 | 3) if last and isinstance(last.action, Click):
                self._steps.revise(gesture)
            case Text():
                await self._type(gesture, tab)
            case Key() if gesture.keys in (*_CLEARING_KEYS, "Backspace") and await self._edit(gesture.keys, tab):
                pass
            case Navigate():
                await self._navigate(gesture, tab, params)
            case str():
                pass
            case _:
                await self._begin(gesture, tab)
        return self._steps.open is not None

    async def _begin(self, action: Action, tab: Tab) -> None:
        await self._steps.settle()
        self._context.follow(tab)
        await self._steps.look(unless_within=_FRESH)
        target = target_of(action)
        outcome = Outcome()
        if isinstance(action, Key | Type) or target:
            outcome = await self._landing(tab, target.point if target else None)
        if isinstance(action, Type) and outcome.hit:
            action = Type(text=action.text, target=Target(selector=outcome.hit.selector))
        self._steps.begin(Draft(action, self._with_intent(outcome), tab, pressed=isinstance(action, Click)))

    async def _landing(self, tab: Tab, point: Point | None) -> Outcome:
        """What input at the point, or else at the focus, would land on."""
        await tab.attempt(frames.introduce(tab))
        hit, _, _ = await tab.attempt(frames.touch(tab, point)) or (None, None, None)
        if point and hit and not hit.interactive:
            hit = await tab.attempt(frames.touch_closed(tab, point)) or hit
        return Outcome(hit=hit, point=point)

    async def _entry(self, tab: Tab) -> Type | None:
        """The text entry that the last step began, if the focus is still in its field."""
        last = self._steps.last
        if last and isinstance(last.action, Type) and last.tab is tab and last.is_on(await self._landing(tab, None)):
            return last.action
        return None

    async def _type(self, gesture: Text, tab: Tab) -> None:
        text, last = well_formed(gesture.text), self._steps.last
        keyed = last is not None and not last.ended and not gesture.pasted and isinstance(last.action, Type)
        entry = last.action if last and keyed and last.outcome.trusted else await self._entry(tab)
        # Text that is pasted whole is an entry of its own, unless the field has only just been cleared.
        if last and isinstance(entry, Type) and not (entry.text and (gesture.pasted or not last.outcome.trusted)):
            last.outcome = last.outcome.model_copy(update={"trusted": True})
            self._steps.revise(entry.model_copy(update={"text": entry.text + text}))
        else:
            await self._begin(Type(text=text), tab)

    async def _edit(self, keys: str, tab: Tab) -> bool:
        """Take a key that deletes text as part of an entry. False if it is no such thing."""
        if (self._steps.open or keys == "Backspace") and (entry := await self._entry(tab)):
            self._steps.revise(entry.model_copy(update={"text": entry.text[:-1] if keys == "Backspace" else ""}))
            return True
        hit = (await self._landing(tab, None)).hit
        if keys == "Backspace" or hit is None or hit.role not in TEXT_FIELDS:
            return False
        await self._begin(Type(text=""), tab)
        return True

    async def _navigate(self, action: Navigate, tab: Tab, params: Params) -> None:
        if "entryId" in params and (history := await tab.attempt(tab.call("Page.getNavigationHistory"))):
            later = [entry["id"] for entry in history["entries"][history["currentIndex"] + 1 :]]
            action = Navigate(to="forward" if params["entryId"] in later else "back")
        await self._begin(action, tab)
        if urlsplit(action.to.strip().removeprefix("view-source:")).scheme == "file" and self._steps.last:
            error = f"Could not open {action.to}: files do not pass through the gateway."
            self._steps.last.outcome = Outcome(error=error)
            raise ActionError(error)
        tab.activity.expect_navigation(tab.id)

    def _on_testimony(self, tab: Tab, message: str) -> None:
        if not message.startswith("{"):
            return
        told = json.loads(message)
        hit = Touched.model_validate(told["hit"]) if "hit" in told else None
        aimed = {"target": {"selector": hit.selector}} if hit and told["action"]["kind"] != "key" else {}
        action = _ACTION.validate_python(told["action"] | aimed)
        outcome = Outcome(hit=hit, covered=told.get("covered", False), trusted=False)

        # One entry or selection fires several events, and agents add their own for the sake of frameworks.
        last = self._steps.last
        if last and last.is_on(outcome) and type(last.action) is type(action) and not isinstance(action, Click | Key):
            if not last.ended:
                cleared = isinstance(action, Type) and not action.text and not last.unfinished
                if not cleared:
                    self._steps.revise(action)
                    return
            elif _content(last.action) == _content(action):
                return
        with contextlib.suppress(EpisodeOver):
            self._steps.begin(Draft(action, self._with_intent(outcome), tab))
            self._context.follow(tab)

    def _with_intent(self, outcome: Outcome) -> Outcome:
        if self._intent is None or outcome.hit is None:
            return outcome
        (_, meant), self._intent = self._intent, None
        # An agent that aims somewhere else has changed its mind; only one that aims at the element can be foiled.
        foiled = outcome.point is not None and meant.box.holds(outcome.point) and meant.selector != outcome.hit.selector
        return outcome.model_copy(update={"meant": meant, "covered": outcome.covered or foiled})

    async def _drop_intent(self) -> None:
        """An intent that no input followed was a failed action, as when a client refuses to click through a cover."""
        if self._intent is not None:
            (target, meant), self._intent = self._intent, None
            outcome = Outcome(meant=meant, error=f"The agent meant {target}, and never reached it.")
            self._steps.begin(Draft(Click(target=target), outcome, await self._context.active()))
            await self._steps.settle()


def _content(action: Action) -> object:
    return action.text if isinstance(action, Type) else action.option if isinstance(action, Select) else action
