# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Roots that dpkg knows about, which the lab's own do not need.

packaging_tools()
{
	tool_root debhelper dh-dkms lintian build-essential fakeroot e2fsprogs
}

# as_root STATE COMMAND...: the owners that it gives to files are kept in STATE.
as_root()
{
	local tools

	tools=$(packaging_tools)
	touch "$1"
	in_root "$tools" env FAKEROOTDONTTRYCHOWN=1 fakeroot-sysv -i "$1" -s "$1" "${@:2}"
}

# dpkg_unpack ROOT ARCH PACKAGES: leave them for "dpkg --configure",
# with their files' owners in ROOT.owners.
dpkg_unpack()
{
	local root=$1 arch=$2 debs

	# shellcheck disable=SC2086
	debs=$(fetch "$arch" $3)
	mapfile -t debs <<<"$debs"
	mkdir -p "$root"/var/lib/dpkg
	echo "$arch" >"$root/var/lib/dpkg/arch"
	as_root "$root.owners" dpkg --root="$root" --log=/dev/null --no-triggers \
		--force-architecture,depends,script-chrootless,unsafe-io --unpack "${debs[@]}"
}
