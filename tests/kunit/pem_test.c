// SPDX-License-Identifier: GPL-2.0-only
/* The PEM driver: its ABI, its totals over the banks, and counters that wrap or are reset. */

#include "mock_pem.h"

#define IB_READS	7	/* counts in every bank */
#define OB_TLP_PR	11	/* is split between them */

static const struct mock_kind *const pem = &mock_kinds[MOCK_PEM];

KUNIT_ARRAY_PARAM_DESC(table, mock_pem_tables, name);

static void sysfs_files(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, pem);
	char text[64];

	KUNIT_EXPECT_EQ(test, mock_pmu_nr_files(mock, "events"), PEM_MODEL_EVENTS);
	for (int code = 0; code < PEM_MODEL_EVENTS; code++) {
		sprintf(text, "event=0x%02x\n", code);
		KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "events", pem_model_events[code].name),
				   text);
	}
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "format", "event"), "config:0-5\n");
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "", "identifier"), "MRVL000E\n");
}

static void every_block_has_its_address(struct kunit *test)
{
	char name[64];

	for (int i = 0; i < 16; i++) {
		struct mock_pmu *mock = mock_pmu_create(test, pem);

		sprintf(name, "mrvl_pcie_rc_pmu_%llx", (u64)mock->window.start);
		KUNIT_EXPECT_STREQ(test, mock->pmu->name, name);
	}
}

static void unknown_codes_are_refused(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, pem);

	for (int code = PEM_MODEL_EVENTS; code <= 64; code++)
		KUNIT_EXPECT_EQ_MSG(test, mock_pmu_open_error(mock, .config = code), -EINVAL,
				    "code %d", code);
	KUNIT_EXPECT_EQ(test, mock_pmu_accesses(mock), 0);
}

/* No event may miss a bank, nor count one that only repeats another. */
static void every_event_is_a_total(struct kunit *test)
{
	struct mock_pmu *mock = mock_pem_create(test, test->param_value);
	struct perf_event *event[PEM_MODEL_EVENTS];

	for (int code = 0; code < PEM_MODEL_EVENTS; code++)
		event[code] = mock_pmu_open(mock, code);
	for (int code = 0; code < PEM_MODEL_EVENTS; code++)
		mock_pem_inject_all(mock, code, 1000 + code);
	for (int code = 0; code < PEM_MODEL_EVENTS; code++) {
		KUNIT_EXPECT_EQ_MSG(test, mock_pmu_count(event[code]), 256 * (1000 + code), "%s",
				    pem_model_events[code].name);
		KUNIT_EXPECT_TRUE(test, mock_pmu_always_ran(event[code]));
	}
	KUNIT_EXPECT_EQ(test, mock->log.writes, 0);
}

static void only_banks_in_use_are_read(struct kunit *test)
{
	const struct mock_pem_table *table = test->param_value;
	struct mock_pmu *mock = mock_pem_create(test, table);

	for (int code = 0; code < PEM_MODEL_EVENTS; code++) {
		const struct pem_model_event *model = &pem_model_events[code];
		struct perf_event *event = mock_pmu_open(mock, code);
		unsigned long banks = model->split ? table->banks : BIT(0);

		mock_pmu_clear_log(mock);
		mock_pmu_count(event);
		KUNIT_EXPECT_EQ(test, mock_pmu_accesses(mock), hweight8(banks));
		KUNIT_EXPECT_EQ(test, mock->log.offset, model->offset + 0x20 * __fls(banks));
	}
}

static void table_can_change_while_unused(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, pem);

	for (int bank = 0; bank < 8; bank++) {
		struct perf_event *event;

		mock->pem.table[255] = bank;
		event = mock_pmu_open(mock, OB_TLP_PR);
		mock_pmu_inject_id(mock, OB_TLP_PR, 255, 3);
		KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);
		mock_pmu_close(mock, event);
	}
}

static void table_can_change_in_suspend(struct kunit *test)
{
	struct mock_pmu *mock = mock_pem_create(test, test->param_value);
	struct perf_event *event = mock_pmu_open(mock, OB_TLP_PR);

	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	mock_pmu_suspend(mock, true);
	mock->pem.table[9] = 6;
	mock->pem.counter[OB_TLP_PR][6] = 1000;
	mock_pmu_resume(mock);
	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 256 * (3 + 5));
	KUNIT_EXPECT_EQ(test, mock->log.writes, 0);
}

static const struct step {
	const char *name;
	u64 from, to, counted;
} steps[] = {
	{ "across 2^32",	BIT_ULL(32) - 10,	BIT_ULL(32) + 15,	25 },
	{ "across 2^63",	BIT_ULL(63) - 10,	BIT_ULL(63) + 15,	25 },
	{ "across 2^64",	-10ULL,			15,			25 },
	{ "longest count",	5,			BIT_ULL(63) + 4,	S64_MAX },
	{ "shortest reset",	BIT_ULL(63) + 5,	5,			5 },
	{ "reset to zero",	1000,			0,			0 },
	{ "reset and count",	1000,			999,			999 },
};

KUNIT_ARRAY_PARAM_DESC(step, steps, name);

static void step_is_count_or_reset(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, pem);
	const struct step *step = test->param_value;
	struct perf_event *event;

	mock->pem.counter[IB_READS][0] = step->from - 3;
	event = mock_pmu_open(mock, IB_READS);
	mock_pmu_inject(mock, IB_READS, 3);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);

	mock->pem.counter[IB_READS][0] = step->to;
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3 + step->counted);
	mock_pmu_inject(mock, IB_READS, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3 + step->counted + 5);
}

/* The sum of the banks goes up here, and would hide the reset. */
static void reset_is_judged_per_register(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_alloc(test, pem);
	struct perf_event *event, *twin;

	mock->pem.table[1] = 1;
	KUNIT_ASSERT_EQ(test, mock_pmu_probe(mock), 0);
	event = mock_pmu_open(mock, OB_TLP_PR);
	twin = mock_pmu_open(mock, OB_TLP_PR);
	mock_pmu_inject_id(mock, OB_TLP_PR, 0, 100);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 100);

	memset(mock->pem.counter, 0, sizeof(mock->pem.counter));
	mock_pmu_inject_id(mock, OB_TLP_PR, 0, 3);
	mock_pmu_inject_id(mock, OB_TLP_PR, 1, 1000);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 100 + 3 + 1000);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(twin), 100 + 3 + 1000);
}

static struct kunit_case pem_cases[] = {
	KUNIT_CASE(sysfs_files),
	KUNIT_CASE_SLOW(every_block_has_its_address),
	KUNIT_CASE(unknown_codes_are_refused),
	KUNIT_CASE_PARAM(every_event_is_a_total, table_gen_params),
	KUNIT_CASE_PARAM(only_banks_in_use_are_read, table_gen_params),
	KUNIT_CASE(table_can_change_while_unused),
	KUNIT_CASE_PARAM(table_can_change_in_suspend, table_gen_params),
	KUNIT_CASE_PARAM(step_is_count_or_reset, step_gen_params),
	KUNIT_CASE(reset_is_judged_per_register),
	{}
};

static struct kunit_suite pem_suite = {
	.name		= "mmio_pmu_pem",
	.test_cases	= pem_cases,
};

kunit_test_suite(pem_suite);
