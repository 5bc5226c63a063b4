// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading the drivers in the worst conditions. They must not be loaded at first. */

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "machine.h"

#define CORE		"mmio_pmu"
#define HOTPLUG_STATES	"/sys/devices/system/cpu/hotplug/states"
#define FAILSLAB	"/sys/kernel/debug/failslab/%s"
#define FAIL_NTH	"/proc/thread-self/fail-nth"

static const char usage[] = "usage: pmu-reload cycle TIMES | fail starlink|pem";

static const char * const drivers[] = { "starfive_starlink_pmu", "marvell_pem_pmu" };

static char *hotplug_states;
static atomic_bool unloading;

static void insmod(const char *module)
{
	struct utsname system;
	char path[PATH_MAX];
	int fd;

	uname(&system);
	snprintf(path, sizeof(path), "/lib/modules/%s/%s.ko", system.release, module);
	fd = open(path, O_RDONLY);
	if (fd < 0 || syscall(SYS_finit_module, fd, "", 0))
		err(1, "cannot load %s", path);
	close(fd);
}

static void rmmod(const char *module)
{
	if (syscall(SYS_delete_module, module, O_NONBLOCK))
		err(1, "cannot unload %s", module);
}

static bool is_registered(int block)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PMU_FILE("type"), blocks[block].name);
	return !access(path, F_OK);
}

static void check_works(int block)
{
	__u64 code = block == PEM ? random_below(PEM_MODEL_EVENTS) : 1 + random_below(1000);
	__u64 count = 0, n = 1 + random_below(1000000);
	int fd;

	if (!cpu_is_online(owner_of(block)))
		errx(1, "%s is owned by an offline CPU", blocks[block].name);
	if (block == STARLINK && !starlink_is_off())
		errx(1, "StarLink is on, with no user");
	if (block == STARLINK && model_peek(blocks[block].model, STARLINK_OVERFLOW))
		errx(1, "StarLink's old overflow is still pending");

	fd = open_plain(block, code);
	model_inject(blocks[block].model, code, 0, n);
	if (read(fd, &count, sizeof(count)) != sizeof(count) || count != n)
		errx(1, "%s counted %llu of %llu", blocks[block].name, count, n);
	close(fd);
}

static void check_not_in(const char *file, const char *word)
{
	char *text = read_text(file);

	if (strstr(text, word))
		errx(1, "%s still has %s", file, word);
	free(text);
}

static void check_gone(int block)
{
	char window[32];

	if (is_registered(block))
		errx(1, "%s is still registered", blocks[block].name);
	check_not_in("/proc/interrupts", blocks[block].name);

	/* The device has its window at the top level, and a driver's claim is indented. */
	snprintf(window, sizeof(window), "  %08lx-", model_get(blocks[block].model, MODEL_BASE));
	check_not_in("/proc/iomem", window);
}

/* The kernel warns here if a block is still on the hotplug state's list. */
static void unload_core(void)
{
	char *states;

	rmmod(CORE);
	states = read_text(HOTPLUG_STATES);
	if (strcmp(states, hotplug_states))
		errx(1, "the hotplug states have changed to:\n%s", states);
	free(states);
}

static void raise_overflow(void)
{
	struct model *model = blocks[STARLINK].model;

	model_poke(model, STARLINK_CONTROL, 1);
	model_poke(model, STARLINK_IRQ_ENABLE, STARLINK_MODEL_OVERFLOWS);
	model_poke(model, STARLINK_OVERFLOW, STARLINK_MODEL_OVERFLOWS);
}

/* The handler clears each overflow at once, so one is pending only if they keep coming. */
static void *keep_overflowing(void *data)
{
	do {
		raise_overflow();
		usleep(2000);
	} while (unloading);
	return data;
}

struct hotplug {
	pthread_t thread;
	int cpu;
	bool online;
	unsigned int delay_us;
};

static void *run_hotplug(void *data)
{
	struct hotplug *hotplug = data;

	usleep(hotplug->delay_us);
	set_cpu_online(hotplug->cpu, hotplug->online);
	return NULL;
}

static void start_thread(pthread_t *thread, void *(*fn)(void *), void *data)
{
	errno = pthread_create(thread, NULL, fn, data);
	if (errno)
		err(1, "pthread_create");
}

static void toggle_cpu_soon(struct hotplug *hotplug)
{
	hotplug->online = !cpu_is_online(hotplug->cpu);
	hotplug->delay_us = random_below(1 << (10 + random_below(8)));
	start_thread(&hotplug->thread, run_hotplug, hotplug);
}

static void load_during_hotplug(struct hotplug *hotplug)
{
	raise_overflow();
	insmod(CORE);
	toggle_cpu_soon(hotplug);
	for (int b = 0; b < nr_blocks; b++)
		insmod(drivers[b]);
	pthread_join(hotplug->thread, NULL);

	for (int b = 0; b < nr_blocks; b++)
		check_works(b);
}

static void unload_during_hotplug(struct hotplug *hotplug)
{
	pthread_t overflows;

	unloading = true;
	start_thread(&overflows, keep_overflowing, NULL);
	toggle_cpu_soon(hotplug);
	for (int b = 0; b < nr_blocks; b++)
		rmmod(drivers[b]);
	unloading = false;
	pthread_join(overflows, NULL);
	pthread_join(hotplug->thread, NULL);

	for (int b = 0; b < nr_blocks; b++)
		check_gone(b);
	unload_core();
}

/* The CPU that comes and goes is the one that the driver chooses when it can. */
static void cycle(int times)
{
	struct hotplug hotplug;

	insmod(CORE);
	insmod(drivers[STARLINK]);
	hotplug.cpu = owner_of(STARLINK);
	rmmod(drivers[STARLINK]);
	unload_core();

	for (int i = 0; i < times; i++) {
		/* It goes during each load at first, and then during each unload. */
		set_cpu_online(hotplug.cpu, i < times / 2);
		load_during_hotplug(&hotplug);
		unload_during_hotplug(&hotplug);
	}
	set_cpu_online(hotplug.cpu, true);
	printf("%d cycles\n", times);
}

/* Count only the allocations that are made below the driver core's call to probe. */
static void aim_failslab(void)
{
	char *symbols = read_text("/proc/kallsyms"), *at = strstr(symbols, " t platform_probe\n");
	char address[32];

	if (!at)
		errx(1, "the kernel has no symbol platform_probe");
	snprintf(address, sizeof(address), "0x%.16s", at - 16);
	write_text(address, FAILSLAB, "require-start");
	snprintf(address, sizeof(address), "0x%.16s", strchr(at, '\n') + 1);
	write_text(address, FAILSLAB, "require-end");
	write_text("32", FAILSLAB, "stacktrace-depth");
	write_text("N", FAILSLAB, "ignore-gfp-wait");
	write_text("0", FAILSLAB, "verbose");
	free(symbols);
}

/* Fail the first allocation, then the second, and so on until probe makes no more. */
static void fail_each_step(int block)
{
	int step = 0, failed = 0;
	bool injected;
	char text[16];

	aim_failslab();
	do {
		raise_overflow();
		insmod(CORE);
		snprintf(text, sizeof(text), "%d", ++step);
		write_text(text, FAIL_NTH);
		insmod(drivers[block]);
		injected = !read_number(FAIL_NTH);
		write_text("0", FAIL_NTH);

		/* The kernel can do without some allocations, such as a uevent's. */
		if (!injected || is_registered(block)) {
			check_works(block);
		} else {
			check_gone(block);
			failed++;
		}
		rmmod(drivers[block]);
		check_gone(block);
		unload_core();
	} while (injected);

	printf("%d allocations failed in turn, and %d probes with them\n", step - 1, failed);
	if (!failed)
		errx(1, "no probe failed");
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "%s", usage);

	find_blocks();
	seed_random(0);
	hotplug_states = read_text(HOTPLUG_STATES);

	if (!strcmp(argv[1], "cycle") && atoi(argv[2]) > 0)
		cycle(atoi(argv[2]));
	else if (!strcmp(argv[1], "fail") && !strcmp(argv[2], "starlink"))
		fail_each_step(STARLINK);
	else if (!strcmp(argv[1], "fail") && !strcmp(argv[2], "pem") && nr_blocks > PEM)
		fail_each_step(PEM);
	else
		errx(2, "%s", usage);
	return 0;
}
