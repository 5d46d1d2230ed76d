"""The one HTML page. It needs no session, and carries what the scripts must know before their first call."""

from functools import cache
from pathlib import Path

from aiohttp import web

from skidpad.sites.common.locales import Locale
from skidpad.sites.common.serving import template_environment
from skidpad.sites.rail.call import locale_of
from skidpad.sites.rail.seats import SEATING
from skidpad.sites.rail.timetable import FARES, FIRST_DAY, LAST_DAY, STATIONS
from skidpad.sites.rail.wording import say, translations

STATIC = Path(__file__).with_name("static")


async def show_shell(request: web.Request) -> web.Response:
    return web.Response(text=_shell(locale_of(request)), content_type="text/html")


@cache
def _shell(locale: Locale) -> str:
    settings = {
        "texts": translations(locale.language),
        "dateHint": locale.date_hint,
        "calendar": {"since": locale.date(FIRST_DAY), "until": locale.date(LAST_DAY)},
        "stations": list(STATIONS),
        "fares": FARES,
        "seating": SEATING,
    }
    environment = template_environment(Path(__file__).with_name("templates"))
    environment.policies["json.dumps_kwargs"] = {}  # Jinja would sort the keys, and their order is that on the page
    template = environment.get_template("shell.html")
    modules = sorted(path.name for path in STATIC.glob("*.js"))
    return template.render(locale=locale, settings=settings, modules=modules, t=lambda text: say(locale, text))
