"""An invented file in each of other people's formats."""

import json

import pytest
from harness.reading import utc


def ssim(mode, times):
    leg = {
        1: "3 BA  1170101J14JAN2728JAN27   4",
        37: f"LHR{times[0] * 2}+0000",
        55: f"JFK{times[1] * 2}-0500",
        193: "00",
    }
    line = ""
    for position, text in leg.items():
        line = line.ljust(position - 1) + text
    return "\n".join(
        record.ljust(200) for record in ("1AIRLINE STANDARD SCHEDULE DATA SET", f"2{mode}BA", line, "5 BA")
    )


def ics(uid, summary, description):
    times = "DTSTART:20270114T082000Z\nDTEND:20270114T160500Z"
    properties = f"UID:{uid}\n{times}\nSUMMARY:{summary}\nDESCRIPTION:{description}"
    return f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{properties}\nEND:VEVENT\nEND:VCALENDAR\n"


RESERVATION = json.dumps(
    {
        "@type": "FlightReservation",
        "ticketToken": "barcode",
        "reservationFor": {
            "flightNumber": "117",
            "airline": {"iataCode": "BA"},
            "departureAirport": {"iataCode": "LHR"},
            "arrivalAirport": {"iataCode": "JFK"},
            "departureTime": "2027-01-14T08:20:00",
            "arrivalTime": "2027-01-14T11:05:00-05:00",
        },
    }
)
DIARY = "\nDate,Flight number,From,To,Dep time,Arr time,Duration,Seat number\n"
ENDS = "London / Heathrow (LHR/EGLL),New York / Kennedy (JFK/KJFK)"
FILES = {
    "flighty": "Date,Airline,Flight,From,To,Canceled,Gate Departure (Scheduled),Gate Arrival (Scheduled)\n"
    "2027-01-14,BAW,117,LHR,JFK,false,2027-01-14T08:20,2027-01-14T11:05",
    "myflightradar24": f"{DIARY}2027-01-14,BA0117,{ENDS},08:20:00,11:05:00,07:45:00,",
    "myflightradar24 with no arrival": f"{DIARY}2027-01-14,BA117,{ENDS},08:20:00,00:00:00,07:45:00,",
    "openflights": "2027-01-14 08:20,EGLL,JFK,117,British Airways,3451,07:45",
    "tripit": ics("item-1@tripit.com", "BA117 LHR to JFK", "[Flight] LHR to JFK"),
    "airline": ics("1", "Your flight", "Flight number: BA 117\\nFrom: London (LHR)\\nAt: New York (JFK)"),
    "schema-org": RESERVATION,
    "schema-org in a mail": f'<html><script type="application/ld+json">{RESERVATION}</script></html>',
    "bts, zip": "FlightDate,Reporting_Airline,Flight_Number_Reporting_Airline,Origin,Dest,CRSDepTime,CRSArrTime,\n"
    "2027-01-14,BA,117,LHR,JFK,0820,1105,",
    "bts, older zip": "FlightDate,UniqueCarrier,FlightNum,Origin,Dest,CRSDepTime,CRSElapsedTime\n"
    "2027-01-14,BA,117,LHR,JFK,820,465.00",
    "bts, form": "FL_DATE,OP_UNIQUE_CARRIER,OP_CARRIER_FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME\n"
    "1/14/2027 12:00:00 AM,BA,117,LHR,JFK,0820,1105",
    "bts, older form": "FL_DATE,CARRIER,FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME\n"
    "2027-01-14,BA,117,LHR,JFK,0820,1105",
    "ssim, local": ssim("L", ["0820", "1105"]),
    "ssim, utc": ssim("U", ["0820", "1605"]),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_recognised(app, name):
    records = app.records(FILES[name])
    first = records[0]
    assert (first["title"], utc(first["start"]), first["end"]) == (
        "BA117 LHR → JFK",
        "2027-01-14T08:20Z",
        "2027-01-14T11:05:00-05:00",
    )
    assert len(records) == (3 if name.startswith("ssim") else 1) and "barcode" not in str(first)


def test_placeholder_times_make_a_whole_day(app):
    (entry,) = app.entries(f"{DIARY}2009-01-14,,{ENDS},00:00:00,00:00:00,07:45:00,")
    assert (entry.title, entry.start) == ("LHR → JFK", "2009-01-14")


def test_hotels_and_trains_stay_plain_events(app):
    for text in (
        ics("item-2@tripit.com", "Check in", "[Lodging] Arrive"),
        ics("2", "Trip", "Train: LH 3456\\nFrom: (FRA)\\nAt: (MUC)"),
    ):
        assert "flight" not in app.records(text)[0]
