# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# uncorestat on the cache, when nothing in it moves.

. /tests/uncorestat/guest/common.sh

pmu-model "$PMU" traffic 0
if [ "$VARIANT" = odyssey ]; then
	check "all is n/a while the clock stands still" equal n/a \
		"$(during true | cut -d , -f 6 | uniq)"
	check "doctor finds that, until firmware starts it" \
		cured 'the clock stands still' pmu-model "$PMU" traffic 1
else
	check "doctor finds no fault where it cannot see a clock" diagnoses 0 "note $PMU: no traffic"
fi
finish
