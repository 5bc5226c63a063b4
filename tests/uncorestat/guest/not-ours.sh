# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# not-ours.sh SITUATION PATTERN: on a machine where our drivers have no device.

# shellcheck source=tests/uncorestat/guest/common.sh
. /common.sh

check "doctor finds $1" diagnoses 1 "$2"
check "with $1, counting points to doctor" says 1 'try uncorestat doctor' uncorestat true
finish
