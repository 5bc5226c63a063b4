// SPDX-License-Identifier: GPL-2.0-only
/* From the groups' counts to the metrics' values. */
#include <math.h>
#include <time.h>

#include "session.h"

static void stamp(struct session *session)
{
	struct timespec now;
	struct tm tm;
	char date[24];

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(date, sizeof(date), "%FT%T", gmtime_r(&now.tv_sec, &tm));
	snprintf(session->time, sizeof(session->time), "%s.%03ldZ", date, now.tv_nsec / 1000000);
}

/* Returns false if the formula itself says that the counts are not to be trusted. */
static bool evaluate(struct cell *cell, size_t nr_pmus)
{
	const struct metric *metric = cell->metric;
	double value;

	value = metric->scale * expr_eval(&metric->expr, cell->counts, cell->seconds, nr_pmus);
	/* Or it could print as "-0". */
	if (value == 0)
		value = 0;
	cell->value = cell->counted && isfinite(value) ? value : NAN;
	return !isnan(value);
}

static void collect(struct cell *cell, struct cell *total)
{
	cell->counted = cell->group ? cell->group->counted : 0;
	if (cell->counted < total->counted)
		total->counted = cell->counted;

	for (size_t i = 0; cell->counted && i < cell->metric->expr.nr_events; i++) {
		struct operand *operand = &cell->operands[i];

		operand->raw = cell->group->counters[operand->counter].delta;
		cell->counts[i] = operand->raw * operand->scale / cell->counted;
		total->operands[i].raw += operand->raw;
		total->counts[i] += cell->counts[i];
	}
}

/* The total is the formula over the summed counts, so that means are weighted. */
static void sample_metric(const struct section *section, size_t column, double seconds)
{
	struct cell *total = &section->rows[section->nr_pmus].cells[column];
	bool trusted = true;

	total->counted = 1;
	total->seconds = 0;
	for (size_t i = 0; i < total->metric->expr.nr_events; i++) {
		total->operands[i].raw = 0;
		total->counts[i] = 0;
	}
	for (size_t p = 0; p < section->nr_pmus; p++) {
		struct cell *cell = &section->rows[p].cells[column];

		cell->seconds = cell->group ? cell->group->seconds : seconds;
		total->seconds += cell->seconds / section->nr_pmus;
		collect(cell, total);
		trusted &= evaluate(cell, 1);
	}
	evaluate(total, section->nr_pmus);
	if (!trusted)
		total->value = NAN;
}

void session_sample(struct session *session)
{
	double now = monotonic();

	for (size_t i = 0; i < session->nr_groups; i++)
		group_read(session->groups[i]);
	stamp(session);
	session->seconds = now - session->clock;
	session->clock = now;

	for (size_t s = 0; s < session->nr_sections; s++)
		for (size_t m = 0; m < session->sections[s].nr_metrics; m++)
			sample_metric(&session->sections[s], m, session->seconds);
}
