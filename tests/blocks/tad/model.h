/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counters in all slices of Marvell's last-level cache. It is assumed that they wrap,
 * and that a new selector neither clears its counter nor has to follow a 0. Error logs,
 * interrupt tables and MPAM monitors lie around them, so any other access is illegal.
 */
#ifndef TAD_MODEL_H
#define TAD_MODEL_H

#include "../model.h"

enum { TAD_MODEL_ODYSSEY, TAD_MODEL_CN10K };

#define TAD_MODEL_SLICES	90
#define TAD_MODEL_STRIDE	0x1000000
#define TAD_MODEL_COUNTER	0x800
#define TAD_MODEL_SELECTOR	0x900
#define TAD_MODEL_STOP		0x8051c	/* Marvell's selector for stopping a CN10K's counter */

/*
 * Events are dealt to the slices in turn. To make that cheap, it is only noted how many
 * rounds have been dealt, and a counter is brought up to date when it is looked at.
 */
struct tad_model {
	struct tad_model_counter {
		__u64 value, selector;
		__u64 share;	/* what the slice had been dealt of this event at the last look */
		__u8 code;
	} counter[TAD_MODEL_SLICES][8];
	__u64 rounds[256];
	__u8 next_slice[256];
};

static inline __u64 tad_model_share(const struct tad_model *tad, int slice, __u8 code)
{
	return tad->rounds[code] + (slice < tad->next_slice[code]);
}

static inline struct tad_model_counter *tad_model_settle(struct block_model *m, int slice, int n)
{
	struct tad_model *tad = m->regs;
	struct tad_model_counter *counter = &tad->counter[slice][n];

	counter->value += tad_model_share(tad, slice, counter->code) - counter->share;
	/* A selector with a filter matches nothing here, like selector 0. */
	counter->code = counter->selector < 256 ? counter->selector : 0;
	counter->share = tad_model_share(tad, slice, counter->code);
	return counter;
}

static inline __u64 *tad_op_reg(struct block_model *m, __u64 offset)
{
	int counter = model_index(offset % TAD_MODEL_STRIDE, TAD_MODEL_COUNTER, 8);
	int selector = model_index(offset % TAD_MODEL_STRIDE, TAD_MODEL_SELECTOR, 8);
	__u64 slice = offset / TAD_MODEL_STRIDE;

	if (slice >= m->slices || (counter < 0 && selector < 0))
		return NULL;
	return counter < 0 ? &tad_model_settle(m, slice, selector)->selector :
			     &tad_model_settle(m, slice, counter)->value;
}

static inline bool tad_op_write(struct block_model *m, __u64 offset, __u64 value)
{
	int n = model_index(offset % TAD_MODEL_STRIDE, TAD_MODEL_SELECTOR, 8);
	__u64 *reg = tad_op_reg(m, offset), slice = offset / TAD_MODEL_STRIDE;

	if (!reg)
		return false;
	*reg = value;
	if (n < 0)
		return true;

	tad_model_settle(m, slice, n);
	return value < 256 || (value == TAD_MODEL_STOP && m->variant == TAD_MODEL_CN10K);
}

/* The slices' counts add up to n. On Odyssey, Linux's bank sees only nine events. */
static inline void tad_op_count(struct block_model *m, __u64 code, __u32 id, __u64 n)
{
	bool exists = m->variant == TAD_MODEL_CN10K ? code >= 1 && code <= 0x24 :
		      code == 0x03 || (code >= 0x1a && code <= 0x20) || code == 0xff;
	struct tad_model *tad = m->regs;
	unsigned int next;

	if (!exists || m->gated)
		return;
	next = tad->next_slice[code] + n % m->slices;
	tad->rounds[code] += n / m->slices + next / m->slices;
	tad->next_slice[code] = next % m->slices;
}

static inline void tad_op_clear(struct block_model *m)
{
	for (unsigned int i = 0; i < m->slices * 8; i++)
		tad_model_settle(m, i / 8, i % 8)->value = 0;
}

static inline const struct model_ops *tad_model_ops(void)
{
	/* Each request looks up the tags. A hit is in the cache's own, and a miss allocates. */
	static const struct model_flow flows[] = {
		{ "clock", 2000000000, { { 0xff, 1 } } },
		{ "hit", 45000000, { { 0x03, 1 }, { 0x20, 1 }, { 0x1f, 1 }, { 0x1e, 1 } } },
		{ "miss", 15000000, { { 0x03, 1 }, { 0x20, 1 }, { 0x1c, 1 }, { 0x1b, 1 } } },
		{}
	};
	static const struct model_ops ops = {
		.kind = "tad", .variants = { "odyssey", "cn10k" },
		.regs_size = sizeof(struct tad_model), .access_size = 8,
		.reg = tad_op_reg, .write = tad_op_write, .count = tad_op_count,
		.clear = tad_op_clear, .flows = flows, .nr_ids = 1,
	};

	return &ops;
}

#endif /* TAD_MODEL_H */
