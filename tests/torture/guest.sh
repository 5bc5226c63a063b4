#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# guest.sh SEED SECONDS: torture each variant of block in a guest for about that long.
# With 0 seconds, it runs only two rounds of the random test.

. /tests/lib/tap.sh

seed=$1 seconds=$2
FAILSLAB=/sys/kernel/debug/failslab
KMEMLEAK=/sys/kernel/debug/kmemleak

# torture TEST PERCENT TITLE: its figures are shown even if it passes.
torture()
{
	local command="pmu-torture $1 $pmu $seed $((seconds * $2 / 100))" status

	$command >/tmp/output 2>&1
	status=$?
	sed "s/^/# $command: /" /tmp/output
	check "$pmu: $3" test $status = 0
	[ $status = 0 ] || reset-guest
}

# An object is reported once it is 5 s old and two scans have found it unchanged.
no_leaks()
{
	sleep 5
	echo scan >"$KMEMLEAK" && echo scan >"$KMEMLEAK" && equal "" "$(cat "$KMEMLEAK")"
}

# filter_failslab require|reject FUNCTION: which allocations can fail, by their call stack.
filter_failslab()
{
	# shellcheck disable=SC2046
	set -- "$1" $(grep -m1 -A1 " [tT] $2$" /proc/kallsyms)
	echo "0x$2" >"$FAILSLAB/$1-start"
	echo "0x$5" >"$FAILSLAB/$1-end"
}

if [ -d $FAILSLAB ]; then
	filter_failslab require platform_probe
	filter_failslab reject acpi_dev_pm_attach
	echo 32 >$FAILSLAB/stacktrace-depth
	echo N >$FAILSLAB/ignore-gfp-wait
	echo 0 >$FAILSLAB/verbose
fi
# Hotplug waits for many grace periods, and each failed probe logs its error.
echo 1 >/sys/kernel/rcu_expedited
[ "$seconds" = 0 ] || dmesg -n 2

for pmu in $(pmu-torture list); do
	torture random 55 "counts are right through random operations and moves"
	[ "$seconds" != 0 ] || continue
	torture suspend 15 "counts are right through suspends"
	torture reload 15 "the driver loads and unloads during hotplug"
	[ ! -d $FAILSLAB ] ||
		torture probe 15 "a probe whose allocation fails leaves nothing behind"
done
[ "$seconds" = 0 ] || [ ! -e $KMEMLEAK ] || check "kmemleak finds nothing" no_leaks
finish
