// SPDX-License-Identifier: GPL-2.0-only

#include <sys/param.h>

#include "reference.h"

struct round *this_round;

/*
 * Each code comes in multiples of its own prime. That gives away another code's
 * traffic even in a count that is known only within bounds.
 */
static const int primes[NR_CODES] = {
	101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157, 163,
	167, 173, 179, 181, 191, 193, 197, 199, 211, 223, 227, 229,
};

void inject(struct key key, __u64 times)
{
	typeof(this_round->blocks[0]) *block = &this_round->blocks[key.block];
	typeof(block->tally[0][0]) *tally = block->tally[key.code];
	__u64 n = times * primes[key.code];

	pthread_mutex_lock(&block->window);
	tally[key.id].begun += n;
	tally[ALL_IDS].begun += n;
	model_inject(blocks[key.block].model, code_of(key), this_round->ids[key.id], n);
	/* The window is device memory: a read of it shows that the write has arrived. */
	model_get(blocks[key.block].model, MODEL_KIND);
	tally[key.id].done += n;
	tally[ALL_IDS].done += n;
	pthread_mutex_unlock(&block->window);
}

/* Traffic before each of the driver's accesses falls into any gap that it leaves. */
void set_drip(bool on)
{
	for (int b = 0; b < nr_blocks; b++) {
		struct key key = this_round->blocks[b].drip;

		model_select(blocks[b].model, code_of(key), this_round->ids[key.id]);
		model_set(blocks[b].model, MODEL_DRIP, on ? primes[key.code] : 0);
	}
}

static __s64 tally(struct key key, bool begun)
{
	typeof(this_round->blocks[0]) *block = &this_round->blocks[key.block];
	__s64 n = begun ? block->tally[key.code][key.id].begun :
			  block->tally[key.code][key.id].done;

	if (key.code == block->drip.code && (key.id == ALL_IDS || key.id == block->drip.id))
		n += model_get(blocks[key.block].model, MODEL_DRIPPED);
	return n;
}

static struct span tally_during_call(const struct expectation *e)
{
	return (struct span){ e->before, tally(e->key, true) };
}

static struct span plus(struct span a, struct span b)
{
	return (struct span){ a.min + b.min, a.max + b.max };
}

static struct span minus(struct span a, struct span b)
{
	return (struct span){ a.min - b.max, a.max - b.min };
}

/* This goes before a system call, and one of the next three after it. */
void expect_call(struct expectation *e)
{
	e->before = tally(e->key, false);
}

void expect_counting(struct expectation *e, bool counting)
{
	if (counting != e->counting)
		e->value = (counting ? minus : plus)(e->value, tally_during_call(e));
	e->counting = counting;
}

void expect_reset(struct expectation *e)
{
	bool counting = e->counting;

	e->value = (struct span){};
	e->floor = 0;
	e->counting = false;
	expect_counting(e, counting);
}

/* A partial count is one that is allowed to have missed something since the last read. */
void check_count(struct expectation *e, __s64 count, bool partial)
{
	struct span now = e->counting ? tally_during_call(e) : (struct span){};
	struct span seen = minus((struct span){ count, count }, now);
	struct span want = plus(e->value, now);

	want.min = partial ? e->floor : MAX(want.min, e->floor);
	if (count < want.min || count > want.max || count % primes[e->key.code])
		errx(1, "%s, event %#llx, partid %d: read %llu, not %lld to %lld in steps of %d",
		     blocks[e->key.block].name, code_of(e->key),
		     e->key.id == ALL_IDS ? -1 : this_round->ids[e->key.id], count,
		     want.min, want.max, primes[e->key.code]);
	this_round->totals[partial ? PARTIAL : want.min == want.max ? EXACT : BOUNDED]++;

	/* Each read narrows the span, so that small losses cannot hide in it for long. */
	if (!partial)
		seen = (struct span){ MAX(seen.min, e->value.min), MIN(seen.max, e->value.max) };
	e->value = seen;
	e->floor = count;
}

/* A filter needs an empty bank, unless its ID has one to itself. Hold the filter lock. */
bool filter_fits(int id)
{
	int members[PEM_BANKS] = {}, spare = 0;

	for (int i = 0; i < PEM_IDS; i++)
		members[this_round->table[i]]++;
	for (int bank = 0; bank < PEM_BANKS; bank++)
		spare += !members[bank];
	for (int i = 0; i < NR_IDS; i++) {
		if (i == id || this_round->filter_users[i])
			spare -= members[this_round->table[this_round->ids[i]]] > 1;
	}
	return spare >= 0;
}

/* The driver writes the table back only for the sake of a filter. */
void expect_power_loss(void)
{
	for (int i = 0; i < NR_IDS; i++) {
		if (this_round->filter_users[i])
			return;
	}
	memset(this_round->table, 0, sizeof(this_round->table));
}
