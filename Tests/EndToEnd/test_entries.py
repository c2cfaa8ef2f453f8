"""What a calendar app shows."""

import pytest
from harness.flights import document, flight, table
from harness.reading import accounts, entries_in

TRIP = flight(
    "ba 0117",
    route="LHR-JFK",
    departure="08:20",
    arrival="11:05",
    departure__terminal="5",
    departure__gate="B32",
    arrival__baggage="7",
    seat="23A",
    booking="QX7Z9P",
    codeshares="AA6135",
)


def test_an_entry_says_what_a_traveller_needs(app):
    (entry,) = app.entries(table(TRIP), "--alarm", "3h")
    assert entry.title == "BA117 LHR → JFK" and entry.alarms == [3 * 3600]
    for fact in ("08:20", "11:05", "Terminal 5", "Gate B32", "Belt 7", "Seat 23A", "AA6135"):
        assert fact in entry.description
    assert "Heathrow" in entry.component["LOCATION"] and round(entry.component["GEO"].latitude) == 51


def test_a_moment_is_a_slot_at_the_keys_airport(app):
    flags = "--key arrival --layout moment --offset 35m --length 45m --title".split()
    (entry,) = app.entries(table(TRIP), *flags, "{flight} from {departure.city} at {arrival:h:mm a}")
    assert (entry.title, entry.start, entry.end) == (
        "BA117 from London at 11:05 AM",
        "2027-01-14T16:40Z",
        "2027-01-14T17:25Z",
    )
    assert "JFK" in entry.component["LOCATION"]


def test_an_hourly_entry_lists_its_flights(app):
    rows = [
        flight("ZZ1", arrival="14:05"),
        flight("ZZ2", arrival="14:10", arrival__estimated="14:50"),
        flight("ZZ3", arrival="16:00"),
    ]
    entries = app.entries(table(*rows), "--key", "arrival", "--layout", "hourly")
    assert [entry.title for entry in entries] == ["14:00 · 2 arrivals, 1 late", "16:00 · 1 arrival"]
    assert (entries[0].start, entries[0].end) == ("2027-01-14T13:00Z", "2027-01-14T14:00Z")
    assert [line[:9] for line in entries[0].description.splitlines()] == ["14:05 ZZ1", "14:50 ZZ2"]


def test_a_cancelled_flight_keeps_its_place_and_frees_the_time(app):
    row = flight("ZZ121", "2027-11-19", "EDI-BRU", "17:25", "20:10")
    (before,) = app.entries(table(row), "--alarm", "1h")
    cancelled = table(row | {"status": "Canceled"})
    (after,) = app.entries(cancelled, "--alarm", "1h", now="2027-01-02T00:00Z")
    assert (after.uid, after.start, after.end) == (before.uid, before.start, before.end)
    assert after.title.startswith("CANCELLED") and after.sequence > before.sequence
    assert after.component["TRANSP"] == "TRANSPARENT" and "STATUS" not in after.component and after.alarms == []
    assert app.entries(cancelled, "--cancelled", "status")[0].component["STATUS"] == "CANCELLED"
    assert app.entries(cancelled, "--cancelled", "drop") == []


def test_a_past_flight_has_no_alarm(app):
    assert app.entries(table(flight(date="2019-01-14")), "--alarm", "3h")[0].alarms == []


def test_codeshare_rows_fold_into_the_operating_flight(app):
    numbers = {"YY4909": "ZZ909", "ZZ909": "", "XX7009": "ZZ909", "YY55": ""}
    rows = table(
        *(flight(own, "2027-10-05", "ZRH-OPO", "07:20", "09:00", operated_as=by) for own, by in numbers.items())
    )
    assert {row["flight"]: row.get("codeshares") for row in app.records(rows)} == {
        "ZZ909": ["XX7009", "YY4909"],
        "YY55": None,
    }
    assert [hour["count"] for hour in app.timeline(rows)["hours"]] == [2]
    assert [row["flight"] for row in app.records(rows, "--where", "flight=yy 4909")] == ["ZZ909"]
    assert accounts(app.convert(rows).err) == {"read": 4, "written": 2, "merged": 2, "rejected": 0}


def test_text_stays_text(app):
    note, title = "Meet Ilse, door 3; bags C:\\new\r\nCall first", "x" * 65 + "🛬 Tromsø"
    row = flight(
        notes=note, title=title, url="https://example.org/\r\nATTENDEE:mailto:a@example.org", seat="1\x00A\x1b[2J"
    )
    (entry,) = app.entries(document(row))
    assert entry.title == title and note.replace("\r\n", "\n") in entry.description
    assert "ATTENDEE" not in entry.component and "%0D%0A" in entry.component["URL"]
    assert "\x1b" not in app.run("timeline", app.input(table(flight(passenger="A\x1b[2J")))).out


def test_text_of_every_length_folds_cleanly(app):
    texts = [letter * length for letter in "xø🛬" for length in range(1, 160)]
    rows = [
        {"uid": f"{'u' * len(text)}{index}", "title": text, "start": "2027-01-14T08:00Z"}
        for index, text in enumerate(texts)
    ]
    assert [entry.title for entry in app.entries(table(*rows))] == texts


@pytest.mark.parametrize("kind", ["ics", "csv", "jsonl"])
def test_hidden_values_reach_no_output(app, kind):
    row = TRIP | {"notes": "Quote qx7z9p at the desk", "url": "https://example.org/?pnr=QX7Z9P"}
    text = app.convert(table(row), "--as", kind, "--hide", "booking", "--hide", "seat").out.replace("\r\n ", "")
    assert "at the desk" in text and "QX7Z9P" not in text.upper() and "23A" not in text


def test_a_calendar_with_no_events_is_valid(app):
    assert entries_in(app.convert(table()).stdout) == []


@pytest.mark.parametrize(
    "flags, kept",
    [
        (["--where", "arrival.airport=engm,trd"], ["ZZ1", "ZZ3"]),
        (["--where", "status != cancelled", "--where", "departure >= 09:00"], ["ZZ2"]),
        (["--where", "departure.delay>=30"], ["ZZ2"]),
        (["--where", "arrival.city ~ BERG"], ["ZZ2"]),
        (["--since", "2027-01-14T07:30Z", "--until", "2027-01-14"], ["ZZ1", "ZZ2"]),
        (["--since", "14d"], ["ZZ3"]),
    ],
)
def test_filters(app, flags, kept):
    rows = [
        flight("ZZ1"),
        flight("ZZ2", route="OSL-BGO", departure__estimated="09:10"),
        flight("ZZ3", "2027-01-15", "BGO-OSL", "10:00", "11:00", status="cancelled"),
    ]
    assert [row["flight"] for row in app.records(table(*rows), *flags)] == kept


def test_inputs_merge_into_one_flight_with_both_ends(app):
    app.write("from.csv", "flight,date,from,to,departure,gate\nZZ1,2027-01-14,OSL,TRD,23:30,A4\n")
    app.write("to.csv", "flight,from,to,arrival,belt\nZZ1,OSL,TRD,2027-01-15 00:25,2\n")
    app.write("own.csv", "flight,date,seat\nzz 001,2027-01-14,3C\n")
    (entry,) = entries_in(app.run("convert", "own.csv", "from.csv", "to.csv").stdout)
    assert (entry.start, entry.end) == ("2027-01-14T22:30Z", "2027-01-14T23:25Z")
    assert all(fact in entry.description for fact in ("Gate A4", "Belt 2", "Seat 3C"))


def test_distinct_rows_never_collapse_and_keep_their_uids_in_a_longer_log(app):
    rows = [flight(passenger="A"), flight(passenger="B"), flight(""), flight("", departure="18:00", arrival="18:55")]
    uids = {entry.uid for entry in app.entries(table(*rows))}
    assert len(uids) == 4 and uids < {entry.uid for entry in app.entries(table(flight("ZZ9"), *reversed(rows)))}


def test_a_users_own_airport(app):
    app.write("airports.csv", "code,name,tz\nXGF,Grandpa's field,Asia/Kathmandu\n")
    assert app.entries(table(flight(route="XGF-KTM")), "--airports", "airports.csv")[0].start == "2027-01-14T02:15Z"
