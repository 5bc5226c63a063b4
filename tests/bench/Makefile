# SPDX-License-Identifier: GPL-2.0-only

O ?= .
CFLAGS = -O2 -Wall -Wextra -Wno-missing-field-initializers -Werror -D_GNU_SOURCE

all: $(O)/pmu-bench $(O)/pmu-bench-pem

$(O)/pmu-bench: bench.c $(wildcard ../model/*.h)
	$(CC) $(CFLAGS) -o $@ $<

$(O)/pmu-bench-pem: pem.sh
	install $< $@

.PHONY: all
