/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A conformance suite for uncore PMUs, which it knows only through sysfs and
 * perf_event_open(). A test opens counters, lets traffic() flow and calls
 * expect_exact(). The truth behind that is what was injected into a model or, on
 * real hardware, the time that a steady event has had.
 */
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#define _GNU_SOURCE
#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "client.h"

#define PMU_DIR		"/sys/bus/event_source/devices"
#define CPU_DIR		"/sys/devices/system/cpu"

#define MAX_EVENTS	64	/* the rest of a PMU's named events go untested */
#define NR_IDS		256
#define ALL_IDS		NR_IDS
#define DRIP_ID		5

/* runner.c: each test runs in a process of its own, which fail() and skip() end. */

enum test_flags {
	/* It is left out for other PMUs. */
	STARLINK	= 0x001,
	PEM		= 0x002,
	ROTATES		= 0x004,	/* any but PEM, which has a counter for each event */

	/* It is skipped without these. */
	KNOWN		= 0x008,	/* one of those two: others promise less */
	MODEL		= 0x010,
	TRUTH		= 0x020,	/* a model or a steady event */
	ROOT		= 0x040,
	FILTER		= 0x080,
	HOTPLUG		= 0x100,	/* these three are options */
	SUSPEND		= 0x200,
	KPROBES		= 0x400,

	/* The model behaves here as the hardware is only assumed to. */
	ASSUMED		= 0x800,
};

struct test {
	const char *name;
	void (*run)(void);
	unsigned int flags;
	const char *claim;
	struct test *next;
};

/* kselftest's exit codes */
enum verdict { PASS = 0, FAIL = 1, SKIP = 4 };

struct options {
	unsigned int allowed;		/* HOTPLUG, SUSPEND and KPROBES */
	const char *suspend_command;
	const char *steady;
	double tolerance;
	bool generic, list, bail;
	char **patterns;
	int nr_patterns;
};

extern struct options options;
extern char *reason;

#define REASON_SIZE	256

void add_test(struct test *test);
void run_tests(void);
enum verdict finish_tests(void);

#define TEST(name, flags, claim)						\
	static void test_##name(void);						\
	static void __attribute__((constructor)) add_##name(void)		\
	{									\
		static struct test test = { #name, test_##name, flags, claim };	\
		add_test(&test);						\
	}									\
	static void test_##name(void)

#define fail(...)		(snprintf(reason, REASON_SIZE, __VA_ARGS__), exit(FAIL))
#define skip(...)		(snprintf(reason, REASON_SIZE, __VA_ARGS__), exit(SKIP))
#define expect(condition, ...)	((condition) ? (void)0 : fail(__VA_ARGS__))

/* blocks.c: what is documented about StarLink and PEM. */

enum starlink_reg {
	STARLINK_CONTROL	= 0x40,
	STARLINK_OVERFLOW	= 0x48,
	STARLINK_IRQ_ENABLE	= 0x50,
};

#define STARLINK_COUNTERS	16

struct block {
	const char *name;
	unsigned int flag;
	const char *identifier;
	const char *event_format;
	const char *subject;
	/* Return the name of its nth event, or NULL. */
	const char *(*event)(int n, __u64 *code, bool *split);
};

const struct block *find_block(const char *pmu_name);

/* pmu.c: the PMU under test. */

struct event {
	char name[64];
	__u64 config[3];		/* as sysfs has it */
	__u64 code;			/* as the documentation has it, for the model */
	bool split;
	__u64 injected[NR_IDS + 1];
};

struct pmu {
	const char *name;
	int type;
	const struct block *block;	/* or NULL */
	struct model *model;		/* or NULL */

	struct event events[MAX_EVENTS];
	int nr_named, nr_events;	/* raw events follow the named ones */
	struct event *subject;		/* what most tests count */
	struct event *crowd[MAX_EVENTS];	/* the others that compete for counters */
	int nr_crowd;

	double min_rate, max_rate;	/* the subject's per ns, if it is steady */
};

extern struct pmu pmu;

void pmu_load(const char *name);
bool pmu_is(unsigned int flag);
const char *pmu_file(const char *file);
bool pmu_encode(__u64 *config, const char *terms);
struct event *pmu_event(const char *name);
int pmu_owner(void);

/* traffic.c: what really happened. */

void inject(struct event *event, int id, __u64 n);
void traffic(void);
bool drip(bool on);
__u64 truth(const struct event *event, int id);
__u64 accesses(void);
struct event *steady_event(void);
void calibrate(void);

/* counter.c: open events, and the judgment of their counts. */

struct reading {
	__u64 count, enabled, running;
	__u64 before, after;		/* the truth on either side of it */
};

struct counter {
	int fd;
	struct event *event;
	int id;
	struct reading last;
};

struct perf_event_attr event_attr(const struct event *event, int id);
struct perf_event_attr software_attr(void);
int perf_open(struct perf_event_attr attr, pid_t pid, int cpu, int leader);
int open_attr(struct perf_event_attr attr, int leader);
int must_open(struct perf_event_attr attr, int leader);
void expect_errno(int fd, int error, const char *what);
void control(int fd, unsigned long request);

struct counter counter_open_attr(struct event *event, int id, struct perf_event_attr attr,
				 int leader);
struct counter counter_open(struct event *event, int leader);
struct counter counter_open_id(struct event *event, int id);
void open_crowd(struct counter *c, int n, bool grouped);
int open_full(struct counter *c);
void close_all(struct counter *c, int n);
void counter_control(struct counter *c, unsigned long request);
struct reading counter_read(const struct counter *c);
void expect_count(const struct counter *c, struct reading from, struct reading to);
void expect_exact(struct counter *c);
void expect_all_exact(struct counter *c, int n);
void expect_counting(struct counter *c, int n);
void expect_no_excess(struct counter *c);
void expect_still(struct counter *c);

/* system.c: the machine around the PMU. */

const char *read_text(const char *path);
int write_text(const char *path, const char *text);
void settings_init(void);
int change_setting(const char *path, const char *text);
void restore_settings(void);
void parse_cpus(const char *list, cpu_set_t *cpus);
bool cpu_is_online(int cpu);
int other_cpu(int cpu);
void run_on(int cpu);
pid_t spawn(void (*job)(int arg), int arg);
bool finished(pid_t child, bool wait);
void die_counting(int id);
__u64 irq_count(const char *name, int cpu, int *irq);
void suspend_system(void);

/* Shared between the files of tests. */

enum pem_table { UNTOUCHED, PROGRAMMED, FULL };

void set_table(enum pem_table table);
void expect_table(enum pem_table table);
void disturb(int rounds);
void wrap(struct counter *c);
void expect_irq_on_owner(void);

#endif /* CONFORMANCE_H */
