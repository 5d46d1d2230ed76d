"""A mirror from a HAR."""

import logging
from pathlib import Path

from skidpad.core.errors import BadInputError
from skidpad.core.text import well_formed
from skidpad.mirror.captured import header
from skidpad.mirror.har import read_har
from skidpad.mirroring.keeping import Kept, keep, report_left_out, require_room
from skidpad.mirroring.starter import browsing_suite

log = logging.getLogger(__name__)


def import_har(file: Path, out: Path) -> Kept:
    earlier = require_room(out)
    traffic, left_out = read_har(file)
    report_left_out(left_out)
    if "saved without a body" in left_out:
        log.info("To keep every body, tick Disable cache and Preserve log in the network panel before you browse.")
    reads = [each for each in traffic if each.sent.method == "GET" and each.answer.status == 200]
    pages = [each for each in reads if each.sent.purpose == "page"] or [
        each for each in reads if "html" in header(each.answer.headers, "Content-Type")
    ]
    if not pages and not earlier:
        raise BadInputError(
            f"{file} holds no page with its body, so a task has nowhere to start. "
            "Open the network panel, tick Disable cache, reload the page, and save the HAR again."
        )
    url = pages[0].sent.url if pages or not earlier else earlier.index.url
    return keep(out, url, {well_formed(file.name): traffic}, lambda mirror, _: browsing_suite(mirror))
