// SPDX-License-Identifier: GPL-2.0-only
/* The PEM driver's partid filter. */

#include "mock_pem.h"

#define OB_TLP_PR	11
#define OB_READS	17
#define PARTID_EN	BIT(8)

KUNIT_ARRAY_PARAM_DESC(table, mock_pem_tables, name);

static const struct mock_pem_table roomy_tables[] = { MOCK_PEM_UNTOUCHED, MOCK_PEM_PROGRAMMED };

KUNIT_ARRAY_PARAM_DESC(roomy, roomy_tables, name);

static const struct mock_pem_table *table_of(struct kunit *test)
{
	return test->param_value ?: &mock_pem_tables[0];
}

static int filter_test_init(struct kunit *test)
{
	test->priv = mock_pem_create(test, table_of(test));
	return 0;
}

static struct perf_event *open_filtered(struct mock_pmu *mock, u64 code, u8 id)
{
	return mock_pmu_open_with(mock, .config = code, .config1 = PARTID_EN | id);
}

static void expect_table_as_found(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;

	for (int id = 0; id < 256; id++)
		KUNIT_EXPECT_EQ_MSG(test, mock->pem.table[id], mock_pem_entry(table_of(test), id),
				    "ID %d", id);
}

static void format_files(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(test->priv, "format", "partid"), "config1:0-7\n");
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(test->priv, "format", "partid_en"), "config1:8\n");
}

static void partid_needs_partid_en(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;

	KUNIT_EXPECT_EQ(test, mock_pmu_open_error(mock, .config = OB_READS, .config1 = 5), -EINVAL);
	KUNIT_EXPECT_EQ(test, mock->log.writes, 0);
}

static void only_split_events_filter(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;

	for (int code = 0; code < PEM_MODEL_EVENTS; code++) {
		struct perf_event_attr attr = { .config = code, .config1 = PARTID_EN | 5 };
		struct perf_event *event = mock_pmu_try_open(mock, &attr);

		KUNIT_ASSERT_EQ_MSG(test, PTR_ERR_OR_ZERO(event),
				    pem_model_events[code].split ? 0 : -EINVAL, "code %d", code);
		if (IS_ERR(event))
			continue;

		mock_pem_inject_all(mock, code, 1000 + code);
		KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 1000 + code);
	}
}

/* As many IDs fit as the table leaves banks free: seven, four or none. */
static void filters_and_rest_add_up(struct kunit *test)
{
	static const u8 ids[] = { 0, 255, 5, 6, 128, 13, 77, 200 };
	int nr = 8 - hweight8(table_of(test)->banks);
	struct perf_event *event[ARRAY_SIZE(ids)], *total;
	struct mock_pmu *mock = test->priv;
	u64 sum = 256 * 3;

	total = mock_pmu_open(mock, OB_TLP_PR);
	for (int i = 0; i < nr; i++)
		event[i] = open_filtered(mock, OB_TLP_PR, ids[i]);
	KUNIT_EXPECT_EQ(test, mock_pmu_open_error(mock, .config = OB_TLP_PR,
						  .config1 = PARTID_EN | ids[nr]), -ENOSPC);

	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	for (int i = 0; i < ARRAY_SIZE(ids); i++) {
		mock_pmu_inject_id(mock, OB_TLP_PR, ids[i], 1000 << i);
		sum += 1000 << i;
	}
	for (int i = 0; i < nr; i++) {
		KUNIT_EXPECT_EQ(test, mock_pmu_count(event[i]), 3 + (1000 << i));
		KUNIT_EXPECT_EQ(test, mock->pem.table[ids[i]] & ~7ULL, table_of(test)->other_bits);
		mock_pmu_close(mock, event[i]);
	}
	KUNIT_EXPECT_EQ(test, mock_pmu_count(total), sum);
	expect_table_as_found(test);
}

static void events_of_one_id_share_its_bank(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *first = open_filtered(mock, OB_TLP_PR, 5), *same, *other;

	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	same = open_filtered(mock, OB_TLP_PR, 5);
	other = open_filtered(mock, OB_READS, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(first), 3);
	mock_pmu_close(mock, first);
	KUNIT_EXPECT_EQ(test, mock->log.writes, 1);

	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	mock_pem_inject_all(mock, OB_READS, 7);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(same), 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(other), 7);
	mock_pmu_close(mock, same);
	mock_pmu_close(mock, other);
	expect_table_as_found(test);
}

/* perf refuses this after the driver has given it a bank. */
static void failed_open_restores_entry(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;

	KUNIT_EXPECT_EQ(test, mock_pmu_open_error(mock, .config = OB_TLP_PR, .exclude_guest = 1,
						  .config1 = PARTID_EN | 5), -EINVAL);
	expect_table_as_found(test);
}

/* More IDs come and go than there are banks, each with traffic at every access. */
static void totals_survive_filters(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *total = mock_pmu_open(mock, OB_TLP_PR);
	struct perf_event *unread = mock_pmu_open(mock, OB_READS);
	u64 sum = 0;

	for (int id = 0; id < 10; id++) {
		struct perf_event *event;

		mock->id = id;
		mock_pmu_start_flow(mock, OB_TLP_PR);
		event = open_filtered(mock, OB_READS, id);
		mock_pmu_inject(mock, OB_READS, 3);
		KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);
		mock_pmu_close(mock, event);
		sum += mock_pmu_stop_flow(mock);
		KUNIT_EXPECT_EQ(test, mock_pmu_count(total), sum);
	}
	KUNIT_EXPECT_EQ(test, mock_pmu_count(unread), 10 * 3);

	mock_pmu_clear_log(mock);
	mock_pmu_count(total);
	KUNIT_EXPECT_EQ(test, mock_pmu_accesses(mock), hweight8(table_of(test)->banks));
}

static void total_includes_earlier_filter(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *total, *event = open_filtered(mock, OB_READS, 5);

	mock_pem_inject_all(mock, OB_TLP_PR, 1000);
	total = mock_pmu_open(mock, OB_TLP_PR);
	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	mock_pmu_close(mock, event);
	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(total), 256 * (3 + 5));
	expect_table_as_found(test);
}

/* That works even when no bank is free. */
static void id_alone_in_bank_keeps_it(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *total, *event;

	for (int id = 1; id < 8; id++)
		mock->pem.table[id] = id;
	total = mock_pmu_open(mock, OB_TLP_PR);
	event = open_filtered(mock, OB_TLP_PR, 5);
	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);

	mock_pmu_close(mock, event);
	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(total), 256 * (3 + 5));
	KUNIT_EXPECT_EQ(test, mock->log.writes, 0);
}

/* An ID that is alone only because its partner is filtered cannot keep the bank. */
static void returning_id_disturbs_no_filter(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *partner, *event;

	mock->pem.table[5] = 3;
	mock->pem.table[6] = 3;
	partner = open_filtered(mock, OB_TLP_PR, 5);
	event = open_filtered(mock, OB_TLP_PR, 6);
	mock_pmu_close(mock, partner);
	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);
}

static void filter_survives_suspend(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *total = mock_pmu_open(mock, OB_TLP_PR);
	struct perf_event *event = open_filtered(mock, OB_TLP_PR, 5);

	for (int lose_power = 0; lose_power <= 1; lose_power++) {
		mock_pem_inject_all(mock, OB_TLP_PR, 3);
		mock_pmu_suspend(mock, lose_power);
		mock_pem_inject_all(mock, OB_TLP_PR, 1000);
		mock_pmu_resume(mock);
		mock_pem_inject_all(mock, OB_TLP_PR, 5);
	}
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 2 * (3 + 5));
	KUNIT_EXPECT_EQ(test, mock_pmu_count(total), 2 * (3 + 5) * 256);
	mock_pmu_close(mock, event);
	expect_table_as_found(test);
}

static void filter_can_close_in_suspend(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *total = mock_pmu_open(mock, OB_TLP_PR);
	struct perf_event *event = open_filtered(mock, OB_TLP_PR, 5);

	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	mock_pmu_suspend(mock, false);
	mock_pmu_close(mock, event);
	mock_pmu_resume(mock);
	expect_table_as_found(test);
	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(total), 256 * (3 + 5));
}

static void filter_survives_counter_reset(struct kunit *test)
{
	struct mock_pmu *mock = test->priv;
	struct perf_event *event = open_filtered(mock, OB_TLP_PR, 5);

	mock_pem_inject_all(mock, OB_TLP_PR, 3);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3);
	memset(mock->pem.counter, 0, sizeof(mock->pem.counter));
	mock_pem_inject_all(mock, OB_TLP_PR, 5);
	KUNIT_EXPECT_EQ(test, mock_pmu_count(event), 3 + 5);
}

static struct kunit_case filter_cases[] = {
	KUNIT_CASE(format_files),
	KUNIT_CASE(partid_needs_partid_en),
	KUNIT_CASE(only_split_events_filter),
	KUNIT_CASE_PARAM(filters_and_rest_add_up, table_gen_params),
	KUNIT_CASE_PARAM(events_of_one_id_share_its_bank, roomy_gen_params),
	KUNIT_CASE_PARAM(failed_open_restores_entry, roomy_gen_params),
	KUNIT_CASE_PARAM(totals_survive_filters, roomy_gen_params),
	KUNIT_CASE_PARAM(total_includes_earlier_filter, roomy_gen_params),
	KUNIT_CASE(id_alone_in_bank_keeps_it),
	KUNIT_CASE(returning_id_disturbs_no_filter),
	KUNIT_CASE_PARAM(filter_survives_suspend, roomy_gen_params),
	KUNIT_CASE_PARAM(filter_can_close_in_suspend, roomy_gen_params),
	KUNIT_CASE(filter_survives_counter_reset),
	{}
};

static struct kunit_suite filter_suite = {
	.name		= "mmio_pmu_pem_filter",
	.init		= filter_test_init,
	.test_cases	= filter_cases,
};

kunit_test_suite(filter_suite);
