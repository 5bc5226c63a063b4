// SPDX-License-Identifier: GPL-2.0-only
/* The command line. */
#include <getopt.h>

#include "commands.h"

#define EXIT_USAGE		2
#define MIN_INTERVAL_MS		10
#define MAX_INTERVAL_MS		(24 * 60 * 60 * 1000)
#define MAX_PARTID		65535

enum action { WATCH, LIST, DOCTOR };
enum { OPT_CSV = 256, OPT_JSON, OPT_METRICS, OPT_PARTID, OPT_PROMETHEUS };

static const char usage[] =
	"Usage: uncorestat [OPTION...] [[--] COMMAND [ARG...]]\n"
	"       uncorestat list [-M NAMES] [-p NAMES] [--metrics DIR]\n"
	"       uncorestat doctor [-I MS]\n"
	"\n"
	"Show the metrics of uncore PMUs, every second or for the run of a command.\n"
	"\"list\" shows the PMUs and metrics; \"doctor\" says why one is zero or missing.\n"
	"\n"
	"  -I, --interval MS      time between samples\n"
	"  -n, --count N          stop after N samples\n"
	"  -M, --show NAMES       metrics, groups or patterns, with commas; '*' for all\n"
	"  -p, --pmu NAMES        PMUs or patterns, with commas\n"
	"      --partid N         count only the traffic of this MPAM partition\n"
	"      --metrics DIR      load the JSON in DIR, not " METRICS_DIR "\n"
	"      --csv              print a line for each value\n"
	"      --json             print an object for each PMU, with the raw counts\n"
	"  -o, --output FILE      print to FILE\n"
	"      --prometheus FILE  replace FILE with each sample, for node_exporter\n"
	"  -h, --help             show this text\n"
	"\n"
	"n/a is a figure that could not be measured, and ~ marks a multiplexed one.\n";

static const struct option long_options[] = {
	{ "count", required_argument, NULL, 'n' },
	{ "csv", no_argument, NULL, OPT_CSV },
	{ "help", no_argument, NULL, 'h' },
	{ "interval", required_argument, NULL, 'I' },
	{ "json", no_argument, NULL, OPT_JSON },
	{ "metrics", required_argument, NULL, OPT_METRICS },
	{ "output", required_argument, NULL, 'o' },
	{ "partid", required_argument, NULL, OPT_PARTID },
	{ "pmu", required_argument, NULL, 'p' },
	{ "prometheus", required_argument, NULL, OPT_PROMETHEUS },
	{ "show", required_argument, NULL, 'M' },
	{}
};

static struct output output = { .print = print_table };
static struct session session = { .partid = NO_PARTID };
static const char *metrics_dir = METRICS_DIR;
static struct schedule schedule;
static struct choice choice;

static uint64_t bounded(const char *option, uint64_t min, uint64_t max)
{
	uint64_t value;

	if (!parse_u64(optarg, &value) || value < min || value > max)
		errx(EXIT_USAGE, "%s takes a whole number from %ju to %ju, not \"%s\"",
		     option, min, max, optarg);
	return value;
}

static void add_names(struct names *names)
{
	for (char *rest = must(strdup(optarg)); rest;) {
		rest += strspn(rest, " ");
		*append(names->name, names->nr) = strsep(&rest, ",");
	}
}

static void set_format(void (*print)(const struct output *, const struct session *))
{
	if (output.print != print_table && output.print != print)
		errx(EXIT_USAGE, "choose one of --csv, --json and --prometheus");
	output.print = print;
}

static void set_path(void)
{
	if (output.path)
		errx(EXIT_USAGE, "give one file, with either -o or --prometheus");
	if (!*optarg)
		errx(EXIT_USAGE, "the file's name is empty");
	output.path = optarg;
}

static void parse_options(int argc, char **argv)
{
	int option;

	while ((option = getopt_long(argc, argv, "+hI:M:n:o:p:", long_options, NULL)) != -1) {
		switch (option) {
		case 'I':
			schedule.interval = bounded("-I", MIN_INTERVAL_MS, MAX_INTERVAL_MS) / 1e3;
			break;
		case 'n':
			schedule.count = bounded("-n", 1, UINT32_MAX);
			break;
		case 'M':
			add_names(&choice.metrics);
			break;
		case 'p':
			add_names(&choice.pmus);
			break;
		case OPT_PARTID:
			session.partid = bounded("--partid", 0, MAX_PARTID);
			break;
		case OPT_METRICS:
			metrics_dir = optarg;
			break;
		case OPT_CSV:
			set_format(print_csv);
			break;
		case OPT_JSON:
			set_format(print_json);
			break;
		case OPT_PROMETHEUS:
			set_format(print_prometheus);
			set_path();
			break;
		case 'o':
			set_path();
			break;
		case 'h':
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		default:
			errx(EXIT_USAGE, "see uncorestat --help");
		}
	}
}

static enum action parse_arguments(int argc, char **argv)
{
	enum action action = WATCH;
	const char *word;

	parse_options(argc, argv);
	word = argv[optind];
	if (word && strcmp(argv[optind - 1], "--"))
		action = !strcmp(word, "list") ? LIST : !strcmp(word, "doctor") ? DOCTOR : WATCH;
	if (action == WATCH) {
		schedule.command = word ? argv + optind : NULL;
		return action;
	}

	optind++;
	parse_options(argc, argv);
	if (optind < argc || output.print != print_table || output.path || schedule.count ||
	    session.partid != NO_PARTID ||
	    (action == LIST ? schedule.interval != 0 : choice.metrics.nr || choice.pmus.nr))
		errx(EXIT_USAGE, "%s does not take these arguments; see uncorestat --help", word);
	return action;
}

static void open_output(void)
{
	/* Large enough that a sample is one write, also to a terminal. */
	static char buffer[1 << 17];

	if (output.print == print_prometheus) {
		check_prometheus(&output);
		return;
	}
	output.file = output.path ? fopen(output.path, "we") : stdout;
	if (!output.file)
		err(EXIT_FAILURE, "%s", output.path);
	setvbuf(output.file, buffer, _IOFBF, sizeof(buffer));
	if (output.print == print_csv)
		print_csv_header(&output);
}

static int flushed(int status)
{
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "standard output");
	return status;
}

int main(int argc, char **argv)
{
	enum action action = parse_arguments(argc, argv);
	struct pmus pmus = pmus_scan();
	struct catalog catalog;

	if (action == DOCTOR)
		return flushed(doctor(&pmus, schedule.interval ?: 1));

	if (!strcmp(metrics_dir, METRICS_DIR) && !exists(METRICS_DIR, "."))
		errx(EXIT_FAILURE, "no metrics in %s; run \"make install\", or give --metrics DIR",
		     METRICS_DIR);
	catalog = catalog_load(metrics_dir);
	check_choice(&catalog, &pmus, &choice);
	if (action == LIST)
		return flushed(list(&catalog, &pmus, &choice));

	if (!schedule.interval && (!schedule.command || schedule.count))
		schedule.interval = 1;
	choice.summary = output.print == print_table;
	session_choose(&session, &catalog, &pmus, &choice);
	session_open(&session, &catalog);
	/* Last, so that a mistake above does not cost the user an earlier file. */
	open_output();
	return watch(&session, &schedule, &output);
}
