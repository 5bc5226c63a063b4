// SPDX-License-Identifier: GPL-2.0-only
/* CPUs going and coming, with traffic flowing meanwhile. */

#include "conformance.h"

#define MOVES	6

static void set_online(int cpu, const char *state)
{
	char path[64];

	snprintf(path, sizeof(path), CPU_DIR "/cpu%d/online", cpu);
	if (change_setting(path, state))
		skip("cannot write %s to %s: %m", state, path);
}

static void cycle(int cpu)
{
	int owner;

	set_online(cpu, "0");
	owner = pmu_owner();
	expect(cpu_is_online(owner), "without CPU %d, cpumask is %d", cpu, owner);
	set_online(cpu, "1");
}

static void cycle_under_traffic(int cpu)
{
	pid_t child;

	/* Without another CPU in its package, the PMU may have nowhere to go. */
	other_cpu(cpu);
	child = spawn(cycle, cpu);
	do {
		traffic();
		usleep(2000);
	} while (!finished(child, false));
}

TEST(hotplug_owner, HOTPLUG | TRUTH, "Exact while the owner goes offline, 6 times")
{
	struct counter c[MAX_EVENTS];
	int n = open_full(c);

	drip(true);
	for (int i = 0; i < MOVES; i++) {
		cycle_under_traffic(pmu_owner());
		expect_counting(c, n);
	}
}

TEST(hotplug_cpu0, HOTPLUG | TRUTH, "A group is exact while its owner, CPU 0, goes")
{
	struct counter c[2];
	struct reading moved;

	for (int i = 0; i < MOVES && pmu_owner(); i++)
		cycle(pmu_owner());
	if (pmu_owner())
		skip("CPU 0 does not become the owner");

	c[0] = counter_open(pmu.subject, -1);
	c[1] = counter_open(pmu.block ? pmu.crowd[0] : pmu.subject, c[0].fd);
	drip(true);
	cycle_under_traffic(0);

	/* perf moves a sibling before its leader, and calls the wait enabled time. */
	moved = counter_read(&c[1]);
	c[1].last.enabled = moved.enabled;
	c[1].last.running = moved.running;
	expect_counting(c, 2);
}

TEST(hotplug_goes_on, HOTPLUG, "An event goes on counting after a move")
{
	struct counter c = counter_open(pmu.subject, -1);

	cycle_under_traffic(pmu_owner());
	expect_no_excess(&c);
	expect_counting(&c, 1);
}

TEST(hotplug_bystander, HOTPLUG, "Another CPU's going and coming changes nothing")
{
	struct counter c = counter_open(pmu.subject, -1);
	int owner = pmu_owner();

	drip(true);
	cycle_under_traffic(other_cpu(owner));
	expect(pmu_owner() == owner, "the owner went from CPU %d to %d", owner, pmu_owner());
	expect_counting(&c, 1);
}

TEST(hotplug_rotating, HOTPLUG | STARLINK, "Rotating events survive a move")
{
	struct counter c[STARLINK_COUNTERS + 4];

	open_crowd(c, STARLINK_COUNTERS + 4, false);
	cycle_under_traffic(pmu_owner());
	close_all(c + STARLINK_COUNTERS, 4);

	/* Those that were waiting get their counters at the next rotation. */
	for (int i = 0; i < STARLINK_COUNTERS; i++) {
		__u64 running = counter_read(&c[i]).running;

		while (counter_read(&c[i]).running == running)
			usleep(1000);
	}
	for (int i = 0; i < STARLINK_COUNTERS; i++)
		expect_no_excess(&c[i]);
	expect_counting(c, STARLINK_COUNTERS);
}

TEST(hotplug_irq, HOTPLUG | STARLINK, "The interrupt follows the owner, and no other CPU")
{
	cycle(pmu_owner());
	expect_irq_on_owner();
	cycle(other_cpu(pmu_owner()));
	expect_irq_on_owner();
}

TEST(hotplug_wrap, HOTPLUG | STARLINK | MODEL | ASSUMED, "A wrap is handled after a CPU has come")
{
	struct counter c = counter_open(pmu.subject, -1);

	cycle(other_cpu(pmu_owner()));
	wrap(&c);
}
