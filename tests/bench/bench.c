// SPDX-License-Identifier: GPL-2.0-only
/*
 * "pmu-bench -t bench PMU" prints what its driver's operations cost, as lines of "cost BLOCK
 * ROW VALUE". The guest's clock must advance by one nanosecond for each instruction.
 */

#include "conformance.h"

#define BATCHES	11
#define BATCH	20
#define MANY	256

static void report(const char *row, double value)
{
	printf("cost %s %s %g\n", pmu.block->name, row, value);
}

/* This follows each system call or nap that can touch the block. */
static __u64 note_longest(void)
{
	static __u64 longest, last;

	longest = last ? MAX(longest, accesses() - last) : 0;
	last = accesses();
	return longest;
}

/* It is disabled, since one of mainline's drivers takes no other. */
static int open_event(__u64 code, int leader, __u64 read_format)
{
	struct perf_event_attr attr = { pmu_type(pmu.name), .config = code, .disabled = 1 };

	attr.read_format = read_format;
	return must_open(attr, leader);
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
	return irq_count("Function call interrupts", owner(), NULL);
}

/* To restart one event, perf takes all of the block's events off and puts them back. */
static void measure_events(int nr)
{
	int fds[MANY];

	for (int n = 0; n < nr; n++) {
		fds[n] = open_event(pmu.crowd[n % pmu.room]->code, -1, 0);
		control(fds[n], PERF_EVENT_IOC_ENABLE);
	}
	if (nr == MANY) {
		report("restart-many", least(now_ns, restart_event, fds[0], 1) / MANY);
	} else {
		report("read", least(now_ns, read_event, fds[0], BATCH));
		report("read-accesses", least(accesses, read_event, fds[0], 1));
		report("restart", least(now_ns, restart_event, fds[0], BATCH));
		report("restart-accesses", least(accesses, restart_event, fds[0], 1));
		move_to(!owner());
		report("ipis", least(ipis, read_event, fds[0], 2));
		move_to(owner());
	}
	while (nr--)
		close(fds[nr]);
}

/* One group fills the block. A second one then makes perf rotate them. */
static void measure_longest(void)
{
	int fds[2 * MAX_EVENTS], n = 0;

	note_longest();
	for (int group = 0; group <= !!pmu.block->counters; group++) {
		int leader = n;

		for (int i = 0; i < pmu.room; i++, n++) {
			__u64 code = n < pmu.nr_crowd ? pmu.crowd[n]->code :
							pmu.crowd[i]->code ^ 0x80;

			fds[n] = open_event(code, i ? fds[leader] : -1, PERF_FORMAT_GROUP);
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

TEST(bench, KNOWN | MODEL | LOSES, "Each cost has been measured")
{
	__u64 before;

	model_set(pmu.model, MODEL_TRAFFIC, MODEL_CLOCK_ONLY);
	report("slices", model_get(pmu.model, MODEL_SLICES));
	move_to(owner());
	measure_events(MIN(8, pmu.room));

	/* That many run together only where a driver needs no counter for each. */
	if (!pmu.block->counters && pmu.room >= 8)
		measure_events(MANY);
	measure_longest();

	before = accesses() + model_get(pmu.model, MODEL_IRQS);
	model_set(pmu.model, MODEL_TRAFFIC, MODEL_BOOT_TRAFFIC);
	usleep(1500000);
	report("idle", accesses() + model_get(pmu.model, MODEL_IRQS) - before);
}
