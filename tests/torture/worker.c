// SPDX-License-Identifier: GPL-2.0-only
/*
 * One process of the random test. The workers meet only for what affects them all:
 * a CPU going or coming, a suspend, or a reset of the PEM. Worker 0 does those.
 */

#include <sched.h>
#include <signal.h>

#include "groups.h"

#define NR_GROUPS	5
#define PINNED_CODES	4	/* so few that pinned events always fit */

static struct group groups[NR_GROUPS];
static int worker;

static void meet(void)
{
	pthread_barrier_wait(&this_round->barrier);
}

static void for_all_groups(void (*fn)(struct group *group))
{
	for (int i = 0; i < NR_GROUPS; i++)
		fn(&groups[i]);
}

static int random_block(void)
{
	return nr_blocks > PEM && one_in(this_round->crowded ? 8 : 2) ? PEM : STARLINK;
}

static struct key random_key(int block, bool pinned)
{
	struct key key = { .block = block, .id = ALL_IDS };

	key.code = random_below(pinned ? PINNED_CODES : this_round->blocks[block].nr_codes);
	if (this_round->filters && is_split(key) && !one_in(3))
		key.id = random_below(NR_IDS);
	return key;
}

static struct event *random_member(struct group *group)
{
	return &group->members[random_below(group->nr)];
}

/* The counters start within 2^40 of a wrap, and the largest injections pass that. */
static void random_injection(struct group *group)
{
	struct key key = group->nr && !one_in(4) ? random_member(group)->count.key :
						   random_key(random_block(), false);

	if (key.id == ALL_IDS || one_in(4))
		key.id = random_below(NR_IDS);
	inject(key, 1 + random_below(1ULL << (one_in(30) ? 36 : random_below(24))));
	this_round->totals[OPERATIONS]++;
}

static void random_open(struct group *group)
{
	enum flaw flaw = one_in(6) ? 1 + random_below(NR_FLAWS - 1) : FLAWLESS;
	int block = random_block();

	if (!group->nr) {
		group->pinned = one_in(6);
		group->read_together = one_in(3);
	} else if (!one_in(10)) {
		block = group->members[0].count.key.block;
	}
	if (group->nr < MAX_MEMBERS)
		group_open(group, random_key(block, group->pinned), !one_in(4), flaw);
}

/* Chance alone would never take a group to the limit of StarLink's counters. */
static void fill_group(struct group *group)
{
	struct key key = random_key(STARLINK, false);

	group->pinned = false;
	for (int i = 0; i < MAX_MEMBERS; i++) {
		group_open(group, key, i > 0, FLAWLESS);
		key.code = (key.code + 1) % this_round->blocks[STARLINK].nr_codes;
	}
	group_ioctl(group, group->members, PERF_EVENT_IOC_ENABLE, false);
}

/* No count goes unchecked. */
static void close_last(struct group *group)
{
	group_read(group, &group->members[group->nr - 1]);
	group_close_last(group);
}

static void close_group(struct group *group)
{
	group_read_all(group);
	while (group->nr)
		group_close_last(group);
}

static void random_operation(void)
{
	struct group *group = &groups[random_below(NR_GROUPS)];
	bool first = !worker && group == groups;
	int dice = random_below(100);

	if (dice < 50)
		random_injection(group);
	else if (!group->nr && this_round->crowded && (first || one_in(30)))
		fill_group(group);
	else if (!group->nr || dice < 53)
		random_open(group);
	else if (dice < 54)
		close_last(group);
	else if (dice < 56)
		close_group(group);
	else if (dice < 61)
		group_ioctl(group, random_member(group), PERF_EVENT_IOC_ENABLE, one_in(3));
	else if (dice < 64)
		group_ioctl(group, random_member(group), PERF_EVENT_IOC_DISABLE, one_in(3));
	else if (dice < 67)
		group_ioctl(group, random_member(group), PERF_EVENT_IOC_RESET, one_in(3));
	else
		group_read(group, random_member(group));
}

/* With NUMA nodes, a CPU that comes back can be a better owner, which is a move too. */
static void hotplug(void)
{
	int cpu = this_round->blocks[random_below(nr_blocks)].owner, offline = 0;
	bool moved = false;

	for (int i = 0; i < GUEST_CPUS; i++)
		offline += !cpu_is_online(i);
	if (offline >= 2) {
		do {
			cpu = random_below(GUEST_CPUS);
		} while (cpu_is_online(cpu));
	}
	set_cpu_online(cpu, offline >= 2);

	for (int b = 0; b < nr_blocks; b++) {
		int owner = owner_of(b);

		if (!cpu_is_online(owner))
			errx(1, "%s is owned by CPU %d, which is offline", blocks[b].name, owner);
		this_round->blocks[b].moved = owner != this_round->blocks[b].owner;
		this_round->blocks[b].owner = owner;
		moved |= this_round->blocks[b].moved;
	}
	this_round->moves_made += moved;
	this_round->totals[MOVES] += moved;
	this_round->totals[OPERATIONS]++;
}

static bool all_enabled(const struct group *group)
{
	for (int i = 0; i < group->nr; i++) {
		if (!group->members[i].enabled)
			return false;
	}
	return group->nr;
}

/* A perf call waits for a migration to end, so worker 1 only keeps the traffic going. */
static void race_with_hotplug(struct group *racer)
{
	struct group *group = &groups[random_below(NR_GROUPS)];

	if (worker == 1 || one_in(2)) {
		random_injection(group);
	} else if (all_enabled(group) && !one_in(3)) {
		group_read(group, random_member(group));
	} else {
		close_group(racer);
		group_open(racer, random_key(random_block(), false), true, FLAWLESS);
	}
	usleep(random_below(worker == 1 ? 8000 : 40000));
}

static void move_owner(void)
{
	int moves = this_round->moves_made;
	struct group racer = {};

	while (moves == this_round->moves_made) {
		for_all_groups(group_before_move);
		meet();
		this_round->moving = true;
		meet();
		if (!worker) {
			hotplug();
			this_round->moving = false;
		}
		while (this_round->moving)
			race_with_hotplug(&racer);
		close_group(&racer);
		for_all_groups(group_after_move);
	}
}

static void suspend(void)
{
	int fds[NR_BLOCKS] = {};

	set_drip(false);
	for (int b = 0; b < nr_blocks; b++) {
		/* The model tells the sleep by the accesses around it, so there must be some. */
		fds[b] = open_plain(b, this_round->blocks[b].codes[0]);
		model_set(blocks[b].model, MODEL_POWER, MODEL_POWER_SLEEP);
	}
	write_text("platform", "/sys/power/pm_test");
	write_text("freeze", "/sys/power/state");
	for (int b = 0; b < nr_blocks; b++) {
		model_set(blocks[b].model, MODEL_POWER, MODEL_POWER_WAKE);
		close(fds[b]);
	}
	expect_power_loss();
	set_drip(true);
	this_round->totals[SUSPENDS]++;
}

static void stop_drip(void)
{
	set_drip(false);
}

static void reset_pem(void)
{
	model_set(blocks[PEM].model, MODEL_POWER, MODEL_POWER_RESET);
	set_drip(true);
	this_round->totals[RESETS]++;
}

static void while_all_wait(void (*fn)(void))
{
	meet();
	if (!worker)
		fn();
	meet();
}

/*
 * Two CPUs are enough for every race between two calls. With more than the host has,
 * the time would go into spinning on CPUs that the host has put aside.
 */
static void choose_cpu(int pause)
{
	int cpu = this_round->blocks[STARLINK].owner;
	cpu_set_t set;

	if (worker % 2) {
		int first = cpu + 1 + (this_round->seed / 4 + pause) % (GUEST_CPUS - 1);

		for (cpu = first % GUEST_CPUS; !cpu_is_online(cpu); cpu = (cpu + 1) % GUEST_CPUS)
			;
	}
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot run on CPU %d", cpu);
}

void run_worker(int number)
{
	int pauses = this_round->reset + this_round->moves + this_round->suspends;

	worker = number;
	for (int pause = 0; ; pause++) {
		choose_cpu(pause);

		/* How much is drawn during a move depends on its speed. */
		seed_random(this_round->seed << 20 | pause << 8 | (worker + 1));
		for (int i = 0; i <= ROUND_OPERATIONS / this_round->workers / (pauses + 1); i++)
			random_operation();

		if (pause == pauses)
			break;
		if (pause < this_round->reset) {
			/* A reset loses what came after the last read, so let that be nothing. */
			while_all_wait(stop_drip);
			for_all_groups(group_read_all);
			while_all_wait(reset_pem);
		} else if (pause < this_round->reset + this_round->moves) {
			move_owner();
		} else {
			while_all_wait(suspend);
		}
	}

	/* The kernel closes what is left, for all the workers at once. */
	for_all_groups(group_read_all);
	meet();
	raise(SIGKILL);
}
