# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# uncorestat on 16 PEMs and two StarLink blocks, on the second of two NUMA nodes.

# shellcheck source=tests/uncorestat/guest/common.sh
. /common.sh

# calls SAMPLES OPTION...
calls()
{
	perf stat -x , -e raw_syscalls:sys_enter uncorestat -M pem -I 10 -n "$@" 2>&1 >/dev/null |
		cut -d , -f 1
}

# calls_per_sample OPTION...: rounded, as the calls at start-up vary by one or two.
calls_per_sample()
{
	echo $((($(calls 42 "$@") - $(calls 2 "$@") + 20) / 40))
}

# memory_after PID LINES: its private memory in kB, once ./samples has that many lines.
memory_after()
{
	while [ "$(wc -l <samples)" -lt "$2" ] && kill -0 "$1"; do
		sleep 0.2
	done
	awk '/^RssAnon/ { print $2 }' "/proc/$1/status"
}

# holding N COMMAND...: run it while the partitions 1 to N are being counted.
holding()
{
	local n="$1"

	shift
	[ "$n" -gt 0 ] || { "$@"; return; }
	holding $((n - 1)) uncorestat -o /dev/null -p "$PEM0" --partid "$n" "$@"
}

check "the JSON agrees with sysfs" agrees $PEM0 odyssey/pem.json
check "the table has every PMU and fits 80 columns" fits_80_columns $((2 + 17 + 2 + 3))
check "list shows the ACPI node, and no root port" \
	says 0 'node \\_SB_.PEMF address 0x8ef000005000 NUMA node 1 [^0-9]* owner CPU [23] Metrics' \
	uncorestat list -p 8ef000005000

check "a sample is 16 reads, a wait and a write" equal 18 "$(calls_per_sample --csv)"
check "the table also asks for the terminal's width" equal 19 "$(calls_per_sample)"

: >samples
uncorestat -M pem -I 10 --json -o samples &
early=$(memory_after $! $((17 * 50)))
late=$(memory_after $! $((17 * 550)))
echo "# private memory: $early kB after 50 samples, $late kB after 550;" \
     "$(awk '/^VmRSS/ { print $2 }' /proc/$!/status) kB with the libraries"
kill $!
# The heap can touch another page or two. The smallest leak in each sample would take four.
check "memory use stays flat" test "${late:-unknown}" -le $((early + 8))

check "doctor passes healthy blocks" diagnoses 0 "ok $PEM1: the latency counters run"
pmu-model $PEM1 gated 1
check "doctor finds gated latency counters" \
	diagnoses 1 "ok $PEM0: .* FAULT $PEM1: reads flow, .* PERF_LATENCY_EN"
check "gated latency is n/a, also in the total" equal "n/a n/a n/a n/a n/a n/a n/a n/a" \
	"$(during 'sleep 0.1' -M pem_reads |
	   awk -F , -v pmu=$PEM1 '$3 == pmu || $3 == "total" { print $6 }' | xargs)"
pmu-model $PEM1 traffic 0
check "doctor finds no fault in an idle port" diagnoses 0 "note $PEM1: no reads"
pmu-model $PEM1 gated 0

pmu-model all traffic 0
check_metrics pem
check_metrics starlink
check "each port has its own row" equal "500 700 n/a 540" \
	"$(during traffic_pem -M ib_latency -p '8e[012]*' | sed 1d | cut -d , -f 6 | xargs)"
check "a run outlives the PMU's owner CPU" equal 500,ns,1 \
	"$(during 'lose_owner; traffic_pem' -M ib_latency -p $PEM0 | grep total | cut -d , -f 6-)"

check "--partid counts one partition, and unsplit events are n/a" \
	equal "5,pem_dev_write,n/a 5,pem_ib_latency,n/a 5,pem_ob_latency,700" \
	"$(during "inject $PEM0 5 4=8 6=8 7=8 16=7000 17=100; inject $PEM0 6 16=9000 17=10" \
	   --partid 5 -M dev_write,ib_latency,ob_latency | grep total | cut -d , -f 4-6 | xargs)"
check "--partid 0 is a filter too" equal 700 \
	"$(during "inject $PEM0 0 16=7000 17=100; inject $PEM0 6 16=9000 17=10" \
	   --partid 0 -M ob_latency -p $PEM0 | grep total | cut -d , -f 6)"
check "an eighth partition is refused with the cause" \
	says 1 'no counters are free for this partition' holding 8 true

check "the unit's command writes the Prometheus file" \
	says 0 "uncorestat_value.pmu=\"$PEM1\",metric=\"pem_dev_read\",unit=\"MB/s\". 0 " \
	env TEXTFILE=u.prom sh -c \
	"$(sed -n 's/^ExecStart=//p' /usr/lib/systemd/system/uncorestat.service) true; cat u.prom"
finish
