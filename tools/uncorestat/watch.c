// SPDX-License-Identifier: GPL-2.0-only
/* The sampling loop. Signals are blocked and waited for, so none cuts a sample short. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.h"

struct waiter {
	sigset_t signals;
	pid_t child;		/* or 0 */
	int status;
};

static void spawn(struct waiter *w, char **command, const sigset_t *mask)
{
	posix_spawnattr_t attr;

	/* Were it ignored, the status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, mask);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	errno = posix_spawnp(&w->child, command[0], NULL, &attr, command, environ);
	if (errno)
		err(errno == ENOENT ? 127 : 126, "%s", command[0]);
	posix_spawnattr_destroy(&attr);
}

static bool ends_run(struct waiter *w, const siginfo_t *info)
{
	int status;

	if (!w->child)
		return info->si_signo != SIGCHLD;
	if (info->si_signo != SIGCHLD) {
		/* What the terminal sends has reached the command as well. */
		if (info->si_code != SI_KERNEL)
			kill(w->child, info->si_signo);
		return false;
	}
	if (waitpid(w->child, &status, WNOHANG) != w->child)
		return false;
	w->child = 0;
	w->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return true;
}

/* Returns false if the run ends before the deadline. 0 is no deadline. */
static bool wait_until(struct waiter *w, double deadline)
{
	for (;;) {
		double left = deadline - monotonic();
		struct timespec timeout = {};
		siginfo_t info;

		if (left > 0) {
			timeout.tv_sec = left;
			timeout.tv_nsec = (left - timeout.tv_sec) * 1e9;
		}
		if (sigtimedwait(&w->signals, &info, deadline ? &timeout : NULL) < 0) {
			if (errno == EAGAIN)
				return true;
		} else if (ends_run(w, &info)) {
			return false;
		}
	}
}

/* Returns false once the reader has gone. */
static bool flush(const struct output *output)
{
	if (!output->file || (!fflush(output->file) && !ferror(output->file)))
		return true;
	if (errno != EPIPE)
		err(EXIT_FAILURE, "%s", output->path ?: "standard output");
	return false;
}

int watch(struct session *session, const struct schedule *schedule, const struct output *output)
{
	uint64_t samples = 0;
	struct waiter w = {};
	sigset_t blocked, before;
	double deadline;
	bool going;

	sigemptyset(&w.signals);
	sigaddset(&w.signals, SIGINT);
	sigaddset(&w.signals, SIGTERM);
	sigaddset(&w.signals, SIGCHLD);
	blocked = w.signals;
	sigaddset(&blocked, SIGPIPE);
	sigprocmask(SIG_BLOCK, &blocked, &before);

	session_sample(session);
	deadline = session->clock;
	if (schedule->command)
		spawn(&w, schedule->command, &before);
	do {
		deadline += schedule->interval;
		/* After a stall, do not catch up with a burst of tiny intervals. */
		if (deadline < session->clock + schedule->interval / 2)
			deadline = session->clock + schedule->interval;
		going = wait_until(&w, schedule->interval ? deadline : 0);
		session_sample(session);
		output->print(output, session);
	} while (flush(output) && going && ++samples != schedule->count);

	if (w.child)
		wait_until(&w, 0);
	return w.status;
}
