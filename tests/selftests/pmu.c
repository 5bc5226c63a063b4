// SPDX-License-Identifier: GPL-2.0-only
/* The PMU under test, as sysfs describes it. */

#include "conformance.h"

#include <glob.h>
#include <limits.h>

#define STARLINK_CROWD	40

struct pmu pmu;

bool pmu_is(unsigned int flag)
{
	return pmu.block && pmu.block->flag & flag;
}

/* Return the text of one of the PMU's files, or NULL. */
const char *pmu_file(const char *file)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PMU_DIR "/%s/%s", pmu.name, file);
	return read_text(path);
}

int pmu_owner(void)
{
	const char *cpus = pmu_file("cpumask");

	return cpus ? atoi(cpus) : -1;
}

/* Spread a value over the bits that a format such as "config1:0-7,32" names. */
static bool encode_term(__u64 *config, const char *term, __u64 value)
{
	char file[NAME_MAX];
	const char *format;
	unsigned int word;
	cpu_set_t bits;

	snprintf(file, sizeof(file), "format/%s", term);
	format = pmu_file(file) ?: term;
	if (strncmp(format, "config", strlen("config")))
		return false;

	word = atoi(format + strlen("config"));
	if (word > 2)
		return false;

	parse_cpus(strchr(format, ':') ? strchr(format, ':') + 1 : "0-63", &bits);
	for (int bit = 0; bit < 64; bit++) {
		if (CPU_ISSET(bit, &bits)) {
			config[word] |= (value & 1) << bit;
			value >>= 1;
		}
	}
	return !value;
}

/* Add terms such as "event=0x20,umask=1,edge" to config[3]. */
bool pmu_encode(__u64 *config, const char *terms)
{
	char *rest = strdupa(terms), *value, *end;

	while ((value = strsep(&rest, ","))) {
		const char *term = strsep(&value, "=");
		__u64 number = strtoull(value ?: "1", &end, 0);

		if (*end || !encode_term(config, term, number))
			return false;
	}
	return true;
}

struct event *pmu_event(const char *name)
{
	for (int i = 0; i < pmu.nr_named; i++) {
		if (!strcmp(pmu.events[i].name, name))
			return &pmu.events[i];
	}
	return NULL;
}

/* Another vendor's event may need parameters, or be a gauge rather than a count. */
static bool usable(const struct event *event)
{
	char file[NAME_MAX];
	int fd;

	snprintf(file, sizeof(file), "events/%s.snapshot", event->name);
	fd = pmu_file(file) ? -1 : open_attr(event_attr(event, ALL_IDS), -1);
	return fd >= 0 && !close(fd);
}

static struct event *load_event(const char *name)
{
	struct event *event = &pmu.events[pmu.nr_named];
	char file[NAME_MAX];
	const char *terms;

	snprintf(file, sizeof(file), "events/%s", name);
	terms = pmu_file(file);
	if (!terms || strchr(name, '.') || pmu.nr_named == MAX_EVENTS || pmu_event(name))
		return NULL;

	memset(event, 0, sizeof(*event));
	snprintf(event->name, sizeof(event->name), "%s", name);
	if (!pmu_encode(event->config, terms) || !(pmu.block || usable(event)))
		return NULL;

	pmu.nr_events = ++pmu.nr_named;
	return event;
}

static void load_documented_events(void)
{
	const char *name;
	bool split;
	__u64 code;

	for (int n = 0; (name = pmu.block->event(n, &code, &split)); n++) {
		struct event *event = load_event(name);

		if (!event)
			errx(FAIL, "%s: events/%s is missing or malformed", pmu.name, name);
		event->code = code;
		event->split = split;
	}
}

static void load_listed_events(void)
{
	char pattern[PATH_MAX];
	glob_t found;

	/* These first, lest there be no room for them. */
	load_event(options.steady ?: "cycles");
	load_event("clockticks");

	snprintf(pattern, sizeof(pattern), PMU_DIR "/%s/events/*", pmu.name);
	if (glob(pattern, 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		load_event(basename(found.gl_pathv[i]));
	globfree(&found);
}

static void gather_crowd(void)
{
	for (struct event *event = pmu.events; event < pmu.events + pmu.nr_named; event++) {
		if (event != pmu.subject && !(pmu_is(STARLINK) && event == pmu_event("cycles")))
			pmu.crowd[pmu.nr_crowd++] = event;
	}

	/* StarLink has more counters than names. These look like its request events. */
	while (pmu_is(STARLINK) && pmu.nr_crowd < STARLINK_CROWD) {
		struct event *event = &pmu.events[pmu.nr_events++];

		event->code = pmu.nr_events << 8 | 0x01;
		event->config[0] = event->code;
		snprintf(event->name, sizeof(event->name), "event=%#llx", event->code);
		pmu.crowd[pmu.nr_crowd++] = event;
	}
}

void pmu_load(const char *name)
{
	memset(&pmu, 0, sizeof(pmu));
	pmu.name = name;
	if (!pmu_file("type"))
		errx(2, "there is no PMU \"%s\" in " PMU_DIR, name);
	if (pmu_owner() < 0)
		errx(2, "%s is not an uncore PMU: it has no cpumask", name);
	pmu.type = atoi(pmu_file("type"));

	pmu.block = options.generic ? NULL : find_block(name);
	if (pmu.block) {
		pmu.model = model_find(name);
		load_documented_events();
	} else {
		load_listed_events();
	}

	if (!pmu.model)
		pmu.subject = steady_event();
	if (!pmu.subject && pmu.nr_named)
		pmu.subject = pmu.block ? pmu_event(pmu.block->subject) : pmu.events;
	gather_crowd();
}
