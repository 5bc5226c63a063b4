# SPDX-License-Identifier: GPL-2.0-only

include ../../tests/lib/lib.mk

$(O)/models.so: $(wildcard *.[ch])
	$(CC) $(CFLAGS) $(MODELS) -shared -fPIC -o $@ $(filter %.c,$^)
