// SPDX-License-Identifier: GPL-2.0-only
/*
 * The shared core of perf drivers for memory-mapped uncore counter blocks.
 *
 * Every counter is treated as free-running: none is written or stopped while it
 * is in use. An event is a counter's number and a baseline of its own, so events
 * can share a counter, and none can disturb another.
 *
 * perf deletes and re-adds running events whenever it reschedules or migrates
 * them. Such an event keeps its baseline, and so loses nothing in between.
 */

#include <linux/bitops.h>
#include <linux/cleanup.h>
#include <linux/cpuhotplug.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/perf/mmio_pmu.h>
#include <linux/platform_device.h>
#include <linux/sched/isolation.h>
#include <linux/smp.h>
#include <linux/sysfs.h>
#include <linux/topology.h>

/*
 * In hw_perf_event, idx is the counter, prev_count the baseline, and last_tag the
 * time at which the event last stopped counting. These are its flags.
 */
#define MMIO_PMU_PROGRAMMABLE	BIT(0)
#define MMIO_PMU_MOVED		BIT(1)	/* it was a migration that stopped it */

#define to_mmio_pmu(p)		container_of(p, struct mmio_pmu, pmu)

static enum cpuhp_state mmio_pmu_hp_state;

/* Tells mmio_pmu_read() that it has interrupted this CPU around a block's lock. */
static DEFINE_PER_CPU(unsigned int, mmio_pmu_depth);

static void mmio_pmu_lock(struct mmio_pmu *pmu, unsigned long *flags)
{
	local_irq_save(*flags);
	__this_cpu_inc(mmio_pmu_depth);
	raw_spin_lock(&pmu->lock);
	__release(&pmu->lock);	/* sparse cannot follow a guard */
}

static void mmio_pmu_unlock(struct mmio_pmu *pmu, unsigned long flags)
{
	__acquire(&pmu->lock);
	raw_spin_unlock(&pmu->lock);
	__this_cpu_dec(mmio_pmu_depth);
	local_irq_restore(flags);
}

DEFINE_LOCK_GUARD_1(mmio_pmu, struct mmio_pmu, mmio_pmu_lock(_T->lock, &_T->flags),
		    mmio_pmu_unlock(_T->lock, _T->flags), unsigned long flags)

static struct mmio_pmu_claim *mmio_pmu_find_claim(const struct mmio_pmu *pmu,
						  struct mmio_pmu_claim *claims, u64 config)
{
	for (int i = 0; i < pmu->desc->nr_programmable; i++) {
		if (claims[i].users && claims[i].config == config)
			return &claims[i];
	}
	return NULL;
}

/* Validation runs this on scratch claims, so it cannot disagree with add(). */
static bool mmio_pmu_claim(const struct mmio_pmu *pmu, struct mmio_pmu_claim *claims,
			   const struct perf_event *event)
{
	struct mmio_pmu_claim *claim;

	if (!(event->hw.flags & MMIO_PMU_PROGRAMMABLE))
		return true;

	claim = mmio_pmu_find_claim(pmu, claims, event->hw.config);
	for (int i = 0; !claim && i < pmu->desc->nr_programmable; i++) {
		if (!claims[i].users)
			claim = &claims[i];
	}
	if (!claim)
		return false;

	claim->config = event->hw.config;
	claim->users++;
	return true;
}

/* Return the counter for a claimed config. There are never more claims than counters. */
static int mmio_pmu_assign(struct mmio_pmu *pmu, u64 config)
{
	struct mmio_pmu_counter *end = pmu->counters + pmu->desc->nr_programmable;
	struct mmio_pmu_counter *c, *spare = NULL;

	for (c = pmu->counters; c < end; c++) {
		if (c->programmed_at && c->config == config)
			return c - pmu->counters;
	}

	/* Take the one idle longest: the events of another may be about to return. */
	for (c = pmu->counters; c < end; c++) {
		if (c->programmed_at && mmio_pmu_find_claim(pmu, pmu->claims, c->config))
			continue;
		if (!spare || c->released_at < spare->released_at)
			spare = c;
	}

	spare->config = config;
	spare->programmed_at = ++pmu->clock;
	pmu->desc->program(pmu, spare - pmu->counters, config);
	return spare - pmu->counters;
}

static void mmio_pmu_update(struct mmio_pmu *pmu, struct perf_event *event)
{
	u64 now;

	lockdep_assert_held(&pmu->lock);

	if (event->hw.state & PERF_HES_STOPPED)
		return;

	now = pmu->desc->read(pmu, event->hw.idx);
	local64_add(now - local64_read(&event->hw.prev_count), &event->count);
	local64_set(&event->hw.prev_count, now);
}

static void mmio_pmu_begin_counting(struct mmio_pmu *pmu, struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	u64 changed_at = pmu->reset_at;

	if (hw->flags & MMIO_PMU_PROGRAMMABLE) {
		hw->idx = mmio_pmu_assign(pmu, hw->config);
		changed_at = pmu->counters[hw->idx].programmed_at;
	}
	if (hw->last_tag < changed_at)
		local64_set(&hw->prev_count, pmu->desc->read(pmu, hw->idx));

	hw->state = 0;
	list_move_tail(&event->active_entry, &pmu->counting);
}

static void mmio_pmu_end_counting(struct mmio_pmu *pmu, struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;

	if (hw->state & PERF_HES_STOPPED)
		return;

	mmio_pmu_update(pmu, event);
	hw->state = PERF_HES_STOPPED;
	hw->last_tag = pmu->clock;
	if (hw->flags & MMIO_PMU_PROGRAMMABLE)
		pmu->counters[hw->idx].released_at = pmu->clock;

	/* An IPI that lands on the mover is some user's request, not the migration. */
	if (current == pmu->mover && in_task())
		hw->flags |= MMIO_PMU_MOVED;
	else
		hw->flags &= ~MMIO_PMU_MOVED;
}

static void mmio_pmu_set_running(struct mmio_pmu *pmu, bool running)
{
	if (pmu->running != running && pmu->desc->set_running)
		pmu->desc->set_running(pmu, running);
	pmu->running = running;
}

/* Make the hardware count what has been scheduled. */
static void mmio_pmu_commit(struct mmio_pmu *pmu)
{
	struct perf_event *event, *next;

	lockdep_assert_held(&pmu->lock);

	if (pmu->suspended)
		return;

	list_for_each_entry_safe(event, next, &pmu->starting, active_entry) {
		mmio_pmu_set_running(pmu, true);
		mmio_pmu_begin_counting(pmu, event);
	}
	if (!pmu->holds && list_empty(&pmu->counting))
		mmio_pmu_set_running(pmu, false);
}

/*
 * perf brackets each batch of add() and del() with these two. The hardware keeps
 * running, since nothing samples and stopping it would cost every user counts.
 * It changes only once the batch is complete, so an event that is rolled back
 * never reaches it, and one that stays scheduled keeps its counter.
 */
static void mmio_pmu_disable(struct pmu *perf_pmu)
{
	struct mmio_pmu *pmu = to_mmio_pmu(perf_pmu);

	guard(mmio_pmu)(pmu);
	pmu->holds++;
	*this_cpu_ptr(pmu->batch_at) = ++pmu->clock;
}

static void mmio_pmu_enable(struct pmu *perf_pmu)
{
	struct mmio_pmu *pmu = to_mmio_pmu(perf_pmu);

	guard(mmio_pmu)(pmu);
	pmu->holds--;
	mmio_pmu_commit(pmu);
}

static int mmio_pmu_add(struct perf_event *event, int flags)
{
	struct mmio_pmu *pmu = to_mmio_pmu(event->pmu);
	struct hw_perf_event *hw = &event->hw;
	u64 gap_began_at;

	guard(mmio_pmu)(pmu);
	if (!mmio_pmu_claim(pmu, pmu->claims, event))
		return -EAGAIN;

	/* A baseline outlives only the batch or the migration that stopped its event. */
	gap_began_at = hw->flags & MMIO_PMU_MOVED ? pmu->move_at : *this_cpu_ptr(pmu->batch_at);
	if (hw->last_tag < gap_began_at)
		hw->last_tag = 0;

	list_add_tail(&event->active_entry, &pmu->starting);
	return 0;
}

static void mmio_pmu_release(struct mmio_pmu *pmu, struct perf_event *event)
{
	struct mmio_pmu_claim *claim = mmio_pmu_find_claim(pmu, pmu->claims, event->hw.config);
	bool moving = pmu->mover && event->hw.flags & MMIO_PMU_MOVED;

	/* Flexible events can arrive before a pinned one, and must not take its counter. */
	if (moving && event->group_leader->attr.pinned && !claim->kept)
		claim->kept = true;
	else
		claim->users--;
}

static void mmio_pmu_del(struct perf_event *event, int flags)
{
	struct mmio_pmu *pmu = to_mmio_pmu(event->pmu);

	guard(mmio_pmu)(pmu);
	mmio_pmu_end_counting(pmu, event);
	list_del(&event->active_entry);
	if (event->hw.flags & MMIO_PMU_PROGRAMMABLE)
		mmio_pmu_release(pmu, event);
}

/*
 * BPF calls this from any context, NMIs and probes on this file included. Where
 * waiting for the lock could deadlock, the reader gets the count as last updated.
 */
static void mmio_pmu_read(struct perf_event *event)
{
	struct mmio_pmu *pmu = to_mmio_pmu(event->pmu);

	if (this_cpu_read(mmio_pmu_depth))
		return;

	if (in_nmi()) {
		__this_cpu_inc(mmio_pmu_depth);
		if (raw_spin_trylock(&pmu->lock)) {
			mmio_pmu_update(pmu, event);
			raw_spin_unlock(&pmu->lock);
		}
		__this_cpu_dec(mmio_pmu_depth);
		return;
	}

	guard(mmio_pmu)(pmu);
	mmio_pmu_update(pmu, event);
}

/*
 * perf stops and starts a counting event only to throttle a sampling leader. Its
 * time_running goes on meanwhile, so its count has to as well.
 */
static void mmio_pmu_start(struct perf_event *event, int flags)
{
}

static void mmio_pmu_stop(struct perf_event *event, int flags)
{
	mmio_pmu_read(event);
}

static bool mmio_pmu_config_valid(const struct mmio_pmu_desc *desc,
				  const struct perf_event_attr *attr)
{
	u64 stray[] = { attr->config, attr->config1 };

	for (int i = 0; i < desc->nr_formats; i++)
		stray[desc->formats[i].config1] &= ~desc->formats[i].mask;

	return !(stray[0] || stray[1] || attr->config2 || attr->config3 || attr->config4);
}

static bool mmio_pmu_member_valid(const struct mmio_pmu *pmu, struct mmio_pmu_claim *claims,
				  struct perf_event *member)
{
	if (is_software_event(member))
		return true;

	if (member->pmu != &pmu->pmu) {
		dev_dbg(pmu->dev, "cannot share a group with %s\n", member->pmu->name);
		return false;
	}
	if (!mmio_pmu_claim(pmu, claims, member)) {
		dev_dbg(pmu->dev, "the group needs more than %u counters\n",
			pmu->desc->nr_programmable);
		return false;
	}
	return true;
}

static bool mmio_pmu_group_valid(const struct mmio_pmu *pmu, struct perf_event *event)
{
	struct mmio_pmu_claim claims[MMIO_PMU_MAX_COUNTERS] = {};
	struct perf_event *sibling, *leader = event->group_leader;

	/* A new leader fits, and has no context yet in which to look for siblings. */
	if (leader == event)
		return true;

	for_each_sibling_event(sibling, leader) {
		if (!mmio_pmu_member_valid(pmu, claims, sibling))
			return false;
	}
	return mmio_pmu_member_valid(pmu, claims, leader) &&
	       mmio_pmu_member_valid(pmu, claims, event);
}

static void mmio_pmu_event_destroy(struct perf_event *event)
{
	struct mmio_pmu *pmu = to_mmio_pmu(event->pmu);

	if (!pmu->desc->put_counter || event->hw.flags & MMIO_PMU_PROGRAMMABLE)
		return;

	guard(mmio_pmu)(pmu);
	pmu->desc->put_counter(pmu, event->hw.idx);
}

static int mmio_pmu_get_counter(struct mmio_pmu *pmu, const struct perf_event_attr *attr)
{
	const char *why = NULL;
	int counter = -EBUSY;

	scoped_guard(mmio_pmu, pmu) {
		if (!pmu->suspended)
			counter = pmu->desc->get_counter(pmu, attr, &why);
	}
	if (why)
		dev_dbg(pmu->dev, "config %#llx, config1 %#llx: %s\n", attr->config, attr->config1,
			why);
	return counter;
}

static int mmio_pmu_event_init(struct perf_event *event)
{
	struct mmio_pmu *pmu = to_mmio_pmu(event->pmu);
	struct perf_event *leader = event->group_leader;
	struct hw_perf_event *hw = &event->hw;
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;

	if (is_sampling_event(event) || event->attach_state & PERF_ATTACH_TASK) {
		dev_dbg(pmu->dev, "cannot sample, or count for a task\n");
		return -EOPNOTSUPP;
	}
	if (!mmio_pmu_config_valid(pmu->desc, &event->attr)) {
		dev_dbg(pmu->dev, "config has bits outside the format\n");
		return -EINVAL;
	}

	/* perf would refuse an ordinary user only after the driver has touched the hardware. */
	err = event->attr.exclude_kernel ? -EINVAL : perf_allow_cpu();
	if (err)
		return err;

	hw->idx = mmio_pmu_get_counter(pmu, &event->attr);
	if (hw->idx < 0)
		return hw->idx;

	hw->flags = hw->idx == MMIO_PMU_ANY_COUNTER ? MMIO_PMU_PROGRAMMABLE : 0;
	hw->config = event->attr.config;
	hw->state = PERF_HES_STOPPED;

	if (!mmio_pmu_group_valid(pmu, event)) {
		mmio_pmu_event_destroy(event);
		return -EINVAL;
	}

	/* A group stays together even while it is on its way to a new owner. */
	event->cpu = leader != event && leader->pmu == event->pmu ? leader->cpu :
								    READ_ONCE(pmu->cpu);
	/* The lock makes a read safe on any CPU, which saves an IPI. */
	event->event_caps |= PERF_EV_CAP_READ_ACTIVE_PKG;
	event->destroy = mmio_pmu_event_destroy;
	return 0;
}

/* Counts are differences modulo 2^64, so all that a wrap needs is its acknowledgment. */
static irqreturn_t mmio_pmu_handle_irq(int irq, void *data)
{
	struct mmio_pmu *pmu = data;

	guard(mmio_pmu)(pmu);
	return IRQ_RETVAL(pmu->desc->ack_overflow(pmu));
}

/* Move this CPU's events to the owner. It runs here so that del() can recognise it. */
static int mmio_pmu_evacuate(void *data)
{
	struct mmio_pmu *pmu = data;

	scoped_guard(mmio_pmu, pmu) {
		pmu->holds++;
		pmu->mover = current;
		pmu->move_at = ++pmu->clock;
	}

	perf_pmu_migrate_context(&pmu->pmu, raw_smp_processor_id(), pmu->cpu);

	guard(mmio_pmu)(pmu);
	for (int i = 0; i < pmu->desc->nr_programmable; i++) {
		pmu->claims[i].users -= pmu->claims[i].kept;
		pmu->claims[i].kept = false;
	}
	pmu->mover = NULL;
	pmu->move_at = U64_MAX;
	/* The owner can be halfway through a batch. */
	if (!--pmu->holds)
		mmio_pmu_commit(pmu);
	return 0;
}

/* Sparing isolated CPUs matters more than being near the device. */
static int mmio_pmu_rank(const struct mmio_pmu *pmu, int cpu)
{
	bool housekeeping;

	if (cpu < 0)
		return -1;

	housekeeping = housekeeping_cpu(cpu, HK_TYPE_DOMAIN) && housekeeping_cpu(cpu, HK_TYPE_TICK);
	return 2 * housekeeping + (cpu_to_node(cpu) == dev_to_node(pmu->dev));
}

static void mmio_pmu_set_owner(struct mmio_pmu *pmu, int cpu)
{
	WRITE_ONCE(pmu->cpu, cpu);

	/* The handler works on any CPU, so a failure here costs no counts. */
	if (pmu->irq && irq_set_affinity(pmu->irq, cpumask_of(cpu)))
		dev_dbg(pmu->dev, "cannot move the interrupt to CPU %d\n", cpu);
}

static int mmio_pmu_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct mmio_pmu *pmu = hlist_entry(node, struct mmio_pmu, node);
	int old = pmu->cpu;

	if (mmio_pmu_rank(pmu, cpu) <= mmio_pmu_rank(pmu, old))
		return 0;

	mmio_pmu_set_owner(pmu, cpu);
	return old < 0 ? 0 : smp_call_on_cpu(old, mmio_pmu_evacuate, pmu, false);
}

static int mmio_pmu_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct mmio_pmu *pmu = hlist_entry(node, struct mmio_pmu, node);
	int other, best = -1;

	if (cpu == pmu->cpu) {
		for_each_online_cpu(other) {
			if (other != cpu && mmio_pmu_rank(pmu, other) > mmio_pmu_rank(pmu, best))
				best = other;
		}
		if (best < 0)
			return 0;
		mmio_pmu_set_owner(pmu, best);
	}

	/* An open that raced with a move can have left an event on any CPU. */
	return mmio_pmu_evacuate(pmu);
}

static void mmio_pmu_reset(struct mmio_pmu *pmu)
{
	guard(mmio_pmu)(pmu);
	pmu->suspended = false;
	pmu->reset_at = ++pmu->clock;
	memset(pmu->counters, 0, sizeof(pmu->counters));
	if (pmu->desc->reset)
		pmu->desc->reset(pmu);
	mmio_pmu_commit(pmu);
}

/* Secondary CPUs go down after this, so events can still be deleted and added. */
static int mmio_pmu_suspend(struct device *dev)
{
	struct mmio_pmu *pmu = dev_get_drvdata(dev);
	struct perf_event *event;

	guard(mmio_pmu)(pmu);
	list_for_each_entry(event, &pmu->counting, active_entry)
		mmio_pmu_end_counting(pmu, event);
	list_splice_init(&pmu->counting, &pmu->starting);
	mmio_pmu_set_running(pmu, false);
	pmu->suspended = true;
	return 0;
}

static int mmio_pmu_resume(struct device *dev)
{
	mmio_pmu_reset(dev_get_drvdata(dev));
	return 0;
}

EXPORT_NS_GPL_DEV_SLEEP_PM_OPS(mmio_pmu_pm_ops, MMIO_PMU) = {
	NOIRQ_SYSTEM_SLEEP_PM_OPS(mmio_pmu_suspend, mmio_pmu_resume)
};

static struct mmio_pmu *dev_to_mmio_pmu(struct device *dev)
{
	return to_mmio_pmu((struct pmu *)dev_get_drvdata(dev));
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", READ_ONCE(dev_to_mmio_pmu(dev)->cpu));
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t identifier_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", dev_to_mmio_pmu(dev)->desc->identifier);
}
static DEVICE_ATTR_RO(identifier);

static struct attribute *mmio_pmu_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_identifier.attr,
	NULL
};

static const struct attribute_group mmio_pmu_group = {
	.attrs = mmio_pmu_attrs,
};

static ssize_t mmio_pmu_format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct perf_pmu_events_attr *file = container_of(attr, typeof(*file), attr);
	const struct mmio_pmu_format *format = &dev_to_mmio_pmu(dev)->desc->formats[file->id];
	unsigned long mask = format->mask;

	return sysfs_emit(buf, "config%s:%*pbl\n", format->config1 ? "1" : "", 64, &mask);
}

static ssize_t mmio_pmu_event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct perf_pmu_events_attr *file = container_of(attr, typeof(*file), attr);
	const struct mmio_pmu_desc *desc = dev_to_mmio_pmu(dev)->desc;
	u64 config = desc->events[file->id].config;
	int len = 0;

	for (int bit = 0; bit < 64; bit++) {
		for (int i = 0; i < desc->nr_formats; i++) {
			const struct mmio_pmu_format *format = &desc->formats[i];

			if (!format->config1 && __ffs64(format->mask) == bit)
				len += sysfs_emit_at(buf, len, "%s%s=0x%02llx", len ? "," : "",
						     format->name, (config & format->mask) >> bit);
		}
	}
	return len + sysfs_emit_at(buf, len, "\n");
}

/* Fill a group with numbered files, which the caller names. */
static int mmio_pmu_init_group(struct device *dev, struct attribute_group *group,
			       const char *name, unsigned int nr,
			       typeof(mmio_pmu_event_show) *show)
{
	struct perf_pmu_events_attr *files;

	group->name = name;
	group->attrs = devm_kcalloc(dev, nr + 1, sizeof(*group->attrs), GFP_KERNEL);
	files = devm_kcalloc(dev, nr, sizeof(*files), GFP_KERNEL);
	if (!group->attrs || !files)
		return -ENOMEM;

	for (int i = 0; i < nr; i++) {
		sysfs_attr_init(&files[i].attr.attr);
		files[i].attr.attr.mode = 0444;
		files[i].attr.show = show;
		files[i].id = i;
		group->attrs[i] = &files[i].attr.attr;
	}
	return 0;
}

static int mmio_pmu_init_sysfs(struct mmio_pmu *pmu)
{
	const struct mmio_pmu_desc *desc = pmu->desc;
	int err;

	err = mmio_pmu_init_group(pmu->dev, &pmu->formats, "format", desc->nr_formats,
				  mmio_pmu_format_show) ?:
	      mmio_pmu_init_group(pmu->dev, &pmu->events, "events", desc->nr_events,
				  mmio_pmu_event_show);
	if (err)
		return err;

	for (int i = 0; i < desc->nr_formats; i++)
		pmu->formats.attrs[i]->name = desc->formats[i].name;
	for (int i = 0; i < desc->nr_events; i++)
		pmu->events.attrs[i]->name = desc->events[i].name;

	pmu->groups[0] = &mmio_pmu_group;
	pmu->groups[1] = &pmu->formats;
	pmu->groups[2] = &pmu->events;
	return 0;
}

/* This looks at all devices, bound or not, so names do not depend on probe order. */
static bool mmio_pmu_is_sole(const struct device *dev)
{
	struct device *first __free(put_device) = platform_find_device_by_driver(NULL, dev->driver);
	struct device *next __free(put_device) = platform_find_device_by_driver(first, dev->driver);

	return !next;
}

static int mmio_pmu_init_irq(struct mmio_pmu *pmu, struct platform_device *pdev, const char *name)
{
	if (!pmu->desc->ack_overflow)
		return 0;

	pmu->irq = platform_get_irq(pdev, 0);
	if (pmu->irq < 0)
		return pmu->irq;

	/* Not shared, since it follows the owner. */
	return devm_request_irq(pmu->dev, pmu->irq, mmio_pmu_handle_irq,
				IRQF_NOBALANCING | IRQF_NO_THREAD, name, pmu);
}

static void mmio_pmu_remove_hotplug(void *node)
{
	cpuhp_state_remove_instance_nocalls(mmio_pmu_hp_state, node);
}

static void mmio_pmu_unregister(void *perf_pmu)
{
	perf_pmu_unregister(perf_pmu);
}

/**
 * devm_mmio_pmu_register() - make a counter block a perf PMU
 * @pdev: the device being probed. The block is its first memory resource.
 * @pmu: zeroed memory that lasts as long as the device is bound
 * @desc: what kind of block it is
 *
 * This takes over the device's driver data, and is all undone when the device is
 * unbound. The driver must set suppress_bind_attrs, so that open events, which
 * pin its module, prevent that.
 *
 * Return: 0 or a negative errno
 */
int devm_mmio_pmu_register(struct platform_device *pdev, struct mmio_pmu *pmu,
			   const struct mmio_pmu_desc *desc)
{
	struct device *dev = &pdev->dev;
	const char *name = desc->name;
	struct resource *res;
	int err;

	if (desc->nr_programmable > MMIO_PMU_MAX_COUNTERS)
		return dev_err_probe(dev, -EINVAL, "too many counters\n");

	pmu->base = devm_platform_get_and_ioremap_resource(pdev, 0, &res);
	if (IS_ERR(pmu->base))
		return PTR_ERR(pmu->base);
	if (resource_size(res) < desc->size)
		return dev_err_probe(dev, -EINVAL, "%pR is too small: %pa bytes needed\n",
				     res, &desc->size);

	if (!desc->plain_name || !mmio_pmu_is_sole(dev))
		name = devm_kasprintf(dev, GFP_KERNEL, "%s_%llx", name, (u64)res->start);
	pmu->batch_at = devm_alloc_percpu(dev, u64);
	if (!name || !pmu->batch_at)
		return -ENOMEM;

	pmu->dev = dev;
	pmu->desc = desc;
	pmu->cpu = -1;
	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->starting);
	INIT_LIST_HEAD(&pmu->counting);
	dev_set_drvdata(dev, pmu);

	pmu->pmu = (struct pmu) {
		.module		= dev->driver->owner,
		.parent		= dev,
		.attr_groups	= pmu->groups,
		.task_ctx_nr	= perf_invalid_context,
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT,
		.event_init	= mmio_pmu_event_init,
		.pmu_enable	= mmio_pmu_enable,
		.pmu_disable	= mmio_pmu_disable,
		.add		= mmio_pmu_add,
		.del		= mmio_pmu_del,
		.start		= mmio_pmu_start,
		.stop		= mmio_pmu_stop,
		.read		= mmio_pmu_read,
	};

	err = mmio_pmu_init_sysfs(pmu);
	if (err)
		return err;

	/* Firmware or a crashed kernel can have left the interrupt raised. */
	mmio_pmu_reset(pmu);
	err = mmio_pmu_init_irq(pmu, pdev, name);
	if (err)
		return dev_err_probe(dev, err, "cannot get the overflow interrupt\n");

	/* This picks the owner. Until the PMU is registered, a move finds no events. */
	err = cpuhp_state_add_instance(mmio_pmu_hp_state, &pmu->node) ?:
	      devm_add_action_or_reset(dev, mmio_pmu_remove_hotplug, &pmu->node);
	if (err)
		return err;

	err = perf_pmu_register(&pmu->pmu, name, -1);
	if (err)
		return dev_err_probe(dev, err, "cannot register %s\n", name);

	return devm_add_action_or_reset(dev, mmio_pmu_unregister, &pmu->pmu);
}
EXPORT_SYMBOL_NS_GPL(devm_mmio_pmu_register, "MMIO_PMU");

static int __init mmio_pmu_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/mmio_pmu:online",
					    mmio_pmu_cpu_online, mmio_pmu_cpu_offline);

	if (state < 0)
		return state;

	mmio_pmu_hp_state = state;
	return 0;
}

/* Built in, this has to come before the drivers. */
subsys_initcall(mmio_pmu_init);

static void __exit mmio_pmu_exit(void)
{
	cpuhp_remove_multi_state(mmio_pmu_hp_state);
}
module_exit(mmio_pmu_exit);

MODULE_DESCRIPTION("Core for memory-mapped uncore PMUs");
MODULE_LICENSE("GPL");
