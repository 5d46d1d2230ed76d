"""From a model's coordinates to the page's."""

from dataclasses import dataclass

from skidpad.core.observation import Point
from skidpad.llm.images import Size, fit

THOUSANDTHS: Size = (1000, 1000)


@dataclass(frozen=True)
class Scale:
    viewport: Size
    span: Size
    """The model's coordinates for the viewport's bottom right corner."""

    def point(self, x: float, y: float) -> Point:
        """The far edge counts as the last pixel. A point beyond it stays there, and the action fails."""
        at = self.distance(x, y)
        return Point(*(min(a, side - 1) if a <= side else a for a, side in zip(at, self.viewport, strict=True)))

    def distance(self, x: float, y: float) -> Point:
        return Point(round(x * self.viewport[0] / self.span[0], 1), round(y * self.viewport[1] / self.span[1], 1))

    def back(self, point: Point) -> tuple[int, int]:
        return round(point.x * self.span[0] / self.viewport[0]), round(point.y * self.span[1] / self.viewport[1])


def modest(viewport: Size) -> Size:
    """A size within Anthropic's limits, the tightest. A provider that shrank an image itself would move every point."""
    return fit(viewport, 1568, 1_150_000)
