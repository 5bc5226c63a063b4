# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# perf-metrics.sh pem|starlink DESCRIPTION: "perf stat -M" on the known traffic.

# shellcheck source=tests/uncorestat/guest/common.sh
. /common.sh

pmu-model all traffic 0
perf-metrics stat -a -x , -o stat.csv -M "$1" sh -c ". /known.sh; traffic_$1"

# Each group of events is followed by a duration_time of its own.
awk -F , '
	split($7, word, " ") == 2 { waiting[word[2] " " $6 " " word[1]] }
	$3 == "duration_time" {
		for (line in waiting)
			printf "%s %.9f\n", line, $1 / 1e9
		delete waiting
	}' stat.csv >measured
# perf prints one decimal.
check_known "$1" 0.05

check "perf list describes the events" says 0 "$2" perf-metrics list pmu
finish
