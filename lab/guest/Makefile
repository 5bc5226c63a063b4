# SPDX-License-Identifier: GPL-2.0-only

include ../../tests/lib/lib.mk

$(O)/pmu-model: pmu-model.c $(LIB)
	$(CC) $(CFLAGS) $(MODELS) -o $@ $(filter %.c,$^)
