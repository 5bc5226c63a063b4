#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# pmu-bench-pem RUNS: both PEM drivers are modules, so they take turns in one guest.

set -eo pipefail

KMALLOC=/sys/kernel/tracing/events/kmem/kmalloc
HISTOGRAM=hist:keys=call_site.sym:vals=bytes_alloc

# All that the modules' own code has asked kmalloc for since they were loaded, per block.
bytes_per_block()
{
	awk -v row="$1" '/\[(mmio_pmu|marvell_pem_pmu)\]/ { sum += $NF }
		END { print row, sum / 16; exit !sum }' $KMALLOC/hist
}

# measure LOAD_COMMAND...
measure()
{
	echo $HISTOGRAM >$KMALLOC/trigger
	"$@"
	bytes_per_block bytes-0
	pmu-bench pem
	pmu-bench 27
	bytes_per_block bytes-432
	pmu-bench 270
	bytes_per_block bytes-4320
	echo "!$HISTOGRAM" >$KMALLOC/trigger
	rmmod marvell_pem_pmu
}

mount -t tracefs tracefs /sys/kernel/tracing
for _ in $(seq "$1"); do
	measure insmod /mainline/marvell_pem_pmu.ko | sed 's/^/pem mainline /'
	measure modprobe marvell_pem_pmu | sed 's/^/pem ours /'
done
