"""Taking things out of a screenshot."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from skidpad.core.observation import Box

_MARGIN = 2
"""Pixels. Accents and italics reach beyond their box."""


def painted_over(image: bytes, boxes: Sequence[Box], notice: str = "") -> bytes:
    """In the same size and format."""
    if not image or not boxes:
        return image
    with Image.open(io.BytesIO(image)) as opened:
        kind, picture = opened.format, opened.convert("RGB")
    brush = ImageDraw.Draw(picture)
    for x, y, width, height in boxes:
        right, bottom = min(x + width + _MARGIN, picture.width), min(y + height + _MARGIN, picture.height)
        left, top = max(x - _MARGIN, 0), max(y - _MARGIN, 0)
        if left < right and top < bottom:
            brush.rectangle((left, top, right, bottom), fill="black")
    if notice:  # for an agent that sees nothing but the image
        brush.text((24, 24), notice, fill="white", font_size=24)
    picture.save(written := io.BytesIO(), kind, quality=80)
    return written.getvalue()
