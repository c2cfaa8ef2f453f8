"""Logs in layouts that people make up are read right, or not in silence."""

import pytest
from harness.flights import flight, table
from harness.reading import accounts


@pytest.mark.parametrize(
    "text",
    [
        "Date,Time,Flight,From,To,Arrival\n2027-01-14,08:20,BA117,LHR,JFK,11:05",
        "date,flight,from,to,departure,end\n2027-01-14,BA117,LHR,JFK,08:20,11:05",
        "Date,Airline,Flight,From,To,Departure,Arrival,Canceled\n2027-01-14,BA,117,LHR,JFK,08:20,11:05,no",
        "Date,Flight,Departure,Arrival,Departure time,Arrival time\n2027-01-14,BA117,Lhr,jfk,08:20,11:05",
        "Flight,From,To,Departure,Dep time,Arrival,Arr time\nBA117,LHR,JFK,2027-01-14,08:20,2027-01-14,11:05",
        "date,flight,from,to,departure,duration\n2027-01-14,BA117,LHR,JFK,12/30/1899 08:20,0745",
        "date,flight,from,to,departure,arrival,eta\n2027-01-14,BA117,LHR,JFK,08:20,11:05,n/a",
    ],
)
def test_one_flight_in_many_layouts(app, text):
    assert [(entry.start, entry.end) for entry in app.entries(text)] == [("2027-01-14T08:20Z", "2027-01-14T16:05Z")]


@pytest.mark.parametrize(
    "route, departure, arrival, end",
    [("LHR-JFK", "24:00", "03:05+1", "15T08:05"), ("JFK-LHR", "23:00Z", "06:00Z+1", "15T06:00")],
)
def test_a_day_shift_counts_from_the_written_date(app, route, departure, arrival, end):
    assert app.entries(table(flight(route=route, departure=departure, arrival=arrival)))[0].end == f"2027-01-{end}Z"


def test_a_list_with_no_header_accounts_for_every_row(app):
    result = app.convert("BA117,2027-01-32\nBA118,2027-01-15,LHR,JFK,08:20,11:05\nBA119,2027-01-16", code=3)
    assert "input:1:" in result.err and accounts(result.err) == {"read": 3, "written": 2, "merged": 0, "rejected": 1}


@pytest.mark.parametrize(
    "text, message",
    [
        (table(flight(route="Lima-CUZ")), 'unknown airport "Lima"'),
        (table(flight(route="Kos-LGW")), 'unknown airport "Kos"'),
        ("2027-01-14,LHR,JFK,BA117,08:20,11:05", "no format that flightcal knows"),
        ("03/04/2027,LHR,JFK", "--date-order"),
        (table(flight(repeat="Mon", until="2027-01-15")), "no day from"),
    ],
)
def test_what_could_be_misread_is_refused(app, text, message):
    assert message in app.convert(text, code=1).err


def test_an_arrival_that_is_implausibly_late_is_warned_of(app):
    assert "23 h 15" in app.convert(table(flight(route="LHR-CDG", departure="10:20", arrival="10:35"))).err


@pytest.mark.parametrize(
    "first, second",
    [
        (flight(""), flight("", departure="18:00", arrival="18:55")),
        (flight(), flight(route="OSL-BGO", departure="18:00", arrival="18:55")),
        ({"uid": 1, "title": "Dentist", "start": "2027-01-14"}, {"uid": 1, "title": "Meeting", "start": "2027-06-20"}),
    ],
)
def test_different_events_in_two_files_stay_two(app, first, second):
    assert len({entry.uid for entry in app.entries(table(first), app.write("second.csv", table(second)))}) == 2


def test_a_file_merges_with_its_own_output(app):
    text = "title,start\nDentist,2027-01-14T09:00Z\n"
    assert len(app.entries(text, app.write("own.ics", app.convert(text).stdout))) == 1


def test_a_hidden_value_leaves_the_uid_the_categories_and_the_link(app):
    row = flight(
        uid="QX7Z9P-1",
        booking="QX7Z9P",
        categories="QX7Z9P",
        passenger="Gäst 12",
        url="https://example.org/?n=G%C3%A4st+12",
    )
    output = app.convert(table(row), "--hide", "booking,passenger").out
    assert "ZZ1" in output and "QX7Z9P" not in output and "example.org" not in output


def test_a_dated_row_does_not_take_the_night_befores_flight(app):
    landing = app.write("board.csv", "flight,from,to,arrival\nZZ1,BGO,OSL,2027-01-15T00:20+01:00\n")
    assert len(app.entries("flight,date,from,to\nZZ1,2027-01-15,BGO,OSL\n", landing)) == 2
    assert len(app.entries("flight,date,from,to\nZZ1,2027-01-14,BGO,OSL\n", landing)) == 1
