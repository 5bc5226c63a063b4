/* SPDX-License-Identifier: GPL-2.0-only */
/* What older kernels lack. Only the out-of-tree build includes this, ahead of every source. */
#ifndef MMIO_PMU_COMPAT_H
#define MMIO_PMU_COMPAT_H

#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/version.h>

/* A namespace was a bare token. */
#if KERNEL_VERSION(6, 13, 0) > LINUX_VERSION_CODE
#undef EXPORT_SYMBOL_NS_GPL
#define EXPORT_SYMBOL_NS_GPL(sym, ns)	__EXPORT_SYMBOL(sym, "GPL", ns)
#undef MODULE_IMPORT_NS
#define MODULE_IMPORT_NS(ns)		MODULE_INFO(import_ns, ns)
#endif

/* A module could not ask. At paranoid level 2 and above, the check of exclude_kernel will do. */
#if KERNEL_VERSION(7, 3, 0) > LINUX_VERSION_CODE
#define perf_allow_cpu()		0
#endif

/* There was no perf_event_attr::config4. It is only ever checked for zero, like config3. */
#ifndef PERF_ATTR_SIZE_VER9
#define config4 config3
#endif

#endif /* MMIO_PMU_COMPAT_H */
