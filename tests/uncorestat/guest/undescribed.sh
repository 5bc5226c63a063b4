# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# doctor on an Odyssey whose firmware describes no block. Its cure takes another boot,
# and machine.sh finds no fault there.

. /tests/uncorestat/guest/common.sh

check "counting points to doctor" says 1 'try uncorestat doctor' uncorestat true
check "doctor blames firmware" diagnoses 1 '^FAULT firmware: it describes no PMU .* in ACPI'
finish
