# SPDX-License-Identifier: GPL-2.0-only

O ?= .
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers

$(O)/uncore-conformance: $(wildcard *.[ch] ../model/*.h)
	$(CC) $(CFLAGS) $(WARNINGS) -I../model -static -o $@ $(sort $(filter %.c,$^))

clean:
	$(RM) $(O)/uncore-conformance

.PHONY: clean
