// SPDX-License-Identifier: GPL-2.0-only

#include <fnmatch.h>

#include "torture.h"

static const char usage[] =
	"usage: pmu-torture list\n"
	"       pmu-torture random|suspend|reload PMU SEED SECONDS";

struct target target;

static unsigned short random_state[3];
static __u64 deadline;

bool time_is_up(void)
{
	return now_ns() >= deadline;
}

void seed_random(__u64 seed)
{
	/* Neighbouring seeds would begin alike. */
	seed = (seed + 1) * 0x9e3779b97f4a7c15 >> 16;
	memcpy(random_state, &seed, sizeof(random_state));
}

__u64 random_below(__u64 limit)
{
	__u64 low = nrand48(random_state);

	return ((__u64)nrand48(random_state) << 31 | low) / 256 % limit;
}

int open_total(const struct block_event *event, bool enabled)
{
	struct perf_event_attr attr = target_attr(&target, event, UNFILTERED);
	int fd;

	attr.disabled = !enabled;
	fd = perf_open(attr, -1, pmu_owner(target.name), -1);
	expect(fd >= 0, "cannot open an event: %m");
	return fd;
}

static unsigned int parse_number(const char *text)
{
	if (!*text || text[strspn(text, "0123456789")] || strlen(text) > 9)
		errx(2, "\"%s\" is not a number of up to nine digits", text);
	return atoi(text);
}

int main(int argc, char **argv)
{
	static struct target all[MAX_TARGETS];
	unsigned int seed;

	if (argc == 2 && !strcmp(argv[1], "list")) {
		for (int i = 0, nr = find_targets(all, true); i < nr; i++)
			puts(all[i].name);
		return 0;
	}

	if (argc != 5 || fnmatch("@(random|suspend|reload)", argv[1], FNM_EXTMATCH))
		errx(2, "%s", usage);

	expect(target_init(&target, argv[2]), "%s is no PMU with a description", argv[2]);
	seed = parse_number(argv[3]);
	deadline = now_ns() + parse_number(argv[4]) * 1000000000ULL;
	seed_random(seed);
	if (strcmp(argv[1], "reload"))
		test_random(seed, !strcmp(argv[1], "suspend"));
	else
		test_reload();
	all_cpus_online();
	return 0;
}
