# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# perf's other work goes on undisturbed by our PMUs, and its own tests accept them.

. /tests/system/lib.sh

# shellcheck disable=SC2016
BUSY='i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done'

records()
{
	contains '\([1-9][0-9]* samples\)' "$(perf record -o /tmp/perf.data "$@" sh -c "$BUSY" 2>&1)"
}

# The events that plain perf stat prints, and which of them it could not count.
default_events()
{
	perf stat -x ';' true 2>&1 | awk -F ';' '$3 { print $3, $1 ~ /not supported/ }'
}

stat_is_undisturbed()
{
	local with without

	with=$(default_events)
	unload_drivers || return
	without=$(default_events)
	load-drivers
	contains 'task-clock 0' "$with" && equal "$without" "$with"
}

# perf_test NAME [PART]: that part, or every part, passes. perf's status does not say.
perf_test()
{
	local number output

	# By name, perf would run only the parts whose own names match.
	number=$(perf test list 2>&1 | sed -n "s/^ *\([0-9]*\): $1.*/\1/p" | head -n 1)
	output=$(perf test "${number:?}" 2>&1 | grep -E "${2:-}.*: *(Ok|Skip|FAILED)")
	contains Ok "$output" && ! echo "$output" | grep -v Ok
}

check "plain perf stat gives the same events with and without the drivers" stat_is_undisturbed
if [ "$BOOT" = imx6 ]; then
	skip "perf record samples" "the emulated Cortex-A9's own counters do not always count"
else
	check "plain perf record samples" records
	check "perf record -e cycles samples" records -e cycles
fi
if [ "$KERNEL" = oldest ]; then
	skip "perf test: sysfs PMU tests" "perf 6.1 lacks them"
	skip "perf test: all PMU events parse" "perf 6.1 skips it in this guest"
else
	check "perf test: sysfs PMU tests" perf_test 'Sysfs PMU tests'
	check "perf test: all PMU events parse" perf_test 'Parse event definition' 'all PMU events'
fi
# This runs perf once for each event, and a CPU's PMU has a great many.
[ "$BOOT" = imx6 ] || check "perf test: perf all PMU test" perf_test 'perf all PMU test'
if [ "$KERNEL" = newest ]; then
	check "perf test: uncore event sorting" perf_test 'Uncore event sorting'
	check "perf test: events uniquifying" perf_test 'perf stat events uniquifying'
fi
finish
