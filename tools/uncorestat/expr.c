// SPDX-License-Identifier: GPL-2.0-only
/* The part of perf's MetricExpr language that makes sense for a system PMU. */
#include <ctype.h>
#include <math.h>

#include "expr.h"
#include "util.h"

/* The binary operators stand for themselves. */
enum { NUMBER = 256, EVENT, SECONDS, NR_PMUS, MIN, MAX, SELECT };

struct expr_op {
	int code;
	union {
		double number;
		size_t event;
	};
};

struct parser {
	struct expr *expr;
	const char *at;
	unsigned int depth;
	char *error;
};

static const char * const precedence[] = { "<>", "+-", "*/" };

static const struct {
	const char *name;
	int code;
} functions[] = {
	{ "min", MIN },
	{ "max", MAX },
	/* perf makes 0 of a division by zero here, which would pass for a measurement. */
	{ "d_ratio", '/' },
};

static bool parse_choice(struct parser *p);

static struct expr_op *emit(struct parser *p, int code)
{
	struct expr_op *op = append(p->expr->ops, p->expr->nr_ops);

	op->code = code;
	return op;
}

static bool fail(struct parser *p, const char *problem)
{
	p->error = *p->at ? text("%s at \"%.40s\"", problem, p->at) :
			    text("%s at the end", problem);
	return false;
}

static char peek(struct parser *p)
{
	while (isspace((unsigned char)*p->at))
		p->at++;
	return *p->at;
}

static bool expect(struct parser *p, char c)
{
	char problem[16];

	if (peek(p) == c) {
		p->at++;
		return true;
	}
	snprintf(problem, sizeof(problem), "expected '%c'", c);
	return fail(p, problem);
}

static size_t word_length(struct parser *p)
{
	const char *end;

	peek(p);
	for (end = p->at; *end; end++) {
		if (*end == '\\' && end[1] && strchr("-,=", end[1]))
			end++;
		else if (!isalnum((unsigned char)*end) && !strchr("_.@", *end))
			break;
	}
	return end - p->at;
}

static bool take_word(struct parser *p, const char *word)
{
	size_t length = word_length(p);

	if (length != strlen(word) || strncmp(p->at, word, length))
		return false;
	p->at += length;
	return true;
}

static bool parse_event(struct parser *p, size_t *index)
{
	size_t length = word_length(p), n = 0;
	const char *end = p->at + length;
	struct expr *expr = p->expr;
	char *name;

	if (!length)
		return fail(p, *p->at == '#' ? "unsupported literal" : "expected a value");
	if (end[strspn(end, " ")] == '(')
		return fail(p, "unsupported function");

	name = must(calloc(length + 1, 1));
	for (; p->at < end; p->at++)
		if (*p->at != '\\')
			name[n++] = *p->at;
	for (*index = 0; *index < expr->nr_events; ++*index) {
		if (!strcmp(expr->events[*index], name)) {
			free(name);
			return true;
		}
	}
	*append(expr->events, expr->nr_events) = name;
	return true;
}

static bool parse_value(struct parser *p)
{
	size_t event;
	char *end;

	if (peek(p) == '(')
		return expect(p, '(') && parse_choice(p) && expect(p, ')');

	if (isdigit((unsigned char)*p->at) || *p->at == '.') {
		emit(p, NUMBER)->number = strtod(p->at, &end);
		if (end == p->at)
			return fail(p, "expected a number");
		p->at = end;
		return true;
	}
	if (take_word(p, "NaN")) {
		emit(p, NUMBER)->number = NAN;
		return true;
	}
	if (take_word(p, "duration_time"))
		return emit(p, SECONDS);
	if (take_word(p, "source_count"))
		return expect(p, '(') && parse_event(p, &event) && expect(p, ')') &&
		       emit(p, NR_PMUS);
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (take_word(p, functions[i].name))
			return expect(p, '(') && parse_choice(p) && expect(p, ',') &&
			       parse_choice(p) && expect(p, ')') && emit(p, functions[i].code);

	if (!parse_event(p, &event))
		return false;
	emit(p, EVENT)->event = event;
	return true;
}

static bool parse_signed(struct parser *p)
{
	bool negative = false;

	for (; peek(p) == '-'; p->at++)
		negative = !negative;
	if (!negative)
		return parse_value(p);
	emit(p, NUMBER)->number = 0;
	return parse_value(p) && emit(p, '-');
}

static bool parse_binary(struct parser *p, size_t level)
{
	if (level == ARRAY_SIZE(precedence))
		return parse_signed(p);
	if (!parse_binary(p, level + 1))
		return false;
	while (peek(p) && strchr(precedence[level], *p->at)) {
		char code = *p->at++;

		if (!parse_binary(p, level + 1))
			return false;
		emit(p, code);
	}
	return true;
}

/* "a if condition else b". All recursion passes through here. */
static bool parse_choice(struct parser *p)
{
	bool ok;

	if (p->depth > EXPR_MAX_DEPTH) {
		p->error = text("nested more than %d deep", EXPR_MAX_DEPTH);
		return false;
	}
	p->depth++;
	ok = parse_binary(p, 0);
	if (ok && take_word(p, "if"))
		ok = parse_binary(p, 0) && (take_word(p, "else") || fail(p, "expected 'else'")) &&
		     parse_choice(p) && emit(p, SELECT);
	p->depth--;
	return ok;
}

char *expr_parse(struct expr *expr, const char *formula)
{
	struct parser p = { .expr = expr, .at = formula };

	memset(expr, 0, sizeof(*expr));
	if (strlen(formula) > EXPR_MAX_LENGTH)
		return text("longer than %d bytes", EXPR_MAX_LENGTH);
	if (parse_choice(&p) && peek(&p))
		fail(&p, "expected one of + - * / < > if");
	return p.error;
}

void expr_free(struct expr *expr)
{
	for (size_t i = 0; i < expr->nr_events; i++)
		free(expr->events[i]);
	free(expr->events);
	free(expr->ops);
}

static double apply(int code, double a, double b)
{
	/* A comparison or a division would turn these into a number again. */
	if (isnan(a) || isnan(b))
		return NAN;
	if (isinf(a) || isinf(b))
		return INFINITY;

	switch (code) {
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '/':
		return b ? a / b : INFINITY;
	case '<':
		return a < b;
	case '>':
		return a > b;
	case MIN:
		return a < b ? a : b;
	default:
		return a > b ? a : b;
	}
}

double expr_eval(const struct expr *expr, const double *counts, double seconds, size_t nr_pmus)
{
	/* Each value on the stack took at least a byte of the formula. */
	double stack[EXPR_MAX_LENGTH], *top = stack;

	for (const struct expr_op *op = expr->ops; op < expr->ops + expr->nr_ops; op++) {
		switch (op->code) {
		case NUMBER:
			*top++ = op->number;
			break;
		case EVENT:
			*top++ = counts[op->event];
			break;
		case SECONDS:
			*top++ = seconds;
			break;
		case NR_PMUS:
			*top++ = nr_pmus;
			break;
		case SELECT:
			top -= 2;
			if (!isfinite(top[0]))
				top[-1] = top[0];
			else if (!top[0])
				top[-1] = top[1];
			break;
		default:
			top--;
			top[-1] = apply(op->code, top[-1], top[0]);
		}
	}
	return top[-1];
}
