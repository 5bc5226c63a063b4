// SPDX-License-Identifier: GPL-2.0-only
/* JSON Lines: an object for each PMU, and for each total. */
#include <jansson.h>
#include <math.h>

#include "output.h"

static json_t *count_to_json(const struct cell *cell, uint64_t raw)
{
	if (!cell->counted)
		return json_null();
	/* The library's integers are signed. */
	return raw > INT64_MAX ? json_real(raw) : json_integer(raw);
}

/* Each metric has its own counts and time, since an event can be counted in several groups. */
static json_t *cell_to_json(const struct cell *cell)
{
	const struct expr *expr = &cell->metric->expr;
	json_t *counts = json_object();

	for (size_t i = 0; i < expr->nr_events; i++)
		json_object_set_new(counts, expr->events[i],
				    count_to_json(cell, cell->operands[i].raw));
	return must(json_pack("{s:o, s:s, s:f, s:f, s:o}",
			      "value", isnan(cell->value) ? json_null() : json_real(cell->value),
			      "unit", cell->metric->unit, "seconds", cell->seconds,
			      "counted", cell->counted, "counts", counts));
}

static void print_row(FILE *file, const struct session *session, const struct section *section,
		      const struct row *row)
{
	json_t *partid = session->partid == NO_PARTID ? json_null() : json_integer(session->partid);
	json_t *metrics = json_object(), *line;

	for (size_t i = 0; i < section->nr_metrics; i++)
		json_object_set_new(metrics, section->metrics[i]->name,
				    cell_to_json(&row->cells[i]));
	line = must(json_pack("{s:s, s:s, s:o, s:o}", "time", session->time, "pmu", row_name(row),
			      "partid", partid, "metrics", metrics));
	json_dumpf(line, file, JSON_COMPACT | JSON_REAL_PRECISION(12));
	fputc('\n', file);
	json_decref(line);
}

void print_json(const struct output *output, const struct session *session)
{
	for (size_t s = 0; s < session->nr_sections; s++) {
		const struct section *section = &session->sections[s];

		for (size_t r = 0; r <= section->nr_pmus; r++)
			print_row(output->file, session, section, &section->rows[r]);
	}
}
