# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# How the scripts get the KUnit suites' results.

. "$(dirname "${BASH_SOURCE[0]}")/../../lab/lab.sh"

# boot_kunit MODULES GLOB [COMMAND]: run the cases whose SUITE.CASE matches, and then the
# command. The kernel's log is printed meanwhile, so that a hang shows where it is.
boot_kunit()
{
	"$TOP/lab/run" --kernel debug --modules "$1" --drivers none --bare \
		--append "kunit.autorun=1 kunit.filter_glob=mmio_pmu_$2 rcupdate.rcu_expedited=1" odyssey "
		set -e
		cd /sys/kernel/debug
		echo 0 >failslab/verbose
		echo N >failslab/ignore-gfp-wait
		dmesg -n 7
		modprobe mmio_pmu_kunit
		rmmod mmio_pmu_kunit mmio_pmu
		dmesg -n 4
		${3:-}"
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
