# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The lab knows a kind of block only from its folder in tests/blocks: model.h, and
# block.sh, which sets these.
#
#   module             our driver's module
#   pmu                what the names of its PMUs start with
#   variants           those of the model that a machine can have
#   sample             one event's name and code
#   machines           MACHINE:VARIANT:USUAL:WHOLE for each that has the block, with
#                      how many it has by default and with --whole
#   most               how many a machine can be given
#   mainline           the source of mainline's driver, if Debian does not build it
#   mainline_initcall  or the initcall that keeps Debian's from loading
#   takeover           or the script whose "start" takes the device from Debian's
#   raise_interrupt    the commands for pmu-model that make it interrupt, if it can
#   describe()         calls add_block for $count blocks of $variant, on $arch

KINDS=("$TOP"/tests/blocks/*/block.sh)
KINDS=("${KINDS[@]%/*}")
KINDS=("${KINDS[@]##*/}")

# with_block KIND COMMAND...: run it with that description in scope.
# shellcheck disable=SC2034
with_block()
{
	local kind=$1 module pmu variants sample machines most
	local mainline='' mainline_initcall='' takeover='' raise_interrupt=''

	# shellcheck source=/dev/null
	. "$TOP/tests/blocks/$kind/block.sh"
	"${@:2}"
}

# block_fact KIND NAME
block_fact()
{
	with_block "$1" eval "echo \"\$$2\""
}
