// SPDX-License-Identifier: GPL-2.0-only
/* More events than counters. */

#include "conformance.h"

/* These wait for something to happen, and do not judge how soon. */
#define PATIENCE	400

static bool multiplexed(const struct counter *c)
{
	struct reading now = counter_read(c);

	return now.running < now.enabled;
}

static bool took_turns(const struct counter *c)
{
	return multiplexed(c) && counter_read(c).running;
}

/* Open enough to fill the counters about twice, and return how many that is. */
static int open_too_many(struct counter *c)
{
	int n = pmu.block ? 2 * STARLINK_COUNTERS : pmu.nr_crowd;

	open_crowd(c, n, false);
	if (!pmu.block && !(n && multiplexed(&c[n - 1])))
		skip("all the named events fit at once");
	return n;
}

/* Return the first that has not had its share of the time, within a quarter, or -1. */
static int treated_unfairly(const struct counter *c, int n, double *share)
{
	double fair = (double)STARLINK_COUNTERS / n;

	for (int i = 0; i < n; i++) {
		struct reading now = counter_read(&c[i]);

		*share = (double)now.running / now.enabled;
		if (*share == 1 || *share < fair * 0.75 || *share > fair * 1.25)
			return i;
	}
	return -1;
}

static void expect_fair(int n)
{
	struct counter c[MAX_EVENTS];
	int unfair = 0;
	double share;

	open_crowd(c, n, false);
	for (int i = 0; i < PATIENCE && unfair >= 0; i++) {
		traffic();
		usleep(20000);
		unfair = treated_unfairly(c, n, &share);
	}
	expect(unfair < 0, "of %d events, %s ran %.0f%% of the time", n, c[unfair].event->name,
	       share * 100);
	for (int i = 0; i < n; i++)
		expect_no_excess(&c[i]);
}

TEST(rotation_17, STARLINK, "17 different events take fair turns")
{
	expect_fair(STARLINK_COUNTERS + 1);
}

TEST(rotation_32, STARLINK, "32 different events take fair turns")
{
	expect_fair(2 * STARLINK_COUNTERS);
}

/*
 * perf does not read a count and its times at one instant, so the times come from
 * readings on either side of those that give the count.
 */
TEST(rotation_times, ROTATES | TRUTH, "A rotating event counts just when it says it runs")
{
	struct counter c = counter_open(pmu.subject, -1), crowd[MAX_EVENTS];
	int in = 0, out = 0;

	open_too_many(crowd);
	drip(true);
	for (int i = 0; i < 3 * PATIENCE && (in < 10 || out < 10); i++) {
		struct reading first = counter_read(&c), from = counter_read(&c), to, last;

		traffic();
		usleep(1000);
		to = counter_read(&c);
		last = counter_read(&c);

		if (last.running == first.running) {
			expect(to.count == from.count, "it counted %llu while it was not running",
			       to.count - from.count);
			out++;
		} else if (last.running - first.running == last.enabled - first.enabled) {
			expect_count(&c, from, to);
			in++;
		}
	}
	if (!pmu.block && !(in && out))
		skip("no turn was long enough to measure");
	expect(in && out, "it was seen %d times on a counter and %d times off", in, out);
}

TEST(rotation_pinned, ROTATES | TRUTH, "A pinned event is exact while others rotate")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);
	struct counter c, crowd[MAX_EVENTS];
	int n, turns = 0;

	attr.pinned = 1;
	c = counter_open_attr(pmu.subject, ALL_IDS, attr, -1);
	drip(true);
	n = open_too_many(crowd);

	for (int i = 0; i < PATIENCE && turns < n; i++) {
		usleep(5000);
		expect_counting(&c, 1);
		while (turns < n && took_turns(&crowd[turns]))
			turns++;
	}
	expect(turns == n || (!pmu.block && turns), "the others did not rotate");
	close_all(crowd, n);
	expect_counting(&c, 1);
}

TEST(rotation_pinned_17, STARLINK, "A 17th pinned event says that it has no counter")
{
	struct counter c[STARLINK_COUNTERS + 1];
	struct reading unused;

	for (int i = 0; i <= STARLINK_COUNTERS; i++) {
		struct perf_event_attr attr = event_attr(pmu.crowd[i], ALL_IDS);

		attr.pinned = 1;
		c[i] = counter_open_attr(pmu.crowd[i], ALL_IDS, attr, -1);
	}
	expect(!read(c[STARLINK_COUNTERS].fd, &unused, sizeof(unused)), "it has a count");
	expect_counting(c, STARLINK_COUNTERS);
}
