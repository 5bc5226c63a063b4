# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# uncorestat on the first block of each kind in this machine.

. /tests/uncorestat/guest/common.sh

# Each event of sysfs is in the JSON for the PMU's identifier, with the same code.
agrees()
{
	local files

	files=$(grep -l "\"Compat\": \"$(cat "$PMUS/$PMU/identifier")\"" /usr/share/uncorestat/*/*.json)
	# shellcheck disable=SC2086
	awk -F '"' '/EventName/ { name = $4 } /EventCode/ { print name ":" $4 }' $files |
		sed 's/:0x0*\(.\)/:\1/' | sort >json
	(cd "$PMUS/$PMU/events" && grep event= -- *) | sed 's/:event=0x0*\(.\)/:\1/' | sort >sysfs
	[ -s sysfs ] && diff sysfs json
}

test_block()
{
	# shellcheck disable=SC1090
	. "/tests/blocks/$KIND/known.sh"
	check "the JSON agrees with sysfs" agrees
	pmu-model "$KIND" traffic 0
	measure traffic
	check_known 0

	pmu-model "$KIND" traffic 1
	rmmod "$(module)"
	check "doctor's cure gives a device its driver" cured 'the device has no driver'
	load-drivers
	include "" sh "/tests/blocks/$KIND/uncorestat.sh"
	pmu-model "$KIND" traffic 1 , gated 0
}

each_kind test_block
finish
