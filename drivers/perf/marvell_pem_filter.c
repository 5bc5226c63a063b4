// SPDX-License-Identifier: GPL-2.0-only
/*
 * Marvell Odyssey PEM PMU: counting one MPAM ID, by giving it a bank to itself for
 * as long as any event asks for it.
 */

#include <linux/bitfield.h>
#include <linux/bitops.h>

#include "marvell_pem.h"

static const unsigned long pem_split_events = PEM_SPLIT_EVENTS;

/* Return the bank that the ID has to itself for a filter, or -ENOENT. */
static int pem_filter_find(const struct pem_pmu *pem, unsigned int id)
{
	for (int bank = 0; bank < PEM_NR_BANKS; bank++) {
		if (pem->filters[bank].users && pem->filters[bank].id == id)
			return bank;
	}
	return -ENOENT;
}

/* This goes by the table as we found it, since IDs that are filtered now will return. */
static bool pem_filter_shares_bank(const struct pem_pmu *pem, unsigned int id)
{
	for (int other = 0; other < PEM_NR_IDS; other++) {
		if (other != id && !((pem->table[other] ^ pem->table[id]) & PEM_TABLE_BANK))
			return true;
	}
	return false;
}

/* Send the ID to its filter's bank or, if it has none, to where we found it. */
static void pem_filter_route(struct pem_pmu *pem, unsigned int id)
{
	int bank = pem_filter_find(pem, id);
	u64 entry = pem->table[id];

	if (bank >= 0)
		u64p_replace_bits(&entry, bank, PEM_TABLE_BANK);
	if (mmio_pmu_readq(&pem->pmu, PEM_TABLE(id)) != entry)
		mmio_pmu_writeq(&pem->pmu, PEM_TABLE(id), entry);
}

static int pem_filter_take_bank(struct pem_pmu *pem, unsigned int id)
{
	unsigned int code, bank = ffz(pem->banks);

	if (!pem_filter_shares_bank(pem, id))
		return FIELD_GET(PEM_TABLE_BANK, pem->table[id]);

	if (bank == PEM_NR_BANKS)
		return -ENOSPC;

	/* What the bank holds already is no part of the totals that are running. */
	for_each_set_bit(code, &pem_split_events, PEM_NR_EVENTS)
		pem_step(pem, code, bank);
	pem->banks |= BIT(bank);
	return bank;
}

int pem_filter_get(struct pem_pmu *pem, const struct perf_event_attr *attr, const char **why)
{
	unsigned int id = FIELD_GET(PEM_CONFIG1_PARTID, attr->config1);
	int bank;

	if (!(attr->config1 & PEM_CONFIG1_PARTID_EN)) {
		*why = "partid needs partid_en=1";
		return -EINVAL;
	}
	if (!(PEM_SPLIT_EVENTS & BIT(attr->config))) {
		*why = "the event is not split by partid";
		return -EINVAL;
	}

	bank = pem_filter_find(pem, id);
	if (bank < 0)
		bank = pem_filter_take_bank(pem, id);
	if (bank < 0) {
		*why = "no bank is free for this partid";
		return bank;
	}

	pem->filters[bank].id = id;
	if (!pem->filters[bank].users++)
		pem_filter_route(pem, id);
	return attr->config | FIELD_PREP(PEM_COUNTER_BANKS, BIT(bank));
}

void pem_filter_put(struct pem_pmu *pem, unsigned int counter)
{
	unsigned int code, bank = __ffs(FIELD_GET(PEM_COUNTER_BANKS, counter));
	struct pem_filter *filter = &pem->filters[bank];

	if (--filter->users || !pem_filter_shares_bank(pem, filter->id))
		return;

	pem->banks &= ~BIT(bank);
	if (pem->pmu.suspended) {
		pem->filter_closed_asleep = true;
		return;
	}

	/* The bank's last counts are final, as a new entry is assumed to act at once. */
	pem_filter_route(pem, filter->id);
	for_each_set_bit(code, &pem_split_events, PEM_NR_EVENTS)
		pem->regs[code][bank].total += pem_step(pem, code, bank);
}

/* If a filter depends on the table, write back what a loss of power took from it. */
bool pem_filter_resume(struct pem_pmu *pem)
{
	bool needed = pem->filter_closed_asleep;

	pem->filter_closed_asleep = false;
	for (int bank = 0; bank < PEM_NR_BANKS; bank++)
		needed |= !!pem->filters[bank].users;
	for (int id = 0; needed && id < PEM_NR_IDS; id++)
		pem_filter_route(pem, id);
	return needed;
}
