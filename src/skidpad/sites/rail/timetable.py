"""The trains and their fares. The calendar is fixed, so nothing depends on the real date.

Money is in cents. Every locale shows the same number with its own currency sign, so one contract fits them all.
"""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

FIRST_DAY = datetime.date(2027, 3, 1)
LAST_DAY = datetime.date(2027, 6, 30)

FARES = {"standard": "Standard class", "first": "First class", "sleeper": "Sleeper"}
BASE_FARE = 990
PEAK_SURCHARGE = 1000
PEAK_WEEKDAYS = (4, 6)  # Friday and Sunday
SHORTEST_SLEEPER_KM = 500
MINUTES_A_CHANGE = 15


class Station(NamedTuple):
    km: int
    """All stations lie on one line, this far from its start."""
    offset: int
    """Minutes after a service's nominal time at which it leaves here."""


class Service(NamedTuple):
    leaves: datetime.time
    minutes_per_100_km: int
    changes: int
    cents_per_km: dict[str, int]


STATIONS = {
    "Amsterdam": Station(500, 2),
    "Bremen": Station(800, 9),
    "Hamburg": Station(900, 4),
    "Lille": Station(200, 7),
    "Malmö": Station(1400, 6),
    "Paris": Station(0, 0),
    "Stockholm": Station(2000, 1),
}
SERVICES = {
    1: Service(datetime.time(6, 10), 36, 0, {"standard": 12, "first": 19}),
    2: Service(datetime.time(8, 25), 48, 1, {"standard": 8, "first": 14}),
    3: Service(datetime.time(11, 40), 33, 0, {"standard": 14, "first": 22}),
    4: Service(datetime.time(14, 5), 54, 2, {"standard": 7}),
    5: Service(datetime.time(17, 20), 39, 0, {"standard": 11, "first": 18}),
    6: Service(datetime.time(21, 30), 57, 0, {"standard": 9, "sleeper": 17}),
}
NIGHT_SERVICE = 6


@dataclass(frozen=True)
class Journey:
    origin: str
    destination: str
    day: datetime.date
    service: int

    @property
    def km(self) -> int:
        return abs(STATIONS[self.origin].km - STATIONS[self.destination].km)

    @property
    def train(self) -> str:
        order = list(STATIONS)
        return f"TW {self.service}{order.index(self.origin)}{order.index(self.destination)}"

    @property
    def changes(self) -> int:
        return SERVICES[self.service].changes

    @property
    def minutes(self) -> int:
        return self.km * SERVICES[self.service].minutes_per_100_km // 100 + self.changes * MINUTES_A_CHANGE

    @property
    def departure(self) -> datetime.datetime:
        nominal = datetime.datetime.combine(self.day, SERVICES[self.service].leaves)
        return nominal + datetime.timedelta(minutes=STATIONS[self.origin].offset)

    @property
    def arrival(self) -> datetime.datetime:
        return self.departure + datetime.timedelta(minutes=self.minutes)

    @property
    def fares(self) -> dict[str, int]:
        """For one passenger, in each class that the train has."""
        base = BASE_FARE + PEAK_SURCHARGE * (self.day.weekday() in PEAK_WEEKDAYS)
        return {
            fare: base + self.km * rate
            for fare, rate in SERVICES[self.service].cents_per_km.items()
            if fare != "sleeper" or self.km >= SHORTEST_SLEEPER_KM
        }
