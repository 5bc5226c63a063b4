# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154
#
# StarFive's StarLink cache. lab/blocks.sh says what these names mean.

module=starfive_starlink_pmu
pmu=starfive_starlink_pmu
variants=jh8100
sample='read_hit 0x901202'
# No real Odyssey has one. There it lets the driver run on kernels that only arm64 has.
machines='starlink:jh8100:1:1 odyssey:jh8100:0:0'
most=2
mainline_initcall=starlink_pmu_init
raise_interrupt='poke 0x40 1 , poke 0x50 0x800000000000ffff , poke 0x48 0x800000000000ffff'

describe()
{
	local i base name=$pmu

	for ((i = 0; i < count; i++)); do
		base=$((0x12900000 + i * 0x10000))
		[ "$arch" = riscv64 ] || base=$((0xc900000 + i * 0x10000))
		[ "$count" = 1 ] || name=$(printf %s_%x $pmu $base)
		add_block name="$name" base=$base size=0x10000 interrupt=yes \
			compatible=starfive,jh8100-starlink-pmu
	done
}
