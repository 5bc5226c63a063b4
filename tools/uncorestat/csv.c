// SPDX-License-Identifier: GPL-2.0-only
/* CSV, with a line for each value, so that the columns never depend on the machine. */
#include <math.h>

#include "output.h"

static void print_text(FILE *file, const char *string)
{
	char first = string[strspn(string, " ")];
	bool quote = strpbrk(string, ",;\"");

	fputs(quote ? ",\"" : ",", file);
	/* A spreadsheet would run it as a formula. */
	if (first && strchr("=+-@", first))
		fputc('\'', file);
	for (; *string; string++) {
		if (*string == '"')
			fputc('"', file);
		fputc(*string, file);
	}
	if (quote)
		fputc('"', file);
}

static void print_line(FILE *file, const struct session *session, const struct row *row,
		       const struct cell *cell)
{
	fprintf(file, "%s,%.9f", session->time, cell->seconds);
	print_text(file, row_name(row));
	fputc(',', file);
	if (session->partid != NO_PARTID)
		fprintf(file, "%d", session->partid);
	print_text(file, cell->metric->name);
	if (isnan(cell->value))
		fputs(",n/a", file);
	else
		fprintf(file, ",%.12g", cell->value);
	print_text(file, cell->metric->unit);
	fprintf(file, ",%.12g\n", cell->counted);
}

void print_csv_header(const struct output *output)
{
	fputs("time,seconds,pmu,partid,metric,value,unit,counted\n", output->file);
}

void print_csv(const struct output *output, const struct session *session)
{
	for (size_t s = 0; s < session->nr_sections; s++) {
		const struct section *section = &session->sections[s];

		for (const struct row *row = section->rows; row <= section->rows + section->nr_pmus;
		     row++)
			for (size_t m = 0; m < section->nr_metrics; m++)
				print_line(output->file, session, row, &row->cells[m]);
	}
}
