/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counters of Marvell's DRAM controllers, in four layouts. It is assumed that START is
 * what clears a counter, that one counts while it is both started and enabled, and that
 * the fixed pair ignores START and END and keeps its values while it is disabled.
 *
 * The window also holds DRAM resets and encryption keys, so any other access is illegal.
 * So is a write whose effect is unknown. That one still has the likeliest effect, so
 * that a driver which relies on it can be measured.
 */
#ifndef DDR_MODEL_H
#define DDR_MODEL_H

#include "../model.h"

enum { DDR_MODEL_ODYSSEY, DDR_MODEL_CN10KA, DDR_MODEL_CN10KB, DDR_MODEL_CN20K };

enum {
	DDR_MODEL_BIT48		= 1,	/* A fixed counter of CN10KA sets bit 48 when it wraps. */
	DDR_MODEL_SLOW_START	= 2,	/* START acts only after three more accesses. */
};

#define DDR_MODEL_ENABLE	0x8000000000000000ULL
#define DDR_MODEL_WRAP		0x4000000000000000ULL
#define DDR_MODEL_INTERRUPT	0x2000000000000000ULL
#define DDR_MODEL_RUNNING	2	/* in START */
#define DDR_MODEL_MAX48		0xffffffffffffULL
#define DDR_MODEL_WRITES	100	/* as event codes */
#define DDR_MODEL_READS		101

enum ddr_model_reg {
	/* Each programmable counter has these, but CN10KA's all share the first four. */
	DDR_MODEL_MODE, DDR_MODEL_START, DDR_MODEL_END, DDR_MODEL_DONE,
	DDR_MODEL_CFG, DDR_MODEL_CFG1, DDR_MODEL_VALUE, DDR_MODEL_OVERFLOWED,
	/* The fixed pair has one of each of the next two, and the counts of writes and reads. */
	DDR_MODEL_FIXED_ENABLE, DDR_MODEL_FIXED_CLEAR, DDR_MODEL_FIXED,
	DDR_MODEL_REGS
};

struct ddr_model {
	__u64 reg[DDR_MODEL_REGS][8];
	__u8 start_in[8];	/* accesses until a START acts, or 0 */
};

/* Return the offset of the nth register of a sort, or 0 if the layout has none. */
static inline __u64 ddr_model_offset(unsigned int variant, enum ddr_model_reg reg, int n)
{
	static const __u32 first[][DDR_MODEL_REGS] = {
		[DDR_MODEL_ODYSSEY] = { 0x20020, 0x200a0, 0x200e0, 0x20120, 0x20160, 0, 0x201c0,
					0x20200, 0x20240, 0x20248, 0x20250 },
		[DDR_MODEL_CN10KA] = { 0x8020, 0x8028, 0x8030, 0x8038, 0x8040, 0, 0x8080,
				       0, 0x80c0, 0x80c8, 0x80d0 },
		[DDR_MODEL_CN10KB] = { 0x8100, 0x8140, 0x8180, 0x8240, 0x8040, 0, 0x8080,
				       0x81c0, 0x80c0, 0x80c8, 0x80d0 },
		[DDR_MODEL_CN20K] = { 0x20000, 0x20080, 0x200c0, 0x20100, 0x20140, 0x20180, 0x201c0,
				      0, 0x20240, 0x20248, 0x20250 },
	};
	int nr = reg == DDR_MODEL_FIXED ? 2 : 8;

	if (reg == DDR_MODEL_FIXED_ENABLE || reg == DDR_MODEL_FIXED_CLEAR ||
	    (variant == DDR_MODEL_CN10KA && reg <= DDR_MODEL_DONE))
		nr = 1;
	return first[variant][reg] && n < nr ? first[variant][reg] + 8 * n : 0;
}

/* Return the sort of register at an offset and set *n, or return DDR_MODEL_REGS. */
static inline enum ddr_model_reg ddr_model_find(struct block_model *m, __u64 offset, int *n)
{
	for (enum ddr_model_reg reg = 0; offset && reg < DDR_MODEL_REGS; reg++) {
		*n = model_index(offset, ddr_model_offset(m->variant, reg, 0), 8);
		if (*n >= 0 && ddr_model_offset(m->variant, reg, *n) == offset)
			return reg;
	}
	return DDR_MODEL_REGS;
}

static inline __u64 *ddr_op_reg(struct block_model *m, __u64 offset)
{
	struct ddr_model *ddr = m->regs;
	int n = 0;
	enum ddr_model_reg reg = ddr_model_find(m, offset, &n);

	return reg == DDR_MODEL_REGS ? NULL : &ddr->reg[reg][n];
}

/* Return which START, END and MODE govern a counter. */
static inline int ddr_model_switch(struct block_model *m, int counter)
{
	return m->variant == DDR_MODEL_CN10KA ? 0 : counter;
}

static inline bool ddr_model_running(struct block_model *m, int counter)
{
	struct ddr_model *ddr = m->regs;

	return ddr->reg[DDR_MODEL_START][ddr_model_switch(m, counter)] & DDR_MODEL_RUNNING;
}

/* One access passes. Unless MODE is manual a timer stops the counter, here at once. */
static inline void ddr_model_step(struct block_model *m)
{
	struct ddr_model *ddr = m->regs;

	for (int n = 0; n < 8; n++) {
		if (!ddr->start_in[n] || --ddr->start_in[n])
			continue;
		for (int counter = 0; counter < 8; counter++) {
			if (ddr_model_switch(m, counter) == n)
				ddr->reg[DDR_MODEL_VALUE][counter] = 0;
		}
		ddr->reg[DDR_MODEL_START][n] = ddr->reg[DDR_MODEL_MODE][n] ? DDR_MODEL_RUNNING : 0;
		ddr->reg[DDR_MODEL_DONE][n] |= !ddr->reg[DDR_MODEL_MODE][n];
	}
}

static inline bool ddr_op_read(struct block_model *m, __u64 offset, __u64 *value)
{
	const __u64 *reg = ddr_op_reg(m, offset);

	if (reg)
		*value = *reg;
	ddr_model_step(m);
	return reg;
}

static inline bool ddr_op_write(struct block_model *m, __u64 offset, __u64 value)
{
	bool can_wrap = m->variant == DDR_MODEL_ODYSSEY || m->variant == DDR_MODEL_CN10KB;
	struct ddr_model *ddr = m->regs;
	bool legal = value <= 1;
	int n = 0;
	enum ddr_model_reg reg = ddr_model_find(m, offset, &n);

	switch (reg) {
	case DDR_MODEL_MODE:
		ddr->reg[reg][n] = value & 1;
		break;
	case DDR_MODEL_START:
		if (value & 1) {
			legal &= !ddr_model_running(m, n);
			ddr->start_in[n] = m->quirks & DDR_MODEL_SLOW_START ? 4 : 1;
		}
		break;
	case DDR_MODEL_END:
		if (value & 1) {
			ddr->reg[DDR_MODEL_START][n] = 0;
			ddr->start_in[n] = 0;
		}
		break;
	case DDR_MODEL_DONE:
	case DDR_MODEL_OVERFLOWED:
		ddr->reg[reg][n] &= ~value;
		break;
	case DDR_MODEL_CFG:
		legal = !ddr_model_running(m, n) && !(value & DDR_MODEL_INTERRUPT) &&
			(can_wrap || !(value & DDR_MODEL_WRAP));
		ddr->reg[reg][n] = value;
		break;
	case DDR_MODEL_CFG1:
		legal = !ddr_model_running(m, n) && !(value & ~0x300000ULL);
		ddr->reg[reg][n] = value;
		break;
	case DDR_MODEL_FIXED_ENABLE:
		legal = !(value & ~(can_wrap ? 0x33ULL : 0x3ULL));
		ddr->reg[reg][0] = value;
		break;
	case DDR_MODEL_FIXED_CLEAR:
		legal = value <= 3 && (m->variant == DDR_MODEL_CN10KA ||
				       !(value & ddr->reg[DDR_MODEL_FIXED_ENABLE][0]));
		for (n = 0; n < 2; n++) {
			if (value >> n & 1)
				ddr->reg[DDR_MODEL_FIXED][n] = 0;
		}
		break;
	default:
		legal = false;
	}
	ddr_model_step(m);
	return legal;
}

/* Add to a counter that sticks at its maximum or wraps. Return whether it got past that. */
static inline bool ddr_model_add(__u64 *counter, __u64 n, __u64 max, bool wrap)
{
	bool over = n > max - (*counter & max);

	*counter = over && !wrap ? max : (*counter + n) & max;
	return over;
}

/* Code c is bit c - 1 of CFG, so 28 to 30, say, are event 27 on the other three ranks. */
static inline bool ddr_model_selects(struct block_model *m, int counter, __u64 code)
{
	struct ddr_model *ddr = m->regs;

	if (code == 62 || code == 63)
		return ddr->reg[DDR_MODEL_CFG1][counter] >> (code - 42) & 1;
	return code >= 1 && code <= 61 && ddr->reg[DDR_MODEL_CFG][counter] >> (code - 1) & 1;
}

static inline void ddr_op_count(struct block_model *m, __u64 code, __u32 id, __u64 n)
{
	bool narrow = m->variant == DDR_MODEL_CN10KA;
	__u64 max = narrow ? DDR_MODEL_MAX48 : ~0ULL;
	struct ddr_model *ddr = m->regs;

	if (m->gated)
		return;

	if (code == DDR_MODEL_WRITES || code == DDR_MODEL_READS) {
		__u64 enable = ddr->reg[DDR_MODEL_FIXED_ENABLE][0] >> (code - DDR_MODEL_WRITES);
		__u64 *counter = &ddr->reg[DDR_MODEL_FIXED][code - DDR_MODEL_WRITES];
		bool flagged = *counter > max;

		if (!(enable & 1))
			return;
		flagged |= ddr_model_add(counter, n, max, narrow || enable & 0x10);
		if (flagged && narrow && m->quirks & DDR_MODEL_BIT48)
			*counter |= max + 1;
		return;
	}

	for (int i = 0; i < 8; i++) {
		__u64 cfg = ddr->reg[DDR_MODEL_CFG][i];
		bool wrap = !narrow && cfg & DDR_MODEL_WRAP;

		if (cfg & DDR_MODEL_ENABLE && ddr_model_running(m, i) &&
		    ddr_model_selects(m, i, code) &&
		    ddr_model_add(&ddr->reg[DDR_MODEL_VALUE][i], n, max, wrap))
			ddr->reg[DDR_MODEL_OVERFLOWED][i] = 1;
	}
}

static inline void ddr_op_clear(struct block_model *m)
{
	struct ddr_model *ddr = m->regs;

	memset(ddr->reg[DDR_MODEL_VALUE], 0, sizeof(ddr->reg[0]));
	memset(ddr->reg[DDR_MODEL_FIXED], 0, sizeof(ddr->reg[0]));
}

static inline const struct model_ops *ddr_model_ops(void)
{
	/*
	 * A burst is 64 bytes, in two beats. A miss closes one row and opens another, for a
	 * read that is counted too. CN10K has no clock event: there, 45 means something else.
	 */
	static const struct model_flow flows[] = {
		{ "clock", 600000000, { { 45, 1 } },
		  1 << DDR_MODEL_CN10KA | 1 << DDR_MODEL_CN10KB },
		{ "read", 48000000,
		  { { 101, 1 }, { 1, 1 }, { 3, 1 }, { 14, 1 }, { 16, 1 }, { 9, 2 } } },
		{ "write", 30000000,
		  { { 100, 1 }, { 1, 1 }, { 2, 1 }, { 14, 1 }, { 17, 1 }, { 8, 2 } } },
		{ "read-miss", 12000000,
		  { { 101, 1 }, { 1, 1 }, { 3, 1 }, { 14, 1 }, { 16, 1 }, { 9, 2 },
		    { 13, 1 }, { 15, 1 }, { 19, 1 }, { 20, 1 } } },
		{ "refresh", 256000, { { 39, 1 }, { 19, 1 }, { 21, 1 } } },
		{}
	};
	static const struct model_ops ops = {
		.kind = "ddr", .variants = { "odyssey", "cn10ka", "cn10kb", "cn20k" },
		.regs_size = sizeof(struct ddr_model), .access_size = 8,
		.reg = ddr_op_reg, .read = ddr_op_read, .write = ddr_op_write,
		.count = ddr_op_count, .clear = ddr_op_clear, .flows = flows, .nr_ids = 1,
	};

	return &ops;
}

#endif /* DDR_MODEL_H */
