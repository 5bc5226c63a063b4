// SPDX-License-Identifier: GPL-2.0-only
/*
 * The random test. A run is a series of rounds with consecutive seeds. A round's seed
 * chooses the state of the blocks and each process's operations; how the processes
 * interleave is left to the scheduler.
 */

#include <signal.h>
#include <sys/wait.h>

#include "reference.h"

#define MAX_WORKERS	16

static const char usage[] =
	"usage: pmu-random [-s SEED] [-r ROUNDS] [-j PROCESSES] [-m MOVES] [-z SUSPENDS]\n"
	"A round has at least 2000 operations. Owner moves and suspends are per round.";

static const char * const total_names[NR_TOTALS] = {
	[OPERATIONS]	= "operations",
	[REFUSALS]	= "refused opens",
	[EXACT]		= "counts checked to the unit",
	[BOUNDED]	= "within the traffic during a call",
	[PARTIAL]	= "multiplexed or racing a move",
	[WRAPS]		= "overflow interrupts",
	[MOVES]		= "owner moves",
	[SUSPENDS]	= "suspends",
	[RESETS]	= "PEM resets",
};

enum table { UNTOUCHED, PROGRAMMED, FULL, NR_TABLES };

static __u64 near_wrap(void)
{
	static const __u64 edges[] = { 0, 0, 1ULL << 63, 1ULL << 32 };

	return edges[random_below(4)] - random_below(1ULL << random_below(40));
}

/* The first code is cycles. The others are raw ones, since too few have names. */
static void plan_starlink(void)
{
	typeof(this_round->blocks[0]) *block = &this_round->blocks[STARLINK];
	struct model *model = blocks[STARLINK].model;

	block->nr_codes = this_round->crowded ? NR_CODES : 1 + STARLINK_COUNTERS;
	block->codes[0] = STARLINK_MODEL_CYCLES;
	for (int i = 1; i < block->nr_codes; i++)
		block->codes[i] = random_below(1 << 24) << 8 | i;

	model_poke(model, STARLINK_CYCLES, near_wrap());
	for (int i = 0; i < STARLINK_COUNTERS; i++)
		model_poke(model, STARLINK_COUNTER(i), near_wrap());
}

/* In a programmed or a full table, one of the round's IDs has a bank to itself. */
static void plan_table(enum table kind)
{
	int first = random_below(PEM_BANKS), shared = kind == FULL ? 7 : 2 + random_below(4);

	for (int id = 0; id < PEM_IDS && kind != UNTOUCHED; id++)
		this_round->table[id] = (first + id % shared) % PEM_BANKS;
	if (kind != UNTOUCHED)
		this_round->table[this_round->ids[random_below(NR_IDS)]] = (first + 7) % PEM_BANKS;

	for (int id = 0; id < PEM_IDS; id++)
		model_poke(blocks[PEM].model, PEM_MODEL_TABLE + 8 * id, this_round->table[id]);
}

/* A few events at a time, so that the processes often share one. */
static void plan_pem(void)
{
	typeof(this_round->blocks[0]) *block = &this_round->blocks[PEM];
	unsigned int taken = 0;

	while (block->nr_codes < 6) {
		int code = random_below(PEM_MODEL_EVENTS);

		if (taken & 1 << code || pem_model_events[code].split != !!(block->nr_codes % 3))
			continue;
		taken |= 1 << code;
		block->codes[block->nr_codes++] = code;

		/* A reset can be told from a wrap only in the lower half of the range. */
		for (int bank = 0; bank < pem_model_banks(code); bank++)
			model_poke(blocks[PEM].model, pem_model_events[code].offset + 0x20 * bank,
				   this_round->reset ? 1ULL << 62 : near_wrap());
	}

	for (int i = 1; i < NR_IDS - 1; i++)
		this_round->ids[i] = this_round->ids[i - 1] + 1 + random_below(30);
	this_round->ids[NR_IDS - 1] = PEM_IDS - 1;
	plan_table(this_round->seed % NR_TABLES);
}

static void init_locks(void)
{
	pthread_barrierattr_t barrier;
	pthread_mutexattr_t mutex;

	pthread_barrierattr_init(&barrier);
	pthread_barrierattr_setpshared(&barrier, PTHREAD_PROCESS_SHARED);
	pthread_barrier_init(&this_round->barrier, &barrier, this_round->workers);

	pthread_mutexattr_init(&mutex);
	pthread_mutexattr_setpshared(&mutex, PTHREAD_PROCESS_SHARED);
	pthread_mutex_init(&this_round->filter_lock, &mutex);
	for (int b = 0; b < nr_blocks; b++)
		pthread_mutex_init(&this_round->blocks[b].window, &mutex);
}

/* The kinds of round go by the seed's remainders, so that a short run has them all. */
static void plan_round(void)
{
	seed_random(this_round->seed << 20);
	this_round->crowded = this_round->seed % 4 == 0;
	this_round->reset = this_round->seed % 4 == 1 && nr_blocks > PEM;
	this_round->filters = this_round->seed % 7;
	init_locks();

	plan_starlink();
	if (nr_blocks > PEM)
		plan_pem();

	for (int b = 0; b < nr_blocks; b++) {
		typeof(this_round->blocks[0]) *block = &this_round->blocks[b];

		block->type = read_number(PMU_FILE("type"), blocks[b].name);
		block->owner = owner_of(b);
		block->drip = (struct key){ b, random_below(4), random_below(NR_IDS) };
		model_set(blocks[b].model, MODEL_DRIPPED, 0);
		model_set(blocks[b].model, MODEL_WRITES, 0);
		model_set(blocks[b].model, MODEL_IRQS, 0);
	}
	set_drip(true);
}

/* A worker that has found nothing wrong ends by killing itself. */
static bool run_workers(void)
{
	pid_t pids[MAX_WORKERS];
	int status;

	for (int i = 0; i < this_round->workers; i++) {
		pids[i] = fork();
		if (pids[i] < 0)
			err(1, "fork");
		if (!pids[i])
			run_worker(i);
	}

	for (int left = this_round->workers; left; left--) {
		if (wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
			continue;
		for (int i = 0; i < this_round->workers; i++)
			kill(pids[i], SIGKILL);
		while (wait(NULL) > 0)
			;
		return false;
	}
	return true;
}

/* Return what is wrong now that all events are closed, or NULL. */
static const char *check_idle(void)
{
	if (!starlink_is_off())
		return "StarLink was left on";
	if (nr_blocks <= PEM)
		return NULL;

	if (!this_round->filters && model_get(blocks[PEM].model, MODEL_WRITES))
		return "the PEM was written to without a filter";
	for (int id = 0; id < PEM_IDS; id++) {
		int bank = model_peek(blocks[PEM].model, PEM_MODEL_TABLE + 8 * id);

		if (bank != this_round->table[id])
			return "the PEM's table was not restored";
	}
	return NULL;
}

static void run_round(void)
{
	const char *failure;

	plan_round();
	failure = run_workers() ? check_idle() : "a process failed";
	set_drip(false);
	this_round->totals[WRAPS] = model_get(blocks[STARLINK].model, MODEL_IRQS);
	if (failure)
		errx(1, "%s; to repeat the round: pmu-random -s %llu -r 1 -j %d -m %d -z %d",
		     failure, this_round->seed, this_round->workers, this_round->moves,
		     this_round->suspends);
}

static long parse(const char *text, long min, long max)
{
	char *end;
	long n = strtol(text, &end, 10);

	if (*end || end == text || n < min || n > max)
		errx(2, "\"%s\" is not a number from %ld to %ld", text, min, max);
	return n;
}

int main(int argc, char **argv)
{
	struct round options = { .workers = 4 };
	__u64 totals[NR_TOTALS] = {};
	int option, rounds = 12;

	while ((option = getopt(argc, argv, "s:r:j:m:z:")) != -1) {
		if (option == 's')
			options.seed = parse(optarg, 0, 1L << 40);
		else if (option == 'r')
			rounds = parse(optarg, 1, 1000000);
		else if (option == 'j')
			options.workers = parse(optarg, 1, MAX_WORKERS);
		else if (option == 'm')
			options.moves = parse(optarg, 0, 1000);
		else if (option == 'z')
			options.suspends = parse(optarg, 0, 1000);
		else
			errx(2, "%s", usage);
	}
	if (optind < argc)
		errx(2, "%s", usage);

	find_blocks();
	this_round = mmap(NULL, sizeof(*this_round), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (this_round == MAP_FAILED)
		err(1, "mmap");

	/* Emulated, and with lockdep, a rotation takes much of the default interval. */
	write_text("20", PMU_FILE("perf_event_mux_interval_ms"), blocks[STARLINK].name);

	for (; rounds--; options.seed++) {
		*this_round = options;
		run_round();
		for (int i = 0; i < NR_TOTALS; i++)
			totals[i] += this_round->totals[i];
	}

	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		set_cpu_online(cpu, true);
	for (int i = 0; i < NR_TOTALS; i++)
		printf("%9llu %s\n", totals[i], total_names[i]);
	return 0;
}
