// SPDX-License-Identifier: GPL-2.0-only
/* What counting costs in register accesses and interrupts. */

#include "conformance.h"

#define READS	50

static void expect_accesses_per_read(const struct counter *c, int expected)
{
	__u64 made = accesses();

	for (int i = 0; i < READS; i++)
		counter_read(c);
	made = accesses() - made;
	expect(made == 1ULL * READS * expected, "%d reads of %s made %llu accesses, not %d", READS,
	       c->event->name, made, READS * expected);
}

TEST(cost_read, MODEL, "A read is one register access")
{
	struct counter c[MAX_EVENTS];
	int n = open_full(c);

	for (int i = 0; i < n; i++)
		expect_accesses_per_read(&c[i], 1);
}

TEST(cost_banks, PEM | MODEL | FILTER, "A total costs one access for each bank in use")
{
	struct counter total, filtered, unsplit;

	set_table(PROGRAMMED);
	total = counter_open(pmu.subject, -1);
	unsplit = counter_open(pmu_event("ib_reads"), -1);
	expect_accesses_per_read(&total, 4);

	filtered = counter_open_id(pmu.subject, DRIP_ID);
	expect_accesses_per_read(&total, 5);
	expect_accesses_per_read(&filtered, 1);
	expect_accesses_per_read(&unsplit, 1);

	close(filtered.fd);
	expect_accesses_per_read(&total, 4);
}

TEST(cost_restart, MODEL, "Restarting 1 of 8 events takes at most 10 accesses")
{
	struct counter c[8];
	__u64 made;

	open_crowd(c, 8, false);
	made = accesses();
	control(c[3].fd, PERF_EVENT_IOC_DISABLE);
	control(c[3].fd, PERF_EVENT_IOC_ENABLE);
	made = accesses() - made;
	expect(made <= 10, "it took %llu", made);
}

/* The owner gets IPIs for other reasons too, so one quiet round is the proof. */
TEST(cost_ipi, KNOWN, "A read from another CPU sends no IPI")
{
	struct counter c = counter_open(pmu.subject, -1);
	int owner = pmu_owner();
	__u64 ipis = 1;

	run_on(other_cpu(owner));
	for (int round = 0; round < 50 && ipis; round++) {
		ipis = irq_count("Function call interrupts", owner, NULL);
		for (int i = 0; i < READS; i++)
			counter_read(&c);
		ipis = irq_count("Function call interrupts", owner, NULL) - ipis;
	}
	expect(!ipis, "%d reads sent %llu", READS, ipis);
	expect_counting(&c, 1);
}

TEST(cost_idle, MODEL, "With its user killed, the block is off and left alone")
{
	__u64 made, irqs;

	die_counting(ALL_IDS);
	made = accesses();
	irqs = model_get(pmu.model, MODEL_IRQS);
	for (int i = 0; i < 4; i++) {
		inject(pmu.subject, 0, 1ULL << 62);
		usleep(25000);
	}

	expect(accesses() == made, "the driver made %llu accesses", accesses() - made);
	expect(model_get(pmu.model, MODEL_IRQS) == irqs, "the block interrupted");
	if (pmu_is(STARLINK)) {
		expect(!model_peek(pmu.model, STARLINK_CONTROL), "the block is running");
		expect(!model_peek(pmu.model, STARLINK_IRQ_ENABLE), "its interrupt is enabled");
	}
}
