# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# uncorestat, built for the guests.

UNCORESTAT_SOURCES=(debian/changelog tools/uncorestat tools/perf)

# jansson ARCH: print a root with that library alone. A C library would hide the compiler's.
jansson()
{
	local packages

	packages=$(resolve "$1" "$RELEASE" libjansson-dev | grep ^libjansson)
	# shellcheck disable=SC2086
	cached "jansson-$1" "" unpack "$1" $packages
}

# build_uncorestat DIR ARCH JANSSON
build_uncorestat()
{
	local lib

	lib=usr/lib/$(triplet "$2")
	in_compilers make -j"$(nproc)" -C "$TOP/tools/uncorestat" O=/tmp/build CC="${lib##*/}-gcc" \
		CFLAGS=-O2 CPPFLAGS="-I$3/usr/include" LDFLAGS="-L$3/$lib" PREFIX=/usr DESTDIR="$1" install
	install -D -t "$1/$lib" "$3/$lib"/libjansson.so.?
}

# uncorestat_root ARCH: print a directory to lay over a guest's root.
uncorestat_root()
{
	local jansson

	jansson=$(jansson "$1")
	cached "uncorestat-$1" "$(source_digest "${UNCORESTAT_SOURCES[@]}")" \
		build_uncorestat "$1" "$jansson"
}
