"""Invented flights in flightcal's own formats."""

import csv
import io
import json


def flight(number="ZZ1", date="2027-01-14", route="OSL-TRD", departure="08:00", arrival="08:55", **more):
    """In `more`, two underscores stand for a path's dot."""
    origin, destination = route.split("-")
    row = {
        "flight": number,
        "date": date,
        "from": origin,
        "to": destination,
        "departure": departure,
        "arrival": arrival,
    }
    return row | {name.replace("__", "."): value for name, value in more.items()}


def table(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows or [flight()] for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def document(*rows):
    return json.dumps(rows)


def fleet(count, **more):
    return [flight(f"ZZ{number}", **more) for number in range(1, count + 1)]
