# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The Debian packages, cross-built for the stable release whatever the host runs.

DEB_SOURCES=("${MODULE_SOURCES[@]}" debian dkms.conf tools/install
	     tools/uncorestat tools/perf Documentation/admin-guide/perf/mmio-pmu-install.rst)

# add_libraries DIR TOOLS ARCH PACKAGES: dpkg-shlibdeps finds them in dpkg's database.
add_libraries()
{
	cp -al "$2/." "$1"
	ln -s debian "$1/etc/dpkg/origins/default"
	dpkg_unpack "$1" "$3" "$4"
	rm "$1.owners"
}

# cross_root ARCH: print the packaging tools with that architecture's libraries.
cross_root()
{
	local tools packages

	tools=$(packaging_tools)
	packages=$(resolve "$1" "$STABLE" libjansson-dev)
	cached "cross-$1" "" add_libraries "$tools" "$1" "$packages"
}

# build_debs DIR ARCH ROOT all|any
build_debs()
{
	mkdir "$1/source"
	copy_sources "$1/source" "${DEB_SOURCES[@]}"
	# The root's tools are unpacked, not installed: dpkg cannot check for them.
	in_root "$3" --ro-bind "$3/var/lib/dpkg" /var/lib/dpkg --chdir "$1/source" \
		dpkg-buildpackage --host-arch "$2" --build="$4" --no-sign --no-check-builddeps
	rm -r "$1/source"
	in_root "$3" lintian --fail-on error "$1"/*.changes | tee "$1/lintian"
}

# debs all|arm64|riscv64: print a directory with that architecture's package, and
# with what lintian has to say in "lintian".
debs()
{
	local arch=${1/all/arm64} build=any root

	[ "$1" != all ] || build=all
	root=$(cross_root "$arch")
	cached "deb-$1" "$(source_digest "${DEB_SOURCES[@]}")" build_debs "$arch" "$root" $build
}
