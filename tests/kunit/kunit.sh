# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# How the scripts get the KUnit suites' results.

. "$(dirname "${BASH_SOURCE[0]}")/../../lab/lab.sh"

# kunit_guest MODULES COMMAND [OPTION...]: the machine has no blocks but the mocked ones.
kunit_guest()
{
	"$TOP/lab/run" --kernel debug --modules "$1" --drivers none --bare \
		--append "kunit.autorun=1 rcupdate.rcu_expedited=1" "${@:3}" odyssey "$2"
}

# boot_kunit MODULES [COMMAND]: print the kernel's log while the suites run, so that
# a hang shows where it is, and then run COMMAND in the guest. Allocations can fail.
boot_kunit()
{
	kunit_guest "$1" "
		set -e
		cd /sys/kernel/debug
		echo 0 >failslab/verbose
		echo N >failslab/ignore-gfp-wait
		dmesg -n 7
		modprobe mmio_pmu_kunit
		rmmod mmio_pmu_kunit mmio_pmu
		dmesg -n 4
		${2:-}"
}

# Turn KTAP into TAP with a line for each case, or for each of its parameters.
# Fail if any case did, or if none passed.
flatten()
{
	awk '
	function result(name) {
		if (/^ *not ok/) {
			printf "%s", log_lines
			failed = 1
		}
		passed += /^ *ok/ && !/# SKIP/
		printf "%s %d %s\n", /^ *ok/ ? "ok" : "not ok", ++count, name
		log_lines = ""
	}
	{ sub(/\r$/, ""); sub(/^\[[ .0-9]*\] /, "") }
	{ text = $0; sub(/^ *((not )?ok [0-9]+|# Subtest:) /, "", text) }
	/^    # Subtest: /	{ suite = text; next }
	/^        # Subtest: /	{ parameterised = text; next }
	/^        (not )?ok /	{ result(suite "." parameterised ": " text); next }
	/^    (not )?ok /	{ if (!parameterised) result(suite "." text); parameterised = ""; next }
	/^not ok /		{ failed = 1; next }
	!/^ *(ok |KTAP |1\.\.)/	{ log_lines = log_lines "# " $0 "\n" }
	END { print "1.." count + 0; exit failed || !passed }'
}
