// SPDX-License-Identifier: GPL-2.0-only
/*
 * pmu-bench PMU: what its driver's operations cost, as lines of "BLOCK ROW VALUE". The
 * guest's clock must advance by one nanosecond for each instruction.
 */

#include <sys/param.h>

#include "../model/client.h"
#include "block.h"

#define BATCHES	11
#define BATCH	20
#define MANY	256

static const char *pmu;
static const struct block *block;
static struct model *model;

/* The events that compete for counters, and how many of them fit. */
static __u64 codes[MAX_EVENTS];
static int nr_codes, room;

static void report(const char *row, double value)
{
	printf("%s %s %g\n", block->name, row, value);
}

static __u64 accesses(void)
{
	return model_accesses(model);
}

/* This follows each system call or nap that can touch the block. */
static __u64 note_longest(void)
{
	static __u64 longest, last;

	longest = last ? MAX(longest, accesses() - last) : 0;
	last = accesses();
	return longest;
}

static void control(int fd, unsigned long request)
{
	if (ioctl(fd, request, 0))
		err(1, "ioctl");
}

static void read_event(int fd)
{
	__u64 counts[1 + MAX_EVENTS];

	if (read(fd, counts, sizeof(counts)) <= 0)
		err(1, "read");
}

static void restart_event(int fd)
{
	control(fd, PERF_EVENT_IOC_DISABLE);
	control(fd, PERF_EVENT_IOC_ENABLE);
}

/* It is disabled, since one of mainline's drivers takes no other. */
static int open_event(__u64 code, int leader, struct perf_event_attr attr)
{
	int fd;

	attr.type = pmu_type(pmu);
	attr.config = code;
	attr.disabled = 1;
	fd = perf_open(attr, -1, pmu_owner(pmu), leader);
	if (fd < 0)
		err(1, "cannot open event %#llx of %s", code, pmu);
	return fd;
}

/* An interrupt can only add to a batch, so the cheapest batch has none. */
static double least(__u64 (*meter)(void), void (*operation)(int fd), int fd, int repeats)
{
	__u64 best = -1;

	for (int batch = 0; batch < BATCHES; batch++) {
		__u64 cost = meter();

		for (int i = 0; i < repeats; i++)
			operation(fd);
		cost = meter() - cost;
		best = MIN(best, cost);
	}
	return (double)best / repeats;
}

static __u64 ipis(void)
{
	return irq_count("Function call interrupts", pmu_owner(pmu), NULL);
}

/* To restart one event, perf takes all of the block's events off and puts them back. */
static void measure_events(void)
{
	int fds[MANY], n, few = MIN(8, room);

	for (n = 0; n < few; n++) {
		fds[n] = open_event(codes[n], -1, (struct perf_event_attr){});
		control(fds[n], PERF_EVENT_IOC_ENABLE);
	}
	report("read", least(now_ns, read_event, fds[0], BATCH));
	report("read-accesses", least(accesses, read_event, fds[0], 1));
	report("restart", least(now_ns, restart_event, fds[0], BATCH));
	report("restart-accesses", least(accesses, restart_event, fds[0], 1));
	run_on(!pmu_owner(pmu));
	report("ipis", least(ipis, read_event, fds[0], 2));
	run_on(pmu_owner(pmu));

	/* That many run together only where a driver needs no counter for each. */
	for (; !block->counters && block->nr_events >= 8 && n < MANY; n++) {
		fds[n] = open_event(codes[n % room], -1, (struct perf_event_attr){});
		control(fds[n], PERF_EVENT_IOC_ENABLE);
	}
	if (n == MANY)
		report("restart-many", least(now_ns, restart_event, fds[0], 1) / MANY);
	while (n--)
		close(fds[n]);
}

/* One group fills the block. A second one then makes perf rotate them. */
static void measure_longest(void)
{
	struct perf_event_attr attr = { .read_format = PERF_FORMAT_GROUP };
	int fds[2 * MAX_EVENTS], n = 0;

	note_longest();
	for (int group = 0; group <= !!block->counters; group++) {
		int leader = n;

		for (int i = 0; i < room; i++, n++) {
			__u64 code = n < nr_codes ? codes[n] : codes[i] ^ 0x80;

			fds[n] = open_event(code, i ? fds[leader] : -1, attr);
			note_longest();
		}
		for (int i = n - 1; i >= leader; i--) {
			control(fds[i], PERF_EVENT_IOC_ENABLE);
			note_longest();
		}
		if (group)
			break;

		read_event(fds[leader]);
		note_longest();
		control(fds[leader], PERF_EVENT_IOC_DISABLE);
		note_longest();
		control(fds[leader], PERF_EVENT_IOC_ENABLE);
		note_longest();
	}

	/* These naps are much shorter than a turn, so each sees one rotation at most. */
	for (int i = 0; i < 150; i++) {
		usleep(200);
		note_longest();
	}
	report("longest", note_longest());
	while (n--)
		close(fds[n]);
}

static void measure_idle(void)
{
	__u64 before = accesses() + model_get(model, MODEL_IRQS);

	model_set(model, MODEL_TRAFFIC, MODEL_BOOT_TRAFFIC);
	usleep(1500000);
	report("idle", accesses() + model_get(model, MODEL_IRQS) - before);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: pmu-bench PMU");
	pmu = argv[1];
	block = block_of(pmu);
	model = model_find(pmu);
	if (!block || !model)
		errx(1, "%s has no description or no model", pmu);

	for (int i = 0; i < block->nr_events; i++) {
		if (!(block->events[i].flags & (block->counters ? FIXED | NEVER : 0)))
			codes[nr_codes++] = block->events[i].code;
	}
	room = block->counters ?: nr_codes;

	model_set(model, MODEL_TRAFFIC, MODEL_CLOCK_ONLY);
	report("slices", model_get(model, MODEL_SLICES));
	run_on(pmu_owner(pmu));
	measure_events();
	measure_longest();
	measure_idle();
	return 0;
}
