// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds the blocks to a stock QEMU's machine:
 *
 *	-plugin models.so,control=ADDRESS,intc=QOM_TYPE,starlink=ADDRESS:LINE,pem=ADDRESS,...
 *
 * Plugins are not meant to add devices, but Debian's QEMU exports its internals for
 * its own modules. They are no stable interface and have no installed headers, so
 * they are declared here, for one release. QEMU serialises the accesses.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "block.h"

#define QEMU_MAJOR		10
#define QEMU_MINOR		0
#define QEMU_CLOCK_VIRTUAL	1

struct version {
	struct { int64_t major, minor, micro; } *qemu;
};

struct notifier {
	void (*notify)(struct notifier *notifier, void *data);
	void *links[2];
};

struct access_sizes {
	unsigned int min, max;
	bool unaligned;
};

struct region_ops {
	uint64_t (*read)(void *opaque, uint64_t offset, unsigned int size);
	void (*write)(void *opaque, uint64_t offset, uint64_t value, unsigned int size);
	void *with_attrs[2];
	int endianness;
	struct {
		struct access_sizes sizes;
		void *accepts;
	} valid;
	struct access_sizes impl;
};

struct version *qmp_query_version(void *errp);
void qemu_add_machine_init_done_notifier(struct notifier *notifier);
void *get_system_memory(void);
void memory_region_init_io(void *region, void *owner, const struct region_ops *ops, void *opaque,
			   const char *name, uint64_t size);
void memory_region_add_subregion_overlap(void *parent, uint64_t at, void *region, int priority);
void *object_resolve_path_type(const char *path, const char *type, bool *ambiguous);
void *qdev_get_gpio_in(void *device, int line);
void qemu_set_irq(void *irq, int level);
int64_t qemu_clock_get_ns(int clock);

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);
int qemu_plugin_version = 4;

static struct device {
	struct block block;
	int line;
	void *irq;
} devices[MODEL_WINDOWS];

static uint64_t control;
static char intc[64];

static int64_t now(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void drive_irq(const struct device *d)
{
	if (d->irq)
		qemu_set_irq(d->irq, d->block.reg[MODEL_IRQ_LINE]);
}

static uint64_t device_read(void *opaque, uint64_t offset, unsigned int size)
{
	struct device *d = opaque;
	uint64_t value = block_read(&d->block, now(), offset, size);

	drive_irq(d);
	return value;
}

static void device_write(void *opaque, uint64_t offset, uint64_t value, unsigned int size)
{
	struct device *d = opaque;

	block_write(&d->block, now(), offset, size, value);
	drive_irq(d);
}

static uint64_t control_read(void *opaque, uint64_t offset, unsigned int size)
{
	struct device *d = opaque;
	uint64_t value = 0;

	if (offset / 8 < MODEL_NR_REGS)
		value = block_control_read(&d->block, now(), offset / 8);
	drive_irq(d);
	return value;
}

static void control_write(void *opaque, uint64_t offset, uint64_t value, unsigned int size)
{
	struct device *d = opaque;

	if (offset / 8 < MODEL_NR_REGS)
		block_control_write(&d->block, now(), offset / 8, value);
	drive_irq(d);
}

/* QEMU must pass on every access as it was made, for the model to judge. */
#define ANY_SIZE .valid.sizes = { 1, 8, true }, .impl = { 1, 8, true }

static const struct region_ops device_ops = { device_read, device_write, ANY_SIZE };
static const struct region_ops control_ops = { control_read, control_write, ANY_SIZE };

static void add_region(uint64_t at, uint64_t size, const struct region_ops *ops, struct device *d)
{
	void *region = calloc(1, 4096);	/* a MemoryRegion, with room to spare */

	memory_region_init_io(region, NULL, ops, d, NULL, size);
	memory_region_add_subregion_overlap(get_system_memory(), at, region, 1);
}

static void add_devices(struct notifier *notifier, void *data)
{
	for (int i = 0; i < MODEL_WINDOWS; i++) {
		struct device *d = &devices[i];
		const uint64_t *reg = d->block.reg;

		add_region(control + i * MODEL_STRIDE, MODEL_STRIDE, &control_ops, d);
		if (reg[MODEL_KIND] == MODEL_PEM)
			add_region(reg[MODEL_BASE], PEM_MODEL_SIZE, &device_ops, d);
		if (reg[MODEL_KIND] == MODEL_STARLINK) {
			add_region(reg[MODEL_BASE], STARLINK_MODEL_SIZE, &device_ops, d);
			d->irq = qdev_get_gpio_in(object_resolve_path_type("", intc, NULL), d->line);
		}
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	static struct notifier notifier = { add_devices };
	const struct version *version = qmp_query_version(NULL);
	struct device *d = devices;

	if (version->qemu->major != QEMU_MAJOR || version->qemu->minor != QEMU_MINOR) {
		fprintf(stderr, "model: written for the internals of QEMU %d.%d, not %ld.%ld\n",
			QEMU_MAJOR, QEMU_MINOR, version->qemu->major, version->qemu->minor);
		return -1;
	}

	for (int i = 0; i < argc; i++) {
		uint64_t *reg = d->block.reg;

		if (sscanf(argv[i], "control=%lx", &control) == 1 ||
		    sscanf(argv[i], "intc=%63s", intc) == 1)
			continue;

		if (sscanf(argv[i], "starlink=%lx:%d", &reg[MODEL_BASE], &d->line) == 2)
			reg[MODEL_KIND] = MODEL_STARLINK;
		else if (sscanf(argv[i], "pem=%lx", &reg[MODEL_BASE]) == 1)
			reg[MODEL_KIND] = MODEL_PEM;
		reg[MODEL_TRAFFIC] = 1;

		/* The last window stays empty, to end the list. */
		if (!reg[MODEL_KIND] || ++d == devices + MODEL_WINDOWS) {
			fprintf(stderr, "model: cannot add \"%s\"\n", argv[i]);
			return -1;
		}
	}

	qemu_add_machine_init_done_notifier(&notifier);
	return 0;
}
