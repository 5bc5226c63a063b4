# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# TAP for test scripts, in a guest or on the host. A script ends with "finish".

tap_count=0
tap_failed=0

# check NAME COMMAND...: passes if the command does. Its output is shown if not.
check()
{
	local name="$1" output

	shift
	tap_count=$((tap_count + 1))
	if output=$("$@" 2>&1); then
		echo "ok $tap_count $name"
	else
		printf '%s\n' "$output" | sed 's/^/# /'
		echo "not ok $tap_count $name"
		tap_failed=1
	fi
}

# equal EXPECTED ACTUAL
equal()
{
	[ "$1" = "$2" ] || { printf 'expected: %s\nactual:   %s\n' "$1" "$2"; return 1; }
}

# contains PATTERN TEXT: some line matches the extended regular expression.
contains()
{
	printf '%s\n' "$2" | grep -E -e "$1" >/dev/null ||
		{ printf 'no "%s" in: %s\n' "$1" "$2"; return 1; }
}

# silent COMMAND...: it succeeds and says nothing, as a checker does when all is well.
silent()
{
	local output status=0

	output=$("$@" 2>&1) || status=$?
	echo "$output"
	[ $status = 0 ] && [ -z "$output" ]
}

# fails PATTERN COMMAND...: it fails, and says this.
fails()
{
	local pattern="$1" output

	shift
	if output=$("$@" 2>&1); then
		echo "it succeeded: $output"
		return 1
	fi
	contains "$pattern" "$output"
}

# skip NAME REASON
skip()
{
	tap_count=$((tap_count + 1))
	echo "ok $tap_count $1 # SKIP $2"
}

finish()
{
	echo "1..$tap_count"
	[ $tap_count -gt 0 ] && [ $tap_failed = 0 ]
	exit
}
