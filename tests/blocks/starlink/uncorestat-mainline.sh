# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# doctor beside mainline's built-in driver.

. /tests/uncorestat/guest/common.sh

check "counting points to doctor" says 1 'try uncorestat doctor' uncorestat true
check "doctor gives the boot argument" \
	diagnoses 1 "mainline's driver.* holds the device .* initcall_blacklist=starlink_pmu_init "
finish
