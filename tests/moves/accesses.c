// SPDX-License-Identifier: GPL-2.0-only
/* Register accesses that must not happen: those for bystanders and for refused users. */

#include "moves.h"

#define BYSTANDERS	64
#define NOBODY		65534

static __u64 restart_cost(struct counter *c)
{
	__u64 before = model_accesses(c->target->model);

	must(ioctl(c->fd, PERF_EVENT_IOC_DISABLE, 0));
	must(ioctl(c->fd, PERF_EVENT_IOC_ENABLE, 0));
	return model_accesses(c->target->model) - before;
}

/* perf deletes and adds all events again for each one that it enables or moves. */
CASE(bystanders, UNPOLLED, "A restart reads no bystander, and a move reads each at most twice")
{
	struct counter c[BYSTANDERS];
	__u64 beside_one, cost;

	c[0] = open_subject(t, UNFILTERED);
	c[1] = open_subject(t, UNFILTERED);
	beside_one = restart_cost(c);
	for (int i = 2; i < BYSTANDERS; i++)
		c[i] = open_subject(t, UNFILTERED);
	cost = restart_cost(c);
	expect(cost == beside_one, "a restart takes %llu accesses beside one event, but now %llu",
	       beside_one, cost);

	cost = model_accesses(t->model);
	move_owner(t);
	cost = model_accesses(t->model) - cost;
	expect(cost <= BYSTANDERS * beside_one, "a move of %d events takes %llu accesses",
	       BYSTANDERS, cost);
	expect_all_exact(c, BYSTANDERS, "a bystander");
}

/* A filter is what would be written first. guest.sh restores the level. */
CASE(refused_user, 0, "A refused user causes no write at any paranoid level, and 0 refuses none")
{
	static const char * const levels[] = { "3", "2", "1", "0", "-1", NULL };
	struct perf_event_attr excluding = target_attr(t, t->events[0],
						       t->block->filter ? 1 : UNFILTERED);

	excluding.exclude_kernel = 1;
	for (int i = 0; levels[i]; i++) {
		__u64 writes = model_get(t->model, MODEL_WRITES);
		bool allowed = atoi(levels[i]) <= 0;
		struct counter c;

		must(write_text(levels[i], "/proc/sys/kernel/perf_event_paranoid"));
		must(seteuid(NOBODY));
		expect(perf_open(excluding, -1, pmu_owner(t->name), -1) < 0,
		       "level %s: exclude_kernel was accepted", levels[i]);
		c = try_rival(t, 0, DISABLED, -1);
		expect(allowed ? c.fd >= 0 : c.fd < 0 && errno == EACCES, "level %s: the open %s",
		       levels[i], c.fd < 0 ? strerror(errno) : "succeeded");
		writes = model_get(t->model, MODEL_WRITES) - writes;
		expect(!writes, "level %s: opens made %llu writes", levels[i], writes);

		if (allowed) {
			start(&c);
			traffic(t);
			expect_exact(&c, "an ordinary user's event");
			close(c.fd);
		}
		must(seteuid(0));
	}
}
