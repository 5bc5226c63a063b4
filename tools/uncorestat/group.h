/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNCORESTAT_GROUP_H
#define UNCORESTAT_GROUP_H

#include "pmu.h"

#define THIS_TASK (-1)

struct counter {
	struct config config;
	int fd;
	uint64_t total;
	uint64_t delta;		/* between the last two reads */
};

/* Events that the kernel counts at the same time or not at all. */
struct group {
	uint32_t type;
	int cpu;		/* or THIS_TASK */
	struct counter *counters;
	size_t nr;
	uint64_t enabled, running;
	double clock;		/* CLOCK_MONOTONIC at the last read */
	double seconds;		/* between the last two reads */
	double counted;		/* share of that time */
};

/* Returns the index of a counter with that configuration, or -errno. */
int group_add(struct group *group, const struct config *config);
void group_truncate(struct group *group, size_t nr);
void group_enable(const struct group *group);
void group_read(struct group *group);

/* For a group_add() that failed: NULL, or the cure if it was for lack of permission. */
const char *permission_cure(int error);

#endif
