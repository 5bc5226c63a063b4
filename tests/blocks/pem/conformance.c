// SPDX-License-Identifier: GPL-2.0-only
/* PEM's banks: totals under any table, filters on one MPAM ID, and resets. */

#include "conformance.h"
#include "model.h"

#define PEM_TEST(name, flags, title)	TEST_FOR("pem", name, MODEL | ASSUMED | (flags), title)
#define TABLE(id)			(PEM_MODEL_TABLE + 8 * (id))

/* All of these have traffic. */
static const int ids[] = { DRIP_ID, 0, 255, 1, 2, 3, 4, 6 };

TEST_FOR("pem", pem_tidy, TIDY, "")
{
	model_set(pmu.model, MODEL_POWER, MODEL_POWER_CUT);
}

/* Spread the IDs over some banks, as firmware might. The others have old counts in them. */
static void set_table(int banks)
{
	for (int id = 0; id < NR_IDS; id++)
		poke(TABLE(id), id % 8);
	traffic();
	for (int id = 0; id < NR_IDS; id++)
		poke(TABLE(id), id % banks);
}

static void expect_table(int banks)
{
	for (int id = 0; id < NR_IDS; id++)
		expect((int)peek(TABLE(id)) == id % banks, "the entry of ID %d is %llu, not %d", id,
		       peek(TABLE(id)), id % banks);
}

static void expect_no_bank(int id)
{
	expect_errno(open_attr(event_attr(pmu.subject, id), -1), ENOSPC, "one ID too many");
}

PEM_TEST(pem_totals, 0, "Totals are exact over 1, 4 or 8 banks, and write nothing")
{
	__u64 writes = model_get(pmu.model, MODEL_WRITES);
	struct counter c[MAX_EVENTS];

	for (int banks = 1; banks <= 8; banks = MAX(4, 2 * banks)) {
		set_table(banks);
		expect_counting(c, open_full(c, false));
		expect_counting(c, pmu.nr_events);
		close_all(c, pmu.nr_events);
	}
	expect(model_get(pmu.model, MODEL_WRITES) == writes, "the driver wrote to the block");
}

PEM_TEST(pem_cost, 0, "A total costs a read for each bank in use, and a restart two")
{
	int total, filtered, unsplit;

	set_table(4);
	total = counter_open(pmu.subject).fd;
	unsplit = counter_open(pmu_event("ib_reads")).fd;
	expect_cost(read_event, total, 4, "a total");
	expect_cost(restart_event, total, 8, "restarting a total");
	expect_cost(restart_event, unsplit, 2, "restarting an unsplit event");

	filtered = counter_filter(pmu.subject, DRIP_ID).fd;
	traffic();
	expect_cost(read_event, total, 5, "a total beside a filter");
	expect_cost(read_event, filtered, 1, "a filtered count");
	close(filtered);
	expect_cost(read_event, total, 4, "a total after a filter");
}

/* Take every free bank and give it back, twice, beside a running total. */
static void fill_banks(int banks)
{
	int nr_free = 8 - banks;
	struct counter c[8];

	set_table(banks);
	c[0] = counter_open(pmu.subject);
	drip(true);
	for (int round = 0; round < 2; round++) {
		for (int i = 1; i <= nr_free; i++) {
			traffic();
			c[i] = counter_filter(pmu.subject, ids[(i - 1 + round) % nr_free]);
			expect_counting(c, i + 1);
		}
		expect_no_bank(ids[nr_free]);

		for (int i = nr_free; i > 0; i--) {
			traffic();
			close(c[i].fd);
			expect_counting(c, i);
		}
		expect_table(banks);
	}
	expect_counting(c, 1);
	close(c[0].fd);
}

PEM_TEST(filter_banks, 0, "Filters are exact in every free bank, and then get ENOSPC")
{
	fill_banks(1);
	fill_banks(4);
	fill_banks(8);
}

/* The opens fail in the driver, just after it, and late in the system call. */
PEM_TEST(filter_abandoned, 0, "A filter whose open fails or whose user dies leaves nothing")
{
	struct perf_event_attr attr = event_attr(pmu.subject, DRIP_ID);
	int leader = open_attr((struct perf_event_attr){ PERF_TYPE_HARDWARE }, -1);

	set_table(7);
	die_counting(DRIP_ID);
	if (leader >= 0)
		expect_errno(open_attr(attr, leader), EINVAL, "the CPU's event as a leader");
	attr.exclude_user = 1;
	expect_errno(open_attr(attr, -1), EINVAL, "exclude_user");
	attr.exclude_user = 0;
	attr.pinned = 1;
	expect_errno(open_attr(attr, counter_open(pmu.subject).fd), EINVAL, "a pinned sibling");

	expect_table(7);
	counter_filter(pmu.subject, 0);
}

TEST_FOR("pem", filter_format, 0, "The filter has its documented format, for split events only")
{
	for_each_event() {
		if (!(event->flags & FILTERED))
			expect_errno(open_attr(event_attr(event, 0), -1), EINVAL, event->name);
	}
	expect_file("format/partid", "config1:0-7");
	expect_file("format/partid_en", "config1:8");
}

/* On hardware this shows whether the table does what it is thought to. */
TEST_FOR("pem", filter_within_total, 0, "IDs 0 to 6 count something, and no more than the total")
{
	struct event *event = pmu_event("ob_tlp_cpl_partid");
	struct counter total = counter_open(event), c = { .event = event };
	__u64 sum = 0, count;

	for (; c.id < 7; c.id++, close(c.fd)) {
		c.fd = open_attr(event_attr(event, c.id), -1);
		if (c.fd < 0 && errno == ENOSPC)
			skip("firmware has left no bank free");
		expect(c.fd >= 0, "cannot filter ID %d: %m", c.id);
		for (int i = 0; i < 10; i++)
			traffic();
		count = counter_read(&c).count;
		if (!pmu.model)
			ksft_print_msg("%s, ID %d: %llu\n", event->name, c.id, count);
		sum += count;
	}

	count = counter_read(&total).count;
	expect(sum <= count, "they have %llu of a total of %llu", sum, count);
	if (!sum)
		skip("these IDs have none of the total of %llu", count);
}

PEM_TEST(filter_suspend, SUSPEND | LOSES, "Totals and filters survive the loss of the table")
{
	struct counter c[3];

	set_table(8);
	c[0] = counter_open(pmu.subject);
	count_across_suspend(c, 1);
	close(c[0].fd);

	set_table(4);
	c[0] = counter_open(pmu.subject);
	c[1] = counter_filter(pmu.subject, 0);
	c[2] = counter_filter(pmu.subject, DRIP_ID);
	count_across_suspend(c, 3);
	close_all(c, 3);
	expect_table(4);
}

/* The traffic after the reset must stay below that before it, or it cannot be seen. */
static void count_across_reset(int banks, int id)
{
	long long lost = losses();
	struct counter c[2];

	set_table(banks);
	c[0] = counter_open(pmu_event("ib_reads"));
	c[1] = counter_filter(pmu.subject, id);
	for (int i = 0; i < 20; i++)
		expect_counting(c, 2);

	model_set(pmu.model, MODEL_POWER, MODEL_POWER_RESET);
	expect_counting(c, 2);
	expect_counting(c, 2);
	expect(losses() == lost + 1, "one reset made %lld losses", losses() - lost);
	close_all(c, 2);
}

PEM_TEST(reset_totals, LOSES, "Totals go on from a reset of the block, which is one loss")
{
	count_across_reset(1, ALL_IDS);
	count_across_reset(4, ALL_IDS);
	count_across_reset(8, ALL_IDS);
}

PEM_TEST(reset_filtered, LOSES, "A filtered count goes on from a reset of the block")
{
	count_across_reset(1, DRIP_ID);
	count_across_reset(4, DRIP_ID);
}

PEM_TEST(reset_rule, LOSES, "A step of 2^63 is taken for a reset, and a smaller one is counted")
{
	const __u64 half = 1ULL << 63;
	struct counter c = counter_open(pmu.subject);
	__u64 count;

	inject(c.event, 0, half - 1);
	expect_exact(&c);
	inject(c.event, 0, 1235);
	expect_exact(&c);

	/* That takes the register from 2^63 + 1234 to 1234. */
	inject(c.event, 0, half);
	count = counter_read(&c).count - c.last.count;
	expect(count == 1234, "it counted %llu since the reset, not 1234", count);
}
