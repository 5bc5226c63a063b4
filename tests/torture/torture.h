/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of pmu-torture share. Each run has one target, and ends at the first error. */
#ifndef TORTURE_H
#define TORTURE_H

#include <pthread.h>
#include <stdatomic.h>

#include "../blocks/target.h"

extern struct target target;

bool time_is_up(void);
void seed_random(__u64 seed);
__u64 random_below(__u64 limit);
/* Return a descriptor for one of the target's events, with no filter. */
int open_total(const struct block_event *event, bool enabled);

static inline bool one_in(unsigned int n)
{
	return !random_below(n);
}

/* The tests. Each does a minimum, and then goes on until the time is up. */
void test_random(unsigned int seed, bool suspends);
void test_reload(void);

#endif /* TORTURE_H */
