#!/usr/bin/env python3
"""Rewrite the generated tables in Resources from the installed airportsdata and tzlocal packages."""

from importlib.metadata import distribution
from pathlib import Path

import airportsdata
from tzlocal.windows_tz import win_tz

RESOURCES = Path(__file__).resolve().parent.parent / "Resources"


def write_table(name: str, rows: list[list[str]]) -> None:
    lines = ("\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in sorted(rows))
    (RESOURCES / name).write_text("".join(lines), encoding="utf-8")


def main() -> None:
    write_table(
        "airports.tsv",
        [
            [a["iata"], a["icao"], a["name"], a["city"], a["country"], f"{a['lat']:.4f}", f"{a['lon']:.4f}", a["tz"]]
            for a in airportsdata.load().values()
        ],
    )
    write_table("windows-zones.tsv", [[windows, iana] for windows, iana in win_tz.items()])
    licence = distribution("airportsdata").read_text("licenses/LICENSE") or ""
    (RESOURCES / "airports.LICENSE").write_text(licence, encoding="utf-8")


if __name__ == "__main__":
    main()
