# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# StarLink under the real perf.

. /tests/system/lib.sh

S=$PMU

check_abi starfive,jh8100-starlink-pmu event:config:0-31 9 9
check "a bare name works, in either case" counted '5 5' read_hit,READ_HIT "pmu-model $S inject 0x901202 5"
check "a name with a leading slash works" counted 6 "/$S/cycles/" "pmu-model $S inject 0x58 6"
check "any 32-bit raw code counts" counted 8 "$S/event=0xffffffff/" "pmu-model $S inject 0xffffffff 8"
check "a group of 16 events and cycles counts" contains '^(0 ){15}9 4$' \
	"$(counts "{$(raw 16),$S/cycles/}" "pmu-model $S inject 16 9 , inject 0x58 4")"
check "a group of 17 is refused" refused 'too many counters' "{$(raw 17)}"
check "20 events are multiplexed, and perf is told" equal 20 \
	"$(perf stat -a -x ';' -e "$(raw 20)" sleep 1 2>&1 | awk -F ';' '$5 > 0 && $5 < 100' | wc -l)"
check "the model forbids unknown registers and bits" forbids 0x38=0 0x40=2 0x60=0x58
check_common
finish
