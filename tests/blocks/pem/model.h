/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A PEM's counters. It is assumed that they wrap at 2^64, that a reset leaves the table,
 * and that the table starts as zeroes, can be written and acts at once.
 */
#ifndef PEM_MODEL_H
#define PEM_MODEL_H

#include "../model.h"

#define PEM_MODEL_EVENTS	27
#define PEM_MODEL_TABLE		0x1000

struct pem_model {
	__u64 counter[PEM_MODEL_EVENTS][8];
	__u64 table[256];
};

/* In the order of their codes. */
static const struct pem_model_event {
	const char *name;
	unsigned int offset;
	bool split;
} pem_model_events[PEM_MODEL_EVENTS] = {
	{ "ib_tlp_npr",			0x000 },
	{ "ib_tlp_pr",			0x008 },
	{ "ib_tlp_cpl_partid",		0x010, true },
	{ "ib_tlp_dwords_npr",		0x100 },
	{ "ib_tlp_dwords_pr",		0x108 },
	{ "ib_tlp_dwords_cpl_partid",	0x110, true },
	{ "ib_inflight",		0x200 },
	{ "ib_reads",			0x300 },
	{ "ib_req_no_ro_ncb",		0x400 },
	{ "ib_req_no_ro_ebus",		0x408 },
	{ "ob_tlp_npr_partid",		0x500, true },
	{ "ob_tlp_pr_partid",		0x508, true },
	{ "ob_tlp_cpl_partid",		0x510, true },
	{ "ob_tlp_dwords_npr_partid",	0x600, true },
	{ "ob_tlp_dwords_pr_partid",	0x608, true },
	{ "ob_tlp_dwords_cpl_partid",	0x610, true },
	{ "ob_inflight_partid",		0x700, true },
	{ "ob_reads_partid",		0x800, true },
	{ "ob_merges_npr_partid",	0x900, true },
	{ "ob_merges_pr_partid",	0x908, true },
	{ "ob_merges_cpl_partid",	0x910, true },
	{ "ats_trans",			0x2d18 },
	{ "ats_trans_latency",		0x2d20 },
	{ "ats_pri",			0x2d28 },
	{ "ats_pri_latency",		0x2d30 },
	{ "ats_inv",			0x2d38 },
	{ "ats_inv_latency",		0x2d40 },
};

static inline int pem_model_banks(int code)
{
	return pem_model_events[code].offset < PEM_MODEL_TABLE ? 8 : 1;
}

static inline __u64 *pem_op_reg(struct block_model *m, __u64 offset)
{
	int id = model_index(offset, PEM_MODEL_TABLE, 256);
	struct pem_model *pem = m->regs;

	for (int code = 0; id < 0 && code < PEM_MODEL_EVENTS; code++) {
		__u64 from_bank0 = offset - pem_model_events[code].offset;

		if (!(from_bank0 % 0x20) && from_bank0 / 0x20 < (__u64)pem_model_banks(code))
			return &pem->counter[code][from_bank0 / 0x20];
	}
	return id < 0 ? NULL : &pem->table[id];
}

/* Only the table may be written. */
static inline bool pem_op_write(struct block_model *m, __u64 offset, __u64 value)
{
	if (model_index(offset, PEM_MODEL_TABLE, 256) < 0)
		return false;

	*pem_op_reg(m, offset) = value;
	return true;
}

/* The gate is PERF_LATENCY_EN, which stops ib_inflight, ib_reads and ob_inflight_partid. */
static inline void pem_op_count(struct block_model *m, __u64 code, __u32 id, __u64 n)
{
	struct pem_model *pem = m->regs;

	if (code >= PEM_MODEL_EVENTS || (m->gated && (code == 6 || code == 7 || code == 16)))
		return;

	for (int bank = 0; bank < pem_model_banks(code); bank++) {
		if (!pem_model_events[code].split || bank == (int)(pem->table[id % 256] & 7))
			pem->counter[code][bank] += n;
	}
}

static inline void pem_op_clear(struct block_model *m)
{
	struct pem_model *pem = m->regs;

	memset(pem->counter, 0, sizeof(pem->counter));
}

static inline const struct model_ops *pem_model_ops(void)
{
	/*
	 * Each read has a completion. A request's header is 4 dwords and a completion's 3.
	 * The device moves 64 dwords at a time and waits 450 ns, the CPU 2 dwords and 900 ns.
	 */
	static const struct model_flow flows[] = {
		{ "dev-read", 1000000,
		  { { 0, 1 }, { 3, 4 }, { 7, 1 }, { 6, 45 }, { 12, 1 }, { 15, 67 } } },
		{ "dev-write", 600000, { { 1, 1 }, { 4, 68 } } },
		{ "cpu-read", 20000,
		  { { 10, 1 }, { 13, 4 }, { 17, 1 }, { 16, 90 }, { 2, 1 }, { 5, 5 } } },
		{ "cpu-write", 100000, { { 11, 1 }, { 14, 6 } } },
		{ "no-ro", 40000, { { 8, 3 }, { 9, 1 } } },
		{ "merge", 10000, { { 18, 1 }, { 19, 2 }, { 20, 20 } } },
		{ "ats", 10000,
		  { { 21, 5 }, { 22, 5 * 30 }, { 23, 1 }, { 24, 400 }, { 25, 1 }, { 26, 120 } } },
		{}
	};
	static const struct model_ops ops = {
		.kind = "pem", .variants = { "odyssey" },
		.regs_size = sizeof(struct pem_model), .access_size = 8,
		.reg = pem_op_reg, .write = pem_op_write, .count = pem_op_count,
		.clear = pem_op_clear, .flows = flows, .ids = { 0, 1, 2, 3 }, .nr_ids = 4,
	};

	return &ops;
}

#endif /* PEM_MODEL_H */
