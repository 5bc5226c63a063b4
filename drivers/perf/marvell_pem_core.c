// SPDX-License-Identifier: GPL-2.0-only
/* Marvell Odyssey PEM PMU: 27 free-running counters in each PCIe root port block. */

#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "marvell_pem.h"

#define PEM_ACPI_ID		"MRVL000E"
#define PEM_SIZE		0x2d48
#define PEM_BANK_STRIDE		0x20

#define to_pem_pmu(p)		container_of(p, struct pem_pmu, pmu)

static const struct mmio_pmu_format pem_formats[] = {
	{ "event",	PEM_CONFIG_EVENT },
	{ "partid",	PEM_CONFIG1_PARTID,	.config1 = true },
	{ "partid_en",	PEM_CONFIG1_PARTID_EN,	.config1 = true },
};

/* Source: Marvell's driver in Linux 6.13. */
static const struct mmio_pmu_event pem_events[PEM_NR_EVENTS] = {
	{ "ib_tlp_npr",			0 },
	{ "ib_tlp_pr",			1 },
	{ "ib_tlp_cpl_partid",		2 },
	{ "ib_tlp_dwords_npr",		3 },
	{ "ib_tlp_dwords_pr",		4 },
	{ "ib_tlp_dwords_cpl_partid",	5 },
	{ "ib_inflight",		6 },
	{ "ib_reads",			7 },
	{ "ib_req_no_ro_ncb",		8 },
	{ "ib_req_no_ro_ebus",		9 },
	{ "ob_tlp_npr_partid",		10 },
	{ "ob_tlp_pr_partid",		11 },
	{ "ob_tlp_cpl_partid",		12 },
	{ "ob_tlp_dwords_npr_partid",	13 },
	{ "ob_tlp_dwords_pr_partid",	14 },
	{ "ob_tlp_dwords_cpl_partid",	15 },
	{ "ob_inflight_partid",		16 },
	{ "ob_reads_partid",		17 },
	{ "ob_merges_npr_partid",	18 },
	{ "ob_merges_pr_partid",	19 },
	{ "ob_merges_cpl_partid",	20 },
	{ "ats_trans",			21 },
	{ "ats_trans_latency",		22 },
	{ "ats_pri",			23 },
	{ "ats_pri_latency",		24 },
	{ "ats_inv",			25 },
	{ "ats_inv_latency",		26 },
};

/* By event code, for bank 0. Source: ody-csrs-pem.h in Trusted Firmware-A. */
static const u16 pem_offsets[PEM_NR_EVENTS] = {
	0x000, 0x008, 0x010, 0x100, 0x108, 0x110, 0x200, 0x300, 0x400, 0x408,		/* ib */
	0x500, 0x508, 0x510, 0x600, 0x608, 0x610, 0x700, 0x800, 0x900, 0x908, 0x910,	/* ob */
	0x2d18, 0x2d20, 0x2d28, 0x2d30, 0x2d38, 0x2d40,					/* ats */
};

/* Return what a register has counted since it was last read. */
u64 pem_step(struct pem_pmu *pem, unsigned int code, unsigned int bank)
{
	u64 now = mmio_pmu_readq(&pem->pmu, pem_offsets[code] + bank * PEM_BANK_STRIDE);
	s64 step = now - pem->regs[code][bank].last;

	pem->regs[code][bank].last = now;

	/* A step backwards means that the block was reset, and has counted from 0. */
	return step < 0 ? now : step;
}

static u64 pem_read(struct mmio_pmu *pmu, unsigned int counter)
{
	unsigned long banks = FIELD_GET(PEM_COUNTER_BANKS, counter);
	unsigned int bank, code = FIELD_GET(PEM_COUNTER_EVENT, counter);
	struct pem_pmu *pem = to_pem_pmu(pmu);
	u64 sum = 0;

	/* A bank that has gone out of use is not read, but what it counted stays. */
	for_each_set_bit(bank, &banks, PEM_NR_BANKS) {
		if (pem->banks & BIT(bank) || !(PEM_SPLIT_EVENTS & BIT(code)))
			pem->regs[code][bank].total += pem_step(pem, code, bank);
		sum += pem->regs[code][bank].total;
	}
	return sum;
}

static void pem_read_table(struct pem_pmu *pem)
{
	pem->banks = 0;
	for (int id = 0; id < PEM_NR_IDS; id++) {
		pem->table[id] = mmio_pmu_readq(&pem->pmu, PEM_TABLE(id));
		pem->banks |= BIT(FIELD_GET(PEM_TABLE_BANK, pem->table[id]));
	}
}

static int pem_get_counter(struct mmio_pmu *pmu, const struct perf_event_attr *attr,
			   const char **why)
{
	struct pem_pmu *pem = to_pem_pmu(pmu);
	int code = attr->config, counter;
	bool split = PEM_SPLIT_EVENTS & BIT(code);

	if (code >= PEM_NR_EVENTS) {
		*why = "there is no such event";
		return -EINVAL;
	}

	if (split && !pem->split_users)
		pem_read_table(pem);

	counter = code | (split ? PEM_COUNTER_BANKS : FIELD_PREP(PEM_COUNTER_BANKS, BIT(0)));
	if (attr->config1)
		counter = pem_filter_get(pem, attr, why);
	if (split && counter >= 0)
		pem->split_users++;
	return counter;
}

static void pem_put_counter(struct mmio_pmu *pmu, unsigned int counter)
{
	struct pem_pmu *pem = to_pem_pmu(pmu);

	if (!(PEM_SPLIT_EVENTS & BIT(FIELD_GET(PEM_COUNTER_EVENT, counter))))
		return;

	if (~counter & PEM_COUNTER_BANKS)
		pem_filter_put(pem, counter);
	pem->split_users--;
}

/* The counters have other users, and are never written. */
static void pem_reset(struct mmio_pmu *pmu)
{
	struct pem_pmu *pem = to_pem_pmu(pmu);

	if (pem_filter_resume(pem))
		return;
	if (pem->split_users)
		pem_read_table(pem);
}

static const struct mmio_pmu_desc pem_desc = {
	.name		= "mrvl_pcie_rc_pmu",
	.identifier	= PEM_ACPI_ID,
	.size		= PEM_SIZE,
	.formats	= pem_formats,
	.nr_formats	= ARRAY_SIZE(pem_formats),
	.events		= pem_events,
	.nr_events	= PEM_NR_EVENTS,
	.get_counter	= pem_get_counter,
	.put_counter	= pem_put_counter,
	.read		= pem_read,
	.reset		= pem_reset,
};

static int pem_probe(struct platform_device *pdev)
{
	struct pem_pmu *pem = devm_kzalloc(&pdev->dev, sizeof(*pem), GFP_KERNEL);

	if (!pem)
		return -ENOMEM;

	return devm_mmio_pmu_register(pdev, &pem->pmu, &pem_desc);
}

static const struct acpi_device_id pem_acpi_match[] = {
	{ PEM_ACPI_ID },
	{}
};
MODULE_DEVICE_TABLE(acpi, pem_acpi_match);

static struct platform_driver pem_driver = {
	.driver = {
		.name			= "pem-pmu",
		.acpi_match_table	= pem_acpi_match,
		.pm			= pm_sleep_ptr(&mmio_pmu_pm_ops),
		.suppress_bind_attrs	= true,
	},
	.probe = pem_probe,
};
module_platform_driver(pem_driver);

MODULE_DESCRIPTION("Marvell Odyssey PEM PMU driver");
MODULE_IMPORT_NS("MMIO_PMU");
MODULE_LICENSE("GPL");
