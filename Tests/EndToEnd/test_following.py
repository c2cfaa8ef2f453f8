"""Following one's own flights, and hearing when they change."""

import json
import re

import pytest
from harness.flights import document, flight
from harness.origin import Reply
from harness.providers import DAY, HOUR, KEY, NOW, AeroDataBox, Avinor, Flight
from harness.reading import utc
from harness.workspace import eventually


def follow(app, origin, rows, provider=None, **settings):
    origin.answer = provider or AeroDataBox()
    app.write("trips.csv", rows)
    live = {"format": "aerodatabox", "api_key": KEY, "budget": "100/month"} if provider is None else {}
    feeds = {"trips": {"path": "trips.csv"}, "live": live | {"base_url": origin.url, "follow": "trips"} | settings}
    app.configure(feeds, {"main": {"feeds": ["live"], "file": "main.ics"}})
    return origin.answer


def test_a_placeholder_is_filled_in_and_leaves_with_its_row(app, origin):
    api = follow(app, origin, "flight,date,notes\nKL641,2027-01-14,Bring the gift\n")
    app.sync()
    (placeholder,) = app.calendar()
    assert (placeholder.title, placeholder.start) == ("KL641", "2027-01-14")
    assert app.status()["feeds"]["live"]["unmatched"] == ["KL641 on 2027-01-14"]

    api.flights = [Flight(641, NOW)]
    app.sync(now="2027-01-13T06:00Z")
    (filled,) = app.calendar()
    assert (filled.uid, filled.start, filled.end) == (placeholder.uid, "2027-01-14T06:00Z", "2027-01-14T14:00Z")
    assert "Bring the gift" in filled.description and filled.sequence > placeholder.sequence
    assert app.status()["feeds"]["live"]["unmatched"] == []

    app.write("trips.csv", "flight,date\n")
    app.sync(now="2027-01-13T07:00Z")
    assert app.calendar() == []


def test_the_right_leg_and_each_passenger(app, origin):
    api = follow(
        app, origin, "flight,date,from,passenger\nKL9,2027-01-14,LHR,A\nKL9,2027-01-14,LHR,B\nKL9,2027-01-14,,C\n"
    )
    api.flights = [Flight(9, NOW, "AMS", "LHR"), Flight(9, NOW + 10 * HOUR, "LHR", "JFK")]
    app.sync()
    assert app.titles() == ["KL9 AMS → LHR", "KL9 LHR → JFK", "KL9 LHR → JFK"] and len(origin.requests) == 1


def test_a_codeshare_finds_its_flight_on_a_board(app, origin):
    api = follow(
        app,
        origin,
        "flight,date\nYY4909,2027-01-14\n",
        Avinor(),
        format="avinor",
        airport="OSL",
        direction="departures",
    )
    api.flights = [Flight(909, NOW + HOUR, "OSL", codeshare="YY4909"), Flight(55, NOW + HOUR, "OSL")]
    app.sync(now=utc(NOW))
    assert app.titles() == ["KL909 OSL → JFK"]


def test_a_landed_flight_is_never_looked_up_again(app, origin):
    follow(app, origin, "flight,date\nKL641,2027-01-14\n").flights = [Flight(641, NOW, state="Arrived")]
    for hours in (9, 10, 12):
        app.sync(now=utc(NOW + hours * HOUR))
    assert len(origin.requests) == 1


def test_a_failed_look_up_is_due_when_retry_after_ends(app, origin):
    api = follow(app, origin, "flight,date\nKL641,2027-01-14\n")
    api.flights = [Flight(641, NOW)]
    origin.answer = lambda request: (
        api(request) if origin.requests[1:] else Reply(status=429, headers={"Retry-After": 2})
    )
    app.start()
    eventually(lambda: app.titles() == ["KL641 AMS → JFK"])
    assert len(origin.requests) == 2


def test_check_forecasts_without_asking(app, origin):
    follow(app, origin, "flight,date\n" + "".join(f"KL{day},{(NOW + day * DAY).date()}\n" for day in range(1, 9)))
    forecast = re.search(r"about (\d+) requests a month for 8 flights", app.run("check").out)
    assert 16 <= int(forecast[1]) <= 100 and origin.requests == [] and not (app / "state").exists()


def test_a_diversion_keeps_its_uid_and_says_where_to(app, origin):
    app.configure({"a": {"url": origin.url}})
    entries = []
    for origin.answer in (document(flight()), document(flight(status="diverted", diversion="BOO"))):
        app.sync()
        entries += app.calendar()
    assert entries[0].uid == entries[1].uid and entries[1].title == "DIVERTED to BOO ZZ1 OSL → TRD"


@pytest.fixture
def phone(app, origin, origins):
    phone = origins()
    app.configure({"a": {"url": origin.url}}, {"main": {"notify": {"url": phone.url + "/topic"}}})
    origin.answer = document(flight(gate="A1"))
    app.sync()
    return phone


@pytest.mark.parametrize(
    "change, news",
    [
        ({"departure.estimated": "08:02"}, None),
        ({"seat": "1A"}, None),
        ({"departure.estimated": "08:45"}, "is delayed 45 min and departs 08:45 (was 08:00)"),
        ({"departure": "13:00", "arrival": "13:55"}, "has moved and departs 13:00 (was 08:00)"),
        ({"status": "cancelled"}, "is cancelled"),
        ({"status": "diverted", "diversion": "BGO"}, "is diverted to Bergen (BGO)"),
        ({"gate": "B2"}, "has moved to gate B2 (was A1)"),
        ({"status": "landed", "arrival.actual": "08:50"}, "has landed at 08:50"),
    ],
)
def test_a_real_change_is_one_line_once(app, origin, phone, change, news):
    origin.answer = document(flight(gate="A1") | change)
    app.sync()
    app.sync()
    assert [request.body.decode() for request in phone.requests] == (
        [f"ZZ1 OSL → TRD on Thu 14 Jan {news}"] if news else []
    )


def test_an_alert_outlasts_a_dead_endpoint_but_not_for_ever(app, origin, phone):
    phone.answer, origin.answer = Reply(status=502), document(flight(gate="B2"))
    app.sync(code=3)
    assert app.status()["calendars"]["main"]["alerts_queued"] == 1
    phone.answer = b""
    app.sync()
    app.sync()
    assert len(phone.requests) == 2
    phone.answer, origin.answer = Reply(status=502), document(flight(gate="C3"))
    app.sync(code=3)
    assert "dropped alert" in app.sync(code=3, now="2027-01-03T00:00Z").err and len(phone.requests) == 3


def test_alerts_as_json_keep_hidden_values_hidden(app, origin, phone):
    app.configure(
        {"a": {"url": origin.url}}, {"main": {"notify": {"url": phone.url, "format": "json"}, "hide": ["booking"]}}
    )
    origin.answer = document(flight(status="cancelled", booking="QX7Z9P"))
    app.sync()
    alert = json.loads(phone.requests[0].body)
    assert (alert["changes"], alert["event"]["flight"]) == (["cancelled"], "ZZ1") and "booking" not in alert["event"]


def test_passengers_on_one_flight_share_an_alert(app, origin, phone):
    for estimate in ("08:00", "08:45"):
        origin.answer = document(*(flight("ZZ2", passenger=name, etd=estimate) for name in "AB"), flight())
        app.sync()
    assert len(phone.requests) == 1


@pytest.mark.parametrize(
    "settings, changes, news",
    [
        ({"until": "2027-01-14T09:00Z"}, [{"etd": "12:00"}], ["is delayed 4 h"]),
        ({"until": "2027-01-14T09:00Z"}, [{"etd": "12:00"}, {}], ["is delayed 4 h", "departs 08:00 (was 12:00)"]),
        ({"cancelled": "drop"}, [{"status": "cancelled"}, {}], ["is cancelled", "is no longer cancelled"]),
        ({}, [{"gate": ""}, {"gate": "B2"}], ["has moved to gate B2 (was A1)"]),
    ],
)
def test_news_of_what_was_out_of_sight(app, origin, phone, settings, changes, news):
    app.configure({"a": {"url": origin.url}}, {"main": {"notify": {"url": phone.url}} | settings})
    for change in changes:
        origin.answer = document(flight(gate="A1") | change)
        app.sync()
    assert len(phone.requests) == len(news)
    assert all(line in request.body.decode() for line, request in zip(news, phone.requests, strict=True))


@pytest.mark.parametrize("status", ["scheduled", "landed"])
def test_removing_a_row_says_nothing_of_its_twin(app, origin, status):
    app.configure({"a": {"path": "a.json"}}, {"main": {"notify": {"url": origin.url}}})
    for rows in ([flight(status=status), flight(departure="17:00", arrival="17:55")], [flight(status=status)]):
        app.write("a.json", document(*rows))
        app.sync()
    assert origin.requests == []
