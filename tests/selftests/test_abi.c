// SPDX-License-Identifier: GPL-2.0-only
/* The files in sysfs, and one user on their own. */

#include "conformance.h"

static void expect_file(const char *file, const char *text)
{
	const char *found = pmu_file(file);

	expect(found, "there is no %s", file);
	expect(!strcmp(found, text), "%s is \"%s\", not \"%s\"", file, found, text);
}

TEST(abi_cpumask, 0, "cpumask names only online CPUs")
{
	cpu_set_t cpus;

	parse_cpus(pmu_file("cpumask"), &cpus);
	expect(pmu.block ? CPU_COUNT(&cpus) == 1 : CPU_COUNT(&cpus), "cpumask is \"%s\"",
	       pmu_file("cpumask"));
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		expect(!CPU_ISSET(cpu, &cpus) || cpu_is_online(cpu), "CPU %d is offline", cpu);
}

TEST(abi_encodings, KNOWN, "Events have their documented names and codes")
{
	expect_file("format/event", pmu.block->event_format);
	for (struct event *event = pmu.events; event < pmu.events + pmu.nr_named; event++) {
		char file[80], text[32];

		snprintf(file, sizeof(file), "events/%.63s", event->name);
		snprintf(text, sizeof(text), "event=0x%02llx", event->code);
		expect_file(file, text);
	}
}

TEST(abi_new_files, KNOWN, "There is an identifier, and PEM's filter format")
{
	expect_file("identifier", pmu.block->identifier);
	if (pmu_is(PEM)) {
		expect_file("format/partid", "config1:0-7");
		expect_file("format/partid_en", "config1:8");
	}
}

TEST(alone_each_event, 0, "Each named event counts itself and nothing else")
{
	for (struct event *event = pmu.events; event < pmu.events + pmu.nr_named; event++) {
		struct counter c = counter_open(event, -1);

		expect_counting(&c, 1);
		if (!pmu.model)
			printf("# %s: %llu in %llu us\n", event->name, c.last.count,
			       c.last.running / 1000);
		close(c.fd);
	}
}

TEST(alone_disable, 0, "An event counts only while it is enabled")
{
	struct perf_event_attr attr = event_attr(pmu.subject, ALL_IDS);
	struct counter c;

	attr.disabled = 1;
	c = counter_open_attr(pmu.subject, ALL_IDS, attr, -1);
	for (int i = 0; i < 3; i++) {
		traffic();
		expect_still(&c);
		counter_control(&c, PERF_EVENT_IOC_ENABLE);
		traffic();
		counter_control(&c, PERF_EVENT_IOC_DISABLE);
	}
}

TEST(alone_reset, TRUTH, "After a reset an event counts from zero")
{
	struct counter c = counter_open(pmu.subject, -1);

	traffic();
	counter_control(&c, PERF_EVENT_IOC_RESET);
	expect_counting(&c, 1);
}

TEST(alone_any_cpu, TRUTH | KNOWN, "An event opens and reads on any CPU")
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		struct counter c = { .event = pmu.subject, .id = ALL_IDS };

		if (!cpu_is_online(cpu))
			continue;

		run_on(cpu);
		c.fd = perf_open(event_attr(c.event, c.id), -1, cpu, -1);
		expect(c.fd >= 0, "cannot open an event on CPU %d: %m", cpu);
		c.last = counter_read(&c);
		expect_counting(&c, 1);
		close(c.fd);
	}
}

TEST(alone_owner_idle, TRUTH, "Nothing is lost while the owner CPU idles")
{
	struct counter c = counter_open(pmu.subject, -1);

	run_on(other_cpu(pmu_owner()));
	for (int i = 0; i < 5; i++) {
		usleep(40000);
		traffic();
	}
	expect_exact(&c);
}
