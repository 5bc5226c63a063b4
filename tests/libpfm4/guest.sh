# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The patched libpfm4 against sysfs, and PAPI against injected traffic, on all this
# machine's blocks. From $variant, and the block's $number among those of its kind, each
# kind's libpfm4.sh sets its $name in libpfm4 and an $event to count. If the block has a
# filter, it also defines check_filter().

. /tests/lib/tap.sh

export LD_LIBRARY_PATH=/opt/libpfm4

validates()
{
	validate >validated || { tail -n 20 validated; return 1; }
	contains "checking $1 .*Passed" "$(cat validated)"
}

# counts EXPECTED COMMAND EVENT...: PAPI must not warn either.
counts()
{
	equal "$1" "$(shift; papi-count "$@" 2>&1)"
}

pmu-model all traffic 2
pmu-model list | awk '{ print $0, seen[$2]++ }' >blocks

# Each block gets a count of its own, too great for a signed 32-bit number.
count=3000000000 expected='' inject=true events='' name='' event=''
# shellcheck disable=SC2034
while read -r pmu kind variant number; do
	check_filter() { :; }
	# shellcheck source=/dev/null
	. "/tests/blocks/$kind/libpfm4.sh"
	check "$name encodes every event as $pmu does" pfm-compare "$pmu" "$name"
	[ "$number" != 0 ] || check_filter </dev/null

	count=$((count + 1009))
	expected="${expected:+$expected }$count"
	inject="$inject && pmu-model $pmu inject $event $count"
	events="$events $name::$(echo "$event" | tr a-z- A-Z_):cpu=0"
	last=$pmu
	echo "$name" >>names
done <blocks

check "libpfm4's validate passes" validates "$name"
check "a block that the machine lacks is not offered" fails 'imx6_mmdc1 has 0' \
	pfm-compare "$last" imx6_mmdc1

if [ "$(uname -m)" = riscv64 ]; then
	skip "PAPI counts injected traffic" "Debian has no PAPI for RISC-V"
	finish
fi

event=${events##* }
check "with Debian's own libpfm4, PAPI does not know $event" \
	fails 'Event does not exist' env -u LD_LIBRARY_PATH papi-count true "$event"
check "papi_component_avail lists the machine's PMUs and no others" equal "$(sort names)" \
	"$(papi_component_avail | grep -Eo '(jh8100|odyssey|cn[12]0k|imx6)_[a-z0-9]+' | sort)"
check "papi_native_avail describes $event" \
	contains 'Description: +[A-Z]' "$(papi_native_avail -e "$event")"
check "papi_command_line counts $event" \
	contains "^${event}[[:space:]:]+[0-9]" "$(papi_command_line "$event")"
# shellcheck disable=SC2086
check "PAPI counts the traffic of all $(wc -l <blocks) blocks exactly, in one event set" \
	counts "$expected" "$inject" $events
finish
