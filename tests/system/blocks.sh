# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Run each kind's own system.sh on the first block of that kind in this machine.

. /tests/lib/guest.sh

# shellcheck disable=SC2016
each_kind sh -c 'sh "/tests/blocks/$KIND/system.sh"'
finish
