// SPDX-License-Identifier: GPL-2.0-only
/* Packs a PMU's metrics into few groups, and never spreads a metric over two. */
#include <errno.h>

#include "session.h"

struct opener {
	struct session *session;
	const struct catalog *catalog;
	const struct pmu *pmu;
	int cpu;
	char filter[32];
	struct group *group;	/* the one that is being filled */
	int reported;		/* the last error that the user was told of */
};

static char *encode(const struct opener *o, struct cell *cell, struct config *configs)
{
	const struct expr *expr = &cell->metric->expr;
	char *error = NULL;

	if (!in_scope(&cell->metric->scope, o->pmu))
		return text("Compat does not match the identifier");
	for (size_t i = 0; i < expr->nr_events && !error; i++) {
		error = catalog_encode(o->catalog, o->pmu, expr->events[i], &configs[i],
				       &cell->operands[i].scale);
		if (!error && *o->filter)
			error = pmu_encode(o->pmu, o->filter, &configs[i]);
	}
	return error;
}

/* All of the metric's events, or none. */
static int join(struct group *group, struct cell *cell, const struct config *configs)
{
	size_t before = group->nr;

	for (size_t i = 0; i < cell->metric->expr.nr_events; i++) {
		int counter = group_add(group, &configs[i]);

		if (counter < 0) {
			group_truncate(group, before);
			return counter;
		}
		cell->operands[i].counter = counter;
	}
	cell->group = group;
	return 0;
}

/* Only the driver knows what fits in a group, so try it. */
static int place(struct opener *o, struct cell *cell, const struct config *configs)
{
	struct group *group;
	int ret;

	if (o->group && !join(o->group, cell, configs))
		return 0;

	group = must(calloc(1, sizeof(*group)));
	group->type = o->pmu->type;
	group->cpu = o->cpu;
	ret = join(group, cell, configs);
	if (ret) {
		free(group->counters);
		free(group);
		return ret;
	}
	*append(o->session->groups, o->session->nr_groups) = group;
	o->group = group;
	return 0;
}

static void report(struct opener *o, const struct cell *cell, int error)
{
	const char *cure = permission_cure(error);

	if (cure)
		errx(EXIT_FAILURE, "no permission to count: %s", cure);
	/* That is how a driver says that an event is not split by partition. */
	if (*o->filter && error == -EINVAL)
		return;
	if (error != o->reported)
		warnx("%s: %s: %s", o->pmu->name, cell->metric->name,
		      *o->filter && error == -ENOSPC ? "no counters are free for this partition" :
						       strerror(-error));
	o->reported = error;
}

static void open_cell(struct opener *o, struct cell *cell)
{
	struct config *configs = must(calloc(cell->metric->expr.nr_events, sizeof(*configs)));
	char *problem = encode(o, cell, configs);
	int ret = problem ? 0 : place(o, cell, configs);

	if (problem)
		warnx("%s: %s: %s on %s", cell->metric->file, cell->metric->name, problem,
		      o->pmu->name);
	if (ret)
		report(o, cell, ret);
	free(problem);
	free(configs);
}

static bool set_filter(struct opener *o, int partid)
{
	struct config config = {};
	char *problem;

	if (!exists(o->pmu->dir, "format/partid")) {
		warnx("%s: cannot count by partition", o->pmu->name);
		return false;
	}
	snprintf(o->filter, sizeof(o->filter), "partid_en=1,partid=%d", partid);
	problem = pmu_encode(o->pmu, o->filter, &config);
	if (problem)
		errx(EXIT_FAILURE, "%s: %s", o->pmu->name, problem);
	return true;
}

static void open_row(struct session *session, const struct catalog *catalog,
		     const struct row *row, size_t nr_cells)
{
	struct opener o = { .session = session, .catalog = catalog, .pmu = row->pmu };
	uint64_t cpu;

	if (!parse_u64(o.pmu->cpumask, &cpu)) {
		warnx("%s: cpumask \"%s\" is not a single CPU", o.pmu->name, o.pmu->cpumask);
		return;
	}
	o.cpu = cpu;
	if (session->partid != NO_PARTID && !set_filter(&o, session->partid))
		return;
	for (size_t i = 0; i < nr_cells; i++)
		open_cell(&o, &row->cells[i]);
}

void session_open(struct session *session, const struct catalog *catalog)
{
	for (size_t s = 0; s < session->nr_sections; s++) {
		const struct section *section = &session->sections[s];

		for (size_t p = 0; p < section->nr_pmus; p++)
			open_row(session, catalog, &section->rows[p], section->nr_metrics);
	}
	if (!session->nr_groups)
		errx(EXIT_FAILURE, "none of these metrics can be counted%s",
		     session->partid == NO_PARTID ? "" : " for this partition");
	for (size_t i = 0; i < session->nr_groups; i++)
		group_enable(session->groups[i]);
}
