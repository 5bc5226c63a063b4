# SPDX-License-Identifier: GPL-2.0-only

KDIR ?= /lib/modules/$(shell uname -r)/build

# Whatever the kernel's own configuration says about mainline's drivers.
KBUILD = $(MAKE) -C $(KDIR) M=$(CURDIR) CONFIG_MMIO_PMU=m CONFIG_STARFIVE_STARLINK_PMU=m \
	 CONFIG_MARVELL_PEM_PMU=m CONFIG_MMIO_PMU_KUNIT_TEST=

modules: ## build the three modules against the kernel headers in KDIR
	$(KBUILD) modules

clean: ## remove what that built
	$(KBUILD) clean

demo: ## boot both emulated machines and count on them
	@tests/lab/demo

# $(value) and the environment take CMD to the guest as it was typed.
run: export GUEST_CMD = $(value CMD)
run: ## a shell on MACHINE=starlink|odyssey, or run CMD='...' there
	@tests/lab/run '$(MACHINE)' "$$GUEST_CMD"

test: ## lint, KUnit, and the tests in both machines
	@tests/run

test-newest: ## the system and conformance tests on the newest arm64 kernel
	@tests/run system-newest conformance-newest

test-perf-metrics: ## build perf with our JSON, and check perf stat -M
	@tests/run perf-metrics

test-pcp: ## read the PMUs with PCP's perfevent agent
	@tests/run pcp

torture: ## long random, hotplug, unload and suspend runs on debug and RT kernels
	@tests/run torture

coverage: ## the KUnit tests' line coverage of drivers/
	@tests/kunit/coverage

compare: ## the conformance suite on mainline's drivers and on ours
	@tests/selftests/compare

bench: ## what mainline's drivers and ours cost
	@tests/bench/run

patches: ## make and check the series for mainline
	@tests/run patches

lint: ## checkpatch, W=1, sparse, kernel-doc and shellcheck
	@tests/run lint

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 20

unexport CMD
.PHONY: $(shell sed -n 's/^\([a-z-]*\):.*\#\# .*/\1/p' Makefile)
