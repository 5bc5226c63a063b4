# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# A recording of another machine and an earlier release, read here by a user who is not root.

. /tests/lib/tap.sh

mkdir -p /etc
echo nobody:x:65534:65534::/:/bin/sh >/etc/passwd
check "report needs neither privileges nor the recording's PMUs" \
	contains '^pem_ib_latency, ns +500.0 +400.0 +576.3 +5000 +75%$' \
	"$(su nobody -c 'uncorestat report' </tests/uncorestat/recordings/release-1.0.json)"
finish
