/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the random test's counts have to be. The reference knows nothing of counters:
 * it tallies what was injected, and an event's count is what its tally gained while
 * the event was enabled.
 *
 * The processes do not take turns, so the tally at the instant at which a system
 * call took effect is a span: from what had been injected before the call to what
 * had been begun by its end. Mostly that is a single number.
 */
#ifndef TORTURE_REFERENCE_H
#define TORTURE_REFERENCE_H

#include <pthread.h>
#include <stdatomic.h>

#include "machine.h"

#define ROUND_OPERATIONS 2000
#define NR_CODES	25
#define NR_IDS		10
#define ALL_IDS		NR_IDS
#define PEM_BANKS	8
#define PEM_IDS		256

/* Something to count. The code and the ID are indexes into the round's lists. */
struct key {
	int block, code, id;
};

struct span {
	__s64 min, max;
};

/* One event's count. */
struct expectation {
	struct key key;
	bool counting;
	struct span value;	/* the count; while counting, the count less the tally */
	__s64 floor;		/* the count at the last read or reset */
	__s64 before;		/* the tally before the current system call */
};

enum total {
	OPERATIONS, REFUSALS, EXACT, BOUNDED, PARTIAL, WRAPS, MOVES, SUSPENDS, RESETS, NR_TOTALS
};

/* A round begins and ends with no event open. Its processes share this. */
struct round {
	__u64 seed;
	int workers, moves, suspends;
	bool crowded;		/* StarLink has more codes than counters */
	bool filters;
	bool reset;		/* the PEM is reset on the way */

	struct {
		int type, owner;
		bool moved;
		int nr_codes;
		__u64 codes[NR_CODES];
		struct {
			atomic_llong begun, done;
		} tally[NR_CODES][NR_IDS + 1];
		struct key drip;
		pthread_mutex_t window;
	} blocks[NR_BLOCKS];

	int ids[NR_IDS];
	int table[PEM_IDS];	/* as firmware left it */
	int filter_users[NR_IDS];
	pthread_mutex_t filter_lock;

	pthread_barrier_t barrier;
	atomic_bool moving;
	atomic_int moves_made;
	atomic_ullong totals[NR_TOTALS];
};

extern struct round *this_round;

static inline __u64 code_of(struct key key)
{
	return this_round->blocks[key.block].codes[key.code];
}

static inline bool is_split(struct key key)
{
	return key.block == PEM && pem_model_events[code_of(key)].split;
}

void inject(struct key key, __u64 times);
void set_drip(bool on);

void expect_call(struct expectation *e);
void expect_counting(struct expectation *e, bool counting);
void expect_reset(struct expectation *e);
void check_count(struct expectation *e, __s64 count, bool partial);

bool filter_fits(int id);
void expect_power_loss(void);

void run_worker(int number);

#endif /* TORTURE_REFERENCE_H */
