/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNCORESTAT_EXPR_H
#define UNCORESTAT_EXPR_H

#include <stddef.h>

#define EXPR_MAX_LENGTH	4096
#define EXPR_MAX_DEPTH	64

struct expr {
	struct expr_op *ops;	/* in postfix order */
	size_t nr_ops;
	char **events;		/* each once, without backslashes */
	size_t nr_events;
};

/* Returns NULL, or a new string that says what is wrong. Call expr_free() either way. */
char *expr_parse(struct expr *expr, const char *formula);
void expr_free(struct expr *expr);

/*
 * @counts has a sum over @nr_pmus for each event. Returns NaN where the formula says
 * so, and an infinity for a division by zero (0/0 too) or an overflow.
 */
double expr_eval(const struct expr *expr, const double *counts, double seconds, size_t nr_pmus);

#endif
