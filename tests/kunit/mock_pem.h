/* SPDX-License-Identifier: GPL-2.0-only */
/* Mocked PEM blocks with the tables that firmware might leave. */
#ifndef MOCK_PEM_H
#define MOCK_PEM_H

#include "mock_pmu.h"

struct mock_pem_table {
	const char *name;
	u8 banks;	/* the IDs are dealt out to these in turn */
	u64 other_bits;	/* set in every entry */
};

#define MOCK_PEM_UNTOUCHED	{ "untouched table", 0x01 }
#define MOCK_PEM_PROGRAMMED	{ "programmed table", 0xa6, BIT_ULL(40) | BIT_ULL(3) }
#define MOCK_PEM_FULL		{ "full table", 0xff }

static const struct mock_pem_table mock_pem_tables[] = {
	MOCK_PEM_UNTOUCHED, MOCK_PEM_PROGRAMMED, MOCK_PEM_FULL,
};

static inline u64 mock_pem_entry(const struct mock_pem_table *table, unsigned int id)
{
	return table->other_bits | fns(table->banks, id % hweight8(table->banks));
}

/* The counters have been running since before the kernel was. */
static inline struct mock_pmu *mock_pem_create(struct kunit *test,
					       const struct mock_pem_table *table)
{
	struct mock_pmu *mock = mock_pmu_alloc(test, &mock_kinds[MOCK_PEM]);

	for (int id = 0; id < 256; id++)
		mock->pem.table[id] = mock_pem_entry(table, id);
	memset(mock->pem.counter, 0x11, sizeof(mock->pem.counter));
	KUNIT_ASSERT_EQ(test, mock_pmu_probe(mock), 0);
	return mock;
}

/* An event happens n times for each of the 256 IDs. */
static inline void mock_pem_inject_all(struct mock_pmu *mock, u64 code, u64 n)
{
	for (int id = 0; id < 256; id++)
		mock_pmu_inject_id(mock, code, id, n);
}

#endif /* MOCK_PEM_H */
