/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The shared core of perf drivers for memory-mapped uncore counter blocks.
 * See Documentation/driver-api/mmio_pmu.rst.
 */
#ifndef _LINUX_PERF_MMIO_PMU_H
#define _LINUX_PERF_MMIO_PMU_H

#include <linux/device.h>
#include <linux/io.h>
#include <linux/limits.h>
#include <linux/list.h>
#include <linux/perf_event.h>
#include <linux/pm.h>
#include <linux/spinlock.h>
#include <linux/types.h>

struct mmio_pmu;
struct platform_device;

/* The most programmable counters that a block can have. */
#define MMIO_PMU_MAX_COUNTERS	32

/* From get_counter(): any programmable counter will do. */
#define MMIO_PMU_ANY_COUNTER	INT_MAX

/**
 * struct mmio_pmu_format - a field of an event's configuration
 * @name: its file in format/
 * @mask: its bits, which must be contiguous
 * @config1: the bits are in config1 rather than config
 */
struct mmio_pmu_format {
	const char *name;
	u64 mask;
	bool config1;
};

/**
 * struct mmio_pmu_event - a named event
 * @name: its file in events/, in lower case
 * @config: its encoding
 */
struct mmio_pmu_event {
	const char *name;
	u64 config;
};

/**
 * struct mmio_pmu_desc - a kind of counter block
 * @name: the PMU's name, to which the block's address is appended
 * @plain_name: leave the address out if the machine has only one such block
 * @identifier: the string by which firmware names the block, for perf to match
 *	its metrics against
 * @size: the size of the smallest window that holds all the registers
 * @formats: the fields of an event. Events that set other bits are refused.
 * @nr_formats: how many there are
 * @events: the named events
 * @nr_events: how many there are
 * @nr_programmable: how many counters have a selector. They are numbered from 0.
 * @get_counter: at open, return the number of the fixed counter for the event,
 *	%MMIO_PMU_ANY_COUNTER, or a negative errno with its cause in ``*why``.
 *	Events that get any counter are told apart by config alone, and share one
 *	if that is equal.
 * @put_counter: at close, or if the open fails later, release what @get_counter
 *	reserved for that fixed counter. Optional.
 * @read: return the value of a counter, which must wrap at 2^64. This can be
 *	called in an NMI.
 * @program: make a programmable counter count the event with this config
 * @set_running: start or stop all the counters. Optional.
 * @ack_overflow: clear all causes of the block's interrupt, and return whether
 *	there was one. Optional; with it, the block must have an interrupt.
 * @reset: at probe and resume, bring the block from any state to a known one in
 *	which it is stopped and its interrupt is quiet. Optional.
 *
 * The ops are called on any CPU, under one raw spinlock per block with interrupts
 * off. They must not print, since the scheduler takes that lock under its own. Only
 * @put_counter is called while the block is suspended.
 */
struct mmio_pmu_desc {
	const char *name;
	bool plain_name;
	const char *identifier;
	resource_size_t size;
	const struct mmio_pmu_format *formats;
	unsigned int nr_formats;
	const struct mmio_pmu_event *events;
	unsigned int nr_events;
	unsigned int nr_programmable;

	int (*get_counter)(struct mmio_pmu *pmu, const struct perf_event_attr *attr,
			   const char **why);
	void (*put_counter)(struct mmio_pmu *pmu, unsigned int counter);
	u64 (*read)(struct mmio_pmu *pmu, unsigned int counter);
	void (*program)(struct mmio_pmu *pmu, unsigned int counter, u64 config);
	void (*set_running)(struct mmio_pmu *pmu, bool running);
	bool (*ack_overflow)(struct mmio_pmu *pmu);
	void (*reset)(struct mmio_pmu *pmu);
};

/* A config for which scheduled events need a programmable counter. */
struct mmio_pmu_claim {
	u64 config;
	unsigned int users;
	bool kept;		/* one of the users is the move that is under way */
};

/* A programmable counter as the hardware has it. The times are mmio_pmu::clock's. */
struct mmio_pmu_counter {
	u64 config;
	u64 programmed_at;	/* 0 if it has not been */
	u64 released_at;
};

/**
 * struct mmio_pmu - a counter block
 * @dev: its device
 * @base: its registers
 * @suspended: the registers must not be touched
 *
 * A driver allocates this, zeroed, on its own or within its own state. The core
 * fills it in.
 */
struct mmio_pmu {
	struct device *dev;
	void __iomem *base;
	bool suspended;

	/* private: */
	struct pmu pmu;
	const struct mmio_pmu_desc *desc;
	struct attribute_group formats, events;
	const struct attribute_group *groups[4];
	int irq;
	int cpu;			/* the owner, under the hotplug lock */
	struct hlist_node node;

	raw_spinlock_t lock;		/* for what follows, and all events' counts */
	struct list_head starting;	/* events that have a claim but no baseline */
	struct list_head counting;
	struct mmio_pmu_claim claims[MMIO_PMU_MAX_COUNTERS];
	struct mmio_pmu_counter counters[MMIO_PMU_MAX_COUNTERS];
	bool running;
	unsigned int holds;		/* batches and moves under way */
	struct task_struct *mover;
	u64 clock;			/* ticks at each of the times kept here */
	u64 reset_at;
	u64 move_at;
	u64 __percpu *batch_at;
};

int devm_mmio_pmu_register(struct platform_device *pdev, struct mmio_pmu *pmu,
			   const struct mmio_pmu_desc *desc);

/* For the driver's .pm */
extern const struct dev_pm_ops mmio_pmu_pm_ops;

/* The KUnit tests pass this as platform data, to stand in for the registers. */
struct mmio_pmu_mock {
	u64 (*read)(struct mmio_pmu_mock *mock, unsigned int offset);
	void (*write)(struct mmio_pmu_mock *mock, unsigned int offset, u64 value);
};

static inline struct mmio_pmu_mock *mmio_pmu_get_mock(const struct mmio_pmu *pmu)
{
	return IS_ENABLED(CONFIG_MMIO_PMU_KUNIT_TEST) ? dev_get_platdata(pmu->dev) : NULL;
}

/**
 * mmio_pmu_readq() - read a register
 * @pmu: the block
 * @offset: the register's offset in its window
 *
 * The accessors are not relaxed ones, which the block's lock would not order.
 *
 * Return: the register's value
 */
static inline u64 mmio_pmu_readq(const struct mmio_pmu *pmu, unsigned int offset)
{
	struct mmio_pmu_mock *mock = mmio_pmu_get_mock(pmu);

	lockdep_assert_held(&pmu->lock);
	return mock ? mock->read(mock, offset) : readq(pmu->base + offset);
}

/**
 * mmio_pmu_writeq() - write a register
 * @pmu: the block
 * @offset: the register's offset in its window
 * @value: what to write
 */
static inline void mmio_pmu_writeq(const struct mmio_pmu *pmu, unsigned int offset, u64 value)
{
	struct mmio_pmu_mock *mock = mmio_pmu_get_mock(pmu);

	lockdep_assert_held(&pmu->lock);
	if (mock)
		mock->write(mock, offset, value);
	else
		writeq(value, pmu->base + offset);
}

#endif /* _LINUX_PERF_MMIO_PMU_H */
