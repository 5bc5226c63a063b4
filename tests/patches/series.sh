# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Turns this repository into a series for mainline. The function patch_NAME edits
# the current directory, and messages/N-NAME is its commit message.

# What the series changes. The repository in which it is made holds nothing else.
UPSTREAM_FILES=(
	MAINTAINERS include/linux/cpuhotplug.h tools/testing/selftests/Makefile
	drivers/perf/{Kconfig,Makefile,marvell_pem_pmu.c,starfive_starlink_pmu.c}
	Documentation/admin-guide/perf/{index,mrvl-pem-pmu,starfive_starlink_pmu}.rst
	Documentation/driver-api/index.rst
)

# kconfig_entry SYMBOL FILE: print the range of its lines, for sed.
kconfig_entry()
{
	awk -v symbol="$1" '
		first && !last && /^[a-z]/ { last = NR - 1 }
		$0 == "config " symbol { first = NR }
		END { print first "," (last ? last : NR) }' "$2"
}

# add_kconfig SYMBOL OTHER: put our entry after that of OTHER.
add_kconfig()
{
	local other
	other=$(kconfig_entry "$2" drivers/perf/Kconfig)

	{ sed -n "$(kconfig_entry "$1" "$TOP/Kconfig")p" "$TOP/Kconfig"; echo; } | cat -s |
		sed -i "${other#*,}r /dev/stdin" drivers/perf/Kconfig
}

replace_kconfig()
{
	local old
	old=$(kconfig_entry "$1" drivers/perf/Kconfig)

	add_kconfig "$1" "$1"
	sed -i "${old}d" drivers/perf/Kconfig
}

# add_maintainers PATH...: add these to the core's entry, in order.
add_maintainers()
{
	local entry='/^MMIO PMU CORE$/,/^$/' files

	files=$({ sed -n "$entry{/^F:/p}" MAINTAINERS; printf 'F:\t%s\n' "$@"; } | LC_ALL=C sort)
	sed -i -e "$entry{/^F:/d}" -e "$entry{/^S:/r /dev/stdin" -e '}' MAINTAINERS <<<"$files"
}

patch_core()
{
	copy_sources . drivers/perf/mmio_pmu.c include
	add_kconfig MMIO_PMU RISCV_PMU_SBI
	sed -i "/CONFIG_QCOM_L2_PMU/i $(grep mmio_pmu.o "$TOP/drivers/perf/Makefile")" \
		drivers/perf/Makefile
	sed -i '/^MMP SUPPORT$/i MMIO PMU CORE\nS:\tMaintained\n' MAINTAINERS
	add_maintainers drivers/perf/mmio_pmu.c include/linux/perf/mmio_pmu.h
}

patch_starlink()
{
	copy_sources . drivers/perf/starfive_starlink_pmu.c
	replace_kconfig STARFIVE_STARLINK_PMU
}

patch_pem()
{
	rm drivers/perf/marvell_pem_pmu.c
	copy_sources . drivers/perf/marvell_pem{.h,_core.c}
	sed -i -f "$TOP/tests/patches/no-filter.sed" drivers/perf/marvell_pem{.h,_core.c}
	replace_kconfig MARVELL_PEM_PMU
	sed -i "/CONFIG_MARVELL_PEM_PMU/a $(grep pem_core.o "$TOP/drivers/perf/Makefile")" \
		drivers/perf/Makefile
	sed -i /CPUHP_AP_PERF_ARM_MRVL_PEM_ONLINE/d include/linux/cpuhotplug.h
	sed -i 's|marvell_pem_pmu\.c$|marvell_pem*|' MAINTAINERS
}

patch_filter()
{
	copy_sources . drivers/perf/marvell_pem{.h,_core.c,_filter.c}
	sed -i "/pem_core.o/a $(grep pem_filter.o "$TOP/drivers/perf/Makefile")" drivers/perf/Makefile
}

patch_kunit()
{
	local dir=drivers/perf/tests

	mkdir $dir
	cp "$TOP"/tests/kunit/{.kunitconfig,*.[ch]} "$TOP"/tests/model/*_model.h $dir
	sed '/^# Out of tree/,/^$/d' "$TOP/tests/kunit/Makefile" >$dir/Makefile
	add_kconfig MMIO_PMU_KUNIT_TEST MMIO_PMU
	# shellcheck disable=SC2016
	sed -i '/CONFIG_MMIO_PMU)/a obj-$(CONFIG_MMIO_PMU_KUNIT_TEST) += tests/' drivers/perf/Makefile
	add_maintainers $dir/
}

patch_selftest()
{
	local dir=tools/testing/selftests/drivers/perf

	mkdir -p $dir
	cp "$TOP"/tests/selftests/*.[ch] "$TOP"/tests/model/*.h $dir
	cp "$TOP/tests/patches/selftest.mk" $dir/Makefile
	printf '%s\n' '# SPDX-License-Identifier: GPL-2.0-only' uncore-conformance >$dir/.gitignore
	sed -i '/^TARGETS += drivers.platform/i TARGETS += drivers/perf' \
		tools/testing/selftests/Makefile
	add_maintainers $dir/
}

patch_docs()
{
	copy_sources . Documentation/{ABI,driver-api} \
		Documentation/admin-guide/perf/{mmio-pmu,mrvl-pem-pmu,starfive_starlink_pmu}.rst
	sed -i '/^   starfive_starlink_pmu$/i\   mmio-pmu' Documentation/admin-guide/perf/index.rst
	sed -i '/^   mmc.index$/a\   mmio_pmu' Documentation/driver-api/index.rst
	add_maintainers Documentation/ABI/testing/*mmio_pmu 'Documentation/driver-api/mmio_pmu*' \
		Documentation/admin-guide/perf/mmio-pmu.rst
}

patch_json()
{
	copy_sources . tools/perf
	add_maintainers tools/perf/pmu-events/arch/*/*/*/
}

# make_series DIR SOURCE: write the patches, in the name of this repository's last author.
make_series()
(
	local out=$1 source=$2 message cover=$TOP/tests/patches/messages/0-cover

	GIT_AUTHOR_NAME=$(git -C "$TOP" log -1 --format=%an)
	GIT_AUTHOR_EMAIL=$(git -C "$TOP" log -1 --format=%ae)
	export GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME \
		GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL GIT_CONFIG_GLOBAL=/dev/null

	repo=$(mktemp -d)
	trap 'rm -rf "$repo"' EXIT
	(cd "$source" && cp --parents -t "$repo" "${UPSTREAM_FILES[@]}")
	cd "$repo" || exit
	git init -q -b base
	git add -Af
	git commit -qm base
	git switch -qc series

	for message in "$TOP"/tests/patches/messages/[1-9]-*; do
		"patch_${message##*-}"
		git add -Af
		git commit -qF "$message" --trailer 'Assisted-by: LLM coccinelle sparse'
	done

	rm -rf "$out"
	git config branch.series.description \
		"$(sed "s/@VERSION@/$(make -s -C "$source" kernelversion)/" "$cover")"
	git format-patch -q -o "$out" --cover-letter --cover-from-description=subject base
)

# fresh_tree DIR SOURCE: a kernel tree to patch, made of links. Files keep their
# times, so a build directory from an earlier run stays good.
fresh_tree()
{
	rm -rf "$1"
	cp -al "$2" "$1"
}

# apply_patches TREE PATCH...: this replaces files, and so leaves the links' source alone.
apply_patches()
{
	GIT_CEILING_DIRECTORIES=${1%/*} git -C "$1" apply --whitespace=error "${@:2}"
}
