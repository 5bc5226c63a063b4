# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Known traffic, and what each metric must make of it, worked out by hand.
# "/s" marks an amount that is still to be divided by the time.

# inject PMU PARTID CODE=COUNT...
inject()
{
	local pmu="$1" partid="$2" pair

	shift 2
	for pair; do
		pmu-model "$pmu" inject "${pair%=*}" "${pair#*=}" "$partid"
	done
}

PEM0=mrvl_pcie_rc_pmu_8e0000005000
PEM1=mrvl_pcie_rc_pmu_8e1000005000

traffic_pem()
{
	inject $PEM0 0 0=3000000 1=5000000 2=2000000 3=12000000 4=300000000 5=10000000 \
		6=100000000 7=2000000 8=1200000 9=800000 10=1900000 11=7000000 12=11100000 \
		13=7600000 14=42000000 15=750000000 16=153000000 17=1700000 18=11 19=13 20=17 \
		21=400000 22=12000000 23=30000 24=13500000 25=70000 26=8400000
	inject $PEM1 9 4=40000000 6=35000000 7=500000 15=400000
}

lose_owner()
{
	echo 0 >"/sys/devices/system/cpu/cpu$(cat /sys/bus/event_source/devices/$PEM0/cpumask)/online"
}

expected_pem()
{
	cat <<-EOF
		pem_dev_read		3001.6	MB/s	/s	750.4 M dwords
		pem_dev_write		1360	MB/s	/s	340 M dwords
		pem_cpu_read		40	MB/s	/s	10 M dwords
		pem_cpu_write		168	MB/s	/s	42 M dwords
		pem_ib_latency		540	ns	-	1.35 s for 2.5 M reads
		pem_ob_latency		900	ns	-	1.53 s for 1.7 M reads
		pem_ib_in_flight	1.35	reads	/s
		pem_ob_in_flight	1.53	reads	/s
		pem_ib_tlp_rate		10000	k/s	/s	3 M + 5 M + 2 M
		pem_ib_tlp_size		144.8	B	-	362 M dwords in 10 M TLPs
		pem_ob_tlp_rate		20000	k/s	/s	1.9 M + 7 M + 11.1 M
		pem_ob_tlp_size		160	B	-	800 M dwords in 20 M TLPs
		pem_ib_no_ro		25	%	-	2 M of 8 M
		pem_ats_trans_rate	400	k/s	/s
		pem_ats_trans_latency	300	ns	-	120 ms for 400 k
		pem_ats_pri_rate	30	k/s	/s
		pem_ats_pri_latency	4500	ns	-	135 ms for 30 k
		pem_ats_inv_rate	70	k/s	/s
		pem_ats_inv_latency	1200	ns	-	84 ms for 70 k
	EOF
}

# All blocks get the cycles, so their mean is the same for any number of them.
traffic_starlink()
{
	local pmu

	for pmu in /sys/bus/event_source/devices/starfive_starlink_pmu*; do
		inject "${pmu##*/}" 0 0x58=650000000
	done
	inject "${pmu##*/}" 0 0x04000701=1000100 0x00901202=750000 0x04008002=250000 \
		0x03000001=40200 0x006c0002=36000 0x03000002=4000 0x0003e001=999000 \
		0x00000403=150080
}

expected_starlink()
{
	cat <<-EOF
		starlink_read_hit	75	%	-	750 k of 1 M
		starlink_write_hit	90	%	-	36 k of 40 k
		starlink_requests	1040.3	k/s	/s	1,000,100 + 40,200
		starlink_misses		254	k/s	/s	250 k + 4 k
		starlink_writebacks	150.08	k/s	/s
		starlink_clock		650	MHz	/s
	EOF
}

# matches NAME AMOUNT UNIT PER SLACK: its line in ./measured has that value, to nine
# digits, or SLACK for the rounding. The lines are "NAME VALUE UNIT SECONDS".
matches()
{
	awk -v name="$1" -v want="$2" -v unit="$3" -v per="$4" -v slack="$5" '
		$1 == name {
			print
			if (per == "/s")
				want /= $4
			off = $2 > want ? $2 - want : want - $2
			right = $2 ~ /^[0-9]/ && $3 == unit && off <= slack + want / 1e9
			lines++
		}
		END { exit !(right && lines == 1) }' measured
}

# check_known pem|starlink SLACK
check_known()
{
	local name amount unit per

	"expected_$1" >expected
	while read -r name amount unit per _; do
		check "$name has the known value" matches "$name" "$amount" "$unit" "$per" "$2"
	done <expected
	check "no $1 metric is without a known value" \
		equal "$(cut -f 1 expected | sort)" "$(cut -d ' ' -f 1 measured | sort)"
}
