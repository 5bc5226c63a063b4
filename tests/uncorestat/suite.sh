# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Sourced by the three test programs here, which join several runs into one TAP stream.

# shellcheck source=tests/lab/lab.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lab/lab.sh"

HERE=$TOP/tests/uncorestat

# part LABEL COMMAND...: label its TAP. It fails if it dies, or tests nothing.
part()
{
	local status

	# Not in a condition, which would turn "set -e" off within.
	set +e
	(set -e; "${@:2}") | sed -uE "/^1\.\./d; s/^((not )?ok) [0-9]+/\1 0 $1:/" |
		awk '{ print; fflush() } /^(not )?ok / { seen = 1 } END { exit !seen }'
	status=$?
	set -e
	[ $status = 0 ] || echo "not ok 0 $1: ended with status $status"
}

# boot ARG...: tests/lab/run, with the scripts of guest/ in the root.
boot()
{
	"$TOP/tests/lab/run" --add "$HERE/guest" "$@"
}

# Number the lines of all parts.
tally()
{
	awk '/^(not )?ok 0 / { sub(/0/, ++n) } /^not ok / { failed = 1 } { print; fflush() }
	     END { print "1.." n; exit failed || !n }'
}
