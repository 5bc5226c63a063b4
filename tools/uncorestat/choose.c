// SPDX-License-Identifier: GPL-2.0-only
/* Which metrics are shown for which PMUs. */
#include <fnmatch.h>

#include "session.h"

/* In full, or without the prefix that the table leaves out. */
static bool name_matches(const char *name, const char *rest, const char *pattern)
{
	return !fnmatch(pattern, name, FNM_CASEFOLD) ||
	       (rest && !fnmatch(pattern, rest + 1, FNM_CASEFOLD));
}

static bool in_group(const struct metric *metric, const char *group)
{
	for (const char *at = metric->groups; *at; at += strspn(at, "; ")) {
		size_t length = strcspn(at, ";");

		if (length == strlen(group) && !strncasecmp(at, group, length))
			return true;
		at += length;
	}
	return false;
}

static bool metric_matches(const struct metric *metric, const char *pattern)
{
	return name_matches(metric->name, strchr(metric->name, '_'), pattern) ||
	       in_group(metric, pattern);
}

static bool pmu_matches(const struct pmu *pmu, const char *pattern)
{
	return name_matches(pmu->name, strrchr(pmu->name, '_'), pattern) || pmu_is(pmu, pattern);
}

bool metric_chosen(const struct metric *metric, const struct choice *choice)
{
	for (size_t i = 0; i < choice->metrics.nr; i++)
		if (metric_matches(metric, choice->metrics.name[i]))
			return true;
	return !choice->metrics.nr;
}

bool pmu_chosen(const struct pmu *pmu, const struct choice *choice)
{
	for (size_t i = 0; i < choice->pmus.nr; i++)
		if (pmu_matches(pmu, choice->pmus.name[i]))
			return true;
	return !choice->pmus.nr;
}

/* A misspelt name must not pass unnoticed beside a right one. */
void check_choice(const struct catalog *catalog, const struct pmus *pmus,
		  const struct choice *choice)
{
	for (size_t i = 0; i < choice->metrics.nr; i++) {
		const char *name = choice->metrics.name[i];
		bool found = false;

		for (size_t m = 0; m < catalog->nr_metrics; m++)
			found |= metric_matches(&catalog->metrics[m], name);
		if (!found)
			errx(EXIT_FAILURE, "no metric or group \"%s\"; see uncorestat list", name);
	}
	for (size_t i = 0; i < choice->pmus.nr; i++) {
		const char *name = choice->pmus.name[i];
		bool found = false;

		for (size_t p = 0; p < pmus->nr; p++)
			found |= pmu_matches(&pmus->pmu[p], name);
		if (!found)
			errx(EXIT_FAILURE, "no PMU \"%s\"; see uncorestat list", name);
	}
}

static struct section *section_for(struct session *session, const char *unit)
{
	struct section *section;

	for (size_t i = 0; i < session->nr_sections; i++)
		if (!strcmp(session->sections[i].unit, unit))
			return &session->sections[i];
	section = append(session->sections, session->nr_sections);
	section->unit = unit;
	return section;
}

/* The output tells metrics apart by name. No error: the kernel's own files have twins. */
static bool is_twin(const struct session *session, const struct metric *metric)
{
	for (size_t s = 0; s < session->nr_sections; s++) {
		for (size_t m = 0; m < session->sections[s].nr_metrics; m++) {
			const struct metric *first = session->sections[s].metrics[m];

			if (strcmp(first->name, metric->name))
				continue;
			warnx("%s: %s: defined twice; keeping the first, from %s", metric->file,
			      metric->name, first->file);
			return true;
		}
	}
	return false;
}

static void keep_summary(struct section *section)
{
	size_t kept = 0;

	for (size_t i = 0; i < section->nr_metrics; i++)
		if (in_group(section->metrics[i], "Summary"))
			section->metrics[kept++] = section->metrics[i];
	if (kept)
		section->nr_metrics = kept;
}

static void add_row(struct section *section, size_t *nr_rows, const struct pmu *pmu)
{
	struct row *row = append(section->rows, *nr_rows);

	row->pmu = pmu;
	row->cells = must(calloc(section->nr_metrics, sizeof(*row->cells)));
	for (size_t i = 0; i < section->nr_metrics; i++) {
		struct cell *cell = &row->cells[i];
		size_t nr = section->metrics[i]->expr.nr_events;

		cell->metric = section->metrics[i];
		cell->operands = must(calloc(nr, sizeof(*cell->operands)));
		cell->counts = must(calloc(nr, sizeof(*cell->counts)));
	}
}

void session_choose(struct session *session, const struct catalog *catalog,
		    const struct pmus *pmus, const struct choice *choice)
{
	for (size_t m = 0; m < catalog->nr_metrics; m++) {
		const struct metric *metric = &catalog->metrics[m];
		struct section *section;
		bool present = false;

		for (size_t p = 0; p < pmus->nr && !present; p++)
			present = pmu_chosen(&pmus->pmu[p], choice) &&
				  in_scope(&metric->scope, &pmus->pmu[p]);
		if (!present || !metric_chosen(metric, choice) || is_twin(session, metric))
			continue;
		section = section_for(session, metric->scope.unit);
		*append(section->metrics, section->nr_metrics) = metric;
	}
	if (!session->nr_sections)
		errx(EXIT_FAILURE, "no PMU here has these metrics; try uncorestat doctor");

	for (size_t s = 0; s < session->nr_sections; s++) {
		struct section *section = &session->sections[s];
		size_t nr_rows = 0;

		if (choice->summary && !choice->metrics.nr)
			keep_summary(section);
		for (size_t p = 0; p < pmus->nr; p++)
			if (pmu_chosen(&pmus->pmu[p], choice) &&
			    pmu_is(&pmus->pmu[p], section->unit))
				add_row(section, &nr_rows, &pmus->pmu[p]);
		section->nr_pmus = nr_rows;
		add_row(section, &nr_rows, NULL);
	}
}
