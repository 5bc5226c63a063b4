// SPDX-License-Identifier: GPL-2.0-only
/* The table for people. */
#include <math.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>

#include "output.h"

#define DEFAULT_WIDTH	80
#define VALUE_WIDTH	8

struct table {
	FILE *file;
	const struct section *section;
	char when[32];
	size_t prefix;		/* of the metrics' names */
	int label_width;
	bool multiplexed;
};

/* The length of a first word that all the names have, such as "pem_". */
static size_t shared_prefix(const struct section *section)
{
	const char *first = section->metrics[0]->name;
	size_t length = strcspn(first, "_") + 1;

	for (size_t i = 0; i < section->nr_metrics; i++) {
		const char *name = section->metrics[i]->name;

		if (strlen(name) <= length || strncmp(name, first, length))
			return 0;
	}
	return length;
}

/* The heading has the unit, so an instance needs only its number. */
static const char *label(const struct section *section, const struct row *row)
{
	const char *name = row_name(row);
	size_t length = strlen(section->unit);

	return !strncmp(name, section->unit, length) && name[length] == '_' ? name + length + 1 :
									      name;
}

static int column_width(const struct table *t, size_t column)
{
	const struct metric *metric = t->section->metrics[column];
	size_t heading = MAX(strlen(metric->name) - t->prefix, strlen(metric->unit));

	return 1 + MAX(heading, VALUE_WIDTH);
}

/* printf() pads by bytes, and a character such as the micro sign has several. */
static void print_heading(const struct table *t, size_t column, const char *heading)
{
	int width = column_width(t, column);

	for (const char *c = heading; *c; c++)
		width += (*c & 0xc0) == 0x80;
	fprintf(t->file, "%*s", width, heading);
}

static void print_value(struct table *t, int width, const struct cell *cell)
{
	const char *mark = cell->counted < 1 ? "~" : "";
	double size = fabs(cell->value);
	char buf[32];

	if (isnan(size)) {
		fprintf(t->file, "%*s", width, "n/a");
		return;
	}
	/* Nothing but zero may look like zero. */
	if (size >= 1e7 || (size && size < 0.01))
		snprintf(buf, sizeof(buf), "%s%.1e", mark, cell->value);
	else
		snprintf(buf, sizeof(buf), "%s%.*f", mark,
			 !size || size >= 999.95 ? 0 : size >= 9.995 ? 1 : 2, cell->value);
	fprintf(t->file, " %*s", width - 1, buf);
	t->multiplexed |= cell->counted < 1;
}

static void print_columns(struct table *t, size_t first, size_t end)
{
	const struct section *section = t->section;
	size_t nr_rows = section->nr_pmus + (section->nr_pmus > 1);

	fprintf(t->file, "%-*s", t->label_width, section->unit);
	for (size_t i = first; i < end; i++)
		print_heading(t, i, section->metrics[i]->name + t->prefix);
	fprintf(t->file, "\n%-*s", t->label_width, t->when);
	for (size_t i = first; i < end; i++)
		print_heading(t, i, section->metrics[i]->unit);
	for (const struct row *row = section->rows; row < section->rows + nr_rows; row++) {
		fprintf(t->file, "\n%-*s", t->label_width, label(section, row));
		for (size_t i = first; i < end; i++)
			print_value(t, column_width(t, i), &row->cells[i]);
	}
	fputs("\n\n", t->file);
}

static void print_section(struct table *t, int page_width)
{
	const struct section *section = t->section;

	t->prefix = shared_prefix(section);
	t->label_width = MAX(strlen(section->unit), strlen(t->when));
	for (const struct row *row = section->rows; row->pmu; row++)
		t->label_width = MAX(t->label_width, (int)strlen(label(section, row)));

	for (size_t first = 0, end; first < section->nr_metrics; first = end) {
		int width = t->label_width + column_width(t, first);

		for (end = first + 1; end < section->nr_metrics; end++) {
			width += column_width(t, end);
			if (width > page_width)
				break;
		}
		print_columns(t, first, end);
	}
}

void print_table(const struct output *output, const struct session *session)
{
	struct table t = { .file = output->file };
	struct winsize window = {};
	time_t now = time(NULL);
	struct tm tm;

	localtime_r(&now, &tm);
	snprintf(t.when, sizeof(t.when), "%02d:%02d:%02d %.2fs", tm.tm_hour, tm.tm_min, tm.tm_sec,
		 session->seconds);
	ioctl(fileno(t.file), TIOCGWINSZ, &window);

	if (session->partid != NO_PARTID)
		fprintf(t.file, "partid %d\n", session->partid);
	for (size_t i = 0; i < session->nr_sections; i++) {
		t.section = &session->sections[i];
		print_section(&t, window.ws_col ?: DEFAULT_WIDTH);
	}
	if (t.multiplexed)
		fputs("~ multiplexed: estimated from a part of the interval\n\n", t.file);
}
