/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Marvell Odyssey PEM PMU. Most counters exist in eight banks, and a table sends
 * each MPAM ID to one bank. A split event counts only in the bank of the
 * transaction's ID, any other in all banks.
 */
#ifndef MARVELL_PEM_H
#define MARVELL_PEM_H

#include <linux/bits.h>
#include <linux/perf/mmio_pmu.h>

#define PEM_NR_EVENTS		27
#define PEM_SPLIT_EVENTS	(BIT(2) | BIT(5) | GENMASK(20, 10))

#define PEM_NR_BANKS		8
#define PEM_NR_IDS		256
#define PEM_TABLE(id)		(0x1000 + 8 * (id))
#define PEM_TABLE_BANK		GENMASK_ULL(2, 0)

#define PEM_CONFIG_EVENT	GENMASK_ULL(5, 0)
#define PEM_CONFIG1_PARTID	GENMASK_ULL(7, 0)
#define PEM_CONFIG1_PARTID_EN	BIT_ULL(8)

/* A counter's number says which event it sums, and over which banks. */
#define PEM_COUNTER_EVENT	GENMASK(5, 0)
#define PEM_COUNTER_BANKS	GENMASK(15, 8)

struct pem_filter {
	unsigned int users;
	u8 id;
};

struct pem_pmu {
	struct mmio_pmu pmu;
	struct {
		u64 last;		/* the register's value at its last read */
		u64 total;		/* what it has counted, through any resets */
	} regs[PEM_NR_EVENTS][PEM_NR_BANKS];

	/* The rest is valid while a split event is open. */
	unsigned int split_users;
	u64 table[PEM_NR_IDS];		/* as we found it */
	unsigned long banks;		/* those that any ID is sent to now */
	struct pem_filter filters[PEM_NR_BANKS];
	bool filter_closed_asleep;
};

u64 pem_step(struct pem_pmu *pem, unsigned int code, unsigned int bank);

int pem_filter_get(struct pem_pmu *pem, const struct perf_event_attr *attr, const char **why);
void pem_filter_put(struct pem_pmu *pem, unsigned int counter);
bool pem_filter_resume(struct pem_pmu *pem);

#endif /* MARVELL_PEM_H */
