# SPDX-License-Identifier: GPL-2.0-only

include ../lib/lib.mk

$(O)/pmu-bench: bench.c $(LIB)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)
