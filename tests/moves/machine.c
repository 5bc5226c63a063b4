// SPDX-License-Identifier: GPL-2.0-only
/* The machine's targets, CPUs and modules. */

#include <limits.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "moves.h"

int find_targets(struct target *targets, bool one_of_each)
{
	struct model *model = model_windows();
	char name[MODEL_NAME_SIZE];
	int nr = 0;

	for (; model && model_get(model, MODEL_KIND); model++) {
		if (one_of_each && nr && model_is(model, targets[nr - 1].kind->name) &&
		    model_get(model, MODEL_VARIANT) == model_get(model - 1, MODEL_VARIANT))
			continue;

		if (pmu_type(model_name(model, name)) >= 0)
			nr += target_init(&targets[nr], name);
	}
	expect(nr, "this needs an emulated machine, with the drivers loaded");
	return nr;
}

void all_cpus_online(void)
{
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++) {
		if (!cpu_is_online(cpu))
			must(set_cpu_online(cpu, true));
	}
}

void load_module(const char *module)
{
	struct utsname system;
	char path[PATH_MAX];
	int fd;

	uname(&system);
	snprintf(path, sizeof(path), "/lib/modules/%s/%s.ko", system.release, module);
	fd = open(path, O_RDONLY);
	if (fd < 0 || syscall(SYS_finit_module, fd, "", 0))
		err(1, "cannot load %s", path);
	close(fd);
}

int unload_module(const char *module)
{
	return syscall(SYS_delete_module, module, O_NONBLOCK);
}
