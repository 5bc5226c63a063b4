/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The control windows, through which a guest's tests drive the emulated blocks.
 * There is one for each block, MODEL_STRIDE apart. No real hardware has them.
 */
#ifndef MODEL_CONTROL_H
#define MODEL_CONTROL_H

#define MODEL_WINDOWS	32
#define MODEL_STRIDE	0x1000

enum model_kind { MODEL_NONE, MODEL_STARLINK, MODEL_PEM };

/* The registers, 64 bits each. */
enum model_reg {
	MODEL_KIND,	/* ro */
	MODEL_BASE,	/* ro: the block's address */

	MODEL_EVENT,	/* an event code, for the next two */
	MODEL_PARTID,	/* and an MPAM ID */
	MODEL_INJECT,	/* wo: that event happens this many times */
	MODEL_DRIP,	/* from now on, it happens this many times before each access */
	MODEL_DRIPPED,	/* how many that has made in all */
	MODEL_TRAFFIC,	/* 1, as at boot: steady synthetic traffic flows. 0: none does */
	MODEL_GATED,	/* 1: StarLink's clock, or PEM's PERF_LATENCY_EN, is off */

	MODEL_OFFSET,	/* one of the block's registers */
	MODEL_VALUE,	/* its contents, read or set behind the driver's back */
	MODEL_POWER,	/* wo: enum model_power */

	MODEL_READS,	/* the driver's accesses */
	MODEL_WRITES,
	MODEL_FAULTS,	/* those that the hardware is not known to allow */
	MODEL_IRQS,	/* how often the interrupt line has risen */
	MODEL_IRQ_LINE,	/* ro: its level */

	MODEL_NR_REGS
};

enum model_power {
	MODEL_POWER_CUT = 1,	/* zero all registers now */
	MODEL_POWER_RESET,	/* zero the counters alone */

	/*
	 * A guest cannot cut the power while it sleeps, so it writes these before and
	 * after. In between, the cut comes in the first pause of MODEL_SLEEP_NS between
	 * two accesses or, if there is none, at the end.
	 */
	MODEL_POWER_SLEEP,
	MODEL_POWER_WAKE,
};

#define MODEL_SLEEP_NS	800000000

#endif /* MODEL_CONTROL_H */
