"""Any calendar as input."""

import pytest
from harness.reading import utc

CUSTOM_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
"""
WEEKLY = "DTSTART;TZID=Europe/Oslo:20270315T090000 DURATION:PT1H RRULE:FREQ=WEEKLY;COUNT=4"


def calendar(*events, header=""):
    """In an event, a space starts a new line and an underscore is a space."""
    bodies = (event.replace(" ", "\n").replace("_", " ") for event in events)
    return (
        "BEGIN:VCALENDAR\nVERSION:2.0\n"
        + header
        + "".join(f"BEGIN:VEVENT\nUID:one\nSUMMARY:Stand-up\n{body}\nEND:VEVENT\n" for body in bodies)
        + "END:VCALENDAR\n"
    )


@pytest.mark.parametrize(
    "events, starts",
    [
        ([WEEKLY], "03-15T08 03-22T08 03-29T07 04-05T07"),
        (
            [WEEKLY + " EXDATE:20270322T080000Z RDATE;VALUE=PERIOD:20270401T120000Z/PT2H"],
            "03-15T08 03-29T07 04-01T12 04-05T07",
        ),
        ([WEEKLY, "RECURRENCE-ID:20270322T080000Z DTSTART:20270323T100000Z"], "03-15T08 03-23T10 03-29T07 04-05T07"),
        (
            [WEEKLY, "RECURRENCE-ID;RANGE=THISANDFUTURE:20270322T080000Z DTSTART;TZID=Europe/Oslo:20270322T110000"],
            "03-15T08 03-22T10 03-29T09 04-05T09",
        ),
        (["DTSTART:20270101T120000Z RRULE:FREQ=MONTHLY;INTERVAL=5"], "01-01T12 06-01T12 11-01T12"),
    ],
)
def test_recurrence(app, events, starts):
    assert [entry.start[5:13] for entry in app.entries(calendar(*events))] == starts.split()


@pytest.mark.parametrize(
    "start, header",
    [
        (";TZID=W._Europe_Standard_Time:20270701T090000", ""),
        (";TZID=/mozilla.org/20070129/Europe/Berlin:20270701T090000", ""),
        (';TZID="Customized_Time_Zone":20270701T090000', CUSTOM_ZONE),
        (":20270701T090000", "X-WR-TIMEZONE:Europe/Paris\n"),
    ],
)
def test_each_way_to_name_a_zone(app, start, header):
    (entry,) = app.entries(calendar(f"DTSTART{start} DURATION:PT90M", header=header))
    assert (entry.start, entry.end) == ("2027-07-01T07:00Z", "2027-07-01T08:30Z")


@pytest.mark.parametrize(
    "text, message",
    [
        (calendar("DTSTART;TZID=Atlantis:20270701T090000"), 'input:3: the time zone "Atlantis" is unknown'),
        (calendar("DTSTART:20270701T090000"), "--input-zone"),
        (calendar("DTSTART:20271345T250000Z"), "not a date and time that exists"),
        (calendar("DTSTART:20270701T090000Z RRULE:FREQ=OFTEN"), "RRULE cannot be read"),
        (calendar(WEEKLY) + calendar(WEEKLY)[:-30], "is cut off"),
    ],
)
def test_what_cannot_be_known_is_refused(app, text, message):
    assert message in app.convert(text, code=1).err


def test_whole_days_text_and_alarms_carry_over(app):
    alarm = "BEGIN:VALARM ACTION:DISPLAY DESCRIPTION:x TRIGGER:-PT15M END:VALARM"
    text = calendar(
        f"DTSTART;VALUE=DATE:20270701 DTEND;VALUE=DATE:20270704 CATEGORIES:Work,Team "
        f"URL:https://example.org/a DESCRIPTION:a\\,b\\nc {alarm}"
    )
    (entry,) = app.entries(text)
    assert (entry.uid, entry.start, entry.end, entry.description, entry.alarms) == (
        "one",
        "2027-07-01",
        "2027-07-04",
        "a,b\nc",
        [900],
    )
    (record,) = app.records(text)
    assert (record["categories"], record["url"], utc(record["end"])) == (
        ["Work", "Team"],
        "https://example.org/a",
        "2027-07-03",
    )


@pytest.mark.parametrize("year", [2999, 4501, 9999])
def test_a_series_that_ends_in_a_far_year_is_endless(app, year):
    assert len(app.records(calendar(f"DTSTART:20270101T090000Z RRULE:FREQ=MONTHLY;UNTIL={year}1231T000000Z"))) == 12


def test_the_later_revision_of_an_event_wins(app):
    text = calendar("DTSTART:20270105T090000Z SEQUENCE:1") + calendar("DTSTART:20270104T090000Z")
    assert [(entry.uid, entry.start) for entry in app.entries(text)] == [("one", "2027-01-05T09:00Z")]
    assert "2 read, 1 written, 1 merged" in app.convert(text).err


def test_a_cancelled_occurrence_needs_no_start(app):
    text = calendar(WEEKLY, "RECURRENCE-ID:20270322T080000Z STATUS:CANCELLED")
    assert [record.get("status") for record in app.records(text)] == [None, "cancelled", None, None]


def test_a_files_own_rules_for_an_abbreviation_are_used(app):
    text = calendar("DTSTART;TZID=GMT:20270701T090000", header=CUSTOM_ZONE.replace("Customized Time Zone", "GMT"))
    assert app.entries(text)[0].start == "2027-07-01T07:00Z"


def test_an_errand_that_names_a_flight_is_not_that_flight(app):
    text = calendar("DTSTART:20270114T160000Z DESCRIPTION:Flight:BA117\\nFrom:LHR\\nTo:JFK\\nSeat:23A")
    assert app.entries(text)[0].title == "Stand-up"
    [entry] = app.entries(text.replace("Stand-up", "Your flight"), "--hide", "seat")
    assert entry.title == "BA117 LHR → JFK" and "23A" not in entry.description
