"""Seeded random events come back from every output as they went in."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from harness.flights import document
from harness.reading import utc

AIRPORTS = "OSL LHR JFK KTM LDH APW CMN YVR THF SIN".split()
PIECES = [
    "a",
    "Tromsø",
    "🛬",
    " ",
    ",",
    ";",
    '"',
    "'",
    "\\",
    "\\n",
    "\n",
    "=",
    "+",
    "%20",
    "&",
    "{x}",
    "<b>",
    "\t",
    "東京",
]


def event(dice, index):
    def text():
        return "".join(dice.choices(PIECES, k=dice.randint(1, 30))).strip() + "."

    def later(time, most):
        return time + timedelta(minutes=dice.randint(1, most))

    start = later(datetime(1995, 1, 1, tzinfo=UTC), 40 * 365 * 1440)
    if dice.random() < 0.3:
        times = {"start": start, "end": later(start, 4000)}
        whole_days = dice.random() < 0.3
        required = {"title": text()} | {
            name: (time.date() if whole_days else time).isoformat() for name, time in times.items()
        }
        optional = {
            "description": text(),
            "location": text(),
            "url": "https://example.org/?a=1&b=2",
            "uid": f"event-{index}",
        }
    else:
        origin, destination = dice.sample(AIRPORTS, 2)
        required = {
            "flight": f"ZZ{index + 1}",
            "from": origin,
            "to": destination,
            "departure.scheduled": start.isoformat(),
        }
        optional = {
            name: text() for name in ("notes", "seat", "passenger", "departure.gate", "arrival.baggage", "extra.meal")
        } | {
            "arrival.scheduled": later(start + timedelta(hours=2), 900).isoformat(),
            "departure.estimated": later(start, 100).isoformat(),
            "codeshares": ["YY1", "XX22A"],
            "via": ["DXB"],
            "status": dice.choice(["scheduled", "delayed", "cancelled", "diverted", "landed"]),
        }
    return required | {name: value for name, value in optional.items() if dice.random() < 0.5}


def as_instants(record):
    return {path: utc(value) if path in ("start", "end") else value for path, value in record.items()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("flags", ["--as csv", "--as jsonl", "--as json", "--as ics", "--times local"])
def test_events_survive(app, seed, flags):
    dice = random.Random(seed)
    source = document(*(event(dice, index) for index in range(300)))
    before = app.records(source)
    after = app.records(app.convert(source, *flags.split()).stdout)
    assert len(before) == 300 and list(map(as_instants, after)) == list(map(as_instants, before))
