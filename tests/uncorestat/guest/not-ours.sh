# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# not-ours.sh PATTERN: doctor's diagnosis in a machine where no driver of ours has a device.
# The cure takes another boot, in which other tests find no fault.

. /tests/uncorestat/guest/common.sh

check "counting points to doctor" says 1 'try uncorestat doctor' uncorestat true
check "doctor names the cause" diagnoses 1 "$1"
finish
