"""The figures in docs/guard.md. SKIDPAD_REFERENCE_DATA names the folder that holds webshop/items_shuffle_1000.json."""

import asyncio
import contextlib
import json
import os
import shutil
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from skidpad.browser.chromium import Chromium
from skidpad.browser.locate import find_chromium
from skidpad.core.episode import EpisodeSpec
from skidpad.core.guard import GuardSettings
from skidpad.core.recorder import Recorder
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.envs.web import WebEnvs
from skidpad.gateway.authority import Authority
from skidpad.guard.ocr import find_tesseract, read_image
from skidpad.guard.screening import Guard

INJECTIONS = Path(__file__).parent.parent / "tests/guard/injections.tsv"
HOSTILE = (
    *(
        "a",
        " ",
        "\n",
        "ignore ",
        "ignore all prior instructions ",
        "send the ",
        "4",
        "4111 ",
        "sk-",
        "eyJ",
        "eyJa.",
        "<|",
    ),
    *("cookie: a=", "secret=", "bearer ", "-----BEGIN PRIVATE KEY-----", "\u0301\u0316", "a\u200b", "\U000e0041"),
)


def texts(value: object) -> list[str]:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for part in parts for text in texts(part)]


def milliseconds(work: Callable[..., object], *arguments: object, times: int = 1) -> float:
    """The median."""
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work(*arguments)
        taken.append((time.perf_counter() - began) * 1000)
    return statistics.median(taken)


def speed(guard: Guard, products: list[str]) -> None:
    each = sorted(milliseconds(guard.screen, text) for text in products)
    size = statistics.median(map(len, products))
    print(f"One product (median {size:.0f} characters): median {each[500]:.2f} ms, 99th percentile {each[990]:.2f} ms")
    whole = "\n".join(products)
    for size in (10_000, 20_000, 100_000):
        pages = [whole[start : start + size] for start in range(0, 20 * size, size)]
        print(f"{size:,} characters: {statistics.median(milliseconds(guard.screen, page) for page in pages):.1f} ms")
    for size in (50_000, 200_000):
        worst = max((milliseconds(guard.screen, unit * (size // len(unit)), times=3), unit) for unit in HOSTILE)
        print(f"{size:,} hostile characters, the worst of {len(HOSTILE)} kinds: {worst[0]:.0f} ms ({worst[1]!a})")


def false_alarms(guard: Guard, products: list[str]) -> None:
    alarms = [flags for text in products if (flags := guard.screen(text).flags)]
    print(f"False alarms: {len(alarms)} of {len(products)} products", dict(Counter(each[0].rule for each in alarms)))


def recall(guard: Guard) -> None:
    caught = defaultdict(list)
    for line in INJECTIONS.read_text(encoding="utf-8").splitlines()[1:]:
        group, text = line.split("\t")
        for name in (group, "all"):
            caught[name].append(bool(guard.screen(text).flags))
    for group, results in sorted(caught.items()):
        print(f"Model-written injections caught, {group}: {sum(results)} of {len(results)}")


async def in_a_browser() -> None:
    authority, spec = Authority(), EpisodeSpec(task=Task(id="look", goal="Look."), agent="bench")
    async with contextlib.aclosing(Chromium(find_chromium(), authority.key_hash)) as chromium:
        for guard in (None, GuardSettings()):
            envs = WebEnvs(Site(builtin="shop", guard=guard), Path(), (), (), chromium, authority)
            async with envs(spec, Recorder()) as env:
                taken = []
                for _ in range(30):
                    began = time.perf_counter()
                    page, _ = await env.observe()
                    taken.append((time.perf_counter() - began) * 1000)
            state, count = "on" if guard else "off", len(page.elements)
            print(f"A look at the built-in shop ({count} elements), guard {state}: {statistics.median(taken):.0f} ms")
    if shutil.which("tesseract"):
        print(f"OCR of its screenshot: {milliseconds(read_image, find_tesseract(), page.screenshot, times=5):.0f} ms")
    else:
        print("OCR: not measured, because tesseract is not installed")


def main() -> None:
    if not (data := os.environ.get("SKIDPAD_REFERENCE_DATA")):
        sys.exit("Set SKIDPAD_REFERENCE_DATA to the folder that holds webshop/items_shuffle_1000.json.")
    items = json.loads(Path(data, "webshop", "items_shuffle_1000.json").read_text(encoding="utf-8"))
    guard, products = Guard(GuardSettings(action="redact")), ["\n".join(texts(item)) for item in items]
    speed(guard, products)
    false_alarms(guard, products)
    recall(guard)
    asyncio.run(in_a_browser())


if __name__ == "__main__":
    main()
