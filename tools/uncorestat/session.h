/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNCORESTAT_SESSION_H
#define UNCORESTAT_SESSION_H

#include "catalog.h"
#include "group.h"

#define NO_PARTID (-1)

struct choice {
	struct names metrics, pmus;
	bool summary;		/* without metrics: only those of the group "Summary" */
};

struct operand {
	size_t counter;
	double scale;
	uint64_t raw;
};

/* One metric on one PMU, or its total. */
struct cell {
	const struct metric *metric;
	const struct group *group;	/* NULL in a total, and if it cannot be counted */
	struct operand *operands;	/* one for each event of the formula */
	double *counts;			/* likewise; scaled up to the whole interval */
	double seconds;			/* the interval; in a total, the mean */
	double counted;			/* share of the interval */
	double value;			/* in the metric's unit, or NaN */
};

struct row {
	const struct pmu *pmu;		/* NULL in a total */
	struct cell *cells;
};

/* The PMUs of one kind. rows[nr_pmus] is their total. */
struct section {
	const char *unit;
	const struct metric **metrics;
	size_t nr_metrics;
	struct row *rows;
	size_t nr_pmus;
};

struct session {
	struct section *sections;
	size_t nr_sections;
	struct group **groups;
	size_t nr_groups;
	int partid;
	double clock;			/* CLOCK_MONOTONIC at the last sample */
	double seconds;			/* between the last two */
	char time[48];			/* of the last sample, as ISO 8601 */
};

static inline const char *row_name(const struct row *row)
{
	return row->pmu ? row->pmu->name : "total";
}

/* These two exit if nothing is left to count. */
void session_choose(struct session *session, const struct catalog *catalog,
		    const struct pmus *pmus, const struct choice *choice);
void session_open(struct session *session, const struct catalog *catalog);

void session_sample(struct session *session);

bool metric_chosen(const struct metric *metric, const struct choice *choice);
bool pmu_chosen(const struct pmu *pmu, const struct choice *choice);
void check_choice(const struct catalog *catalog, const struct pmus *pmus,
		  const struct choice *choice);

#endif
