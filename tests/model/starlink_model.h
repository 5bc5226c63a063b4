/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a StarLink PMU behaves, for both the KUnit mock and QEMU. It is written from
 * the register description, and shares nothing with the driver.
 *
 * All zeroes is a block that has lost power. The caller does the locking.
 */
#ifndef STARLINK_MODEL_H
#define STARLINK_MODEL_H

#include <linux/types.h>

#define STARLINK_MODEL_SIZE		0x10000
#define STARLINK_MODEL_CYCLES		0x58		/* as an event code */
#define STARLINK_MODEL_OVERFLOWS	0x800000000000ffffULL

struct starlink_model {
	__u64 control;
	__u64 overflow;
	__u64 irq_enable;
	__u64 cycles;
	__u64 selector[16];
	__u64 counter[16];
};

/* Return the register at an offset, or NULL. */
static inline __u64 *starlink_model_reg(struct starlink_model *m, __u64 offset)
{
	switch (offset % 8 ? 0 : offset) {
	case 0x040:
		return &m->control;
	case 0x048:
		return &m->overflow;
	case 0x050:
		return &m->irq_enable;
	case 0x058:
		return &m->cycles;
	case 0x060 ... 0x0d8:
		return &m->selector[(offset - 0x060) / 8];
	case 0x160 ... 0x1d8:
		return &m->counter[(offset - 0x160) / 8];
	}
	return NULL;
}

/* Return false, and change nothing, if the hardware is not known to allow the write. */
static inline bool starlink_model_write(struct starlink_model *m, __u64 offset, __u64 value)
{
	__u64 *reg = starlink_model_reg(m, offset);

	if (!reg || (reg == &m->control && value > 1))
		return false;
	if ((reg == &m->overflow || reg == &m->irq_enable) && value & ~STARLINK_MODEL_OVERFLOWS)
		return false;
	if (offset >= 0x060 && offset <= 0x0d8 && (value >> 32 || value == STARLINK_MODEL_CYCLES))
		return false;

	*reg = reg == &m->overflow ? *reg & ~value : value;
	return true;
}

/* An event happens n times. */
static inline void starlink_model_count(struct starlink_model *m, __u64 code, __u64 n)
{
	if (!(m->control & 1) || !code)
		return;

	if (code == STARLINK_MODEL_CYCLES) {
		if (__builtin_add_overflow(m->cycles, n, &m->cycles))
			m->overflow |= 1ULL << 63;
		return;
	}

	for (int i = 0; i < 16; i++) {
		if (m->selector[i] != code)
			continue;
		if (__builtin_add_overflow(m->counter[i], n, &m->counter[i]))
			m->overflow |= 1ULL << i;
	}
}

/* Return the level of the interrupt line. */
static inline bool starlink_model_irq(const struct starlink_model *m)
{
	return m->overflow & m->irq_enable;
}

#endif /* STARLINK_MODEL_H */
