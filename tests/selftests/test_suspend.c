// SPDX-License-Identifier: GPL-2.0-only
/* System suspend, during which a model loses power. */

#include "conformance.h"

/* On hardware the traffic goes on while the block is suspended, and is rightly missed. */
static void count_across_suspend(struct counter *c, int n)
{
	traffic();
	suspend_system();
	for (int i = 0; !pmu.model && i < n; i++)
		expect_no_excess(&c[i]);
	expect_counting(c, n);
}

TEST(suspend_counting, SUSPEND | ASSUMED, "All counters are exact across a loss of power")
{
	struct counter c[MAX_EVENTS];

	count_across_suspend(c, open_full(c));
}

TEST(suspend_disabled, SUSPEND | ASSUMED, "A disabled event stays so, and then counts")
{
	struct counter c = counter_open(pmu.subject, -1);

	traffic();
	counter_control(&c, PERF_EVENT_IOC_DISABLE);
	suspend_system();
	traffic();
	expect_still(&c);
	counter_control(&c, PERF_EVENT_IOC_ENABLE);
	expect_counting(&c, 1);
}

TEST(suspend_totals, SUSPEND | PEM | MODEL | ASSUMED, "A total is exact although the table is lost")
{
	struct counter c;

	set_table(FULL);
	c = counter_open(pmu.subject, -1);
	count_across_suspend(&c, 1);
}

TEST(suspend_filters, SUSPEND | PEM | MODEL | FILTER | ASSUMED, "Filters survive a loss of power")
{
	struct counter c[3];

	set_table(PROGRAMMED);
	c[0] = counter_open(pmu.subject, -1);
	c[1] = counter_open_id(pmu.subject, 0);
	c[2] = counter_open_id(pmu.subject, DRIP_ID);
	count_across_suspend(c, 3);
	close_all(c, 3);
	expect_table(PROGRAMMED);
}
