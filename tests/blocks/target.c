// SPDX-License-Identifier: GPL-2.0-only

#include <limits.h>

#include "target.h"

static struct kind *all_kinds;

void add_kind(struct kind *kind)
{
	kind->next = all_kinds;
	all_kinds = kind;
}

const struct kind *kind_of(struct model *model)
{
	char name[MODEL_NAME_SIZE];

	for (const struct kind *kind = all_kinds; kind; kind = kind->next) {
		if (model_is(model, kind->name))
			return kind;
	}
	errx(1, "the folder of %s has no target.c", model_name(model, name));
}

static bool is_named(const struct block_event *event, const char *name)
{
	return event->name && name && !strcmp(event->name, name);
}

/* A polled block's clock has to keep running, or its driver reports that as a loss. */
static void list_events(struct target *target)
{
	const struct block *block = target->block;
	const char *clock = block->polled ? block->steady : NULL;

	model_set(target->model, MODEL_TRAFFIC, clock ? MODEL_CLOCK_ONLY : MODEL_NO_TRAFFIC);
	for (int pass = 0; pass < 3; pass++) {
		for (int i = 0; i < block->nr_events; i++) {
			const struct block_event *event = &block->events[i];
			int rank = is_named(event, block->subject) ? 0 :
				   1 + !!(event->flags & FIXED);

			if (rank == pass && !(event->flags & NEVER) && !is_named(event, clock))
				target->events[target->nr_events++] = event;
		}
	}
}

bool target_init(struct target *target, const char *pmu)
{
	char link[PATH_MAX], path[PATH_MAX];

	*target = (struct target){ .block = block_of(pmu), .model = model_find(pmu) };
	if (!target->block)
		return false;
	expect(target->model, "%s is not emulated", pmu);

	/* Linux 6.1 does not show a PMU's device, so there its driver cannot be unloaded. */
	snprintf(link, sizeof(link), PMU_DIR "/%s/../driver/module", pmu);
	if (realpath(link, path))
		snprintf(target->module, sizeof(target->module), "%s", basename(path));
	snprintf(target->name, sizeof(target->name), "%s", pmu);
	target->kind = kind_of(target->model);
	list_events(target);
	return true;
}

struct perf_event_attr target_attr(const struct target *target, const struct block_event *event,
				   int id)
{
	struct perf_event_attr attr = {
		.type = pmu_type(target->name),
		.config = event->code,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	char terms[64];

	if (id != UNFILTERED) {
		snprintf(terms, sizeof(terms), target->block->filter, id);
		expect(pmu_encode(target->name, &attr, terms), "%s has no %s", target->name, terms);
	}
	return attr;
}

bool kernel_is(const char *name)
{
	return !strcmp(getenv("KERNEL") ?: "", name);
}

/* Hibernation on an old kernel has no such parameter, and waits for five seconds. */
void test_sleep(const char *state, const char *stage)
{
	write_text("1", "/sys/module/suspend/parameters/pm_test_delay");
	write_text("1", "/sys/module/hibernate/parameters/pm_test_delay");
	must(write_text(stage, "/sys/power/pm_test"));
	must(write_text(state, "/sys/power/state"));
	must(write_text("none", "/sys/power/pm_test"));
}
