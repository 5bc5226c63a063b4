// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <sys/ioctl.h>

#include "groups.h"

#define PARTID_EN	0x100

static int block_of(const struct group *group)
{
	return group->members[0].count.key.block;
}

static bool is_crowded(const struct group *group)
{
	return block_of(group) == STARLINK && this_round->crowded;
}

static void before_call(struct group *group)
{
	for (int i = 0; i < group->nr; i++)
		expect_call(&group->members[i].count);
}

static void after_call(struct group *group)
{
	for (struct event *e = group->members; e < group->members + group->nr; e++)
		expect_counting(&e->count, e->enabled && group->members[0].enabled);
}

static bool group_fits(const struct group *group, struct key key)
{
	unsigned int codes = 1 << key.code;

	for (int i = 0; i < group->nr; i++)
		codes |= 1 << group->members[i].count.key.code;

	if (group->nr && key.block != block_of(group))
		return false;

	/* StarLink's first code is cycles, which has a counter of its own. */
	return key.block == PEM || __builtin_popcount(codes >> 1) <= STARLINK_COUNTERS;
}

/* Return the error that the flaw earns before the driver looks for a bank, or 0. */
static int add_flaw(struct perf_event_attr *attr, enum flaw flaw, int block)
{
	switch (flaw) {
	case SAMPLING:
		attr->sample_period = 1000;
		return -EOPNOTSUPP;
	case PER_TASK:
		return -EOPNOTSUPP;
	case EXCLUDE:
		attr->exclude_user = 1;
		return 0;
	case STRAY_CONFIG:
		attr->config |= 1ULL << (32 + random_below(32));
		return -EINVAL;
	case STRAY_CONFIG1:
		attr->config1 |= 1ULL << (9 + random_below(55));
		return -EINVAL;
	case CONFIG2:
		attr->config2 = 1ULL << random_below(64);
		return -EINVAL;
	case NO_SUCH_EVENT:
		attr->config = block == PEM ? PEM_MODEL_EVENTS + random_below(100) : -1ULL;
		return -EINVAL;
	case PARTID_ALONE:
		attr->config1 = 1 + random_below(PEM_IDS - 1);
		return -EINVAL;
	case NOT_SPLIT:
		do {
			attr->config = random_below(PEM_MODEL_EVENTS);
		} while (pem_model_events[attr->config].split);
		attr->config1 |= PARTID_EN;
		return -EINVAL;
	default:
		return 0;
	}
}

void group_open(struct group *group, struct key key, bool enabled, enum flaw flaw)
{
	struct event *event = &group->members[group->nr];
	bool filter = key.id != ALL_IDS, leads = !group->nr;
	struct perf_event_attr attr = {
		.type = this_round->blocks[key.block].type,
		.config = code_of(key),
		.config1 = filter ? PARTID_EN | this_round->ids[key.id] : 0,
		.disabled = !enabled,
		.pinned = leads && group->pinned,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			       (group->read_together ? PERF_FORMAT_GROUP : 0),
	};
	int got, want = add_flaw(&attr, flaw, key.block);
	bool racing = this_round->moving;

	/* Filters take turns with each other, so that it is certain which ones fit. */
	if (filter)
		pthread_mutex_lock(&this_round->filter_lock);
	if (!want && filter && !filter_fits(key.id))
		want = -ENOSPC;
	if (!want && (flaw || !group_fits(group, key)))
		want = -EINVAL;

	*event = (struct event){ .enabled = enabled, .raced = racing, .count.key = key };
	if (!leads && group->read_together)
		event->missed = group->members[0].missed;
	expect_call(&event->count);

	/* Whichever CPU is asked for, the event belongs on the owner. */
	event->fd = perf_open(&attr, flaw == PER_TASK ? 0 : -1, random_below(GUEST_CPUS),
			      leads ? -1 : group->members[0].fd);
	got = event->fd < 0 ? -errno : 0;
	if (got != want && !(racing && got == -ENODEV))
		errx(1, "%s: open of %#llx,%#llx with flaw %d as member %d: \"%s\", not \"%s\"",
		     blocks[key.block].name, attr.config, attr.config1, flaw, group->nr,
		     strerror(-got), strerror(-want));

	if (filter) {
		this_round->filter_users[key.id] += !got;
		pthread_mutex_unlock(&this_round->filter_lock);
	}
	this_round->totals[OPERATIONS]++;
	this_round->totals[REFUSALS] += !!got;
	group->nr += !got;
	after_call(group);
}

void group_close_last(struct group *group)
{
	struct event *event = &group->members[--group->nr];
	int id = event->count.key.id;

	if (id != ALL_IDS)
		pthread_mutex_lock(&this_round->filter_lock);
	close(event->fd);
	if (id != ALL_IDS) {
		this_round->filter_users[id]--;
		pthread_mutex_unlock(&this_round->filter_lock);
	}
	this_round->totals[OPERATIONS]++;
}

static void must_ioctl(const struct event *event, unsigned long request, bool all)
{
	if (ioctl(event->fd, request, all ? PERF_IOC_FLAG_GROUP : 0))
		err(1, "ioctl %#lx", request);
}

/*
 * For a few instructions of a reschedule an event is active but on no CPU, and perf
 * then answers with the count as of its deletion, without asking the driver. An
 * emulated CPU can stall there for long. Enabling an enabled event does nothing but
 * take the context's lock, and so waits for a reschedule that has begun.
 */
static void before_read(struct group *group)
{
	before_call(group);
	if (group->members[0].enabled)
		must_ioctl(&group->members[0], PERF_EVENT_IOC_ENABLE, false);
}

void group_ioctl(struct group *group, struct event *event, unsigned long request, bool all)
{
	if (request == PERF_EVENT_IOC_RESET)
		before_read(group);
	else
		before_call(group);
	must_ioctl(event, request, all);

	for (struct event *e = group->members; e < group->members + group->nr; e++) {
		if (!all && e != event)
			continue;
		if (request == PERF_EVENT_IOC_RESET)
			expect_reset(&e->count);
		else
			e->enabled = request == PERF_EVENT_IOC_ENABLE;
	}
	after_call(group);
	this_round->totals[OPERATIONS]++;
}

static void check_event(struct group *group, struct event *event, __u64 count, __u64 missed)
{
	bool waited = missed != event->missed, rotates = is_crowded(group) && !group->pinned;

	/* perf moves siblings before their leader, and they wait for it. */
	if (waited && !rotates && !event->moved && !event->raced)
		errx(1, "%s, event %#llx: did not run for %llu ns, although there was room",
		     blocks[block_of(group)].name, code_of(event->count.key), missed);

	/* An event that takes turns can arrive from a move to find its counter taken. */
	check_count(&event->count, count, event->raced || (rotates && (waited || event->moved)));
	event->missed = missed;
	event->moved &= this_round->moving;
}

void group_read(struct group *group, struct event *event)
{
	int nr = group->read_together ? group->nr : 0;
	struct {
		__u64 count, enabled, running, counts[MAX_MEMBERS];
	} data;
	ssize_t size;

	before_read(group);
	size = read(event->fd, &data, sizeof(data));
	if (size != (3 + nr) * 8)
		errx(1, "%s: a read gave %zd bytes", blocks[block_of(group)].name, size);

	if (!nr)
		check_event(group, event, data.count, data.enabled - data.running);
	for (int i = 0; i < nr; i++)
		check_event(group, &group->members[i], data.counts[i], data.enabled - data.running);
	this_round->totals[OPERATIONS]++;
}

void group_read_all(struct group *group)
{
	for (int i = 0; i < group->nr && !(i && group->read_together); i++)
		group_read(group, &group->members[i]);
}

void group_before_move(struct group *group)
{
	before_call(group);
	for (int i = 0; i < group->nr; i++)
		group->members[i].moved = true;
}

/* perf enables all the events that it moves. */
void group_after_move(struct group *group)
{
	for (int i = 0; i < group->nr; i++) {
		group->members[i].enabled |= this_round->blocks[block_of(group)].moved;
		group->members[i].moved = true;
	}
	after_call(group);
}
