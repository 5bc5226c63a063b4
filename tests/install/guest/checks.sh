# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What must hold after any installation, and after any removal.

case $(uname -m) in
riscv64)
	module=starfive_starlink_pmu event=read_hit code=0x00901202 metric=starlink_read_hit
	;;
aarch64)
	module=marvell_pem_pmu event=ib_tlp_dwords_pr code=4 metric=pem_dev_write
	;;
esac

pmus()
{
	(cd /sys/bus/event_source/devices && ls -d starfive_starlink_pmu* mrvl_pcie_rc_pmu*) \
		2>/dev/null
}

# says PATTERN COMMAND...: it succeeds, and prints that.
says()
{
	local output

	output=$("${@:2}" 2>&1) || { echo "$output"; return 1; }
	contains "$1" "$output"
}

# refuses PATTERN COMMAND...: it fails, and that line is all that it prints.
refuses()
{
	fails "$@" && equal 1 "$("${@:2}" 2>&1 | wc -l)"
}

# perf and pmu-model are the lab's.
perf_counts()
{
	local pmu

	pmu=$(pmus | head -n 1)
	says "^123456789,,$pmu/$event/" chroot /lab perf stat -a -x, -e "$pmu/$event/" \
		pmu-model "$pmu" inject "$code" 123456789
}

uncorestat_counts()
{
	says "\"$event\":987654321[,}]" uncorestat --json -M "$metric" \
		chroot /lab pmu-model "$(pmus | head -n 1)" inject "$code" 987654321
}

# check_in_use DIR: nothing here has loaded a module, so udev has.
check_in_use()
{
	udevadm settle --timeout 600
	check "$module was loaded by udev, and the other driver was not" \
		equal "$module" "$(ls /sys/module/mmio_pmu/holders)"
	check "it comes from $1" says "/$1/$module.ko" modinfo -n "$module"
	check "perf counts exactly" perf_counts
	check "uncorestat counts exactly" uncorestat_counts
	chroot /lab pmu-model all traffic 1
	check "uncorestat doctor finds no fault" says "^ok +$(pmus | head -n 1)" uncorestat doctor
	chroot /lab pmu-model all traffic 0
}

# It is left running, for the removal to deal with.
check_service()
{
	check "the service is off until asked for" equal "disabled inactive" \
		"$(systemctl is-enabled uncorestat) $(systemctl is-active uncorestat)"
	check "the service writes its file once enabled" service_works
}

service_works()
{
	local dir=/var/lib/prometheus/node-exporter i

	mkdir -p $dir
	systemctl enable --now uncorestat || return
	for ((i = 0; i < 60; i++)); do
		grep -s "$metric" $dir/uncorestat.prom && return
		sleep 5
	done
	systemctl status uncorestat
	return 1
}

# Files that belong to no package, less depmod's indexes.
stray_files()
{
	comm -23 <(find /boot /etc /usr /var/lib/{dkms,systemd/deb-systemd-*} ! -type d | sort) \
		<(sort /var/lib/dpkg/info/*.list) | grep -v '^/usr/lib/modules/[^/]*/modules\.'
}

check_removed()
{
	check "no file is left" equal "" "$(stray_files | grep -vxFf /srv/stray-files)"
	check "no directory is left" equal "" "$(find /etc /usr /var/lib -type d \
		\( -name '*mmio*pmu*' -o -name 'uncorestat*' -o -path '*/modules/*/updates' \))"
	check "no kernel's index has the modules" \
		equal "" "$(grep -ls mmio_pmu /usr/lib/modules/*/modules.dep)"
	check "the service has stopped" equal "" "$(grep -slx uncorestat /proc/[0-9]*/comm)"
	[ "$module" = marvell_pem_pmu ] || return 0
	check "mainline's PEM module has the device's alias again" \
		says /kernel/drivers/perf/marvell_pem_pmu.ko modprobe --show-depends acpi:MRVL000E:
	check "and is unchanged" cmp /lab/input/marvell_pem_pmu.ko "$(modinfo -n "$module")"
}
