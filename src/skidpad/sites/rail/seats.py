"""The seats of a coach. A booking holds its lead passenger's, and the rest of the party is seated on the day."""

import sqlite3

from skidpad.sites.rail.timetable import Journey

SEATS = tuple(f"{row}{letter}" for row in range(1, 10) for letter in "ABCD")
SEATING = {"any": "No preference", "window": "Window", "aisle": "Aisle"}

_LETTERS = {"any": "ABCD", "window": "AD", "aisle": "BC"}
_SOLD_ELSEWHERE = frozenset({"1A", "1B", "2D", "3A", "4C", "4D", "6B", "8C", "9A", "9B"})


def taken_seats(db: sqlite3.Connection, journey: Journey) -> frozenset[str]:
    rows = db.execute(
        "select seat from trips where (origin, destination, day, service) = (?, ?, ?, ?) and refunded is null",
        (journey.origin, journey.destination, journey.day.isoformat(), journey.service),
    )
    return _SOLD_ELSEWHERE | {row[0] for row in rows}


def free_seat(db: sqlite3.Connection, journey: Journey, seating: str) -> str | None:
    """The first free seat of the preferred kind, or else of any kind."""
    taken = taken_seats(db, journey)
    free = [seat for seat in SEATS if seat not in taken]
    return min(free, key=lambda seat: seat[-1] not in _LETTERS[seating], default=None)
