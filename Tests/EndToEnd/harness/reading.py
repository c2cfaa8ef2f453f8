"""Reading flightcal's output with libraries that share no code with it."""

import os
import re
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime

import icalendar


def utc(value):
    """`2027-01-14T08:20Z` for a time or its RFC 3339 text; a date as it is."""
    if isinstance(value, str) and "T" in value:
        value = datetime.fromisoformat(value)
    if not isinstance(value, datetime):
        return value and str(value)
    assert value.tzinfo, "a floating time"
    return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%MZ")


@dataclass
class Entry:
    uid: str
    title: str
    start: str
    end: str
    description: str
    sequence: int
    modified: datetime
    component: icalendar.Event

    @property
    def alarms(self):
        return [-alarm["TRIGGER"].dt.total_seconds() for alarm in self.component.walk("VALARM")]


def check_form(data):
    assert data.endswith(b"END:VCALENDAR\r\n")
    for line in data.split(b"\r\n")[:-1]:
        assert 0 < len(line) <= 75 and line != b" " and not re.search(r"[\x00-\x08\x0a-\x1f\x7f]", line.decode()), line
    if checker := os.environ.get("FLIGHTCAL_ICS_CHECKER"):
        verdict = subprocess.run([checker, "-"], input=data, capture_output=True)
        assert verdict.returncode == 0, verdict.stdout + verdict.stderr


def entries_in(data, is_own=True):
    """The events of a calendar, which must be well formed if flightcal wrote it."""
    if is_own:
        check_form(data)
    calendar = icalendar.Calendar.from_ical(data)
    assert calendar.subcomponents and not any(component.errors for component in calendar.walk())
    entries = [entry(event) for event in calendar.walk("VEVENT")]
    assert len({entry.uid for entry in entries}) == len(entries), "a UID is used twice"
    return entries


def entry(event):
    return Entry(
        uid=str(event["UID"]),
        title=str(event["SUMMARY"]),
        start=utc(event["DTSTART"].dt),
        end=utc(event["DTEND"].dt),
        description=str(event.get("DESCRIPTION", "")),
        sequence=int(event.get("SEQUENCE", 0)),
        modified=event["LAST-MODIFIED"].dt if "LAST-MODIFIED" in event else None,
        component=event,
    )


def accounts(message):
    """The counts in a command's closing line."""
    return {word: int(count) for count, word in re.findall(r"(\d+) (\w+)", message.splitlines()[-1])}
