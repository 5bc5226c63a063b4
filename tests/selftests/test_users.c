// SPDX-License-Identifier: GPL-2.0-only
/* Several users at once. None may see anything of the others. */

#include "conformance.h"

#define NR_USERS	40

/* Open, use and close the subject and other events. */
void disturb(int rounds)
{
	for (int i = 0; i < rounds; i++) {
		struct event *event = i % 2 && pmu.nr_crowd ? pmu.crowd[i % pmu.nr_crowd] :
							      pmu.subject;
		int fd = must_open(event_attr(event, ALL_IDS), -1);

		control(fd, PERF_EVENT_IOC_DISABLE);
		control(fd, PERF_EVENT_IOC_ENABLE);
		control(fd, PERF_EVENT_IOC_RESET);
		close(fd);
	}
}

static struct event *other_event(void)
{
	return pmu.nr_crowd ? pmu.crowd[0] : pmu.subject;
}

TEST(users_open, TRUTH, "Exact while another user opens events")
{
	struct counter c[3] = { counter_open(pmu.subject, -1) };

	drip(true);
	expect_counting(c, 1);
	c[1] = counter_open(other_event(), -1);
	expect_counting(c, 2);
	c[2] = counter_open(pmu.subject, -1);
	expect_counting(c, 3);
}

/* The subject's user watches another, who counts first a different event and then the same. */
static void watch(unsigned long first, unsigned long second)
{
	struct event *events[] = { other_event(), pmu.subject };

	for (int i = 0; i < 2; i++) {
		int other = must_open(event_attr(events[i], ALL_IDS), -1);
		struct counter c = counter_open(pmu.subject, -1);

		drip(true);
		traffic();
		if (first)
			control(other, first);
		traffic();
		if (second)
			control(other, second);
		if (!first)
			close(other);
		expect_counting(&c, 1);

		if (first)
			close(other);
		close(c.fd);
	}
}

TEST(users_close, TRUTH, "Exact while another user closes events")
{
	watch(0, 0);
}

TEST(users_disable, TRUTH, "Exact while another disables and enables events")
{
	watch(PERF_EVENT_IOC_DISABLE, PERF_EVENT_IOC_ENABLE);
}

TEST(users_reset, TRUTH, "Exact while another user resets events")
{
	watch(PERF_EVENT_IOC_RESET, 0);
}

TEST(users_concurrent, TRUTH, "Exact while two processes do all that at once")
{
	struct counter c = counter_open(pmu.subject, -1);
	pid_t children[2];

	drip(true);
	children[0] = spawn(disturb, 30);
	children[1] = spawn(disturb, 30);
	for (int i = 0; i < 2; i++) {
		while (!finished(children[i], false)) {
			expect_counting(&c, 1);
			usleep(1000);
		}
	}
	expect_counting(&c, 1);
}

TEST(users_killed, TRUTH, "Exact while another user is killed")
{
	struct counter c = counter_open(pmu.subject, -1);

	drip(true);
	die_counting(ALL_IDS);
	expect_counting(&c, 1);
}

TEST(users_forty, KNOWN, "40 users of one event all run all the time")
{
	struct counter c[NR_USERS];

	for (int i = 0; i < NR_USERS; i++) {
		c[i] = counter_open(pmu.subject, -1);
		traffic();
	}
	for (int i = 0; i < NR_USERS; i++) {
		expect_counting(c + i, NR_USERS - i);
		close(c[i].fd);
	}
}

TEST(users_all_counters, KNOWN, "Every counter can be in use at once")
{
	struct counter c[MAX_EVENTS];

	expect_counting(c, open_full(c));
}

TEST(users_counter_reuse, STARLINK | MODEL, "A counter keeps nothing of its last event")
{
	struct counter c[STARLINK_COUNTERS];

	/* The first stays, so that the block is never idle. */
	open_crowd(c, STARLINK_COUNTERS, false);
	for (int i = STARLINK_COUNTERS; i < 2 * pmu.nr_crowd; i++) {
		struct counter *slot = &c[1 + i % (STARLINK_COUNTERS - 1)];

		close(slot->fd);
		traffic();
		*slot = counter_open(pmu.crowd[i % pmu.nr_crowd], -1);
		expect_counting(c, STARLINK_COUNTERS);
	}
}

/* One user's interval lies between two of another's. That needs no clock, only traffic. */
TEST(users_agree, 0, "Two users of an event agree")
{
	bool busy = false;

	for (struct event *event = pmu.events; event < pmu.events + pmu.nr_named; event++) {
		struct counter c[2] = { counter_open(event, -1), counter_open(event, -1) };
		__u64 outer, middle, inner;

		outer = counter_read(&c[0]).count;
		middle = counter_read(&c[1]).count;
		inner = counter_read(&c[0]).count;
		traffic();
		inner = counter_read(&c[0]).count - inner;
		middle = counter_read(&c[1]).count - middle;
		outer = counter_read(&c[0]).count - outer;

		expect_all_exact(c, 2);
		expect(inner <= middle && middle <= outer, "%s: %llu is not from %llu to %llu",
		       event->name, middle, inner, outer);
		busy |= inner;
		close_all(c, 2);
	}
	if (!busy)
		skip("there is no traffic");
}
