# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# uncorestat on the starlink machine.

# shellcheck source=tests/uncorestat/guest/common.sh
. /common.sh

PMU=starfive_starlink_pmu

# raw_metrics FIRST: print JSON for eight ratios, over 16 events that no one else counts.
raw_metrics()
{
	for code in $(seq "$1" 2 $(($1 + 15))); do
		printf '{"MetricName": "m%d", "Unit": "%s", "MetricExpr": "%s / %s"}\n' "$code" $PMU \
			"$PMU@event\\\\=$code@" "$PMU@event\\\\=$((code + 1))@"
	done | paste -s -d , | sed 's/.*/[&]/'
}

as_nobody()
{
	echo "$1" >/proc/sys/kernel/perf_event_paranoid
	su nobody -c "$2"
}

check "the JSON agrees with sysfs" agrees $PMU jh8100/starlink.json
check "the table fits 80 columns" fits_80_columns 3
check "list shows the device tree node" \
	says 0 "^$PMU .* node /soc/pmu@12900000 address 0x12900000 .* owner CPU [0-3] Metrics" \
	uncorestat list

mkdir many
raw_metrics 1 >many/a.json
raw_metrics 101 >many/b.json
check "32 events are multiplexed, and marked" \
	says 0 ',m1,n/a,,0\.[0-9]+ .*,m115,n/a,,0\.[0-9]+ ' uncorestat --metrics many --csv -n 1
check "beside another user, the table marks its figures" says 0 ' ~[0-9].* ~ multiplexed' \
	uncorestat --metrics many -o /dev/null uncorestat -n 1

check "doctor passes a healthy block" diagnoses 0 "ok $PMU: the clock runs"
pmu-model all gated 1
check "doctor finds a clock that stands still" diagnoses 1 "FAULT $PMU: the clock stands still"
pmu-model all gated 0

mkdir -p /etc
echo nobody:x:65534:65534::/:/bin/sh >/etc/passwd
check "doctor explains Debian's paranoid level" \
	says 1 'FAULT .* no permission .* Debian .* CAP_SYS_ADMIN' as_nobody 3 'uncorestat doctor'
check "doctor explains paranoid level 2" \
	says 1 'FAULT .* no permission .* demands CAP_PERFMON' as_nobody 2 'uncorestat doctor'
check "counting without permission gives the cure and no table" \
	says 1 '^uncorestat: no permission .* set it to 0\. $' as_nobody 2 'uncorestat true'
check "a user with permission need not be root" says 0 "$PMU 5" as_nobody 0 'uncorestat -n 1'

pmu-model all traffic 0
check_metrics starlink

rmmod $PMU
check "doctor finds a device with no driver" \
	diagnoses 1 "FAULT 12900000.pmu: the device has no driver .* modprobe $PMU"
finish
