#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# guest.sh quick|full [PATTERN]: run the cases, or those whose names match, in a guest.
# A quick run has each case on one block. A full one has the slow cases too, and has
# most cases on each variant of block.

. /tests/lib/tap.sh

# A case can end at any point, so it leaves these for restore() to put back.
settings=$(grep -s . /sys/devices/system/cpu/cpu*/online /sys/kernel/rcu_expedited \
	/proc/sys/kernel/perf_event_paranoid /proc/sys/kernel/sched_rt_runtime_us \
	/sys/kernel/debug/sched/fair_server/cpu*/runtime)

restore()
{
	echo "$settings" | while IFS=: read -r file value; do
		read -r now <"$file"
		[ "$now" = "$value" ] || echo "$value" >"$file"
	done
}

pmu-moves "$1" >/tmp/cases || exit
while read -r name pmu title; do
	# shellcheck disable=SC2254
	case $name in ${2:-*}) ;; *) continue ;; esac
	if [ "$pmu" = - ]; then
		skip "$name: $title" "needs our patches to the perf core"
	else
		check "$pmu: $name: $title" pmu-moves "$name" "$pmu"
		restore
		[ $tap_failed = 0 ] || load-drivers
	fi
done </tmp/cases
finish
