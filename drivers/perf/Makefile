# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_MMIO_PMU) += mmio_pmu.o
obj-$(CONFIG_STARFIVE_STARLINK_PMU) += starfive_starlink_pmu.o
obj-$(CONFIG_MARVELL_PEM_PMU) += marvell_pem_pmu.o
marvell_pem_pmu-y := marvell_pem_core.o
marvell_pem_pmu-y += marvell_pem_filter.o
