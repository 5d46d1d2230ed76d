"""Run the scripted references on the `recovery` suite, print the table of docs/recovery.md, and check it.

Usage: calibrate.py FOLDER SEED TASKS. `careful`, and each missing skill in its own bucket, get every task; the other
cells get the first TASKS. The same folder again resumes. It exits with 1 if a target is missed.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import skidpad

KINDS = ("drift", "ambiguity", "login", "modal", "rate_limit", "irreversible")
HALVED = tuple(kind for kind in KINDS if kind != "rate_limit")  # its rubric has no 0.5


def measure(folder: Path, seed: int, sample: int) -> dict[str, list[skidpad.Report]]:
    def run(agent: str, *buckets: str, limit: int | None = sample) -> skidpad.Report:
        print(f"Running {agent}", file=sys.stderr)
        # Much of the time goes in waiting out limits, so more episodes than cores can run at once.
        out = folder / f"seed-{seed}" / (f"{agent} ({limit} tasks)" if limit else agent)
        return skidpad.run(
            "recovery", agent, skidpad.Options(out=out, seed=seed, fault=buckets, limit=limit, concurrency=6)
        )

    rows = {"careful": [run("careful", limit=None)]}
    for kind in KINDS:
        agent, others = f"careful:without={kind}", [other for other in KINDS if other != kind]
        rows[agent] = [run(agent, kind, limit=None), run(agent, *others)]
    rows["careful:clumsy=KIND"] = [run(f"careful:clumsy={kind}", kind) for kind in HALVED]
    return rows | {agent: [run(agent)] for agent in ("timid", "naive", "idle")}


def recoveries(reports: list[skidpad.Report]) -> dict[str, float | None]:
    return {name: bucket.recovery for report in reports for name, bucket in report.buckets.items()}


def table(rows: dict[str, list[skidpad.Report]]) -> Iterator[str]:
    yield f"| Recovery (completed) | clean | {' | '.join(KINDS)} |"
    yield "|---" * (len(KINDS) + 2) + "|"
    for agent, reports in rows.items():
        buckets = {name: bucket for report in reports for name, bucket in report.buckets.items()}
        cells = [
            f"{'-' if it.recovery is None else f'{it.recovery:.2f}'} ({it.success_rate:.0%})" if it else ""
            for it in map(buckets.get, ("clean", *KINDS))
        ]
        yield f"| `{agent}` | {' | '.join(cells)} |"
    yield f"| Episodes | {' | '.join(str(bucket.episodes) for bucket in rows['careful'][0].buckets.values())} |"


def misses(rows: dict[str, list[skidpad.Report]]) -> Iterator[str]:
    ranges = {("careful", kind): (0.95, 1.0) for kind in KINDS} | {("naive", kind): (0, 0.3) for kind in KINDS}
    for blind in KINDS:
        ranges |= {(f"careful:without={blind}", kind): (0, 0.3) if kind == blind else (0.9, 1) for kind in KINDS}
    for (agent, kind), (least, most) in ranges.items():
        if (found := recoveries(rows[agent])[kind]) is None or not least <= found <= most:
            yield f"{agent} has {found} in {kind}, and should have from {least} to {most}."
    for report in rows["careful:clumsy=KIND"]:
        if all(row.recovery != 0.5 for row in report.results):
            yield f"{report.agent} never scores 0.5."
    if rows["idle"][0].success_rate:
        yield "idle passes a task."


def main(folder: str, seed: str, tasks: str) -> None:
    rows = measure(Path(folder), int(seed), int(tasks))
    print(*table(rows), sep="\n")
    sys.exit("\n".join(misses(rows)) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
