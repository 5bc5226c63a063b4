// SPDX-License-Identifier: GPL-2.0-only
/* Open events, and the judgment of their counts. */

#include "conformance.h"

#include <sys/syscall.h>

/* A steady event may come in bursts this far apart. */
#define BURST_NS	200000

struct perf_event_attr event_attr(const struct event *event, int id)
{
	__u64 config[3];
	char filter[32];

	memcpy(config, event->config, sizeof(config));
	snprintf(filter, sizeof(filter), "partid_en=1,partid=%d", id);
	if (id != ALL_IDS)
		expect(pmu_encode(config, filter), "cannot encode %s", filter);

	return (struct perf_event_attr) {
		.type		= pmu.type,
		.config		= config[0],
		.config1	= config[1],
		.config2	= config[2],
		.read_format	= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

struct perf_event_attr software_attr(void)
{
	return (struct perf_event_attr) {
		.type	= PERF_TYPE_SOFTWARE,
		.config	= PERF_COUNT_SW_CPU_CLOCK,
	};
}

int perf_open(struct perf_event_attr attr, pid_t pid, int cpu, int leader)
{
	attr.size = sizeof(attr);
	return syscall(SYS_perf_event_open, &attr, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

int open_attr(struct perf_event_attr attr, int leader)
{
	return perf_open(attr, -1, pmu_owner(), leader);
}

int must_open(struct perf_event_attr attr, int leader)
{
	int fd = open_attr(attr, leader);

	expect(fd >= 0, "cannot open type %u, config %#llx, config1 %#llx%s: %m", attr.type,
	       attr.config, attr.config1, leader < 0 ? "" : " in a group");
	return fd;
}

void expect_errno(int fd, int error, const char *what)
{
	expect(fd < 0, "%s was accepted", what);
	expect(errno == error, "%s: \"%m\", not \"%s\"", what, strerror(error));
}

void control(int fd, unsigned long request)
{
	expect(!ioctl(fd, request, 0), "ioctl %#lx: %m", request);
}

struct counter counter_open_attr(struct event *event, int id, struct perf_event_attr attr,
				 int leader)
{
	struct counter c = { .event = event, .id = id };

	c.last.before = truth(event, id);
	c.fd = must_open(attr, leader);
	c.last.after = truth(event, id);
	return c;
}

struct counter counter_open(struct event *event, int leader)
{
	return counter_open_attr(event, ALL_IDS, event_attr(event, ALL_IDS), leader);
}

struct counter counter_open_id(struct event *event, int id)
{
	return counter_open_attr(event, id, event_attr(event, id), -1);
}

void open_crowd(struct counter *c, int n, bool grouped)
{
	for (int i = 0; i < n; i++)
		c[i] = counter_open(pmu.crowd[i], grouped && i ? c[0].fd : -1);
}

/* Open the subject and all that is known to fit beside it. Return how many that is. */
int open_full(struct counter *c)
{
	int n = pmu_is(STARLINK) ? STARLINK_COUNTERS : pmu_is(PEM) ? pmu.nr_crowd : 0;

	c[0] = counter_open(pmu.subject, -1);
	if (pmu_is(STARLINK) && pmu.subject != pmu_event("cycles")) {
		c[n] = counter_open(pmu_event("cycles"), -1);
		open_crowd(c + 1, n - 1, false);
	} else {
		open_crowd(c + 1, n, false);
	}
	return n + 1;
}

void close_all(struct counter *c, int n)
{
	while (n--)
		close(c[n].fd);
}

/* The drip pauses, so that a model's truth is the same on both sides. */
struct reading counter_read(const struct counter *c)
{
	const ssize_t size = offsetof(struct reading, before);
	bool dripping = drip(false);
	struct reading now;
	ssize_t got;

	now.before = truth(c->event, c->id);
	got = read(c->fd, &now, size);
	now.after = truth(c->event, c->id);
	expect(got == size, "cannot read %s: %s", c->event->name,
	       got < 0 ? strerror(errno) : "it has lost its counter");
	drip(dripping);
	return now;
}

static void expect_between(const struct counter *c, __u64 count, __u64 least, __u64 most)
{
	if (!pmu.model && c->event == pmu.subject && c->id == ALL_IDS && pmu.max_rate) {
		least = least > BURST_NS ? (least - BURST_NS) * pmu.min_rate : 0;
		most = (most + BURST_NS) * pmu.max_rate;
	} else if (!pmu.model) {
		/* All that is known is that a count does not go backwards. */
		least = 0;
		most = INT64_MAX;
	}

	if (least == most)
		expect(count == least, "%s counted %llu, not %llu", c->event->name, count, least);
	expect(count >= least && count <= most, "%s counted %llu, not %llu to %llu",
	       c->event->name, count, least, most);
}

void expect_count(const struct counter *c, struct reading from, struct reading to)
{
	expect_between(c, to.count - from.count, to.before - from.after, to.after - from.before);
}

static void expect_exact_until(struct counter *c, struct reading now)
{
	__u64 enabled = now.enabled - c->last.enabled, running = now.running - c->last.running;

	if (running < enabled && !pmu.block)
		skip("the PMU has too few counters, and says so");
	expect(running && running == enabled, "%s ran for %llu of %llu ns", c->event->name,
	       running, enabled);
	expect_count(c, c->last, now);
	c->last = now;
}

/* Since it was last judged, it has run all the time and counted all that happened. */
void expect_exact(struct counter *c)
{
	expect_exact_until(c, counter_read(c));
}

void expect_all_exact(struct counter *c, int n)
{
	for (int i = 0; i < n; i++)
		expect_exact(&c[i]);
}

void expect_counting(struct counter *c, int n)
{
	traffic();
	expect_all_exact(c, n);
}

/* It may have missed something, but has counted nothing that did not happen. */
void expect_no_excess(struct counter *c)
{
	struct reading now = counter_read(c);

	expect_between(c, now.count - c->last.count, 0, now.after - c->last.before);
	c->last = now;
}

void expect_still(struct counter *c)
{
	struct reading now = counter_read(c);

	expect(now.count == c->last.count && now.running == c->last.running,
	       "%s counted %llu in %llu ns while it was disabled", c->event->name,
	       now.count - c->last.count, now.running - c->last.running);
}

/* Enable, disable or reset it, and keep track of what it then has to count. */
void counter_control(struct counter *c, unsigned long request)
{
	__u64 before = truth(c->event, c->id), after;
	struct reading now = c->last;

	control(c->fd, request);
	after = truth(c->event, c->id);

	if (request == PERF_EVENT_IOC_DISABLE)
		now = counter_read(c);
	if (request == PERF_EVENT_IOC_RESET)
		now.count = 0;
	now.before = before;
	now.after = after;
	if (request == PERF_EVENT_IOC_DISABLE)
		expect_exact_until(c, now);
	c->last = now;
}
