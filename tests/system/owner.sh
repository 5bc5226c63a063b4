# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Which CPU owns a block. The machine has CPUs 0-1 on node 0, and CPUs 2-3, two
# StarLink blocks and some others on node 1.
# It boots with "maxcpus=1 isolcpus=3 threadirqs".

. /tests/system/lib.sh

A=starfive_starlink_pmu_c900000
B=starfive_starlink_pmu_c910000
IRQ=/proc/irq/$(awk -F '[ :]+' "/$A/"' { print $2 }' /proc/interrupts)

owners()
{
	pmu-model list | while read -r pmu _; do cat "$PMUS/$pmu/cpumask"; done | sort -u
}

# owner_after CPU 0|1 OWNER: once that CPU has come or gone, OWNER has the PMUs and the interrupt.
owner_after()
{
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online" && pmu-model starlink inject 0x403 1 &&
		equal "$3 $3" "$(owners) $(cat "$IRQ/effective_affinity_list")"
}

check "several blocks are named by address" equal "$A $B" "$(cd $PMUS && echo starfive*)"
check "the plain name sums them" counted 42 "$(on_all starfive_starlink_pmu writeback)" \
	"pmu-model $A inject 0x403 30; pmu-model $B inject 0x403 12"

check "an isolated CPU on the device's node does not take over" owner_after 3 1 0
check "a CPU that is no better than the owner does not take over" owner_after 1 1 0

# Count through all the moves. perf is told to end by the closing of its workload's input.
mkfifo started end
others=$(pmu-model list | awk '$2 != "starlink" { printf ",%s/event=1/", $1 }')
counts "$A/writeback/,$B/writeback/$others" 'echo >started; cat end' >moved &
cat started >/dev/null

check "a housekeeping CPU on the node waits while events are open" owner_after 2 1 0
check "it takes over when the owner, CPU 0, goes offline" owner_after 0 0 2
check "when it leaves, a housekeeping CPU comes before the node" owner_after 2 0 1
check "CPU 0 does not take the PMUs back" owner_after 0 1 1
check "open events stay where they are when the node's CPU returns" owner_after 2 1 1

: >end
wait
check "counts are exact through all these moves" contains '^5 5( 0)+$' "$(cat moved)"
check "the node's CPU takes over once the events are closed" owner_after 2 1 2

unload_drivers
load-drivers
check "probe picks the best CPU" equal 2 "$(owners)"
finish
