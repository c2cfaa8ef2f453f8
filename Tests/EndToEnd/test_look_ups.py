"""Followed flights through retimes and failures."""

import pytest
from harness import providers
from harness.origin import Reply
from harness.providers import DAY, HOUR, KEY, NOW, Avinor, Flight, zulu
from harness.workspace import eventually
from test_following import follow

ROW = "flight,date\nKL641,2027-01-14\n"


def looking_up(kind):
    return {name: value for name, value in kind.settings.items() if name != "look_ahead"} | {"budget": "100/month"}


@pytest.mark.parametrize("kind", [kind for kind in providers.ALL if kind.can_look_up], ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("rows", [ROW, "flight,date,from,departure\nKL641,2027-01-14,AMS,07:00\n"])
def test_the_newest_reply_wins_after_a_change_of_schedule(app, origin, kind, rows):
    api = follow(app, origin, rows, kind(), **looking_up(kind))
    for hours in (0, 2, -1):
        api.flights = [Flight(641, NOW + hours * HOUR, delay=20)]
        app.sync(now=zulu(NOW - 4 * HOUR))
        assert [entry.start for entry in app.calendar()] == [f"2027-01-14T{6 + hours:02}:20Z"]


@pytest.mark.parametrize("kind", [Avinor, providers.AeroDataBox, providers.AeroAPI], ids=lambda kind: kind.__name__)
def test_a_dated_row_follows_a_retime_across_midnight(app, origin, kind):
    settings = kind.settings | {"airport": "OSL", "direction": "departures"} if kind is Avinor else looking_up(kind)
    api = follow(app, origin, ROW, kind(), **settings)
    for hours, start in ((16, "22:00"), (18, "00:00"), (19, "01:00")):
        api.flights = [Flight(641, NOW + hours * HOUR, kind.home)]
        app.sync(now=zulu(NOW))
        assert [entry.start[11:] for entry in app.calendar()] == [start + "Z"]
    app.write("trips.csv", "flight,date,to\nKL641,2027-01-14,JFK\n")
    app.sync(now=zulu(NOW))
    assert [entry.start for entry in app.calendar()] == ["2027-01-15T01:00Z"]


def test_a_flown_flight_keeps_its_times_when_the_board_forgets_it(app, origin):
    origin.answer = api = Avinor()
    api.flights = [Flight(641, NOW + HOUR, "OSL", delay=30)]
    board = Avinor.settings | {"airport": "OSL", "direction": "departures", "base_url": origin.url}
    app.configure({"log": {"path": app.write("log.csv", ROW).name}, "board": board})
    app.sync(now=zulu(NOW))
    flown, api.flights = (app / "main.ics").read_bytes(), []
    app.sync(now=zulu(NOW + 3 * DAY))
    assert (app / "main.ics").read_bytes() == flown and app.titles() == ["+30 min KL641 OSL → JFK"]


def test_a_refused_feed_stays_stale_whatever_its_rows(app, origin):
    follow(app, origin, ROW, api_key="a-wrong-key")
    daemon = app.start()
    daemon.logs("refuses access")
    app.write("trips.csv", ROW.replace("641", "643"))
    eventually(lambda: app.titles() == ["KL643"])
    assert not app.status()["healthy"]


def test_a_codeshare_that_is_answered_with_the_operating_flight(app, origin):
    follow(app, origin, ROW.replace("KL641", "YY4909")).flights = [Flight(641, NOW, codeshare="YY4909")]
    app.sync()
    assert app.titles() == ["KL641 AMS → JFK"]


def test_schiphol_seeks_each_flight_on_every_day_that_it_could_be(app, origin):
    rows = "flight,date,from\nKL641,2027-01-14,AMS\nDL46,2027-01-20,JFK\n"
    api = follow(app, origin, rows, providers.SchipholKeys(), format="schiphol", app_id="id", app_key=KEY)
    api.flights = [Flight(641, NOW)]
    app.sync()
    assert "2027-01-21" in {request.query["scheduleDate"] for request in origin.requests}


def test_a_leg_that_is_added_later_is_looked_up(app, origin):
    api = follow(app, origin, "flight,date,from\nKL9,2027-01-14,AMS\n", budget="10/month")
    api.flights = [Flight(9, NOW, "AMS", "LHR"), Flight(9, NOW + 10 * HOUR, "LHR", "JFK")]
    app.sync()
    app.write("trips.csv", "flight,date,from\nKL9,2027-01-14,AMS\nKL9,2027-01-14,LHR\n")
    app.sync()
    assert app.titles() == ["KL9 AMS → LHR", "KL9 LHR → JFK"]


@pytest.mark.parametrize("status", [400, 401])
def test_a_timer_does_not_spend_the_budget_on_a_failing_look(app, origin, status):
    follow(app, origin, ROW, budget="20/month")
    origin.answer = Reply(status=status)
    for quarter in range(40):
        assert str(status) in app.sync(now=zulu(NOW - 10 * DAY + quarter * HOUR / 4), code=3).err
    assert len(origin.requests) <= 10


def test_a_new_key_is_tried_at_once(app, origin):
    follow(app, origin, ROW, budget="10/month", api_key="a-wrong-key")
    app.sync(code=3)
    follow(app, origin, ROW, budget="10/month").flights = [Flight(641, NOW)]
    app.sync()
    assert app.titles() == ["KL641 AMS → JFK"]


def test_a_failed_look_is_no_trouble_once_its_flight_is_over(app, origin):
    follow(app, origin, ROW)
    origin.answer = Reply(status=500)
    app.sync(now=zulu(NOW), code=3)
    app.sync(now=zulu(NOW + 3 * DAY))
    assert app.titles() == ["KL641"] and app.status()["healthy"]
