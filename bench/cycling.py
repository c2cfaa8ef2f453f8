"""What the daemon's cycles cost."""

import signal
import statistics
import time
from datetime import UTC, datetime, timedelta

from harness.origin import Origin
from harness.strict_dav import COLLECTION, StrictServer
from harness.workspace import ROOT, Daemon, Workspace, eventually
from measuring import descriptors, megabytes, settled_seconds, show

TABLE = [line.split("\t") for line in (ROOT / "Resources/airports.tsv").read_text().splitlines()]
AIRPORTS = [cells[0] for cells in TABLE if cells[0] and "International" in cells[2]][:100]


def board(count: int, late: range = range(0), minutes: int = 30) -> str:
    """A day of invented flights from a hundred airports, of which some are late."""
    rows = ["flight,from,to,departure,arrival,departure.estimated,departure.gate"]
    for number in range(count):
        leaves = datetime(2027, 1, 2, tzinfo=UTC) + timedelta(minutes=number * 7 % 1440)
        estimate = f"{leaves + timedelta(minutes=minutes):%FT%RZ}" if number in late else ""
        flight, route = (
            f"Z{number // 5000 + 65:c}{number % 5000 + 1}",
            f"{AIRPORTS[number % 100]},{AIRPORTS[(number + 7) % 100]}",
        )
        rows.append(f"{flight},{route},{leaves:%FT%RZ},{leaves + timedelta(hours=2):%FT%RZ},{estimate},B{number % 40}")
    return "\n".join(rows) + "\n"


def poll(daemon: Daemon) -> None:
    """Asks for a cycle, and waits until it has revised something."""
    before = daemon.metric("entries_rendered_total")
    daemon.signal(signal.SIGUSR1)
    while daemon.metric("entries_rendered_total") == before:
        time.sleep(0.002 if before < 50_000 else 0.02)


def change(app: Workspace) -> None:
    """A cycle over 10,000 events with one changed, beside the first; the median of nine"""
    for name in ("file", "caldav"):
        feed, server = Origin(board(10_000)), StrictServer()
        caldav = Origin(server)
        targets = {"file": "main.ics", "serve": "public"} | (
            {"caldav": {"url": caldav.url + COLLECTION}} if name == "caldav" else {}
        )
        app.configure({"live": {"url": feed.url}}, {"main": targets}, state=name)
        daemon = app.start()
        daemon.logs("10000 created" if name == "caldav" else "10000 written")
        readings = [settled_seconds(daemon.process.pid)]
        for number in range(1, 10):
            feed.answer = board(10_000, late=range(number))
            daemon.signal(signal.SIGUSR1)
            daemon.logs("1 updated" if name == "caldav" else ", 1 written", times=number)
            readings.append(settled_seconds(daemon.process.pid))
        later = statistics.median(after - before for before, after in zip(readings, readings[1:], strict=False))
        show(f"to {name}: processor time of the first cycle", readings[0] * 1000, "ms")
        show(f"to {name}: processor time of a later one", later * 1000, "ms")
        show(f"to {name}: share", later / readings[0], most=0.2)
        show(f"to {name}: entries rendered in each", (daemon.metric("entries_rendered_total") - 10_000) / 9, most=1)
        if name == "caldav":
            show("PUTs in each", (len(caldav.methods("PUT")) - 10_000) / 9, most=1)
        daemon.stop()


def world(app: Workspace) -> None:
    """100,000 live flights in 100 calendars, each written and served"""
    feed = Origin(board(100_000))
    calendars = {
        code: {"where": [f"departure.airport = {code}"], "file": f"{code}.ics", "serve": "public"} for code in AIRPORTS
    }
    app.configure({"live": {"url": feed.url}}, calendars)
    start, daemon = time.perf_counter(), app.start()
    eventually(lambda: all((app / f"{code}.ics").exists() for code in AIRPORTS))
    show("the first cycle", time.perf_counter() - start, "s", most=10)
    seconds = []
    for minutes in range(30, 80, 10):
        feed.answer, start = board(100_000, late=range(10_000), minutes=minutes), time.perf_counter()
        poll(daemon)
        daemon.serving(f"/calendars/{AIRPORTS[0]}.ics")
        seconds.append(time.perf_counter() - start)
    show("a cycle in which a tenth changed; the slowest of five", max(seconds), "s", most=10)
    show("peak memory", megabytes(daemon.process.pid, "VmHWM"), "MB", most=500)


def idle(app: Workspace) -> None:
    """One airport's 600 flights through 10,000 cycles, in each of which one changes"""
    boards = [board(600, late=range(1), minutes=30 + 10 * turn) for turn in range(2)]
    feed = Origin(boards[1])
    app.configure({"live": {"url": feed.url}}, {"main": {"file": "main.ics", "serve": "public"}})
    daemon, readings = app.start(), []
    daemon.serving("/calendars/main.ics")
    pid = daemon.process.pid
    show("memory when idle", megabytes(pid), "MB", most=40)
    for number in range(10_000):
        feed.answer, feed.requests = boards[number % 2], []
        poll(daemon)
        if number % 1000 == 999:
            settled_seconds(pid)
            readings.append((megabytes(pid), descriptors(pid), (app / "state/state.sqlite").stat().st_size / 1000))
    for column, (label, unit) in enumerate([("memory", "MB"), ("descriptors", ""), ("state", "kB")]):
        show(f"{label} after 1,000 cycles", readings[0][column], unit)
        show(f"{label} after 10,000", readings[-1][column], unit, most=round(readings[0][column] * 1.05, 1))
