// SPDX-License-Identifier: GPL-2.0-only
/*
 * Groups. Kernel counters cannot form them, so these tests call the PMU as the perf
 * core would.
 */

#include <linux/mutex.h>

#include "mock_pmu.h"

struct group {
	struct mock_pmu *starlink;
	struct perf_event *leader;
	struct perf_event_context ctx;
};

static int group_test_init(struct kunit *test)
{
	struct group *group = kunit_kzalloc(test, sizeof(*group), GFP_KERNEL);

	if (!group)
		return -ENOMEM;

	mutex_init(&group->ctx.mutex);
	group->starlink = mock_pmu_create(test, &mock_kinds[MOCK_STARLINK]);
	test->priv = group;
	return 0;
}

static int init_member(struct perf_event *event)
{
	return is_software_event(event) ? 0 : event->pmu->event_init(event);
}

/* A new leader has no context, and for a sibling the leader's is locked. */
static int join(struct group *group, struct perf_event *event)
{
	int err;

	if (!group->leader) {
		err = init_member(event);
		event->ctx = &group->ctx;
		group->leader = event;
		return err;
	}

	guard(mutex)(&group->ctx.mutex);
	event->group_leader = group->leader;
	err = init_member(event);
	if (!err)
		list_add_tail(&event->sibling_list, &group->leader->sibling_list);
	return err;
}

static int join_starlink(struct group *group, u64 config)
{
	return join(group, mock_pmu_bare_event(group->starlink, config));
}

/* Its config and its hardware state would need a counter, if it were taken for ours. */
static int join_software(struct group *group)
{
	struct perf_event *event = mock_pmu_bare_event(group->starlink, 1);
	static struct pmu software = { .name = "software" };

	event->pmu = &software;
	event->event_caps = PERF_EV_CAP_SOFTWARE;
	memset(&event->hw, 0xff, sizeof(event->hw));
	return join(group, event);
}

static void join_different(struct kunit *test, int from, int to, int expected)
{
	for (int i = from; i < to; i++)
		KUNIT_EXPECT_EQ_MSG(test, join_starlink(test->priv, mock_starlink_raw(i)), expected,
				    "event %d", i);
}

static void sixteen_events_fit(struct kunit *test)
{
	join_different(test, 0, 16, 0);
	join_different(test, 16, 40, -EINVAL);
}

static void cycles_and_duplicates_are_free(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, join_starlink(test->priv, STARLINK_MODEL_CYCLES), 0);
	join_different(test, 0, 16, 0);
	KUNIT_EXPECT_EQ(test, join_starlink(test->priv, STARLINK_MODEL_CYCLES), 0);
	join_different(test, 0, 16, 0);
	join_different(test, 16, 17, -EINVAL);
}

static void software_members_are_free(struct kunit *test)
{
	for (int i = 0; i < 16; i += 8) {
		KUNIT_EXPECT_EQ(test, join_software(test->priv), 0);
		join_different(test, i, i + 8, 0);
	}
	KUNIT_EXPECT_EQ(test, join_software(test->priv), 0);
	join_different(test, 15, 16, 0);
	join_different(test, 16, 17, -EINVAL);
}

static void other_pmu_cannot_join(struct kunit *test)
{
	struct group *group = test->priv;

	KUNIT_ASSERT_EQ(test, join_starlink(group, STARLINK_MODEL_CYCLES), 0);
	for (int i = 0; i < MOCK_NR_KINDS; i++) {
		struct mock_pmu *other = mock_pmu_create(test, &mock_kinds[i]);

		KUNIT_EXPECT_EQ(test, join(group, mock_pmu_bare_event(other, other->kind->event)),
				-EINVAL);
	}
}

/* Only a sibling shows whose the group is. What the refused event reserved comes back. */
static void software_leader_hides_no_mix(struct kunit *test)
{
	struct mock_pmu *pem = mock_pmu_create(test, &mock_kinds[MOCK_PEM]);
	struct perf_event *filtered = mock_pmu_bare_event(pem, pem->kind->event);

	KUNIT_ASSERT_EQ(test, join_software(test->priv), 0);
	KUNIT_ASSERT_EQ(test, join_starlink(test->priv, STARLINK_MODEL_CYCLES), 0);
	filtered->attr.config1 = BIT(8) | 5;
	KUNIT_EXPECT_EQ(test, join(test->priv, filtered), -EINVAL);
	KUNIT_EXPECT_EQ(test, pem->pem.table[5], 0);
}

/* The owner has changed, and the group has yet to be moved. */
static void sibling_follows_its_leader(struct kunit *test)
{
	struct group *group = test->priv;
	struct perf_event *sibling = mock_pmu_bare_event(group->starlink, 1);

	KUNIT_ASSERT_EQ(test, join_starlink(group, 2), 0);
	group->leader->cpu++;
	KUNIT_EXPECT_EQ(test, join(group, sibling), 0);
	KUNIT_EXPECT_EQ(test, sibling->cpu, group->leader->cpu);
}

/* The group needs 16 counters, and a running event has one of them. */
static void rollback_never_reaches_hardware(struct kunit *test)
{
	struct mock_pmu *mock = ((struct group *)test->priv)->starlink;
	struct pmu *pmu = mock->pmu;
	struct perf_event *event[16];
	int added = 0;

	mock_pmu_open(mock, mock->kind->event);
	for (int i = 0; i < ARRAY_SIZE(event); i++) {
		event[i] = mock_pmu_bare_event(mock, mock_starlink_raw(i));
		KUNIT_ASSERT_EQ(test, join(test->priv, event[i]), 0);
	}

	mock_pmu_clear_log(mock);
	scoped_guard(irqsave) {
		pmu->pmu_disable(pmu);
		while (added < ARRAY_SIZE(event) && !pmu->add(event[added], PERF_EF_START))
			added++;
		for (int i = 0; i < added; i++)
			pmu->del(event[i], 0);
		pmu->pmu_enable(pmu);
	}
	KUNIT_EXPECT_EQ(test, added, 15);
	KUNIT_EXPECT_EQ(test, mock_pmu_accesses(mock), 0);
	KUNIT_EXPECT_TRUE(test, mock_pmu_always_ran(mock_pmu_open(mock, mock->kind->other_event)));
}

static struct kunit_case group_cases[] = {
	KUNIT_CASE(sixteen_events_fit),
	KUNIT_CASE(cycles_and_duplicates_are_free),
	KUNIT_CASE(software_members_are_free),
	KUNIT_CASE(other_pmu_cannot_join),
	KUNIT_CASE(software_leader_hides_no_mix),
	KUNIT_CASE(sibling_follows_its_leader),
	KUNIT_CASE(rollback_never_reaches_hardware),
	{}
};

static struct kunit_suite group_suite = {
	.name		= "mmio_pmu_group",
	.init		= group_test_init,
	.test_cases	= group_cases,
};

kunit_test_suite(group_suite);
