"""Keeping only the latest screenshots in a conversation."""

from collections import deque
from typing import Any

Json = dict[str, Any]

DROPPED = "(Left out, to save space.)"


class Album:
    def __init__(self, keep: int) -> None:
        self._keep = keep
        self._blocks: deque[tuple[Json, Json]] = deque()
        self._unseen = 0
        self.trimmed = False

    def add(self, block: Json, stand_in: Json) -> Json:
        """Return the block, which will turn into its stand-in once it is old."""
        self._blocks.append((block, stand_in))
        self._unseen += 1
        return block

    def trim(self) -> None:
        """Call it before each request. What the model has not been sent yet is never dropped."""
        while len(self._blocks) > max(self._keep, self._unseen):
            block, stand_in = self._blocks.popleft()
            block.clear()
            block.update(stand_in)
            self.trimmed = True
        self._unseen = 0
