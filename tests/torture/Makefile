# SPDX-License-Identifier: GPL-2.0-only

O ?= .
CFLAGS = -O2 -Wall -Wextra -Wno-missing-field-initializers -Werror -D_GNU_SOURCE -pthread
HEADERS = $(wildcard *.h ../model/*.h)

all: $(O)/pmu-random $(O)/pmu-reload $(O)/pmu-torture

$(O)/pmu-random: rounds.c worker.c groups.c reference.c machine.c $(HEADERS)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)

$(O)/pmu-reload: reload.c machine.c $(HEADERS)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)

$(O)/pmu-torture: guest.sh
	install $< $@

.PHONY: all
