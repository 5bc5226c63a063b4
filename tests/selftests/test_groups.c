// SPDX-License-Identifier: GPL-2.0-only
/* Which groups open, and that those count. */

#include "conformance.h"

#include <glob.h>

static int group_size(void)
{
	return pmu_is(STARLINK) ? STARLINK_COUNTERS : pmu.nr_crowd;
}

TEST(group_control, 0, "A group starts and stops with its leader")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);
	struct event *other = pmu.nr_crowd ? pmu.crowd[0] : pmu.subject;
	struct counter c[2] = { {}, { .event = other, .id = ALL_IDS } };

	attr.disabled = 1;
	c[0] = counter_open_attr(pmu.subject, ALL_IDS, attr, -1);
	c[1].fd = open_attr(event_attr(other, ALL_IDS), c[0].fd);
	if (c[1].fd < 0 && !pmu.block)
		skip("%s cannot share a group with %s", other->name, pmu.subject->name);
	expect(c[1].fd >= 0, "cannot open a group of two: %m");
	traffic();
	expect_still(&c[1]);

	counter_control(&c[0], PERF_EVENT_IOC_ENABLE);
	c[1].last = counter_read(&c[1]);
	expect_counting(c, 2);

	counter_control(&c[0], PERF_EVENT_IOC_DISABLE);
	c[1].last = counter_read(&c[1]);
	traffic();
	expect_still(&c[1]);
}

TEST(group_read, KNOWN | MODEL, "One read gives the counts of a full group")
{
	struct perf_event_attr attr = event_attr(pmu.crowd[0], ALL_IDS);
	struct counter c[MAX_EVENTS];
	__u64 values[1 + MAX_EVENTS];
	int n = group_size();

	attr.read_format = PERF_FORMAT_GROUP;
	c[0] = counter_open_attr(pmu.crowd[0], ALL_IDS, attr, -1);
	for (int i = 1; i < n; i++)
		c[i] = counter_open(pmu.crowd[i], c[0].fd);
	traffic();

	expect(read(c[0].fd, values, sizeof(values)) == (1 + n) * 8, "cannot read the group: %m");
	for (int i = 0; i < n; i++) {
		__u64 total = truth(c[i].event, ALL_IDS);
		struct reading now = { .count = values[1 + i], .before = total, .after = total };

		expect_count(&c[i], c[i].last, now);
	}
}

TEST(group_too_big, STARLINK, "A 17th to 40th event get EINVAL; the 16 count")
{
	struct counter c[STARLINK_COUNTERS];

	open_crowd(c, STARLINK_COUNTERS, true);
	for (int i = STARLINK_COUNTERS; i < pmu.nr_crowd; i++)
		expect_errno(open_attr(event_attr(pmu.crowd[i], ALL_IDS), c[0].fd), EINVAL,
			     "a 17th event");
	expect_counting(c, STARLINK_COUNTERS);
}

TEST(group_with_cycles, STARLINK, "16 events and cycles fit in a group")
{
	struct counter c[STARLINK_COUNTERS + 1];

	open_crowd(c, STARLINK_COUNTERS, true);
	c[STARLINK_COUNTERS] = counter_open(pmu_event("cycles"), c[0].fd);
	expect_counting(c, STARLINK_COUNTERS + 1);
}

TEST(group_cycles_twice, STARLINK, "cycles can be in a group twice")
{
	struct counter c[2] = { counter_open(pmu_event("cycles"), -1) };

	traffic();
	c[1] = counter_open(pmu_event("cycles"), c[0].fd);
	expect_counting(c, 2);
}

TEST(group_duplicates, KNOWN, "A full group has room for its events again")
{
	struct counter c[2 * MAX_EVENTS];
	int n = group_size();

	open_crowd(c, n, true);
	for (int i = 0; i < n; i++)
		c[n + i] = counter_open(pmu.crowd[i], c[0].fd);
	expect_counting(c, 2 * n);
}

/* Three software events come after this many of the PMU's. With 0, one is the leader. */
static void mix_with_software(int position)
{
	int n = group_size(), leader = -1, software[3];
	struct counter c[MAX_EVENTS];

	for (int i = 0; i <= n; i++) {
		for (int k = 0; i == position && k < 3; k++) {
			software[k] = must_open(software_attr(), leader);
			leader = leader < 0 ? software[k] : leader;
		}
		if (i < n) {
			c[i] = counter_open(pmu.crowd[i], leader);
			leader = leader < 0 ? c[i].fd : leader;
		}
	}
	expect_counting(c, n);

	close_all(c, n);
	for (int k = 0; k < 3; k++)
		close(software[k]);
}

TEST(group_with_software, KNOWN, "Software events take no room in a group")
{
	mix_with_software(group_size());
	mix_with_software(group_size() / 2);
	mix_with_software(0);
}

/* Find an event of another uncore PMU or, failing that, the CPU's. */
static struct perf_event_attr foreign_event(void)
{
	struct perf_event_attr attr = {};
	glob_t found = {};
	char path[256];
	int fd;

	glob(PMU_DIR "/*/cpumask", 0, NULL, &found);
	for (size_t i = 0; i <= found.gl_pathc; i++) {
		attr.type = PERF_TYPE_HARDWARE;
		if (i < found.gl_pathc) {
			*strrchr(found.gl_pathv[i], '/') = '\0';
			snprintf(path, sizeof(path), "%s/type", found.gl_pathv[i]);
			attr.type = atoi(read_text(path) ?: "0");
		}

		fd = (int)attr.type == pmu.type ? -1 : open_attr(attr, -1);
		if (fd >= 0 && !close(fd))
			return attr;
	}
	skip("there is no other hardware PMU");
}

TEST(group_two_pmus, 0, "A group with another PMU's event gets EINVAL")
{
	struct perf_event_attr foreign = foreign_event();
	struct counter c = counter_open(pmu.subject, -1);

	expect_errno(open_attr(foreign, c.fd), EINVAL, "another PMU's sibling");
	expect_errno(open_attr(event_attr(pmu.subject, ALL_IDS), must_open(foreign, -1)), EINVAL,
		     "another PMU's leader");
	expect_counting(&c, 1);
}
