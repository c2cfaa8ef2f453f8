"""Each provider's API as its documentation describes it. A request that the real one would refuse fails the test."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl
from zoneinfo import ZoneInfo

from .origin import Reply

KEY = "sesame-key"
NOW = datetime(2027, 1, 14, 6, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
ZONES = {
    "OSL": "Europe/Oslo",
    "AMS": "Europe/Amsterdam",
    "HKG": "Asia/Hong_Kong",
    "LHR": "Europe/London",
    "JFK": "America/New_York",
}


@dataclass
class Flight:
    number: int
    leaves: datetime
    origin: str = "AMS"
    destination: str = "JFK"
    delay: int = 0
    gate: str = "D4"
    codeshare: str | None = None
    state: str = "Expected"

    @property
    def name(self):
        return f"KL{self.number}"

    @property
    def lands(self):
        return self.leaves + 8 * HOUR

    @property
    def estimate(self):
        return self.leaves + timedelta(minutes=self.delay)

    @property
    def names(self):
        return [self.name, *filter(None, [self.codeshare])]

    def local(self, time, airport=None):
        return time.astimezone(ZoneInfo(ZONES[airport or self.origin]))


def zulu(time):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


class Provider:
    home = "AMS"
    settings = {}
    parameters = ""
    can_look_up = True

    def __init__(self):
        self.flights, self.now = [], NOW

    def __call__(self, request):
        assert request.headers["User-Agent"].startswith("flightcal/")
        assert request.query.keys() <= set(self.parameters.split())
        return self.answer(request, request.query) if self.admits(request) else self.denial()

    def admits(self, request):
        return True

    def denial(self):
        return Reply({"message": "Invalid key"}, 401)

    def between(self, start, end):
        return [flight for flight in self.flights if start <= flight.leaves <= end]

    def on_local_clock(self, text):
        time = datetime.fromisoformat(text)
        assert time.tzinfo is None
        return time.replace(tzinfo=ZoneInfo(ZONES[self.home]))

    @staticmethod
    def rows(flights, row):
        """For an API that lists each codeshare as a row of its own."""
        return [row(flight, name) for flight in flights for name in flight.names]


class Avinor(Provider):
    home, can_look_up = "OSL", False
    settings = {"format": "avinor", "look_ahead": "30h"}
    parameters = "airport TimeFrom TimeTo direction codeshare"

    def answer(self, request, query):
        back, ahead = int(query["TimeFrom"]), int(query["TimeTo"])
        assert (request.path, query["airport"], query["direction"], query["codeshare"]) == (
            "/XmlFeed/v1.0",
            "OSL",
            "D",
            "Y",
        )
        assert 0 <= back <= 96 and 0 < ahead <= 144
        rows = "".join(map(self.row, self.between(self.now - back * HOUR, self.now + ahead * HOUR)))
        text = f'<airport name="OSL"><!-- Tromsø --><flights>{rows}</flights></airport>'
        return b'<?xml version="1.0" encoding="ISO-8859-1"?>' + text.encode("latin-1")

    def row(self, flight):
        shared = flight.codeshare or ""
        return (
            f"<flight><flight_id>{flight.name}</flight_id><schedule_time>{zulu(flight.leaves)}</schedule_time>"
            f"<arr_dep>D</arr_dep><airport>{flight.destination}</airport><gate>{flight.gate}</gate>"
            f'<status code="E" time="{zulu(flight.estimate)}"/>'
            f"<codeshareAirlineDesignators>{shared[:2]};;</codeshareAirlineDesignators>"
            f"<codeshareFlightNumbers>{shared[2:]};;</codeshareFlightNumbers></flight>"
        )


class HongKong(Provider):
    home, can_look_up = "HKG", False
    settings = {"format": "hkia", "look_ahead": "30h"}
    parameters = "date lang cargo arrival"

    def answer(self, request, query):
        assert request.path == "/flightinfo-rest/rest/flights/past"
        assert (query["lang"], query["cargo"], query["arrival"]) == ("en", "false", "false")
        rows = [self.row(flight) for flight in self.flights if str(flight.local(flight.leaves).date()) == query["date"]]
        return [{"date": query["date"], "arrival": False, "cargo": False, "list": rows}]

    def row(self, flight):
        return {
            "time": f"{flight.local(flight.leaves):%H:%M}",
            "flight": [{"no": f"{name[:2]} {name[2:]:0>3}"} for name in flight.names],
            "status": f"Est at {flight.local(flight.estimate):%H:%M (%d/%m/%Y)}",
            "destination": [flight.destination],
            "gate": flight.gate,
        }


class AeroDataBox(Provider):
    settings = {"format": "aerodatabox", "api_key": KEY, "budget": "unlimited", "look_ahead": "30h"}
    parameters = "direction withLeg withCancelled withCodeshared withCargo withPrivate dateLocalRole"

    def admits(self, request):
        assert request.headers["X-RapidAPI-Host"] == "aerodatabox.p.rapidapi.com"
        return request.headers["X-RapidAPI-Key"] == KEY

    def answer(self, request, query):
        if found := re.fullmatch(r"/flights/number/(\w+)/([\d-]+)", request.path):
            assert query == {"dateLocalRole": "Departure"}
            named = [flight for flight in self.flights if found[1] in flight.names]
            rows = [
                self.row(flight, flight.name) for flight in named if str(flight.local(flight.leaves).date()) == found[2]
            ]
            return rows or Reply(status=204)
        found = re.fullmatch(r"/flights/airports/iata/AMS/(.{16})/(.{16})", request.path)
        start, end = map(self.on_local_clock, found.groups())
        assert timedelta() < end - start <= 12 * HOUR and (query["direction"], query["withLeg"]) == (
            "Departure",
            "true",
        )
        rows = self.rows(self.between(start, end), self.row)
        for row in rows:
            del row["departure"]["airport"]
        return {"departures": rows} if rows else Reply(status=204)

    def row(self, flight, name):
        def end(airport, scheduled):
            def time(value):
                return {
                    "utc": f"{value:%Y-%m-%d %H:%M}Z",
                    "local": flight.local(value, airport).isoformat(" ", "minutes"),
                }

            revised = scheduled + timedelta(minutes=flight.delay)
            return {"airport": {"iata": airport}, "scheduledTime": time(scheduled), "revisedTime": time(revised)}

        return {
            "number": f"{name[:2]} {name[2:]}",
            "status": flight.state,
            "codeshareStatus": "IsOperator" if name == flight.name else "IsCodeshared",
            "departure": end(flight.origin, flight.leaves) | {"gate": flight.gate},
            "arrival": end(flight.destination, flight.lands),
        }


class AeroDataBoxMarket(AeroDataBox):
    settings = AeroDataBox.settings | {"gateway": "apimarket"}

    def admits(self, request):
        return request.headers["x-api-market-key"] == KEY


class AeroAPI(Provider):
    settings = {"format": "aeroapi", "api_key": KEY, "budget": "unlimited", "look_ahead": "30h"}
    parameters = "start end type ident_type cursor"

    def admits(self, request):
        return request.headers["x-apikey"] == KEY

    def answer(self, request, query):
        start, end = (datetime.fromisoformat(query[name]) for name in ("start", "end"))
        assert self.now - 10 * DAY <= start < end <= self.now + 2 * DAY
        flights = self.between(start, end)
        if found := re.fullmatch(r"/flights/KLM(\d+)", request.path):
            assert query["ident_type"] == "designator"
            kind, flights = "flights", [flight for flight in reversed(flights) if flight.number == int(found[1])]
        else:
            kind = re.fullmatch(r"/airports/AMS/flights/((scheduled_)?departures)", request.path)[1]
            flights = flights if kind == "scheduled_departures" else []
        first = int(query.get("cursor", 0))
        rest = f"{request.path}?start={query['start']}&end={query['end']}&cursor={first + 15}"
        links = {"next": rest} if flights[first + 15 :] else None
        return {kind: [self.row(flight) for flight in flights[first : first + 15]], "links": links, "num_pages": 1}

    def row(self, flight):
        return {
            "ident": f"KLM{flight.number}",
            "fa_flight_id": f"{flight.name}-{flight.leaves}",
            "codeshares_iata": flight.names[1:],
            "origin": {"code_iata": flight.origin},
            "destination": {"code_iata": flight.destination},
            "scheduled_out": zulu(flight.leaves),
            "estimated_out": zulu(flight.estimate),
            "scheduled_off": zulu(flight.leaves + HOUR / 4),
            "scheduled_in": zulu(flight.lands),
            "gate_origin": flight.gate,
        }


class Aviationstack(Provider):
    settings = {"format": "aviationstack", "api_key": KEY, "budget": "unlimited", "look_ahead": "24h"}
    parameters = "access_key dep_iata flight_iata limit offset"

    def admits(self, request):
        return request.query["access_key"] == KEY

    def answer(self, request, query):
        assert request.path == "/v1/flights" and int(query["limit"]) <= 100
        assert query.get("dep_iata") == "AMS" or "flight_iata" in query
        rows = [
            row
            for row in self.rows(self.flights, self.row)
            if query.get("flight_iata") in (None, row["flight"]["iata"])
        ]
        first = int(query["offset"])
        return {"pagination": {"offset": first, "total": len(rows)}, "data": rows[first : first + int(query["limit"])]}

    def row(self, flight, name):
        def end(airport, time):
            mislabelled = f"{flight.local(time, airport):%Y-%m-%dT%H:%M:%S}+00:00"
            return {"iata": airport, "timezone": None, "scheduled": mislabelled, "estimated": mislabelled}

        return {
            "flight_status": "scheduled",
            "flight": {
                "iata": name,
                "codeshared": None if name == flight.name else {"flight_iata": flight.name.lower()},
            },
            "departure": end(flight.origin, flight.leaves) | {"delay": flight.delay or None, "gate": flight.gate},
            "arrival": end(flight.destination, flight.lands),
        }


class AirLabs(Provider):
    settings = {"format": "airlabs", "api_key": KEY, "budget": "unlimited"}
    parameters = "api_key dep_iata flight_iata offset"

    def admits(self, request):
        return request.query["api_key"] == KEY

    def denial(self):
        return {"error": {"code": "unknown_api_key", "message": "Unknown api_key"}}

    def answer(self, request, query):
        rows, echo = self.rows(self.flights, self.row), {"key": {"api_key": KEY}}
        if request.path == "/flight":
            named = [row for row in rows if row["flight_iata"] == query["flight_iata"]]
            nearest = min(named, key=lambda row: abs(row["dep_time_ts"] - self.now.timestamp()), default=None)
            return {"request": echo, "response": nearest} if nearest else {"error": {"code": "not_found"}}
        assert (request.path, query["dep_iata"]) == ("/schedules", "AMS")
        rest = rows[int(query.get("offset", 0)) :]
        return {"request": echo | {"has_more": len(rest) > 50}, "response": rest[:50]}

    def row(self, flight, name):
        return {
            "flight_iata": name,
            "cs_flight_iata": None if name == flight.name else flight.name,
            "dep_iata": flight.origin,
            "arr_iata": flight.destination,
            "dep_gate": flight.gate,
            "dep_time": f"{flight.local(flight.leaves):%Y-%m-%d %H:%M}",
            "dep_time_ts": int(flight.leaves.timestamp()),
            "dep_estimated_utc": f"{flight.estimate:%Y-%m-%d %H:%M}",
            "status": "scheduled",
        }


class SchipholKeys(Provider):
    settings = {"format": "schiphol", "app_id": "id", "app_key": KEY, "look_ahead": "5d"}
    parameters = "flightDirection fromDateTime toDateTime searchDateTimeField sort page flightName scheduleDate"

    def admits(self, request):
        return (request.headers["app_id"], request.headers["app_key"]) == ("id", KEY)

    def answer(self, request, query):
        assert (request.path, request.headers["ResourceVersion"], request.headers["Accept"]) == (
            "/flights",
            "v4",
            "application/json",
        )
        if "flightName" in query:
            rows = [row for row in self.rows(self.flights, self.row) if row["flightName"] == query["flightName"]]
            rows = [row for row in rows if row["scheduleDateTime"].startswith(query["scheduleDate"])]
        else:
            start, end = self.on_local_clock(query["fromDateTime"]), self.on_local_clock(query["toDateTime"])
            assert end - start <= 3 * DAY and query["flightDirection"] == "D"
            rows = self.rows(self.between(start, end), self.row)
        rest = rows[int(query["page"]) * 20 :]
        link = f'<http://127.0.0.1:1/flights?app_key={KEY}>; rel="{"next" if rest[20:] else "first"}"'
        return Reply({"flights": rest[:20]}, headers={"Link": link}) if rest else Reply(status=204)

    def row(self, flight, name):
        return {
            "flightName": f"{name[:2]}{name[2:]:0>4}",
            "mainFlight": f"KL{flight.number:0>4}",
            "flightDirection": "D",
            "scheduleDateTime": flight.local(flight.leaves).isoformat(timespec="milliseconds"),
            "publicEstimatedOffBlockTime": flight.local(flight.estimate).isoformat(timespec="milliseconds"),
            "route": {"destinations": [flight.destination]},
            "gate": flight.gate,
        }


class Schiphol(SchipholKeys):
    settings = {"format": "schiphol", "client_id": "id", "client_secret": KEY, "look_ahead": "5d"}

    def __call__(self, request):
        if (request.method, request.path) != ("POST", "/oauth/token"):
            return super().__call__(request)
        wanted = {
            "grant_type": "client_credentials",
            "client_id": "id",
            "client_secret": KEY,
            "audience": "https://api.schiphol.nl/public",
        }
        return (
            {"access_token": "jwt", "expires_in": 1800}
            if dict(parse_qsl(request.body.decode())) == wanted
            else self.denial()
        )

    def admits(self, request):
        return request.headers["Authorization"] == "Bearer jwt"


ALL = [Avinor, HongKong, AeroDataBox, AeroDataBoxMarket, AeroAPI, Aviationstack, AirLabs, Schiphol, SchipholKeys]
