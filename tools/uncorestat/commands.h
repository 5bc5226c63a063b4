/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNCORESTAT_COMMANDS_H
#define UNCORESTAT_COMMANDS_H

#include "output.h"

struct schedule {
	double interval;	/* in seconds; 0: until the command ends */
	uint64_t count;		/* 0: no limit */
	char **command;		/* or NULL */
};

/* Each returns the exit status. */
int watch(struct session *session, const struct schedule *schedule, const struct output *output);
int list(const struct catalog *catalog, const struct pmus *pmus, const struct choice *choice);
int doctor(const struct pmus *pmus, double seconds);

#endif
