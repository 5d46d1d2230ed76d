"""Steps a second of WebShop's engine, in one thread. Usage: bench_webshop_steps.py DATA"""

import sys
import time

import skidpad

EPISODES = 2000


def play(shop: skidpad.WebShop, position: int) -> int:
    """Search, page on and back, open a product, read about it, choose an option if there is one, and buy."""
    visit = shop.visit(position)
    actions = [f"search[{visit.goal.text}]", "click[next >]", "click[< prev]"]
    for action in actions:
        visit.step(action)
    visit.step(f"click[{visit.clickables[2]}]")
    rest = ["description", "< prev", *visit.clickables[6:7], "buy now"]
    for label in rest:
        assert visit.step(f"click[{label}]").valid or "[" in label
    return len(actions) + 1 + len(rest)


def main(data: str) -> None:
    shop = skidpad.WebShop(data, goals="synthetic")
    print(f"{len(shop.catalogue):,} products; tagger {shop.tagger.name}, reference: {shop.tagger.is_reference}")
    print("| Episodes | Steps a second | Of CPU time |", "|---" * 3 + "|", sep="\n")
    for first in (0, EPISODES):  # the first ones have to tag each title
        wall, cpu = time.perf_counter(), time.process_time()
        steps = sum(play(shop, position) for position in range(first, first + EPISODES))
        rates = steps / (time.perf_counter() - wall), steps / (time.process_time() - cpu)
        print(f"| {first:,} to {first + EPISODES - 1:,} | {rates[0]:,.0f} | {rates[1]:,.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
