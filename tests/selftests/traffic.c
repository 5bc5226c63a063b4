// SPDX-License-Identifier: GPL-2.0-only
/* What really happened: the events put into a model, or the time that has passed. */

#include "conformance.h"

#include <sys/param.h>
#include <time.h>

static bool dripping;

void inject(struct event *event, int id, __u64 n)
{
	model_inject(pmu.model, event->code, id, n);
	event->injected[id] += n;
	event->injected[ALL_IDS] += n;
}

/* In a model every event happens, and no two as often. Hardware just needs time. */
void traffic(void)
{
	static const int ids[] = { DRIP_ID, 0, 1, 2, 3, 4, 6, 7, 8, 255, -1 };
	static __u64 amount = 1009;

	if (!pmu.model) {
		usleep(10000);
		return;
	}

	for (struct event *event = pmu.events; event < pmu.events + pmu.nr_events; event++) {
		for (const int *id = ids; *id >= 0 && (event->split || id == ids); id++)
			inject(event, *id, amount += 101);
	}
}

/*
 * Have the subject happen before each of the driver's register accesses, so that
 * even the shortest gap in its counting loses something. Return the old setting.
 */
bool drip(bool on)
{
	bool was = dripping;

	if (pmu.model) {
		model_select(pmu.model, pmu.subject->code, DRIP_ID);
		model_set(pmu.model, MODEL_DRIP, on);
	}
	dripping = on;
	return was;
}

/* Only differences between two results mean anything. */
__u64 truth(const struct event *event, int id)
{
	struct timespec now;

	if (!pmu.model) {
		clock_gettime(CLOCK_BOOTTIME, &now);
		return now.tv_sec * 1000000000ULL + now.tv_nsec;
	}
	if (event == pmu.subject && (id == DRIP_ID || id == ALL_IDS))
		return event->injected[id] + model_get(pmu.model, MODEL_DRIPPED);
	return event->injected[id];
}

__u64 accesses(void)
{
	return model_get(pmu.model, MODEL_READS) + model_get(pmu.model, MODEL_WRITES);
}

struct event *steady_event(void)
{
	if (options.steady && !pmu_event(options.steady))
		errx(2, "%s has no event \"%s\" that opens", pmu.name, options.steady);

	return pmu_event(options.steady ?: "cycles") ?: pmu_event("clockticks");
}

/* Being preempted only widens the bounds of a reading, so take the best of several. */
static struct reading sharp_reading(int fd)
{
	struct reading now, best = { .after = -1ULL };

	for (int i = 0; i < 10; i++) {
		now.before = truth(NULL, 0);
		if (read(fd, &now, offsetof(struct reading, before)) <= 0)
			err(FAIL, "cannot read %s", pmu.subject->name);
		now.after = truth(NULL, 0);
		if (now.after - now.before < best.after - best.before)
			best = now;
	}
	return best;
}

/* Find the subject's rate while it has the PMU to itself, if that rate is constant. */
void calibrate(void)
{
	double lowest = 1e30, highest = 0, floor = 0, ceiling = 1e30;
	struct reading from, to;
	int fd;

	fd = steady_event() ? open_attr(event_attr(pmu.subject, ALL_IDS), -1) : -1;
	if (fd < 0) {
		printf("# %s has no steady event; --steady can name one\n", pmu.name);
		return;
	}

	to = sharp_reading(fd);
	for (int i = 0; i < 3; i++) {
		double count, low, high;

		from = to;
		usleep(100000);
		to = sharp_reading(fd);
		count = to.count - from.count;
		low = count / (to.after - from.before);
		high = count / (to.before - from.after);
		lowest = MIN(lowest, low);
		highest = MAX(highest, high);
		floor = MAX(floor, low);
		ceiling = MIN(ceiling, high);
	}
	close(fd);

	if (!floor || floor > ceiling * (1 + options.tolerance)) {
		printf("# %s/%s/ is not steady: %.0f to %.0f per second\n", pmu.name,
		       pmu.subject->name, lowest * 1e9, highest * 1e9);
		return;
	}

	pmu.min_rate = lowest * (1 - options.tolerance);
	pmu.max_rate = highest * (1 + options.tolerance);
	printf("# %s/%s/ is the clock, at %.4g per second\n", pmu.name, pmu.subject->name,
	       (lowest + highest) / 2 * 1e9);
}
