# SPDX-License-Identifier: GPL-2.0-only

include ../lib/lib.mk

$(O)/pmu-bench: bench.c $(LIB) $(wildcard ../selftests/*.c)
	$(CC) $(CFLAGS) -I../selftests -isystem $(KSELFTEST) -o $@ $(filter %.c,$^)
