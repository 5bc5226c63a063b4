# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# uncorestat on DRAM controllers: a clock that stands still, and a chip that cannot be told.

. /tests/uncorestat/guest/common.sh

case $VARIANT in
odyssey|cn20k)
	pmu-model "$PMU" traffic 0
	check "all is n/a while the clock stands still" equal n/a \
		"$(during true | cut -d , -f 6 | uniq)"
	check "doctor finds that, until firmware starts it" \
		cured 'the clock stands still' pmu-model "$PMU" traffic 1
	;;
*)
	for vendor in $(grep -l 0x177d /sys/bus/pci/devices/*/vendor | xargs); do
		echo 1 >"${vendor%/*}/remove"
	done
	rmmod marvell_cn10k_ddr_pmu
	modprobe marvell_cn10k_ddr_pmu
	check "a chip that cannot be told has rates, and no row hits" equal "1 1 0" \
		"$(during 'sleep 0.1' | awk -F , '{ print $6 ~ /^[1-9]/ }' | xargs)"
	check "doctor's cure lets the driver tell the chip" \
		cured 'cannot tell CN10KA from CN10KB' sh -c 'echo 1 >/sys/bus/pci/rescan'
	;;
esac
finish
