// SPDX-License-Identifier: GPL-2.0-only
/* Runs each test in a process of its own, cleans up after it and reports in TAP. */

#include "conformance.h"

#include <fnmatch.h>
#include <time.h>

#define TIMEOUT_S	120

char *reason;

static struct test *tests, **last_test = &tests;
static int totals[SKIP + 1], nr_run;
static bool damaged;

void add_test(struct test *test)
{
	*last_test = test;
	last_test = &test->next;
}

static bool selected(const struct test *test)
{
	if (test->flags & (STARLINK | PEM) && !pmu_is(test->flags))
		return false;
	if (test->flags & ROTATES && pmu_is(PEM))
		return false;

	for (int i = 0; i < options.nr_patterns; i++) {
		if (!fnmatch(options.patterns[i], test->name, 0))
			return true;
	}
	return !options.nr_patterns;
}

static void skip_unless_possible(unsigned int flags)
{
	unsigned int forbidden = pmu.model ? 0 : flags & ~options.allowed;

	if (flags & KNOWN && !pmu.block)
		skip("only StarLink and PEM promise this");
	if (flags & MODEL && !pmu.model)
		skip("needs a model");
	if (!pmu.subject)
		skip("the PMU has no named event that opens");
	if (flags & FILTER && !pmu_file("format/partid"))
		skip("the driver has no filter");
	if (forbidden & HOTPLUG)
		skip("needs --hotplug");
	if (forbidden & SUSPEND)
		skip("needs --suspend");
	if (forbidden & KPROBES)
		skip("needs --kprobes");
	if (flags & TRUTH && !pmu.model && !pmu.max_rate)
		skip("needs a steady event");
	if (flags & (ROOT | HOTPLUG | SUSPEND | KPROBES) && geteuid())
		skip("needs root");
}

/* A signal to stop must wait until the machine's settings have been restored. */
static enum verdict run_process(const struct test *test, const sigset_t *signals, int *caught)
{
	const struct timespec timeout = { TIMEOUT_S };
	pid_t child = fork();
	int status = 0;

	if (child < 0)
		err(FAIL, "fork");
	if (!child) {
		setpgid(0, 0);
		sigprocmask(SIG_UNBLOCK, signals, NULL);
		skip_unless_possible(test->flags);
		test->run();
		exit(PASS);
	}

	setpgid(child, child);
	do {
		*caught = sigtimedwait(signals, NULL, &timeout);
	} while ((*caught == SIGCHLD && !waitpid(child, &status, WNOHANG)) ||
		 (*caught < 0 && errno == EINTR));
	kill(-child, SIGKILL);

	if (*caught != SIGCHLD) {
		snprintf(reason, REASON_SIZE, *caught < 0 ? "it hung" : "interrupted");
		damaged = true;
		return FAIL;
	}
	if (WIFSIGNALED(status)) {
		snprintf(reason, REASON_SIZE, "it died: %s", strsignal(WTERMSIG(status)));
		return FAIL;
	}
	return WEXITSTATUS(status) == SKIP ? SKIP : status ? FAIL : PASS;
}

static bool kernel_warned(int log)
{
	static const char * const signs[] = {
		"WARNING:", "BUG:", "UBSAN:", "Oops", "nobody cared",
	};
	bool warned = false;
	char record[8192];
	ssize_t len;

	while ((len = read(log, record, sizeof(record) - 1)) > 0 || (len && errno == EPIPE)) {
		record[len > 0 ? len : 0] = '\0';
		record[strcspn(record, "\n")] = '\0';
		for (size_t i = 0; i < sizeof(signs) / sizeof(*signs); i++) {
			if (strstr(record, signs[i])) {
				printf("# the kernel says: %s\n", strchr(record, ';') + 1);
				warned = true;
			}
		}
	}
	return warned;
}

/* Leave the next test nothing of this one's, and return whether the driver behaved. */
static bool tidy_model(__u64 faults)
{
	drip(false);
	if (pmu_is(PEM)) {
		model_set(pmu.model, MODEL_POWER, MODEL_POWER_CUT);
	} else {
		model_poke(pmu.model, STARLINK_IRQ_ENABLE, 0);
		model_poke(pmu.model, STARLINK_OVERFLOW, 0);
	}

	faults = model_get(pmu.model, MODEL_FAULTS) - faults;
	if (faults)
		printf("# the driver made %llu illegal register accesses\n", faults);
	return !faults;
}

static void run_test(const struct test *test)
{
	__u64 faults = pmu.model ? model_get(pmu.model, MODEL_FAULTS) : 0;
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	enum verdict verdict;
	sigset_t signals;
	int caught;

	lseek(log, 0, SEEK_END);
	*reason = '\0';
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	verdict = run_process(test, &signals, &caught);
	restore_settings();
	sigprocmask(SIG_UNBLOCK, &signals, NULL);

	if (verdict == FAIL && *reason)
		printf("# %s\n", reason);
	if (pmu.model && !tidy_model(faults))
		verdict = FAIL;
	if (kernel_warned(log)) {
		damaged = true;
		verdict = FAIL;
	}
	close(log);

	totals[verdict]++;
	printf("%sok %d %s: %s%s%s\n", verdict == FAIL ? "not " : "", ++nr_run, pmu.name,
	       test->name, verdict == SKIP ? " # SKIP " : "", verdict == SKIP ? reason : "");

	if ((caught > 0 && caught != SIGCHLD) || (damaged && options.bail)) {
		puts("Bail out!");
		exit(FAIL);
	}
}

void run_tests(void)
{
	__u64 had_traffic = 0;

	if (options.list) {
		for (const struct test *test = tests; test; test = test->next) {
			if (selected(test))
				printf("%s\t%s\t%s%s\n", pmu.name, test->name, test->claim,
				       test->flags & ASSUMED ? " (A)" : "");
		}
		return;
	}

	reason = mmap(NULL, REASON_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (reason == MAP_FAILED)
		err(FAIL, "mmap");

	if (pmu.model) {
		printf("# %s is emulated, and its traffic is injected\n", pmu.name);
		had_traffic = model_get(pmu.model, MODEL_TRAFFIC);
		model_set(pmu.model, MODEL_TRAFFIC, 0);
		tidy_model(model_get(pmu.model, MODEL_FAULTS));
	} else {
		calibrate();
	}

	for (const struct test *test = tests; test; test = test->next) {
		if (selected(test))
			run_test(test);
	}

	if (pmu.model)
		model_set(pmu.model, MODEL_TRAFFIC, had_traffic);
	munmap(reason, REASON_SIZE);
}

enum verdict finish_tests(void)
{
	if (options.list)
		return PASS;
	if (!nr_run)
		errx(2, "no test matches");

	printf("1..%d\n# Totals: pass:%d fail:%d xfail:0 xpass:0 skip:%d error:0\n", nr_run,
	       totals[PASS], totals[FAIL], totals[SKIP]);
	return totals[FAIL] ? FAIL : totals[PASS] ? PASS : SKIP;
}
