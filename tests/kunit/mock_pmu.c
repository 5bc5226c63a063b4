// SPDX-License-Identifier: GPL-2.0-only
/* A counter block for the tests: its registers, its interrupt and its platform device. */

#include <kunit/platform_device.h>
#include <linux/irq.h>
#include <linux/irqdesc.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/smp.h>

#include "mock_pmu.h"

/* The window is mapped but never accessed. The letters show how it is put in a name. */
#define MOCK_LOWEST_ADDRESS	0xabc00000

static u64 *mock_starlink_reg(struct mock_pmu *mock, unsigned int offset)
{
	return starlink_model_reg(&mock->starlink, offset);
}

static bool mock_starlink_write(struct mock_pmu *mock, unsigned int offset, u64 value)
{
	return starlink_model_write(&mock->starlink, offset, value);
}

static void mock_starlink_count(struct mock_pmu *mock, u64 code, u64 n)
{
	starlink_model_count(&mock->starlink, code, n);
}

static u64 *mock_pem_reg(struct mock_pmu *mock, unsigned int offset)
{
	return pem_model_reg(&mock->pem, offset);
}

static bool mock_pem_write(struct mock_pmu *mock, unsigned int offset, u64 value)
{
	return pem_model_write(&mock->pem, offset, value);
}

static void mock_pem_count(struct mock_pmu *mock, u64 code, u64 n)
{
	pem_model_count(&mock->pem, code, mock->id, n);
}

const struct mock_kind mock_kinds[MOCK_NR_KINDS] = {
	[MOCK_STARLINK] = {
		.driver		= "starfive_starlink_pmu",
		.size		= 0x1e0,
		.has_irq	= true,
		.event		= 0x00901202,	/* read_hit */
		.other_event	= 0x03000002,	/* write_miss */
		.reg		= mock_starlink_reg,
		.write		= mock_starlink_write,
		.count		= mock_starlink_count,
	},
	[MOCK_PEM] = {
		.driver		= "pem-pmu",
		.size		= 0x2d48,
		.event		= 11,		/* ob_tlp_pr_partid */
		.other_event	= 7,		/* ib_reads */
		.reg		= mock_pem_reg,
		.write		= mock_pem_write,
		.count		= mock_pem_count,
	},
};

/* The driver core copies platform data, so that only points to the block. */
struct mock_platform_data {
	struct mmio_pmu_mock ops;
	struct mock_pmu *mock;
};

static u64 mock_access(struct mmio_pmu_mock *ops, unsigned int offset, const u64 *written)
{
	struct mock_pmu *mock = container_of(ops, struct mock_platform_data, ops)->mock;
	u64 *reg = mock->kind->reg(mock, offset);

	if (mock->hook)
		mock->hook(mock->hook_data);

	guard(raw_spinlock_irqsave)(&mock->lock);
	if (mock->flowing) {
		mock->kind->count(mock, mock->flow_code, 1);
		mock->flowed++;
	}

	mock->log.reads += !written;
	mock->log.writes += !!written;
	mock->log.offset = offset;
	mock->log.cpu = smp_processor_id();

	if (reg && !mock->asleep && (!written || mock->kind->write(mock, offset, *written)))
		return *reg;

	/* This can be any context, so the test fails later, in its own. */
	mock->illegal++;
	mock->illegal_offset = offset;
	return U64_MAX;
}

static u64 mock_read(struct mmio_pmu_mock *ops, unsigned int offset)
{
	return mock_access(ops, offset, NULL);
}

static void mock_write(struct mmio_pmu_mock *ops, unsigned int offset, u64 value)
{
	mock_access(ops, offset, &value);
}

static void mock_irq_mask(struct irq_data *data)
{
	struct mock_pmu *mock = irq_data_get_irq_chip_data(data);

	mock->irq_masked = true;
}

static void mock_irq_unmask(struct irq_data *data)
{
	struct mock_pmu *mock = irq_data_get_irq_chip_data(data);

	mock->irq_masked = false;
	mock->log.unmasked_raised += starlink_model_irq(&mock->starlink);
}

static int mock_irq_set_affinity(struct irq_data *data, const struct cpumask *cpus, bool force)
{
	struct mock_pmu *mock = irq_data_get_irq_chip_data(data);

	if (mock->irq_immovable)
		return -EINVAL;

	mock->irq_cpu = cpumask_first_and(cpus, cpu_online_mask);
	irq_data_update_effective_affinity(data, cpumask_of(mock->irq_cpu));
	return IRQ_SET_MASK_OK;
}

static const struct irq_chip mock_irq_chip = {
	.name			= "mock_pmu",
	.irq_mask		= mock_irq_mask,
	.irq_unmask		= mock_irq_unmask,
	.irq_set_affinity	= mock_irq_set_affinity,
	.flags			= IRQCHIP_SKIP_SET_WAKE,
};

static void mock_handle_irq(void *data)
{
	struct mock_pmu *mock = data;

	mock->log.irqs++;
	generic_handle_irq_safe(mock->irq);
}

/* Take one interrupt, on the CPU that it is routed to, whether or not there is a cause. */
void mock_pmu_interrupt(struct mock_pmu *mock)
{
	KUNIT_ASSERT_FALSE(mock->test, mock->irq_masked);
	KUNIT_ASSERT_EQ(mock->test,
			smp_call_function_single(mock->irq_cpu, mock_handle_irq, mock, true), 0);
}

static void mock_free(void *data)
{
	struct mock_pmu *mock = data;

	KUNIT_EXPECT_EQ_MSG(mock->test, mock->illegal, 0, "the last illegal access was at %#x",
			    mock->illegal_offset);
	if (mock->irq > 0)
		irq_free_desc(mock->irq);
	release_resource(&mock->window);
}

/* Return a block that is powered and all zeroes, and of which the kernel knows nothing yet. */
struct mock_pmu *mock_pmu_alloc(struct kunit *test, const struct mock_kind *kind)
{
	struct mock_pmu *mock = kunit_kzalloc(test, sizeof(*mock), GFP_KERNEL);
	int err;

	KUNIT_ASSERT_NOT_NULL(test, mock);
	if (!driver_find(kind->driver, &platform_bus_type))
		kunit_skip(test, "the driver %s is not loaded", kind->driver);

	mock->test = test;
	mock->kind = kind;
	mock->size = kind->size;
	mock->has_irq = kind->has_irq;
	mock->node = NUMA_NO_NODE;
	mock->irq_masked = true;
	raw_spin_lock_init(&mock->lock);

	mock->window.name = "mock_pmu";
	mock->window.flags = IORESOURCE_MEM;
	err = allocate_resource(&iomem_resource, &mock->window, SZ_64K, MOCK_LOWEST_ADDRESS,
				iomem_resource.end, SZ_64K, NULL, NULL);
	KUNIT_ASSERT_EQ(test, err ?: kunit_add_action_or_reset(test, mock_free, mock), 0);

	mock->irq = irq_alloc_desc(NUMA_NO_NODE);
	KUNIT_ASSERT_GT(test, mock->irq, 0);
	irq_set_chip_data(mock->irq, mock);
	irq_set_chip_and_handler(mock->irq, &mock_irq_chip, handle_level_irq);
	irq_modify_status(mock->irq, IRQ_NOREQUEST, IRQ_LEVEL);
	return mock;
}

static void mock_add_device(struct mock_pmu *mock)
{
	struct mock_platform_data data = { { mock_read, mock_write }, mock };
	struct kunit *test = mock->test;
	struct resource res[2];
	int nr = 0;

	if (mock->size) {
		res[nr] = DEFINE_RES_MEM(mock->window.start, mock->size);
		res[nr++].parent = &mock->window;
	}
	if (mock->has_irq)
		res[nr++] = DEFINE_RES_IRQ(mock->irq);

	mock->pdev = kunit_platform_device_alloc(test, mock->kind->driver, PLATFORM_DEVID_AUTO);
	KUNIT_ASSERT_NOT_NULL(test, mock->pdev);
	set_dev_node(&mock->pdev->dev, mock->node);
	KUNIT_ASSERT_EQ(test, platform_device_add_resources(mock->pdev, res, nr), 0);
	KUNIT_ASSERT_EQ(test, platform_device_add_data(mock->pdev, &data, sizeof(data)), 0);
	KUNIT_ASSERT_EQ(test, kunit_platform_device_add(test, mock->pdev), 0);
}

/* Bind the driver, adding the device first if need be. Return what its probe did. */
int mock_pmu_probe(struct mock_pmu *mock)
{
	struct device_driver *driver = driver_find(mock->kind->driver, &platform_bus_type);
	struct mmio_pmu *pmu;
	int err;

	if (!mock->pdev)
		mock_add_device(mock);

	/* Adding a device probes it, but only this tells why that failed. */
	err = mock->pdev->dev.driver ? 0 : device_driver_attach(driver, &mock->pdev->dev);
	if (err)
		return err;

	pmu = platform_get_drvdata(mock->pdev);
	mock->pmu = &pmu->pmu;
	return 0;
}

struct mock_pmu *mock_pmu_create(struct kunit *test, const struct mock_kind *kind)
{
	struct mock_pmu *mock = mock_pmu_alloc(test, kind);

	KUNIT_ASSERT_EQ(test, mock_pmu_probe(mock), 0);
	return mock;
}

/* No event may be open. */
void mock_pmu_unbind(struct mock_pmu *mock)
{
	device_release_driver(&mock->pdev->dev);
	mock->pmu = NULL;
}

void mock_pmu_suspend(struct mock_pmu *mock, bool lose_power)
{
	struct device *dev = &mock->pdev->dev;

	if (!IS_ENABLED(CONFIG_PM_SLEEP))
		kunit_skip(mock->test, "needs CONFIG_PM_SLEEP");

	KUNIT_ASSERT_NOT_NULL(mock->test, dev->driver->pm);
	KUNIT_ASSERT_EQ(mock->test, dev->driver->pm->suspend_noirq(dev), 0);
	mock->asleep = true;
	if (lose_power) {
		memset(&mock->starlink, 0, sizeof(mock->starlink));
		memset(&mock->pem, 0, sizeof(mock->pem));
	}
}

void mock_pmu_resume(struct mock_pmu *mock)
{
	struct device *dev = &mock->pdev->dev;

	mock->asleep = false;
	KUNIT_ASSERT_EQ(mock->test, dev->driver->pm->resume_noirq(dev), 0);
}

/* An event happens n times. If that raises the interrupt, it is taken. */
void mock_pmu_inject(struct mock_pmu *mock, u64 code, u64 n)
{
	scoped_guard(raw_spinlock_irqsave, &mock->lock)
		mock->kind->count(mock, code, n);

	if (starlink_model_irq(&mock->starlink) && !mock->irq_masked)
		mock_pmu_interrupt(mock);
}

void mock_pmu_inject_id(struct mock_pmu *mock, u64 code, u8 id, u64 n)
{
	mock->id = id;
	mock_pmu_inject(mock, code, n);
}

/*
 * Make an event happen just before every register access. Any gap in a count then
 * has traffic in it, however short it is.
 */
void mock_pmu_start_flow(struct mock_pmu *mock, u64 code)
{
	guard(raw_spinlock_irqsave)(&mock->lock);
	mock->flowing = true;
	mock->flow_code = code;
	mock->flowed = 0;
}

/* Return how often it happened. */
u64 mock_pmu_stop_flow(struct mock_pmu *mock)
{
	scoped_guard(raw_spinlock_irqsave, &mock->lock)
		mock->flowing = false;

	KUNIT_EXPECT_GT(mock->test, mock->flowed, 0);
	return mock->flowed;
}

void mock_pmu_clear_log(struct mock_pmu *mock)
{
	guard(raw_spinlock_irqsave)(&mock->lock);
	memset(&mock->log, 0, sizeof(mock->log));
}

MODULE_DESCRIPTION("KUnit tests for the MMIO PMU core and drivers");
MODULE_IMPORT_NS("MMIO_PMU");
MODULE_LICENSE("GPL");
MODULE_SOFTDEP("pre: starfive_starlink_pmu marvell_pem_pmu");
