# SPDX-License-Identifier: GPL-2.0-only

include ../lib/lib.mk

$(O)/pmu-moves: $(wildcard *.[ch]) $(TARGET)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)
