# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# pcp.sh pem|starlink: the known traffic, through pmcd and its perfevent agent.

# shellcheck source=tests/uncorestat/guest/common.sh
. /common.sh

AGENT=/var/lib/pcp/pmdas/perfevent

# What the package's and the agent's installation scripts would do.
mkdir -p /run/pcp /var/log/pcp/pmcd /var/lib/pcp/tmp /var/lib/pcp/config/pmda
printf '%s\n' root:x:0:0::/:/bin/sh pcp:x:999:999::/:/bin/false >/etc/passwd
printf '%s\n' root:x:0: pcp:x:999: >/etc/group
printf '#define PERFEVENT 127\nroot {\n\tperfevent\n}\n#include "%s"\n' $AGENT/pmns >pmns
echo "perfevent 127 pipe binary $AGENT/pmdaperfevent -d 127" >pmcd.conf
ip link set lo up

pmu-model all traffic 0
/usr/lib/pcp/bin/pmcd -f -U root -t 60 -q 60 -c /tmp/pmcd.conf -n /tmp/pmns &
/usr/lib/pcp/bin/pmcd_wait -t 120

# counts PMU EVENT COUNT
counts()
{
	says 0 "value $3 \$" pminfo -f "perfevent.hwcounters.$1.$2.value"
}

pminfo -f perfevent.hwcounters >/dev/null
"traffic_$1"
if [ "$1" = pem ]; then
	check "PCP reads ib_tlp_dwords_pr" counts $PEM0 ib_tlp_dwords_pr 300000000
	check "PCP reads ob_tlp_dwords_cpl_partid" counts $PEM0 ob_tlp_dwords_cpl_partid 750000000
else
	check "PCP reads read_hit" counts starfive_starlink_pmu read_hit 750000
	check "PCP reads read_miss" counts starfive_starlink_pmu read_miss 250000
fi
finish
