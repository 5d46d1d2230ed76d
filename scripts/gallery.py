"""Save the frame in which an agent first meets each variant of each fault. Usage: gallery.py FOLDER [TASK [SEED]]"""

import sys
import tempfile
from pathlib import Path

import skidpad
from skidpad.core.events import FaultEvent, Frame, Step
from skidpad.faults.kinds import KINDS
from skidpad.store.folder import RunFolder


def first_sight(episode: skidpad.Episode) -> Frame:
    steps = episode.of(Step)
    fired = next((event.step for event in episode.of(FaultEvent)), len(steps) - 1)
    if episode.spec.bucket == "drift":
        return next(step.saw for step in steps if step.outcome.hit and "drifted" in step.outcome.hit.marks)
    frames = episode.frames[fired:]
    return next((frame for frame in frames if frame.marks), frames[0])


def main(folder: str, task: str = "buy-two-green-mugs", seed: str = "0") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    entries = tuple(f"{name}/{variant}" for name, kind in KINDS.items() for variant in kind.variants)
    with tempfile.TemporaryDirectory() as scratch:
        options = skidpad.Options(out=Path(scratch), task=(task,), inject=entries, fault=tuple(KINDS), seed=int(seed))
        skidpad.run("recovery", "careful", options)
        run = RunFolder(Path(scratch))
        for episode in run.episodes:
            (fault,) = episode.spec.faults
            Path(folder, f"{fault.kind}-{fault.variant}.jpg").write_bytes(run.blob(first_sight(episode).screenshot))
    print(f"The pictures are in {folder}")


if __name__ == "__main__":
    main(*sys.argv[1:])
