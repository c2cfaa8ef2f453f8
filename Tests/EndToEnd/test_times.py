"""Times are right: zones, dates, and changes of the clock."""

import io
import zoneinfo
from datetime import UTC, datetime, timedelta

import airportsdata
import icalendar
import pytest
from dateutil.tz import tzical
from harness.flights import flight, table
from harness.reading import entries_in, utc


@pytest.mark.parametrize("times", ["utc", "local"])
@pytest.mark.parametrize(
    "route, date, departure, arrival, start, end",
    [
        ("LIS-HEL", "2027-05-14", "09:35", "16:20", "2027-05-14T08:35Z", "2027-05-14T13:20Z"),
        ("ICN-SEA", "2027-02-09", "18:40", "11:55", "2027-02-09T09:40Z", "2027-02-09T19:55Z"),
        ("DUB-ATH", "2027-06-18", "22:45", "04:35", "2027-06-18T21:45Z", "2027-06-19T01:35Z"),
        ("SFO-MEL", "2027-06-18", "22:50", "07:35", "2027-06-19T05:50Z", "2027-06-19T21:35Z"),
        ("AMS-NWI", "2027-06-18", "07:10", "07:00", "2027-06-18T05:10Z", "2027-06-18T06:00Z"),
        ("BNE-ADL", "2027-01-12", "08:00", "11:05", "2027-01-11T22:00Z", "2027-01-12T00:35Z"),
        ("BNE-ADL", "2027-07-12", "08:00", "10:05", "2027-07-11T22:00Z", "2027-07-12T00:35Z"),
        ("BOS-LHR", "2027-03-27", "21:30", "09:05", "2027-03-28T01:30Z", "2027-03-28T08:05Z"),
        ("AKL-RAR", "2027-06-18", "09:00", "14:50", "2027-06-17T21:00Z", "2027-06-18T00:50Z"),
        ("LHR-JFK", "2027-01-14", "24:00", "03:00", "2027-01-15T00:00Z", "2027-01-15T08:00Z"),
        ("JFK-LHR", "2027-01-14", "8:20 PM", "08:05+1", "2027-01-15T01:20Z", "2027-01-15T08:05Z"),
        ("THF-SXF", "1995-10-01", "10:00", "10:30", "1995-10-01T09:00Z", "1995-10-01T09:30Z"),
    ],
)
def test_each_end_is_on_its_own_clock(app, times, route, date, departure, arrival, start, end):
    (entry,) = app.entries(table(flight("ZZ1", date, route, departure, arrival)), "--times", times)
    assert (entry.start, entry.end) == (start, end)


def test_a_repeated_hour_is_two_buckets_and_the_second_is_written_in_utc(app):
    rows = table(*(flight(f"ZZ{n}", "2027-10-31", "MAD-LIS", f"02:30+0{n}:00", "05:00") for n in (2, 1)))
    hours = app.timeline(rows, "--key", "departure")["hours"]
    assert [(hour["start"], hour["count"]) for hour in hours] == [
        ("2027-10-31T02:00:00+02:00", 1),
        ("2027-10-31T02:00:00+01:00", 1),
    ]
    text = app.convert(rows, "--times", "local").out
    assert "DTSTART;TZID=Europe/Madrid:20271031T023000" in text and "DTSTART:20271031T013000Z" in text
    app.convert(rows, "--split", "hour", "--dir", "hours")
    assert len(list((app / "hours").iterdir())) == 2


@pytest.mark.parametrize(
    "date, start, warning",
    [("2027-10-31", "2027-10-31T00:30Z", "repeated"), ("2027-03-28", "2027-03-28T01:30Z", "skipped")],
)
def test_a_time_that_the_clock_repeats_or_skips_is_warned_about(app, date, start, warning):
    result = app.convert(table(flight("ZZ1", date, "MAD-LIS", "02:30", "05:00")))
    assert entries_in(result.stdout)[0].start == start
    assert "input:2: warning:" in result.err and warning in result.err


def test_a_delay_across_midnight_moves_to_the_next_day_under_the_same_uid(app):
    today, tomorrow = (flight("ZZ606", date, "OSL-TRD", "23:40", "00:35") for date in ("2027-04-09", "2027-04-10"))
    before = app.entries(table(today, tomorrow))
    late = table(today | {"departure.estimated": "00:25"}, tomorrow)
    after = app.entries(late)
    assert (after[0].uid, after[0].start, after[0].end) == (before[0].uid, "2027-04-09T22:25Z", "2027-04-09T23:20Z")
    assert after[0].title == "+45 min ZZ606 OSL → TRD" and after[1] == before[1]
    assert app.timeline(late, "--key", "departure")["hours"][0]["start"] == "2027-04-10T00:00:00+02:00"


def test_a_date_alone_is_a_whole_day(app):
    (entry,) = app.entries("flight,date\nBA117,2027-01-14\n")
    assert (entry.title, entry.start, entry.end) == ("BA117", "2027-01-14", "2027-01-15")


def test_a_time_with_no_zone_is_never_guessed(app):
    rows = "title,start\nBriefing,2027-01-14 06:30\n"
    assert "--input-zone" in app.convert(rows, code=1).err
    assert app.entries(rows, "--input-zone", "Asia/Kathmandu")[0].start == "2027-01-14T00:45Z"


def test_output_does_not_depend_on_the_hosts_zone_or_locale(app):
    rows = table(flight(), flight("ZZ2", route="IST-KTM", arrival="17:00"))
    hosts = [
        {},
        {"TZ": "Pacific/Kiritimati", "LC_ALL": "tr_TR.UTF-8"},
        {"TZ": "America/St_Johns", "LANG": "de_DE.UTF-8"},
    ]
    for command in ("convert", "timeline"):
        assert len({app.run(command, app.input(rows), env=host).stdout for host in hosts}) == 1


@pytest.mark.parametrize("times", ["utc", "local"])
def test_every_zone_in_the_airport_table_reads_back(app, times):
    airports = {airport["tz"]: code for code, airport in airportsdata.load().items() if len(code) == 4}
    days = [datetime(2013, 7, 1, 12) + timedelta(days=617 * step) for step in range(8)]
    days += [datetime(2027, month, 14, 12) for month in (1, 3, 4, 7, 10, 11)]
    cases = [(name, code, day) for name, code in airports.items() for day in days]
    rows = [
        {"uid": index, "from": code, "departure": day, "notes": name} for index, (name, code, day) in enumerate(cases)
    ]
    data = app.convert(table(*rows), "--times", times).stdout
    entries = {int(entry.uid): entry for entry in entries_in(data)}
    # A reader may know a zone by its name, or only by the definition in the file; both must be right.
    definitions = {str(zone["TZID"]): embedded(zone) for zone in icalendar.Calendar.from_ical(data).walk("VTIMEZONE")}
    assert len(airports) > 370 and (times == "utc" or len(definitions) > 370)
    for index, (name, _, day) in enumerate(cases):
        expected = utc(day.replace(tzinfo=zoneinfo.ZoneInfo(name)))
        assert entries[index].start == expected and name in entries[index].description
        if name in definitions:
            assert utc(day.replace(tzinfo=definitions[name]).astimezone(UTC)) == expected, name


def embedded(definition):
    return tzical(io.StringIO(definition.to_ical().decode())).get()
