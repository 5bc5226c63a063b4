# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The events of the manual's configuration, through pmcd and its perfevent agent.

. /tests/uncorestat/guest/common.sh

AGENT=/var/lib/pcp/pmdas/perfevent

# What the package's and the agent's installation scripts would do.
mkdir -p /run/pcp /var/log/pcp/pmcd /var/lib/pcp/tmp /var/lib/pcp/config/pmda
printf '%s\n' root:x:0:0::/:/bin/sh pcp:x:999:999::/:/bin/false >/etc/passwd
printf '%s\n' root:x:0: pcp:x:999: >/etc/group
printf '#define PERFEVENT 127\nroot {\n\tperfevent\n}\n#include "%s"\n' $AGENT/pmns >pmns
echo "perfevent 127 pipe binary $AGENT/pmdaperfevent -d 127" >pmcd.conf
ip link set lo up

pmu-model all traffic 0
/usr/lib/pcp/bin/pmcd -f -U root -t 60 -q 60 -c "$PWD/pmcd.conf" -n "$PWD/pmns" &
/usr/lib/pcp/bin/pmcd_wait -t 120
pminfo -f perfevent.hwcounters >/dev/null

count=1000
# shellcheck disable=SC2013
for event in $(grep -F . /etc/pcp/perfevent/perfevent.conf); do
	PMU=${event%.*}
	[ -e "$PMUS/$PMU" ] || continue
	count=$((count + 111))
	inject "${event#*.}=$count"
	check "PCP reads $event" says 0 "value $count \$" pminfo -f "perfevent.hwcounters.$event.value"
done
finish
