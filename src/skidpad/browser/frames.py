"""Working across a tab's iframes, each of which has its own document and its own coordinates."""

import contextlib
import json

from skidpad.browser.cdp import CdpError, Params
from skidpad.browser.tab import Tab
from skidpad.core.events import Touched
from skidpad.core.observation import Box, Point


async def introduce(tab: Tab) -> None:
    """Tell each document which of its elements holds which frame; across origins it cannot find that out."""
    for frame, parent in list(tab.parents.items()):
        if frame in tab.introduced:
            continue
        with contextlib.suppress(CdpError):  # the frame has gone again
            owner = await tab.call("DOM.getFrameOwner", {"frameId": frame})
            where = {"backendNodeId": owner["backendNodeId"], "executionContextId": await tab.world(parent)}
            element = await tab.call("DOM.resolveNode", where)
            adopt = f"function () {{ skidpad.adoptFrame({json.dumps(frame)}, this); }}"
            await tab.call(
                "Runtime.callFunctionOn", {"objectId": element["object"]["objectId"], "functionDeclaration": adopt}
            )
            tab.introduced.add(frame)


async def origin_of(tab: Tab, frame: str) -> Point:
    """Where a frame's coordinates begin, in the viewport."""
    x = y = 0.0
    while parent := tab.parents.get(frame):
        left, top = await tab.run(parent, "originOfFrame", frame)
        x, y, frame = x + left, y + top, parent
    return Point(x, y)


async def touch(tab: Tab, point: Point | None) -> tuple[Touched | None, str, bool]:
    """What is at the point or, with no point, in focus; its frame; and whether that frame's held element gets it."""
    frame, origin = tab.id, Point(0, 0)
    while True:
        if point is None:
            found = await tab.run(frame, "touchFocused")
        else:
            found = await tab.run(frame, "touch", point.x - origin.x, point.y - origin.y)
        if found is None:
            return None, frame, False
        if found["inner"] is None:
            return touched(found["hit"], origin), frame, bool(found.get("reaches"))
        left, top = found["inner"]["origin"]
        frame, origin = found["inner"]["frame"], Point(origin.x + left, origin.y + top)


async def touch_closed(tab: Tab, point: Point) -> Touched | None:
    """The control at the point, if it is inside a closed shadow root, where only the browser itself can look."""
    left, top = await tab.run(tab.id, "scrollOffset")
    node = await tab.call("DOM.getNodeForLocation", {"x": round(point.x + left), "y": round(point.y + top)})
    where = {"backendNodeId": node["backendNodeId"], "executionContextId": await tab.world(node["frameId"])}
    element = (await tab.call("DOM.resolveNode", where))["object"]["objectId"]
    describe = {"functionDeclaration": "function () { return skidpad.describe(this); }", "returnByValue": True}
    found = (await tab.call("Runtime.callFunctionOn", {"objectId": element, **describe}))["result"].get("value")
    return touched(found, await origin_of(tab, node["frameId"])) if found and found["interactive"] else None


def touched(description: Params, origin: Point) -> Touched:
    return Touched.model_validate(description | {"box": shifted(Box(*description["box"]), origin)})


def shifted(box: Box, origin: Point) -> Box:
    return box._replace(x=round(box.x + origin.x, 1), y=round(box.y + origin.y, 1))
