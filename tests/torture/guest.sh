#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# guest.sh SEED SECONDS: torture each variant of block in a guest for about that long.
# With 0 seconds, it runs only two rounds of the random test.

. /tests/lib/tap.sh

seed=$1 seconds=$2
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

# KUnit fails each allocation of a probe in turn. Here kmemleak sees what that leaves.
probes_fail()
{
	echo N >/sys/kernel/debug/failslab/ignore-gfp-wait
	echo 0 >/sys/kernel/debug/failslab/verbose
	printf mmio_pmu_probe.each_allocation_fails >/sys/module/kunit/parameters/filter_glob
	modprobe mmio_pmu_kunit && results=$(cat /sys/kernel/debug/kunit/mmio_pmu_probe/results) &&
		rmmod mmio_pmu_kunit && contains '^ok 1' "$results" && ! echo "$results" | grep SKIP
}

# Hotplug waits for many grace periods, and each failed probe logs its error.
echo 1 >/sys/kernel/rcu_expedited
[ "$seconds" = 0 ] || dmesg -n 2

for pmu in $(pmu-torture list); do
	torture random 60 "counts are right through random operations and moves"
	[ "$seconds" != 0 ] || continue
	torture suspend 20 "counts are right through suspends"
	torture reload 20 "the driver loads and unloads during hotplug"
done
if [ "$seconds" != 0 ] && [ -e $KMEMLEAK ]; then
	[ "$BOOT" != torture-odyssey-debug ] || check "each allocation of a probe can fail" probes_fail
	check "kmemleak finds nothing" no_leaks
fi
finish
