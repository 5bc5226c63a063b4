// SPDX-License-Identifier: GPL-2.0-only
/* The machine around the PMU: its settings, CPUs, processes, interrupts and sleep. */

#include "conformance.h"

#include <limits.h>

#define MAX_SETTINGS	256

/* What the test has changed. The runner shares it, since a test can die at any point. */
static struct {
	int nr;
	struct {
		char path[80], text[80];
	} saved[MAX_SETTINGS];
} *settings;

/* Return a file's first line, or NULL. The next call overwrites it. */
const char *read_text(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	static char text[4096];
	ssize_t len;

	if (fd < 0)
		return NULL;
	len = read(fd, text, sizeof(text) - 1);
	close(fd);
	if (len < 0)
		return NULL;

	text[len] = '\0';
	text[strcspn(text, "\n")] = '\0';
	return text;
}

/* Return 0, or -1 with errno set. */
int write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	ssize_t len;

	if (fd < 0)
		return -1;
	len = write(fd, text, strlen(text));
	close(fd);
	return len < 0 ? -1 : 0;
}

void settings_init(void)
{
	settings = mmap(NULL, sizeof(*settings), PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (settings == MAP_FAILED)
		err(FAIL, "mmap");
}

/* Like write_text(), until the test ends. */
int change_setting(const char *path, const char *text)
{
	const char *old = read_text(path);
	int n;

	if (!old)
		return -1;
	for (n = 0; n < settings->nr; n++) {
		if (!strcmp(settings->saved[n].path, path))
			return write_text(path, text);
	}
	expect(n < MAX_SETTINGS, "too many settings have been changed");

	/* A list of choices has the present one in brackets. */
	if (strchr(old, '['))
		old = strchr(old, '[') + 1;
	snprintf(settings->saved[n].path, sizeof(settings->saved[n].path), "%s", path);
	snprintf(settings->saved[n].text, sizeof(settings->saved[n].text), "%.*s",
		 (int)strcspn(old, "]"), old);
	settings->nr++;

	if (!write_text(path, text))
		return 0;
	settings->nr--;
	return -1;
}

void restore_settings(void)
{
	while (settings->nr) {
		int n = --settings->nr;

		if (write_text(settings->saved[n].path, settings->saved[n].text))
			printf("# cannot restore %s to %s: %m\n", settings->saved[n].path,
			       settings->saved[n].text);
	}
}

/* Parse a list such as "0-3,8". */
void parse_cpus(const char *list, cpu_set_t *cpus)
{
	CPU_ZERO(cpus);
	while (list && *list) {
		char *end;
		long first = strtol(list, &end, 10);
		long last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		for (; first <= last && first < CPU_SETSIZE; first++)
			CPU_SET(first, cpus);
		list = *end == ',' ? end + 1 : NULL;
	}
}

bool cpu_is_online(int cpu)
{
	cpu_set_t online;

	parse_cpus(read_text(CPU_DIR "/online"), &online);
	return CPU_ISSET(cpu, &online);
}

/* Return another online CPU of the same package. */
int other_cpu(int cpu)
{
	char path[PATH_MAX];
	cpu_set_t package;

	snprintf(path, sizeof(path), CPU_DIR "/cpu%d/topology/package_cpus_list", cpu);
	parse_cpus(read_text(path), &package);
	for (int other = CPU_SETSIZE - 1; other >= 0; other--) {
		if (other != cpu && CPU_ISSET(other, &package))
			return other;
	}
	skip("CPU %d is alone in its package", cpu);
}

void run_on(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		skip("cannot run on CPU %d: %m", cpu);
}

/* The job must not inject or drip: a model's window takes one writer at a time. */
pid_t spawn(void (*job)(int arg), int arg)
{
	pid_t child = fork();

	expect(child >= 0, "fork: %m");
	if (!child) {
		job(arg);
		exit(PASS);
	}
	return child;
}

/* If the job failed or was skipped, so is the test. */
bool finished(pid_t child, bool wait)
{
	int status;

	if (waitpid(child, &status, wait ? 0 : WNOHANG) != child)
		return false;

	expect(WIFEXITED(status), "a child died: %s", strsignal(WTERMSIG(status)));
	if (status)
		exit(WEXITSTATUS(status));
	return true;
}

static void count_and_die(int id)
{
	must_open(event_attr(pmu.subject, id), -1);
	raise(SIGKILL);
}

/* Have a process killed while it counts the subject. */
void die_counting(int id)
{
	int status;

	waitpid(spawn(count_and_die, id), &status, 0);
	if (!WIFSIGNALED(status))
		exit(FAIL);
}

/* Return how often a CPU, or with -1 any, has had the interrupt whose line ends so. */
__u64 irq_count(const char *name, int cpu, int *irq)
{
	FILE *file = fopen("/proc/interrupts", "re");
	char *line = NULL, *field, *end;
	cpu_set_t online;
	size_t size = 0;
	__u64 sum = 0;
	ssize_t len;

	if (!file)
		skip("/proc/interrupts: %m");
	do {
		len = getline(&line, &size, file);
		if (len < 0)
			skip("/proc/interrupts does not have \"%s\"", name);
		len -= strlen(name) + 1;
	} while (len < 0 || strncmp(line + len, name, strlen(name)));

	if (irq)
		*irq = atoi(line);
	parse_cpus(read_text(CPU_DIR "/online"), &online);
	field = strchr(line, ':') + 1;
	for (int i = 0; i < CPU_SETSIZE; i++) {
		__u64 count;

		if (!CPU_ISSET(i, &online))
			continue;
		count = strtoull(field, &end, 10);
		field = end;
		if (cpu < 0 || i == cpu)
			sum += count;
	}
	free(line);
	fclose(file);
	return sum;
}

/* pm_test takes the devices through all of suspend and back, and needs no alarm. */
void suspend_system(void)
{
	int error;

	if (options.suspend_command) {
		expect(!system(options.suspend_command), "%s failed", options.suspend_command);
		return;
	}

	if (change_setting("/sys/power/pm_test", "platform") ||
	    change_setting("/sys/module/suspend/parameters/pm_test_delay", pmu.model ? "1" : "0"))
		skip("needs CONFIG_PM_DEBUG, or --suspend=COMMAND");

	if (pmu.model)
		model_set(pmu.model, MODEL_POWER, MODEL_POWER_SLEEP);
	error = write_text("/sys/power/state", "freeze");
	if (pmu.model)
		model_set(pmu.model, MODEL_POWER, MODEL_POWER_WAKE);
	expect(!error, "cannot suspend: %m");
}
