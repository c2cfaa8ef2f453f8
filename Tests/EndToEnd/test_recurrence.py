"""Recurrence rules, against dateutil's reading of them."""

import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import pytest
from dateutil.rrule import rrulestr
from harness.reading import utc
from test_calendar_input import calendar

DAYS = "MO TU WE TH FR SA SU".split()
VALUES = {
    "BYDAY": DAYS,
    "BYDAY#": [f"{ordinal}{day}" for ordinal in (1, 2, 4, -1) for day in DAYS],
    "BYMONTH": range(1, 13),
    "BYMONTHDAY": [1, 13, 28, 31, -1, -10],
    "BYYEARDAY": [1, 60, 200, -1, 366],
    "BYWEEKNO": [1, 2, 20, 52, 53, -1],
    "BYHOUR": range(24),
    "BYMINUTE": range(0, 60, 5),
    "BYSETPOS": [1, 2, -1],
}
SHAPES = """
MINUTELY, MINUTELY BYHOUR, HOURLY BYMINUTE BYDAY, HOURLY BYMONTHDAY, DAILY, DAILY BYHOUR BYMINUTE, DAILY BYMONTHDAY,
DAILY BYMONTH BYDAY, WEEKLY, WEEKLY BYDAY, WEEKLY BYDAY BYSETPOS, WEEKLY BYMONTH BYHOUR, MONTHLY, MONTHLY BYDAY#,
MONTHLY BYMONTHDAY, MONTHLY BYDAY BYSETPOS, MONTHLY BYDAY BYMONTHDAY, YEARLY, YEARLY BYMONTH, YEARLY BYDAY#,
YEARLY BYMONTH BYDAY#, YEARLY BYYEARDAY BYSETPOS, YEARLY BYWEEKNO BYDAY
"""


@pytest.mark.parametrize("shape", [shape.strip() for shape in SHAPES.split(",")])
def test_a_rule_falls_where_dateutil_says(app, shape):
    chance, (frequency, *parts) = random.Random(shape), shape.split()
    events, expected = [], {}
    for number in range(12):
        lists = "".join(f";{part.strip('#')}={','.join(map(str, chance.sample(VALUES[part], 3)))}" for part in parts)
        rule = f"FREQ={frequency};INTERVAL={chance.choice([1, 1, 2, 5])};WKST={chance.choice(['MO', 'SU'])}{lists}"
        first = datetime(2027, 1, 1, 9, tzinfo=UTC) + timedelta(days=chance.randrange(365))
        # dateutil starts the first week at DTSTART, so the comparison starts later.
        times = rrulestr(rule, dtstart=first)[3:11]
        events.append(f"URL:n:{number} DTSTART:{times[0]:%Y%m%dT%H%M%SZ} RRULE:{rule};COUNT=8")
        expected[f"n:{number}"] = [f"{time:%Y-%m-%dT%H:%MZ}" for time in times]
    found = defaultdict(list)
    for record in app.records(calendar(*events)):
        found[record["url"]].append(utc(record["start"]))
    assert found == expected


def starts(app, text, *flags):
    return " ".join(utc(record["start"])[5:13] for record in app.records(text, *flags))


def test_a_start_that_is_off_the_rule_counts_as_the_first(app):
    series = calendar("DTSTART:20270104T090000Z RRULE:FREQ=DAILY;BYHOUR=20,8;COUNT=3")
    assert starts(app, series) == "01-04T09 01-04T20 01-05T08"


@pytest.mark.parametrize(
    "header, flags, third",
    [
        ("", [], "03-19T14"),
        ("", ["--input-zone", "America/New_York"], "03-19T14"),
        ("X-WR-TIMEZONE:America/New_York\n", [], "03-19T13"),
    ],
)
def test_exceptions_to_a_series_in_utc_hold_on_any_clock(app, header, flags, third):
    series = "DTSTART:20270305T140000Z RRULE:FREQ=WEEKLY;COUNT=5 EXDATE:20270326T140000Z"
    moved = "RECURRENCE-ID:20270402T140000Z DTSTART:20270403T100000Z"
    assert starts(app, calendar(series, moved, header=header), *flags) == f"03-05T14 03-12T14 {third} 04-03T10"


def test_an_endless_series_reaches_a_year_past_since(app):
    series = calendar("DTSTART:20270101T090000Z RRULE:FREQ=MONTHLY")
    assert len(app.records(series, "--since", "2030-06-15")) == 12
