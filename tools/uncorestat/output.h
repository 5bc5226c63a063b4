/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNCORESTAT_OUTPUT_H
#define UNCORESTAT_OUTPUT_H

#include "session.h"

struct output {
	void (*print)(const struct output *output, const struct session *session);
	const char *path;	/* NULL for standard output */
	FILE *file;		/* NULL for Prometheus, which writes a new one each time */
};

void print_table(const struct output *output, const struct session *session);
void print_csv_header(const struct output *output);
void print_csv(const struct output *output, const struct session *session);
void print_json(const struct output *output, const struct session *session);
void check_prometheus(const struct output *output);
void print_prometheus(const struct output *output, const struct session *session);

#endif
