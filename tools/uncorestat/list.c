// SPDX-License-Identifier: GPL-2.0-only
/* uncorestat list: where each PMU is, and what can be shown for it. */
#include <glob.h>

#include "commands.h"

#define DEVICE_TREE "/sys/firmware/devicetree/base"

static char *firmware_path(const char *device)
{
	char *path = resolve(device, "of_node"), *node;

	if (!path)
		return read_line(device, "firmware_node/path");
	node = text("%s", strstr(path, DEVICE_TREE "/") ? path + strlen(DEVICE_TREE) : path);
	free(path);
	return node;
}

/* sysfs has no file for a platform device's address. */
static char *address(const char *device)
{
	FILE *iomem = fopen("/proc/iomem", "re");
	char line[256], *found = NULL;

	if (!iomem)
		return NULL;
	while (!found && fgets(line, sizeof(line), iomem)) {
		unsigned long long start, end;
		char owner[sizeof(line)];

		if (sscanf(line, "%llx-%llx : %255s", &start, &end, owner) == 3 &&
		    !strcmp(owner, basename(device)))
			found = end ? text("%#llx", start) : text("shown only to root");
	}
	fclose(iomem);
	return found;
}

/* ACPI sets a platform device's node too late for sysfs to show it. */
static char *numa_home(const struct pmu *pmu)
{
	char *node = read_line(pmu->device, "numa_node"), *pattern;
	glob_t links = {};

	if (node)
		return node;
	pattern = text("/sys/devices/system/cpu/cpu%s/node[0-9]*", pmu->cpumask);
	if (!glob(pattern, 0, NULL, &links))
		node = text("%s (the owner CPU's)", basename(links.gl_pathv[0]) + strlen("node"));
	globfree(&links);
	free(pattern);
	return node;
}

/* Known only if firmware has put the device below a PCI bridge. */
static char *root_port(const char *device)
{
	char *path = text("%s", device), *found = NULL, *slash;

	while ((slash = strrchr(path, '/'))) {
		char *class = read_line(path, "class");

		/* The last one is the nearest to the host. */
		if (class && !strncmp(class, "0x0604", 6)) {
			free(found);
			found = text("%s", slash + 1);
		}
		free(class);
		*slash = '\0';
	}
	free(path);
	return found;
}

static void print_fact(const char *label, char *value, const char *otherwise)
{
	if (value || otherwise)
		printf("  %-14s %s\n", label, value ?: otherwise);
	free(value);
}

static void print_pmu(const struct pmu *pmu)
{
	puts(pmu->name);
	print_fact("identifier", read_line(pmu->dir, "identifier"), "none");
	print_fact("firmware node", firmware_path(pmu->device), "unknown");
	print_fact("address", address(pmu->device), "unknown");
	print_fact("NUMA node", numa_home(pmu), "unknown");
	print_fact("PCI root port", root_port(pmu->device), NULL);
	print_fact("owner CPU", read_line(pmu->dir, "cpumask"), "none");
	putchar('\n');
}

static void print_metric(const struct metric *metric)
{
	printf("  %s", metric->name);
	if (*metric->unit)
		printf(" [%s]", metric->unit);
	if (*metric->groups)
		printf(" (%s)", metric->groups);
	if (*metric->description)
		printf("\n    %s", metric->description);
	if (metric->scale == 1)
		printf("\n    = %s\n", metric->formula);
	else
		printf("\n    = %.12g * (%s)\n", metric->scale, metric->formula);
}

/* Loading checks only the syntax: which events exist depends on the PMU. */
static void print_problems(const struct catalog *catalog, const struct metric *metric,
			   const struct pmu *pmu)
{
	for (size_t i = 0; i < metric->expr.nr_events; i++) {
		struct config config;
		double scale;
		char *problem;

		problem = catalog_encode(catalog, pmu, metric->expr.events[i], &config, &scale);
		if (problem)
			printf("    cannot be counted: %s\n", problem);
		free(problem);
	}
}

int list(const struct catalog *catalog, const struct pmus *pmus, const struct choice *choice)
{
	/* For each metric, a PMU that it applies to. */
	const struct pmu **home = must(calloc(catalog->nr_metrics + 1, sizeof(*home)));
	const char *unit = NULL;
	bool any = false;

	for (const struct pmu *pmu = pmus->pmu; pmu && pmu < pmus->pmu + pmus->nr; pmu++) {
		bool known = false;

		for (size_t m = 0; m < catalog->nr_metrics && pmu_chosen(pmu, choice); m++) {
			known |= pmu_is(pmu, catalog->metrics[m].scope.unit);
			if (in_scope(&catalog->metrics[m].scope, pmu)) {
				home[m] = pmu;
				any = true;
			}
		}
		if (known)
			print_pmu(pmu);
	}
	if (!any)
		puts("No PMU here has these metrics; try uncorestat doctor.\n");

	/* With nothing to count, show all: files can then be checked on any machine. */
	for (size_t m = 0; m < catalog->nr_metrics; m++) {
		const struct metric *metric = &catalog->metrics[m];

		if ((any && !home[m]) || !metric_chosen(metric, choice))
			continue;
		if (!unit || strcmp(unit, metric->scope.unit))
			printf("%sMetrics of %s\n", unit ? "\n" : "", metric->scope.unit);
		unit = metric->scope.unit;
		print_metric(metric);
		if (home[m])
			print_problems(catalog, metric, home[m]);
	}
	free(home);
	return EXIT_SUCCESS;
}
