// SPDX-License-Identifier: GPL-2.0-only
/* Events that must not open, and the errnos by which perf knows what to try next. */

#include "conformance.h"

#define NO_SUCH_TYPE	0x7fff

/* Other drivers say EINVAL, and perf copes with either. */
static void expect_unsupported(int fd, const char *what)
{
	expect_errno(fd, !pmu.block && errno == EINVAL ? EINVAL : EOPNOTSUPP, what);
}

TEST(refuse_foreign_type, 0, "An event of no PMU's type gets ENOENT")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);
	__u64 before = pmu.model ? accesses() : 0;

	attr.type = NO_SUCH_TYPE;
	expect_errno(perf_open(attr, -1, other_cpu(pmu_owner()), -1), ENOENT, "an unknown type");

	/* Whether the CPU has this event or not, it is none of our driver's business. */
	attr.type = PERF_TYPE_HARDWARE;
	attr.config = PERF_COUNT_HW_REF_CPU_CYCLES;
	open_attr(attr, -1);
	expect(!pmu.model || accesses() == before, "the driver touched its registers");
}

/* On any other errno, perf record does not fall back to a software event. */
TEST(refuse_foreign_sampling, 0, "So does one that samples or follows a task")
{
	struct perf_event_attr attr = { .type = NO_SUCH_TYPE };

	expect_errno(perf_open(attr, 0, -1, -1), ENOENT, "an unknown type for a task");
	attr.sample_period = 1000;
	expect_errno(open_attr(attr, -1), ENOENT, "sampling an unknown type");
}

TEST(refuse_sampling, 0, "Sampling gets EOPNOTSUPP")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);

	attr.sample_period = 1000;
	expect_unsupported(open_attr(attr, -1), "a sampling period");
	attr.freq = 1;
	attr.sample_freq = 1;
	expect_unsupported(open_attr(attr, -1), "a sampling frequency");
}

TEST(refuse_task, 0, "Counting for a task gets EOPNOTSUPP")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);

	expect_unsupported(perf_open(attr, 0, -1, -1), "a task");
	expect_unsupported(perf_open(attr, 0, pmu_owner(), -1), "a task on one CPU");
}

/* perf sets exclude_guest unasked, and tries again without it only after EINVAL. */
TEST(refuse_exclude, 0, "Each exclude bit gets EINVAL")
{
	static const char * const names[] = {
		"exclude_user", "exclude_kernel", "exclude_hv", "exclude_idle", "exclude_host",
		"exclude_guest",
	};

	for (int i = 0; i < 6; i++) {
		struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);

		attr.exclude_user = i == 0;
		attr.exclude_kernel = i == 1;
		attr.exclude_hv = i == 2;
		attr.exclude_idle = i == 3;
		attr.exclude_host = i == 4;
		attr.exclude_guest = i == 5;
		expect_errno(open_attr(attr, -1), EINVAL, names[i]);
	}
}

/* Disabled, so that a driver that takes them does not write them to the hardware. */
TEST(refuse_stray_bits, KNOWN, "Each bit outside the format gets EINVAL")
{
	const int widths[] = { pmu_is(PEM) ? 6 : 32, pmu_is(PEM) ? 9 : 0, 0 };

	for (int word = 0; word < 3; word++) {
		for (int bit = widths[word]; bit < 64; bit++) {
			struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);
			__u64 *config[] = { &attr.config, &attr.config1, &attr.config2 };
			char what[48];

			attr.disabled = 1;
			*config[word] |= 1ULL << bit;
			snprintf(what, sizeof(what), "bit %d of config%.0d", bit, word);
			expect_errno(open_attr(attr, -1), EINVAL, what);
		}
	}
}

TEST(refuse_unknown_event, PEM, "Each code without a counter gets EINVAL")
{
	struct perf_event_attr attr = { .type = pmu.type, .disabled = 1 };

	for (attr.config = pmu.nr_named; attr.config < 64; attr.config++)
		expect_errno(open_attr(attr, -1), EINVAL, "an unknown code");
}
