// SPDX-License-Identifier: GPL-2.0-only
/* Counting, through perf_event_open(). */
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "group.h"

#define MAX_COUNTERS 256

/* By the level of perf_event_paranoid: up to 0, up to 2, and above. */
static const char * const cures[] = {
	"kernel.perf_event_paranoid is not the cause. Allow perf_event_open() in the seccomp filter or security module.",
	"kernel.perf_event_paranoid is above 0, which demands CAP_PERFMON. Run as root, grant that capability, or set it to 0.",
	"kernel.perf_event_paranoid is above 2, as Debian sets it, which demands CAP_SYS_ADMIN. Run as root, or set it to 2 and grant CAP_PERFMON.",
};

int group_add(struct group *group, const struct config *config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = group->type,
		.config = config->word[0],
		.config1 = config->word[1],
		.config2 = config->word[2],
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = !group->nr,
	};
	struct counter *counter;
	int fd;

	for (size_t i = 0; i < group->nr; i++)
		if (!memcmp(&group->counters[i].config, config, sizeof(*config)))
			return i;
	if (group->nr == MAX_COUNTERS)
		return -E2BIG;

	fd = syscall(SYS_perf_event_open, &attr, group->cpu == THIS_TASK ? 0 : -1, group->cpu,
		     group->nr ? group->counters[0].fd : -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return -errno;
	counter = append(group->counters, group->nr);
	counter->config = *config;
	counter->fd = fd;
	return group->nr - 1;
}

void group_truncate(struct group *group, size_t nr)
{
	while (group->nr > nr)
		close(group->counters[--group->nr].fd);
}

void group_enable(const struct group *group)
{
	if (ioctl(group->counters[0].fd, PERF_EVENT_IOC_ENABLE, 0))
		err(EXIT_FAILURE, "cannot start counting");
}

void group_read(struct group *group)
{
	struct {
		uint64_t nr, enabled, running, total[MAX_COUNTERS];
	} now;
	double clock = monotonic();

	/*
	 * Each group is timed, since a busy machine may stop us between two of them.
	 * Not by time_enabled, which leaves out a PMU's move to another CPU.
	 */
	group->seconds = clock - group->clock;
	group->clock = clock;
	group->counted = 0;
	if (read(group->counters[0].fd, &now, sizeof(now)) <= 0 || now.nr != group->nr)
		return;

	for (size_t i = 0; i < group->nr; i++) {
		group->counters[i].delta = now.total[i] - group->counters[i].total;
		group->counters[i].total = now.total[i];
	}
	if (now.enabled > group->enabled)
		group->counted = (double)(now.running - group->running) /
				 (now.enabled - group->enabled);
	group->enabled = now.enabled;
	group->running = now.running;
}

/* Asked only after a refusal: the user ID says nothing about capabilities. */
const char *permission_cure(int error)
{
	char *line;
	int level;

	/* The paranoid level refuses with EACCES, and a container's seccomp filter with EPERM. */
	if (error == -EPERM)
		return cures[0];
	if (error != -EACCES)
		return NULL;
	line = read_line("/proc/sys/kernel", "perf_event_paranoid");
	level = line ? atoi(line) : 0;
	free(line);

	return cures[(level > 0) + (level > 2)];
}
