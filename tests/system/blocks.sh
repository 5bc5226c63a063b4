# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Run each kind's own system.sh on the first block of that kind in this machine.

. /tests/lib/tap.sh

pmu-model list | awk '!seen[$2]++' >kinds
while read -r PMU KIND VARIANT; do
	export PMU KIND VARIANT
	include "$KIND" sh "/tests/blocks/$KIND/system.sh" </dev/null
done <kinds
finish
