/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A StarLink PMU. It is assumed that codes are compared whole, so that no event is part
 * of another, that writing 1 clears an overflow bit, and that the interrupt is a level.
 */
#ifndef STARLINK_MODEL_H
#define STARLINK_MODEL_H

#include "../model.h"

#define STARLINK_MODEL_CYCLES		0x58		/* as an event code */
#define STARLINK_MODEL_OVERFLOWS	0x800000000000ffffULL

/* Up to the selectors, these are in the order of their offsets, which begin at 0x40. */
struct starlink_model {
	__u64 control, overflow, irq_enable, cycles;
	__u64 selector[16], counter[16];
};

static inline __u64 *starlink_op_reg(struct block_model *m, __u64 offset)
{
	int low = model_index(offset, 0x040, 4 + 16), counter = model_index(offset, 0x160, 16);
	struct starlink_model *s = m->regs;

	return counter >= 0 ? &s->counter[counter] : low >= 0 ? (__u64 *)s + low : NULL;
}

static inline bool starlink_op_write(struct block_model *m, __u64 offset, __u64 value)
{
	__u64 *reg = starlink_op_reg(m, offset);
	struct starlink_model *s = m->regs;

	if (!reg || (reg == &s->control && value > 1))
		return false;
	if ((reg == &s->overflow || reg == &s->irq_enable) && value & ~STARLINK_MODEL_OVERFLOWS)
		return false;
	if (model_index(offset, 0x060, 16) >= 0 && (value >> 32 || value == STARLINK_MODEL_CYCLES))
		return false;

	*reg = reg == &s->overflow ? *reg & ~value : value;
	return true;
}

/* The gate is on the block's clock, so it stops every counter. */
static inline void starlink_op_count(struct block_model *m, __u64 code, __u32 id, __u64 n)
{
	struct starlink_model *s = m->regs;

	if (m->gated || !(s->control & 1) || !code)
		return;

	if (code == STARLINK_MODEL_CYCLES && __builtin_add_overflow(s->cycles, n, &s->cycles))
		s->overflow |= 1ULL << 63;
	for (int i = 0; i < 16 && code != STARLINK_MODEL_CYCLES; i++) {
		__u64 step = s->selector[i] == code ? n : 0;

		if (__builtin_add_overflow(s->counter[i], step, &s->counter[i]))
			s->overflow |= 1ULL << i;
	}
}

static inline void starlink_op_clear(struct block_model *m)
{
	struct starlink_model *s = m->regs;

	memset(s->counter, 0, sizeof(s->counter));
	s->cycles = 0;
}

static inline bool starlink_op_irq(struct block_model *m)
{
	const struct starlink_model *s = m->regs;

	return s->overflow & s->irq_enable;
}

static inline const struct model_ops *starlink_model_ops(void)
{
	/* Hits and misses make up the requests, and a release follows each read. */
	static const struct model_flow flows[] = {
		{ "clock", 1000000000, { { STARLINK_MODEL_CYCLES, 1 } } },
		{ "read-hit", 10800000, { { 0x4000701, 1 }, { 0x901202, 1 }, { 0x3e001, 1 } } },
		{ "read-miss", 10100000, { { 0x4000701, 1 }, { 0x4008002, 1 }, { 0x3e001, 1 } } },
		{ "write-hit", 2000000, { { 0x3000001, 1 }, { 0x6c0002, 1 } } },
		{ "write-miss", 1000000, { { 0x3000001, 1 }, { 0x3000002, 1 } } },
		{ "evict", 1500000, { { 0x403, 1 } } },
		{}
	};
	static const struct model_ops ops = {
		.kind = "starlink", .variants = { "jh8100" },
		.regs_size = sizeof(struct starlink_model), .access_size = 8,
		.reg = starlink_op_reg, .write = starlink_op_write, .count = starlink_op_count,
		.clear = starlink_op_clear, .irq = starlink_op_irq, .flows = flows, .nr_ids = 1,
	};

	return &ops;
}

#endif /* STARLINK_MODEL_H */
