// SPDX-License-Identifier: GPL-2.0-only

#include <limits.h>
#include <stdarg.h>
#include <sys/syscall.h>

#include "machine.h"

struct block blocks[NR_BLOCKS];
int nr_blocks;

static unsigned short random_state[3];

void find_blocks(void)
{
	static const char * const names[] = { "starfive_starlink_pmu", "mrvl_pcie_rc_pmu" };

	for (; nr_blocks < NR_BLOCKS; nr_blocks++) {
		struct block *block = &blocks[nr_blocks];

		block->model = model_find(names[nr_blocks]);
		if (!block->model)
			break;
		snprintf(block->name, sizeof(block->name), nr_blocks == PEM ? "%s_%lx" : "%s",
			 names[nr_blocks], model_get(block->model, MODEL_BASE));
		model_set(block->model, MODEL_TRAFFIC, 0);
	}
	if (!nr_blocks)
		errx(2, "this needs an emulated machine with one StarLink block");
}

bool starlink_is_off(void)
{
	struct model *model = blocks[STARLINK].model;

	return !model_peek(model, STARLINK_CONTROL) && !model_peek(model, STARLINK_IRQ_ENABLE);
}

static int open_path(char *name, int flags, const char *path, va_list args)
{
	int fd;

	vsnprintf(name, PATH_MAX, path, args);
	fd = open(name, flags);
	if (fd < 0)
		err(1, "%s", name);
	return fd;
}

static char *read_path(const char *path, va_list args)
{
	char name[PATH_MAX], *text = NULL;
	FILE *file = fdopen(open_path(name, O_RDONLY, path, args), "r");
	size_t size;

	if (!file || getdelim(&text, &size, 0, file) < 0)
		err(1, "cannot read %s", name);
	fclose(file);
	return text;
}

/* The caller frees the result. */
char *read_text(const char *path, ...)
{
	va_list args;
	char *text;

	va_start(args, path);
	text = read_path(path, args);
	va_end(args);
	return text;
}

long read_number(const char *path, ...)
{
	va_list args;
	long number;
	char *text;

	va_start(args, path);
	text = read_path(path, args);
	va_end(args);
	number = strtol(text, NULL, 10);
	free(text);
	return number;
}

void write_text(const char *text, const char *path, ...)
{
	char name[PATH_MAX];
	va_list args;
	int fd;

	va_start(args, path);
	fd = open_path(name, O_WRONLY, path, args);
	va_end(args);
	if (write(fd, text, strlen(text)) < 0)
		err(1, "cannot write %s to %s", text, name);
	close(fd);
}

int owner_of(int block)
{
	return read_number(PMU_FILE("cpumask"), blocks[block].name);
}

bool cpu_is_online(int cpu)
{
	return read_number(CPU_ONLINE, cpu);
}

void set_cpu_online(int cpu, bool online)
{
	write_text(online ? "1" : "0", CPU_ONLINE, cpu);
}

/* Unlike the rest, this returns -1 and leaves errno. */
int perf_open(struct perf_event_attr *attr, int pid, int cpu, int leader)
{
	attr->size = sizeof(*attr);
	return syscall(SYS_perf_event_open, attr, pid, cpu, leader, 0);
}

int open_plain(int block, __u64 code)
{
	struct perf_event_attr attr = {
		.type = read_number(PMU_FILE("type"), blocks[block].name),
		.config = code,
		.pinned = 1,
	};
	int fd = perf_open(&attr, -1, owner_of(block), -1);

	if (fd < 0)
		err(1, "cannot open event %#llx of %s", code, blocks[block].name);
	return fd;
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
