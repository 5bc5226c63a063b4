# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# What tests/selftests/run does in a guest: the suite against the models, and then
# as on real hardware. Results are not numbered yet.

pmus=/sys/bus/event_source/devices
starlink=starfive_starlink_pmu
pem=mrvl_pcie_rc_pmu_8e0000005000

# result NAME COMMAND...
result()
{
	local name="$1"

	shift
	if "$@"; then echo "ok 0 $name"; else echo "not ok 0 $name"; fi
}

# blind LABEL SKIPS ARG...: run it without a model. What it skips has been tested
# with one, so the skips are one result: that they are there, for the right reasons.
blind()
{
	local label="$1" skips="$2"

	shift 2
	uncore-conformance "$@" >log
	result "$label: the suite passes" [ $? = 0 ]
	sed "/# SKIP/d; s/ok [0-9]* /&$label: /" log
	result "$label: the rest is skipped by name" only_skips "$skips"
}

only_skips()
{
	grep -q '^ok .*: [a-z_0-9]* # SKIP' log && ! grep '# SKIP' log | grep -vE "# SKIP ($1)" |
		sed 's/^/# unexpected: /' | grep .
}

# refuses MESSAGE ARG...
refuses()
{
	local message="$1"

	shift
	uncore-conformance "$@" >log 2>&1
	[ $? = 2 ] && grep -q "$message" log
}

settings()
{
	cat /sys/devices/system/cpu/online /proc/sys/kernel/perf_event_paranoid \
		/sys/power/pm_test /sys/module/suspend/parameters/pm_test_delay
}

# The suspend command stands in for a ^C that comes in the middle of a test.
stops_cleanly()
{
	# shellcheck disable=SC2016
	uncore-conformance -t suspend_counting --suspend='kill $(pidof uncore-conformance |
		tr " " "\n" | sort -n | head -n 1); sleep 100' "$1" >log
	[ $? = 1 ] && grep -q '^Bail out' log
}

before=$(settings)
set --
[ ! -e $pmus/$starlink ] || set -- $starlink
[ ! -e $pmus/$pem ] || set -- "$@" $pem
uncore-conformance "$@"
result "the suite passes with a model" [ $? = 0 ]

# If it tried to map a control window now, it would fail.
unset MMIO_PMU_MODEL
rm /dev/mem

if [ -e $pmus/$starlink ]; then
	blind "no model" "needs a model" --hotplug --suspend --kprobes $starlink
fi
if [ -e $pmus/$pem ]; then
	blind "no clock" "needs (a model|a steady event|--)" $pem
	blind "generic" "needs (a model|--)|only StarLink and PEM|all the named events fit" \
		--generic --steady ib_tlp_npr $pem
fi

result "a signal stops the suite" stops_cleanly "$1"
result "the machine's settings are as they were" [ "$(settings)" = "$before" ]
result "an unknown PMU is refused" refuses 'there is no PMU' nonesuch
result "a PMU that is not uncore is refused" refuses 'not an uncore PMU' software
result "an unknown steady event is refused" refuses 'has no event' --steady nonesuch "$1"
result "a pattern that matches no test is refused" refuses 'no test matches' -t nonesuch "$1"
