// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading the target's driver, and the core, in the worst conditions. */

#include "torture.h"

#define CORE		"mmio_pmu"

static atomic_bool unloading;

/* Return whether a file has a line with that text in it. */
static bool mentions(const char *path, const char *text)
{
	FILE *file = fopen(path, "r");
	bool found = false;
	char line[256];

	expect(file, "%s: %m", path);
	while (!found && fgets(line, sizeof(line), file))
		found = strstr(line, text);
	fclose(file);
	return found;
}

static void expect_working(void)
{
	__u64 data[3], n = 1 + random_below(1000000);
	int fd;

	expect(pmu_type(target.name) >= 0, "the driver has not registered the PMU");
	expect(cpu_is_online(pmu_owner(target.name)), "the owner is offline");
	expect(target.kind->is_at_rest(target.model, 0), "the block is on, with no user");
	expect(!model_get(target.model, MODEL_IRQ_LINE), "an old interrupt is still raised");

	fd = open_total(target.events[0], true);
	model_inject(target.model, target.events[0]->code, 0, n);
	expect(read(fd, data, sizeof(data)) == sizeof(data) && data[0] == n,
	       "counted %llu of %llu", data[0], n);
	close(fd);
}

static void expect_gone(void)
{
	char window[32];

	/* The device has its window at the top level, and a driver's claim is indented. */
	snprintf(window, sizeof(window), "  %08llx-", (__u64)model_get(target.model, MODEL_BASE));
	expect(pmu_type(target.name) < 0, "the PMU is still registered");
	expect(!mentions("/proc/interrupts", target.name), "its interrupt is still requested");
	expect(!mentions("/proc/iomem", window), "its registers are still claimed");
}

/* The kernel warns here if a block is still on the hotplug state's list. */
static void unload_core(void)
{
	must(unload_module(CORE));
	expect(!mentions(CPU_DIR "/hotplug/states", CORE), "the hotplug state is still there");
}

static void raise_interrupt(void)
{
	if (target.kind->raise_interrupt)
		target.kind->raise_interrupt(target.model);
}

/* The handler clears each interrupt at once, so one is pending only if they keep coming. */
static void *keep_interrupting(void *unused)
{
	do {
		raise_interrupt();
		usleep(2000);
	} while (unloading);
	return NULL;
}

/* An i.MX6's CPU 0 stays online, so there this can fail. */
static void *toggle_cpu_soon(void *data)
{
	int cpu = *(int *)data;

	usleep(random_below(1 << (10 + random_below(8))));
	expect(!set_cpu_online(cpu, !cpu_is_online(cpu)) || !cpu, "CPU %d: %m", cpu);
	return NULL;
}

static pthread_t start_thread(void *(*fn)(void *), void *data)
{
	pthread_t thread;

	expect(!pthread_create(&thread, NULL, fn, data), "cannot make a thread");
	return thread;
}

/* The CPU that comes and goes is the one that the driver chooses when it can. */
void test_reload(void)
{
	int cpu = pmu_owner(target.name), cycles = 0;
	pthread_t hotplug, interrupts;

	/* A driver can be loaded with no block, if firmware gives another kind its name. */
	expect(!system("rmmod $(ls /sys/module/" CORE "/holders)"), "cannot unload the drivers");
	unload_core();
	target.kind->set_up(target.model, 0);
	do {
		/* It goes during the load and returns during the unload, or the other way round. */
		toggle_cpu_soon(&cpu);
		raise_interrupt();
		load_module(CORE);
		hotplug = start_thread(toggle_cpu_soon, &cpu);
		load_module(target.module);
		pthread_join(hotplug, NULL);
		expect_working();

		unloading = true;
		interrupts = start_thread(keep_interrupting, NULL);
		hotplug = start_thread(toggle_cpu_soon, &cpu);
		must(unload_module(target.module));
		unloading = false;
		pthread_join(interrupts, NULL);
		pthread_join(hotplug, NULL);
		expect_gone();
		unload_core();
	} while (++cycles < 2 || !time_is_up());

	printf("%d cycles\n", cycles);
	expect(!system("load-drivers"), "cannot load the drivers again");
}
