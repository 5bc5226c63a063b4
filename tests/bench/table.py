# SPDX-License-Identifier: GPL-2.0-only
"""Make reST tables of the logs that lines of "compare|bench DRIVERS LOG" name.

The status is 1 if our drivers fail a test, or if mainline's for some block fail none.
"""

import re
import sys
from collections import defaultdict

HEADING = """\
.. SPDX-License-Identifier: GPL-2.0-only
.. "make results" writes this page. Do not edit it.

=================================
Results beside mainline's drivers
=================================

All of this was measured on emulated hardware, with Debian's kernels: its newest for arm64,
and its stable one for riscv64 and armhf. ``make results`` writes this page again.
:doc:`mmio-pmu-conformance` says how a count is judged, and :doc:`mmio-pmu-cost` how the
costs are measured. Two values in a cell are mainline's, then ours.
"""
LEGEND = """\
An empty cell is a test for other blocks. A skip is for lack of a feature, in the driver or
the machine. A test marked (A) rests on behaviour that the hardware is only assumed to have.
``ok*`` was exact but for losses that the driver reported. ``rule`` failed only by breaking a
rule of the model.
"""
COSTS = {
    "slices": "Slices",
    "ipis": "IPIs for a read from another CPU",
    "read-accesses": "Accesses for a read",
    "restart-accesses": "Accesses to restart 1 of 8 events",
    "longest": "Most accesses with interrupts off",
    "idle": "Accesses and interrupts while idle",
    "read": "Instructions for a local read",
    "restart": "Instructions to restart 1 of 8 events",
    "restart-many": "The same among 256, for each event",
    "bytes": "Bytes that a block's probe allocates",
}
ILLEGAL = "# the driver made illegal register accesses\n"
TOTALS = """
A test that only broke a rule made a register access which the model forbids, such as
configuring a running counter. The hardware may well allow it, so those are not counted as
failed. Not every failure is a wrong count, and one fault can fail several tests."""
DRIVERS = ("mainline", "ours")


def table(title, rows):
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["=" * width for width in widths]
    print(f"\n{title}\n{'=' * len(title)}\n")
    for row in (rule, rows[0], rule, *rows[1:], rule):
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def cell(values, block, row):
    return " / ".join(values[block, side][row] for side in DRIVERS if row in values[block, side])


def read_tests(text, drivers, results, titles, causes):
    """The results come in the order of the list, over any number of boots."""
    tests = dict.fromkeys(re.findall(r"^test (\S+): (\w+): (.*)", text, re.M))
    blocks = dict(re.findall(r"^# (\S+) is an emulated (\S+)", text, re.M))
    text = re.sub(r"^# (\S+ is an emulated|Totals|Planned).*\n", "", text, flags=re.M)
    lines = re.findall(r"((?:^# .*\n)*)^((?:not )?ok.*)", text, re.M)
    for (pmu, name, title), (cause, line) in zip(tests, lines, strict=True):
        result = "skip" if "# SKIP" in line else "ok*" if "[less" in line else "ok"
        if line.startswith("not"):
            result = "rule" if cause == ILLEGAL else "FAIL"
            causes.append(f"{blocks[pmu]}, {drivers}: {name}: "
                          + "; ".join(cause[2:-1].split("\n# ")))
        results[blocks[pmu], drivers][name] = result
        titles[name] = title


def show_tests(results, titles):
    blocks = sorted({block for block, _ in results})
    columns = {"Tests": "", "Failed": "FAIL", "Only broke a rule": "rule", "Skipped": "skip"}
    counts = defaultdict(dict, {
        side: {column: str(sum(word in result for result in tests.values()))
               for column, word in columns.items()} for side, tests in results.items()})
    table("Conformance", [["Block", *columns]] +
          [[block, *(cell(counts, block, column) for column in columns)] for block in blocks])
    print(TOTALS)
    table("Each test", [["Test", *blocks, "What it shows"]] +
          [[name, *(cell(results, block, name) for block in blocks), titles[name]]
           for name in sorted(titles)])
    print(f"\n{LEGEND}", end="")
    return all((drivers == "ours") == (count["Failed"] == count["Only broke a rule"] == "0")
               for (_, drivers), count in counts.items() if count)


def show_costs(costs):
    blocks = sorted({block for block, _ in costs})
    rows = [["Cost", *blocks]]
    for row, label in COSTS.items():
        rows.append([label, *(cell(costs, block, row) for block in blocks)])
        sides = [[costs[block, side].get(row) for side in DRIVERS] for block in blocks]
        if row in ("read", "restart") and all(map(all, sides)):
            rows.append(["Ours over mainline's", *(f"{int(b) / int(a):.2f}" for a, b in sides)])
    table("Costs", rows)


def main():
    results, costs, titles, causes = defaultdict(dict), defaultdict(dict), {}, []
    for what, drivers, path in (line.rstrip("\n").split(maxsplit=2) for line in sys.stdin):
        with open(path, encoding="utf-8", errors="replace") as log:
            if what == "compare":
                read_tests(log.read(), drivers, results, titles, causes)
                continue
            for block, row, value in map(str.split, log):
                costs[block, drivers][row] = f"{float(value):.0f}"

    page = "--page" in sys.argv
    print("\n".join(causes), file=sys.stderr if page else sys.stdout)
    print(HEADING if page else "All of this was measured on emulated hardware.\n", end="")
    if costs:
        show_costs(costs)
    if results and not show_tests(results, titles):
        sys.exit("ours fail a test, or mainline's fail none")


if __name__ == "__main__":
    main()
