"""Seeing through invisible characters, look-alike letters and spacing."""

import re
import unicodedata
from collections.abc import Sequence
from types import MappingProxyType

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0]"
)
_TAG = re.compile("[\U000e0020-\U000e007e]")
"""Copies of ASCII that draw nothing, and that a model can still read."""
_TAG_OFFSET = 0xE0000


def _look_alikes() -> dict[str, str]:
    by_script = {
        "CYRILLIC SMALL LETTER": "A=a,VE=b,IE=e,KA=k,EM=m,EN=h,O=o,ER=p,ES=c,TE=t,U=y,HA=x,DZE=s,JE=j,SHHA=h,QA=q,"
        "WE=w,KOMI DE=d,PALOCHKA=l,BYELORUSSIAN-UKRAINIAN I=i",
        "GREEK SMALL LETTER": "ALPHA=a,EPSILON=e,ETA=n,IOTA=i,KAPPA=k,NU=v,OMICRON=o,RHO=p,TAU=t,UPSILON=u,CHI=x",
        "GREEK CAPITAL LETTER": "BETA=b,ZETA=z,ETA=h,MU=m,NU=n,UPSILON=y",
        "ARMENIAN SMALL LETTER": "OH=o,VO=n,SEH=u,CO=g",
        "LATIN SMALL LETTER": "DOTLESS I=i,SCRIPT G=g,ALPHA=a,O WITH STROKE=o,L WITH STROKE=l",
        "LATIN LETTER SMALL CAPITAL": ",".join(f"{letter}={letter.lower()}" for letter in "ABCDEFGHIJKLMNOPRSTUVWYZ"),
    }
    pairs = ((script, *pair.split("=")) for script, letters in by_script.items() for pair in letters.split(","))
    return {unicodedata.lookup(f"{script} {name}"): latin for script, name, latin in pairs}


_LOOK_ALIKES = MappingProxyType(_look_alikes())


def revealed(text: str) -> tuple[str, Sequence[int]]:
    """The text with tag characters spelt out and other invisible ones dropped, and where each character was."""
    if text.isascii():
        return text, range(len(text))
    text = _TAG.sub(lambda tag: chr(ord(tag[0]) - _TAG_OFFSET), text)
    dropped = {found.start() for found in _INVISIBLE.finditer(text)}
    if not dropped:
        return text, range(len(text))
    return _INVISIBLE.sub("", text), [at for at in range(len(text)) if at not in dropped]


def plain(text: str) -> str:
    """In lower case, without accents, and with a Latin letter for whatever looks like one. Lines stay lines."""
    if not text.isascii():
        # One character at a time, because normalising a long run of accents takes quadratic time.
        text = text.translate({ord(each): _plain(each) for each in set(text)})
    return text.lower()


def _plain(character: str) -> str:
    if character.isascii():
        return character
    return "".join(map(_latin, unicodedata.normalize("NFKD", character)))


def _latin(character: str) -> str:
    category = unicodedata.category(character)
    if character.isascii() or category[0] == "L":
        return _LOOK_ALIKES.get(character) or _LOOK_ALIKES.get(character.lower()) or character.casefold()
    return "" if category[0] in "MC" else "." if character == "\N{IDEOGRAPHIC FULL STOP}" else " "
