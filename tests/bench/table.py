# SPDX-License-Identifier: GPL-2.0-only
"""Turn lines of "BLOCK DRIVER ROW VALUE", in the order of the runs, into tables."""

import statistics
import sys
from collections import defaultdict

BOTH = [
    ("ipis", "IPIs per read from another CPU"),
    ("remote", "Time of that read, us"),
    ("remote-over-local", "  over a local one"),
    ("local", "Time of a local read, us"),
    ("local-over-dummy", "  over that of a dummy event"),
    ("local-over-mainline", "  and that over mainline's"),
    ("read-accesses", "Register accesses per read"),
    ("restart-accesses", "Accesses to stop and start 1 of 8 events"),
    ("restart", "Time of that, us"),
    ("idle", "Accesses and interrupts while no one counts"),
]
PEM = [
    ("split-accesses-1", "Accesses per split read, 1 bank in use"),
    ("split-accesses-4", "  4 banks in use"),
    ("bytes-0", "Bytes per block, no event open"),
    ("bytes-432", "  432 events open"),
    ("bytes-4320", "  4320 events open"),
    ("read-432", "Time of a local read, 432 events open, us"),
    ("read-4320", "  4320 events open"),
    ("restart-432", "Time to reschedule an event, 432 open, us"),
    ("restart-4320", "  4320 events open"),
]
DRIVERS = ("mainline", "ours")


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{round(value, 2):.3g}"


def cell(values: list[float]) -> str:
    low, high = figure(min(values)), figure(max(values))
    return low if low == high else f"{figure(statistics.median(values))} ({low}-{high})"


def show(title: str, rows: list[tuple[str, str]], runs: dict) -> None:
    for driver in DRIVERS:
        row = "local-over-dummy"
        pairs = zip(runs[driver, row], runs["mainline", row], strict=True)
        runs[driver, "local-over-mainline"] = [own / mainline for own, mainline in pairs]

    print(f"\n{title:<45}{'Mainline':<20}Ours")
    for row, label in rows:
        mainline, ours = (cell(runs[driver, row]) for driver in DRIVERS)
        print(f"{label:<45}{mainline:<20}{ours}")


def main() -> None:
    blocks: dict = defaultdict(lambda: defaultdict(list))
    for line in sys.stdin:
        block, driver, row, value = line.split()
        blocks[block][driver, row].append(float(value))

    runs = len(blocks["pem"]["ours", "local"])
    print(f"Emulated hardware. Median (lowest-highest) of {runs} alternating runs.")
    show("StarLink, riscv64, stock kernel", BOTH, blocks["starlink"])
    show("16 PEMs, arm64, newest kernel", BOTH + PEM, blocks["pem"])


if __name__ == "__main__":
    main()
