// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file for node_exporter's textfile collector. Names and units come from
 * users' files and need not follow Prometheus's rules, so they are labels.
 */
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"

static double value_of(const struct cell *cell)
{
	return cell->value;
}

static double counted_of(const struct cell *cell)
{
	return cell->counted;
}

static const struct family {
	const char *name;
	const char *help;
	double (*get)(const struct cell *cell);
} families[] = {
	{ "uncorestat_value", "A metric over the last interval; absent if unknown.", value_of },
	{ "uncorestat_counted_ratio", "Share of the interval that was counted.", counted_of },
};

static void print_label(FILE *file, const char *lead, const char *value)
{
	fprintf(file, "%s=\"", lead);
	for (; *value; value++) {
		if (*value == '"' || *value == '\\')
			fputc('\\', file);
		fputc(*value, file);
	}
	fputc('"', file);
}

/* No totals: sum() would count them twice. */
static void print_section(FILE *file, const struct family *family, const struct section *section,
			  int partid)
{
	for (const struct row *row = section->rows; row->pmu; row++) {
		for (size_t m = 0; m < section->nr_metrics; m++) {
			const struct cell *cell = &row->cells[m];

			if (isnan(family->get(cell)))
				continue;
			fputs(family->name, file);
			print_label(file, "{pmu", row->pmu->name);
			print_label(file, ",metric", cell->metric->name);
			print_label(file, ",unit", cell->metric->unit);
			if (partid != NO_PARTID)
				fprintf(file, ",partid=\"%d\"", partid);
			fprintf(file, "} %.12g\n", family->get(cell));
		}
	}
}

/* The collector reads only *.prom, so it never sees this file. */
static FILE *create_beside(const char *path, char **temporary)
{
	FILE *file;
	int fd;

	*temporary = text("%s.XXXXXX", path);
	fd = mkstemp(*temporary);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot create a file beside %s", path);
	file = must(fdopen(fd, "w"));
	/* It runs as another user. */
	fchmod(fd, 0644);
	return file;
}

void check_prometheus(const struct output *output)
{
	struct stat status;
	char *temporary;

	/* rename() would replace /dev/stdout itself. */
	if (!lstat(output->path, &status) && !S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "%s: not a regular file", output->path);
	fclose(create_beside(output->path, &temporary));
	unlink(temporary);
	free(temporary);
}

void print_prometheus(const struct output *output, const struct session *session)
{
	char *temporary;
	FILE *file = create_beside(output->path, &temporary);

	for (const struct family *f = families; f < families + ARRAY_SIZE(families); f++) {
		fprintf(file, "# HELP %s %s\n# TYPE %s gauge\n", f->name, f->help, f->name);
		for (size_t s = 0; s < session->nr_sections; s++)
			print_section(file, f, &session->sections[s], session->partid);
	}
	if (ferror(file) || fclose(file) || rename(temporary, output->path)) {
		warn("%s", output->path);
		unlink(temporary);
		exit(EXIT_FAILURE);
	}
	free(temporary);
}
