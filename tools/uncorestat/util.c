// SPDX-License-Identifier: GPL-2.0-only
/* Memory, time, numbers and small files. */
#include <ctype.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "util.h"

void *must(void *allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
	return allocated;
}

void *grow(void *array, size_t nr, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (!(nr & (nr - 1)))
		array = must(reallocarray(array, nr ? 2 * nr : 1, size));
	memset((char *)array + nr * size, 0, size);
	return array;
}

double monotonic(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

/* Decimal or 0x. A leading zero does not mean octal. */
bool parse_u64(const char *digits, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(digits, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*digits) && !*end && !errno;
}

/* The first line of a file as a new string, or NULL. */
char *read_line(const char *dir, const char *name)
{
	char *path = text("%s/%s", dir, name), *line = NULL;
	FILE *file = fopen(path, "re");
	char buf[4096];

	free(path);
	if (!file)
		return NULL;
	if (fgets(buf, sizeof(buf), file))
		line = must(strndup(buf, strcspn(buf, "\n")));
	fclose(file);
	return line;
}

/* Where a link leads, as a new string, or NULL. */
char *resolve(const char *dir, const char *name)
{
	char *path = text("%s/%s", dir, name);
	char *target = realpath(path, NULL);

	free(path);
	return target;
}

bool exists(const char *dir, const char *name)
{
	char *path = text("%s/%s", dir, name);
	bool found = !access(path, F_OK);

	free(path);
	return found;
}
