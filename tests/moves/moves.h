/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tests of what happens to events when CPUs, power and modules come and go. A case is
 * a process of its own. It opens counters, lets traffic() flow and judges the counts.
 */
#ifndef MOVES_H
#define MOVES_H

#include <sys/wait.h>

#include "../blocks/target.h"

#define MAX_TARGETS	MODEL_WINDOWS
#define MAX_RIVALS	17

/* If the machine has NUMA nodes, its blocks are on this one. */
#define BLOCKS_NODE	"/sys/devices/system/node/node1"

/* No case depends on speed. Whatever it waits for has this long to happen. */
#define DEADLINE_S	30

#define wait_until(condition, ...) do {						\
	__u64 deadline = now_ns() + DEADLINE_S * 1000000000ULL;			\
										\
	while (!(condition)) {							\
		expect(now_ns() < deadline, __VA_ARGS__);			\
		usleep(10000);							\
	}									\
} while (0)

/* main.c */

enum case_flags {
	/* The case runs only on a target that is like this. */
	ROTATES		= 0x001,	/* Its events can have to take turns. */
	UNPOLLED	= 0x002,
	RESETS		= 0x004,
	ON_NODE		= 0x008,	/* Its NUMA node has only some of the CPUs. */

	PATCHED		= 0x010,	/* It is skipped unless the perf core has our patches. */
	SLOW		= 0x020,	/* It is left out of a quick run. */
	ONCE		= 0x040,	/* One variant is enough even for a full run. */
	RACES		= 0x080,	/* It wants a move to take its usual time. */
	LOSES		= 0x100,	/* It makes "losses" rise. */
};

struct test_case {
	const char *name;
	void (*run)(struct target *t);
	unsigned int flags;
	const char *title;
	struct test_case *next;
};

void add_case(struct test_case *test_case);
bool target_suits(const struct target *t, unsigned int flags);

#define CASE(name, flags, title)						\
	static void case_##name(struct target *t);				\
	static void __attribute__((constructor)) add_##name(void)		\
	{									\
		static struct test_case it = { #name, case_##name, flags, title }; \
										\
		add_case(&it);							\
	}									\
	static void case_##name(struct target *t)

/* counter.c */

enum open_flags { DISABLED = 1, PINNED = 2 };

struct counter {
	struct target *target;
	const struct block_event *event;
	int id, fd;
	__u64 base;		/* how often its event had happened when it last had a count of 0 */
};

struct reading {
	__u64 count, enabled, running;
};

/*
 * Rivals are events that cannot share a counter, or a filter. The first capacity() of
 * them fill the block, and rival 0 is the subject. Any block can count that one.
 */
int capacity(const struct target *t);
/* This one may fail, and leaves errno. The leader is a descriptor, or -1. */
struct counter try_rival(struct target *t, int n, unsigned int flags, int leader);
struct counter open_rival(struct target *t, int n, unsigned int flags, int leader);
struct counter open_subject(struct target *t, int id);
void open_rivals(struct target *t, struct counter *c, int nr, unsigned int flags);
void close_all(struct counter *c, int nr);
/* Return a descriptor for cpu-clock on the owner. */
int open_clock(struct target *t, unsigned int flags, int leader);

/* Each event happens, under IDs 1 and 2 if the filter applies to it. */
void traffic(struct target *t);
/* Enable a counter whose count is 0. */
void start(struct counter *c);
struct reading read_event(int fd);
/* It has counted all since it was opened or started, and has been running all that time. */
void expect_exact(const struct counter *c, const char *what);
void expect_all_exact(const struct counter *c, int nr, const char *what);
void expect_unchanged(int fd, struct reading before, const char *what);

/* hotplug.c */

/* Take the owner offline and bring it back, in a new process. */
pid_t begin_move(struct target *t);
/* Return whether the process has ended. If it failed, so does the case. */
bool has_ended(pid_t pid);
/* Make a whole move, with traffic all the while and before each register access. */
void move_owner(struct target *t);

/* machine.c */

/* Find the machine's targets, or only the first of each variant. Return how many. */
int find_targets(struct target *targets, bool one_of_each);
void all_cpus_online(void);
void load_module(const char *module);
/* Return 0, or -1 with errno set. */
int unload_module(const char *module);

/* kexec.c */

void kexec_while_counting(void);
void expect_all_at_rest(void);

#endif /* MOVES_H */
