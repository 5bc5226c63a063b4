# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The patched libpfm4, Debian's PAPI and the test programs, for a guest.

. "$TOP/tools/libpfm4/source.sh"

# build_libpfm4 DIR ARCH SOURCE PATCH: only the shared library and "validate".
build_libpfm4()
{
	local make=(in_tools make -j"$(nproc)" ARCH="${2/armhf/arm}" CC="$(triplet "$2")-gcc")

	cp -a "$3/." "$1"
	apply_patch "$1" "$4"
	"${make[@]}" -C "$1/lib" TOPDIR="$1" ALIBPFM=
	"${make[@]}" -C "$1/tests" TOPDIR="$1" PFMLIB="$1/lib/libpfm.so"
}

# build_libpfm4_guest DIR ARCH LIBPFM4 [PAPI_ROOT]: PAPI brings Debian's own libpfm4 along,
# so ours lies apart, where LD_LIBRARY_PATH finds it.
build_libpfm4_guest()
{
	local here=$TOP/tests/libpfm4 bin=$1/usr/bin triplet cc

	triplet=$(triplet "$2")
	cc=(in_tools "$triplet-gcc" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE)
	install -D -t "$1/opt/libpfm4" "$3/lib/libpfm.so.4"
	install -D -t "$bin" "$3/tests/validate"
	"${cc[@]}" -I"$TOP/tests/lib" -I"$3/include" -o "$bin/pfm-compare" "$here/pfm-compare.c" \
		"$TOP/tests/lib/sys.c" "$3/lib/libpfm.so"
	[ -n "${4:-}" ] || return 0

	copy_programs "$4" "$1" /usr/bin/papi_{command_line,component_avail,native_avail}
	rm "$1"/{bin,sbin,lib}
	"${cc[@]}" -idirafter "$4/usr/include" -Wl,--allow-shlib-undefined -o "$bin/papi-count" \
		"$here/papi-count.c" "$4/usr/lib/$triplet/libpapi.so"
}

# libpfm4_guest ARCH: print a directory to lay over a guest's root.
libpfm4_guest()
{
	local source patch built papi=''

	source=$(libpfm4_source)
	patch=$(libpfm4_patch)
	built=$(cached "libpfm4-$1" "" build_libpfm4 "$1" "$source" "$patch")
	# Debian has no PAPI for RISC-V.
	[ "$1" = riscv64 ] ||
		papi=$(debian_root "papi-$1" "$1" "$STABLE" papi-tools libpapi-dev libc-bin)
	cached "libpfm4-guest-$1" "$(source_digest tests/libpfm4/*.c tests/lib/sys.[ch])" \
		build_libpfm4_guest "$1" "$built" "$papi"
}
