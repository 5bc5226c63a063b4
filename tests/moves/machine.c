// SPDX-License-Identifier: GPL-2.0-only
/* The machine's targets, CPUs and modules. */

#include <sys/syscall.h>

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
	char command[128];

	snprintf(command, sizeof(command), "modprobe %s", module);
	expect(!system(command), "%s failed", command);
}

int unload_module(const char *module)
{
	return syscall(SYS_delete_module, module, O_NONBLOCK);
}
