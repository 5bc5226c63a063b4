// SPDX-License-Identifier: GPL-2.0-only
/* The core under a fake driver, for what it offers that no real driver uses. */

#include "mock_pmu.h"

/* These are out of order, and one is not in config. */
static const struct mmio_pmu_format fake_formats[] = {
	{ "umask",	GENMASK_ULL(15, 8) },
	{ "top",	BIT_ULL(63), .config1 = true },
	{ "event",	GENMASK_ULL(7, 0) },
};

/* Source: the uncore of Intel's Nehalem. */
static const struct mmio_pmu_event fake_events[] = {
	{ "qmc_writes_full_any",	0x0f2f },
	{ "qhl_request_ioh_reads",	0x0120 },
	{ "qhl_request_local_writes",	0x2020 },
};

static int fake_get_counter(struct mmio_pmu *pmu, const struct perf_event_attr *attr,
			    struct mmio_pmu_counter *counter, const char **why)
{
	return attr->config == U16_MAX ? -EUSERS : 0;
}

/* None of its events is ever enabled, so it needs no other op. */
static const struct mmio_pmu_ops fake_ops = { .get_counter = fake_get_counter };

static struct mmio_pmu_desc fake_desc = {
	.name		= "fake",
	.identifier	= "fake,pmu",
	.formats	= fake_formats,
	.nr_formats	= ARRAY_SIZE(fake_formats),
	.events		= fake_events,
	.nr_events	= ARRAY_SIZE(fake_events),
	.ops		= &fake_ops,
};

static int fake_probe(struct platform_device *pdev)
{
	struct mmio_pmu *pmu = devm_kzalloc(&pdev->dev, sizeof(*pmu), GFP_KERNEL);

	return pmu ? devm_mmio_pmu_register(pdev, pmu, &fake_desc) : -ENOMEM;
}

static const struct platform_driver fake_driver = { .driver.name = "fake", .probe = fake_probe };
static const struct mock_kind fake_kind = { .driver = &fake_driver, .size = 8 };

static void events_print_by_format(struct kunit *test)
{
	static const char * const expected[ARRAY_SIZE(fake_events)] = {
		"event=0x2f,umask=0x0f\n", "event=0x20,umask=0x01\n", "event=0x20,umask=0x20\n",
	};
	struct mock_pmu *mock = mock_pmu_create(test, &fake_kind);

	for (int i = 0; i < ARRAY_SIZE(expected); i++)
		KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "events", fake_events[i].name),
				   expected[i]);

	KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "format", "event"), "config:0-7\n");
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "format", "umask"), "config:8-15\n");
	KUNIT_EXPECT_STREQ(test, mock_pmu_show(mock, "format", "top"), "config1:63\n");
}

static void only_format_bits_open(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, &fake_kind);

	for (int bit = 0; bit < 64; bit++) {
		KUNIT_EXPECT_EQ_MSG(test, mock_pmu_open_error(mock, .config = BIT_ULL(bit),
							      .disabled = 1),
				    bit < 16 ? 0 : -EINVAL, "bit %d", bit);
		KUNIT_EXPECT_EQ_MSG(test, mock_pmu_open_error(mock, .config1 = BIT_ULL(bit),
							      .disabled = 1),
				    bit == 63 ? 0 : -EINVAL, "bit %d", bit);
	}
}

/* A kernel thread cannot start its system call again, so it is told to retry. */
static void no_open_during_a_move(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_create(test, &fake_kind);

	mock->core->mover = current;
	KUNIT_EXPECT_EQ(test, mock_pmu_open_error(mock, .config = U16_MAX), -EAGAIN);

	/* Only now is the driver asked, which refuses that code. */
	mock->core->mover = NULL;
	KUNIT_EXPECT_EQ(test, mock_pmu_open_error(mock, .config = U16_MAX), -EUSERS);
}

static void too_many_counters_fail_probe(struct kunit *test)
{
	struct mock_pmu *mock = mock_pmu_alloc(test, &fake_kind);

	fake_desc.nr_programmable = MMIO_PMU_MAX_COUNTERS + 1;
	KUNIT_EXPECT_EQ(test, mock_pmu_probe(mock), -EINVAL);
	fake_desc.nr_programmable = MMIO_PMU_MAX_COUNTERS;
	KUNIT_EXPECT_EQ(test, mock_pmu_probe(mock), 0);
}

static struct kunit_case core_cases[] = {
	KUNIT_CASE(events_print_by_format),
	KUNIT_CASE(only_format_bits_open),
	KUNIT_CASE(no_open_during_a_move),
	KUNIT_CASE(too_many_counters_fail_probe),
	{}
};

static struct kunit_suite core_suite = {
	.name		= "mmio_pmu_core",
	.test_cases	= core_cases,
};

kunit_test_suite(core_suite);
