# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# doctor beside mainline's module, which is in the root directory.

. /tests/uncorestat/guest/common.sh

PMU=$(pmu-model list | awk '{ print $1; exit }')
rmmod marvell_pem_pmu
insmod /marvell_pem_pmu.ko
check "with mainline's driver, counting points to doctor" \
	says 1 'try uncorestat doctor' uncorestat true
check "doctor's cure replaces mainline's module" cured "mainline's driver.* holds the device"
finish
