// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for the kernel's perf events, through the linker's --wrap. Each line
 * of /sys/fake-perf is an event that exists:
 *
 *	TYPE CONFIG CONFIG1 COUNT_PER_READ PERCENT_RUNNING LARGEST_GROUP
 *
 * A PMU's nth group counts n times as fast, which spoils any ratio across groups.
 * If FAKE_ERRNO is set, every event is refused with that error.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_FDS 1024

static struct fake {
	unsigned long long count, percent, reads;
	unsigned int type, speed;
	int leader;		/* 0 if this is no event */
	int enabled;
} fakes[MAX_FDS];

static int find(const struct perf_event_attr *attr, struct fake *fake, unsigned int *largest)
{
	FILE *file = fopen("/sys/fake-perf", "r");
	unsigned long long config, config1;
	int found = 0;

	while (!found && fscanf(file, "%u %llu %llu %llu %llu %u", &fake->type, &config, &config1,
				&fake->count, &fake->percent, largest) == 6)
		found = fake->type == attr->type && config == attr->config &&
			config1 == attr->config1;
	fclose(file);
	return found;
}

static int open_event(const struct perf_event_attr *attr, int leader)
{
	struct fake fake = { .speed = 1, .enabled = !attr->disabled };
	unsigned int largest, members = 0;
	int fd, found = find(attr, &fake, &largest);

	for (fd = 1; fd < MAX_FDS; fd++) {
		members += fakes[fd].leader == leader;
		fake.speed += fakes[fd].leader == fd && fakes[fd].type == attr->type;
	}
	if (!found || members >= largest) {
		errno = EINVAL;
		return -1;
	}
	fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	fake.leader = leader < 0 ? fd : leader;
	fakes[fd] = fake;
	return fd;
}

long __wrap_syscall(long number, ...)
{
	struct perf_event_attr *attr;
	va_list args;
	int leader;

	va_start(args, number);
	attr = va_arg(args, struct perf_event_attr *);
	va_arg(args, int);
	va_arg(args, int);
	leader = va_arg(args, int);
	va_end(args);
	if (getenv("FAKE_ERRNO")) {
		errno = atoi(getenv("FAKE_ERRNO"));
		return -1;
	}
	return open_event(attr, leader);
}

int __wrap_ioctl(int fd, unsigned long request, ...)
{
	if (request != PERF_EVENT_IOC_ENABLE)
		return -1;
	fakes[fd].enabled = 1;
	return 0;
}

int __wrap_close(int fd)
{
	fakes[fd].leader = 0;
	return close_range(fd, fd, 0);
}

/* A group's members have rising descriptors, as only the newest are ever closed. */
ssize_t __wrap_read(int fd, uint64_t *words)
{
	struct fake *leader = &fakes[fd];
	size_t nr = 0;

	leader->reads += leader->enabled;
	for (int i = fd; i < MAX_FDS; i++)
		if (fakes[i].leader == fd)
			words[3 + nr++] = fakes[i].count * leader->speed * leader->reads;
	words[0] = nr;
	words[1] = 100 * leader->reads;
	words[2] = leader->percent * leader->reads;
	return (3 + nr) * sizeof(*words);
}
