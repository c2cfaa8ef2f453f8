"""One contract, against real Radicale and real Xandikos."""

import shutil

import pytest
from harness.dav import PASSWORD, Server
from harness.flights import document, fleet, flight
from harness.origin import Reply
from harness.workspace import BINARY, NOW, eventually

DENTIST = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\nBEGIN:VEVENT\r\nUID:dentist\r\nDTSTAMP:20270101T000000Z\r\n"
    "DTSTART:20270114T070000Z\r\nDTEND:20270114T080000Z\r\nSUMMARY:Dentist\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


@pytest.fixture(params=["radicale", "xandikos"])
def server(request, app, origin):
    server = Server(app, request.param)
    origin.answer = document(*fleet(2, notes="Door 3; bags, Tromsø\nCall first"))
    app.configure({"a": {"url": origin.url}}, {"main": {"caldav": server.settings, "times": "local", "alarms": ["1h"]}})
    return server


def test_create_retime_cancel_and_remove(app, origin, server):
    assert "2 to create" in app.sync("--dry-run").out and server.collection is None
    assert "2 created" in app.sync().err
    first = server.items()
    assert (first["ZZ1"][1].start, first["ZZ1"][1].alarms) == ("2027-01-14T07:00Z", [3600])
    assert "caldav" not in app.sync().err

    origin.answer = document(flight(departure="13:05", arrival="14:00"), flight("ZZ2", status="cancelled"))
    assert "caldav: 2 updated\n" in app.sync().err
    second = server.items()
    assert second["CANCELLED ZZ2"][0] == first["ZZ2"][0] and second["ZZ1"][0] == first["ZZ1"][0]
    assert (second["ZZ1"][1].start, second["ZZ1"][1].sequence) == ("2027-01-14T12:05Z", first["ZZ1"][1].sequence + 1)

    origin.answer = document(flight(departure="13:05", arrival="14:00"))
    assert "caldav" not in app.sync().err and "caldav: 1 deleted\n" in app.sync().err
    assert list(server.items()) == ["ZZ1"]


def test_other_peoples_events_and_other_calendars_are_left_alone(app, origin, server):
    app.sync()
    server.send("PUT", server.collection + "dentist.ics", DENTIST)
    collection = {name: value for name, value in server.settings.items() if name != "calendar"}
    collection["url"] += server.collection
    calendars = {
        "main": {"caldav": server.settings, "where": ["flight = ZZ1"]},
        "other": {"caldav": collection, "title": "Other {flight}"},
    }
    app.configure({"a": {"url": origin.url}}, calendars)
    app.sync()
    assert "caldav" not in app.sync().err
    assert sorted(server.items()) == ["Dentist", "Other ZZ1", "Other ZZ2", "ZZ1"]


def test_an_edited_or_deleted_event_is_restored(app, server):
    app.sync()
    (edited, before), (deleted, _) = server.items()["ZZ1"], server.items()["ZZ2"]
    edit = server.send("GET", edited).replace(b"SUMMARY:ZZ1", b"SUMMARY:Mine")
    server.send("PUT", edited, edit.replace(b"SEQUENCE:%d" % before.sequence, b"SEQUENCE:%d" % (before.sequence + 5)))
    server.send("DELETE", deleted)
    assert "1 created, 1 updated" in app.sync().err
    assert sorted(server.items()) == ["ZZ1", "ZZ2"] and server.items()["ZZ1"][1].sequence > before.sequence + 5


def test_lost_state_makes_no_duplicates_and_deletes_nothing_early(app, origin, server):
    for date, departure in (("2027-01-14", "23:30"), ("2027-01-15", "00:30")):
        origin.answer = document(
            flight("ZZ1", date, departure=departure, arrival="01:25"), flight("ZZ2", notes="a, b; c\nd")
        )
        app.sync()
    before, answer = server.items(), origin.answer
    shutil.rmtree(app / "state")
    origin.answer = Reply(status=503)
    app.sync(code=3)
    origin.answer = answer
    assert "caldav" not in app.sync().err and server.items() == before

    origin.answer = answer.replace("00:30", "00:50")
    assert "caldav: 1 updated\n" in app.sync().err
    after = server.items()["ZZ1"][1]
    assert after.uid == before["ZZ1"][1].uid and after.sequence > before["ZZ1"][1].sequence


def test_a_wrong_password_names_the_remedy(app, server):
    app.write("flightcal.yaml", (app / "flightcal.yaml").read_text().replace(PASSWORD, "wrong-sesame"))
    said = app.sync(code=3).err
    assert "check username and password" in said and "sesame" not in said
    assert "401" in app.status()["calendars"]["main"]["targets"]["caldav"]["last_error"]


def test_a_kill_in_mid_sync(app, origin, server):
    origin.answer = document(*fleet(80))
    process = app.spawn(BINARY, "sync", "--now", NOW)
    eventually(lambda: server.collection and server.children(server.collection))
    process.kill()
    process.wait()
    assert "updated" not in app.sync().err and len(server.items()) == 80
