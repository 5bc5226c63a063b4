# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
#
# Steps for tests/install: the boot argument that keeps the built-in driver off StarLink.

lack_boot_argument()
{
	local pmu

	udevadm settle --timeout 600
	read -r pmu _ < <(pmu-model list)
	describe "$pmu"
	check "udev tried our driver, and the kernel declined" \
		says "Driver '$module' is already registered" dmesg
	check "ours is not left loaded" test ! -e "/sys/module/$module/initstate"
	pmu-model all traffic 0
	check "mainline's driver still counts" perf_counts "$pmu"
	check "uncorestat doctor names the boot argument" fails initcall_blacklist= uncorestat doctor
	check "no unit has failed" equal "" "$(systemctl --failed --no-legend)"
}

have_boot_argument()
{
	echo CONFIG_STARFIVE_STARLINK_PMU=y >/tmp/.config
	check "the installer would not ask for the boot argument again" \
		silent /srv/mmio-pmu/tools/install/notice /tmp
}
