// SPDX-License-Identifier: GPL-2.0-only
/* The command line, and the choice of PMUs. */

#include "conformance.h"

#include <getopt.h>
#include <glob.h>
#include <libgen.h>

struct options options = { .tolerance = 0.01 };

static const char usage[] =
	"usage: uncore-conformance [OPTION...] [PMU...]\n"
	"\n"
	"Test these PMUs of " PMU_DIR ", or all that have a cpumask.\n"
	"\n"
	"  -t, --test PATTERN   run only the tests that match; may be repeated\n"
	"  -l, --list           list the tests, and run none\n"
	"  --steady EVENT       an event with a constant rate (default: cycles or clockticks)\n"
	"  --tolerance PERCENT  how constant it is (default: 1)\n"
	"  --hotplug            allow taking CPUs offline\n"
	"  --suspend[=COMMAND]  allow suspending the devices, or the system with COMMAND\n"
	"  --kprobes            allow probes inside the driver\n"
	"  --generic            assume nothing about StarLink or PEM\n"
	"  --bail               stop once the kernel has warned or a test has hung\n";

static void parse_options(int argc, char **argv)
{
	static const struct option names[] = {
		{ "test",	required_argument,	NULL, 't' },
		{ "list",	no_argument,		NULL, 'l' },
		{ "steady",	required_argument,	NULL, 's' },
		{ "tolerance",	required_argument,	NULL, 'o' },
		{ "hotplug",	no_argument,		NULL, HOTPLUG },
		{ "suspend",	optional_argument,	NULL, SUSPEND },
		{ "kprobes",	no_argument,		NULL, KPROBES },
		{ "generic",	no_argument,		NULL, 'g' },
		{ "bail",	no_argument,		NULL, 'b' },
		{ "help",	no_argument,		NULL, 'h' },
		{}
	};
	int option;
	char *end;

	options.patterns = calloc(argc, sizeof(*options.patterns));
	if (!options.patterns)
		err(FAIL, "calloc");

	while ((option = getopt_long(argc, argv, "t:lh", names, NULL)) != -1) {
		switch (option) {
		case 't':
			options.patterns[options.nr_patterns++] = optarg;
			break;
		case 'l':
			options.list = true;
			break;
		case 's':
			options.steady = optarg;
			break;
		case 'o':
			options.tolerance = strtod(optarg, &end) / 100;
			if (*end || !(options.tolerance > 0 && options.tolerance < 1))
				errx(2, "the tolerance must be a number between 0 and 100");
			break;
		case SUSPEND:
			options.suspend_command = optarg;
			options.allowed |= SUSPEND;
			break;
		case HOTPLUG:
		case KPROBES:
			options.allowed |= option;
			break;
		case 'g':
			options.generic = true;
			break;
		case 'b':
			options.bail = true;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(0);
		default:
			fputs(usage, stderr);
			exit(2);
		}
	}
}

static void test_pmu(const char *name)
{
	pmu_load(name);
	run_tests();
}

int main(int argc, char **argv)
{
	glob_t found;
	int fd;

	parse_options(argc, argv);
	setvbuf(stdout, NULL, _IOLBF, 0);
	settings_init();
	if (!options.list)
		puts("TAP version 13");

	fd = perf_open(software_attr(), -1, sched_getcpu(), -1);
	if (fd < 0) {
		printf("1..0 # SKIP cannot count system-wide: %m; run this as root\n");
		return SKIP;
	}
	close(fd);

	if (optind < argc) {
		while (optind < argc)
			test_pmu(argv[optind++]);
	} else if (!glob(PMU_DIR "/*/cpumask", 0, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			test_pmu(basename(dirname(found.gl_pathv[i])));
	} else {
		puts("1..0 # SKIP there is no uncore PMU; is its driver loaded?");
		return SKIP;
	}
	return finish_tests();
}
