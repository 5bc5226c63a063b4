/* SPDX-License-Identifier: GPL-2.0-only */
/* A process's events: each perf call, made together with what it means for the reference. */
#ifndef TORTURE_GROUPS_H
#define TORTURE_GROUPS_H

#include "reference.h"

#define MAX_MEMBERS	20

struct event {
	int fd;
	bool enabled;
	bool raced;		/* it was opened during a move, and may have been left behind */
	bool moved;		/* there has been a move since the last read */
	__u64 missed;		/* time_enabled less time_running, at the last read */
	struct expectation count;
};

/* The first member leads. A lone event is a group of one. */
struct group {
	int nr;
	bool pinned;
	bool read_together;
	struct event members[MAX_MEMBERS];
};

/* What is wrong with an open. */
enum flaw {
	FLAWLESS, SAMPLING, PER_TASK, EXCLUDE, STRAY_CONFIG, STRAY_CONFIG1, CONFIG2, NO_SUCH_EVENT,
	PARTID_ALONE, NOT_SPLIT, NR_FLAWS
};

void group_open(struct group *group, struct key key, bool enabled, enum flaw flaw);
void group_close_last(struct group *group);
void group_ioctl(struct group *group, struct event *event, unsigned long request, bool all);
void group_read(struct group *group, struct event *event);
void group_read_all(struct group *group);

void group_before_move(struct group *group);
void group_after_move(struct group *group);

#endif /* TORTURE_GROUPS_H */
